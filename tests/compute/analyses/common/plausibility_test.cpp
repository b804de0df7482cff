#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/recipe.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

/// With each value of a table's column multiplied by a factor, as a driver's fault might leave it.
Result spoilt(Result result, const std::string& name, const std::string& column, double factor)
{
    Table& table = std::ranges::find(result.tables, name, &ResultTable::name)->table;
    const std::size_t place = table.names.find(column).value();
    table.values = table.values.mapped([=](std::span<double> row) { row[place] *= factor; });
    return result;
}

} // namespace

class PlausibilityTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_scratch.write("cube.npy", io::npyOf(Array(randomValues(std::size_t{9} * 8 * 4, 1, 1, 2), {9, 8, 4})));
        m_scratch.write("table.npy", io::npyOf(Array(randomValues(std::size_t{40} * 5, 2), {40, 5})));
        m_scratch.write("clocks.npy", io::npyOf(Array(randomValues(600, 3), {300, 2})));
        m_scratch.write("library.csv", "band,sand,clay\n1,1,4\n2,2,3\n3,3,1\n4,4,2\n");
        m_scratch.write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n");
    }

    void everyAnalysisChecksItsResult()
    {
        for (const Analysis& analysis : catalog::analyses())
            QVERIFY2(analysis.check, analysis.name.c_str());
    }

    void anImpossibleResultIsAnError_data()
    {
        QTest::addColumn<QStringList>("job");
        QTest::addColumn<QString>("place");
        QTest::addColumn<double>("factor");
        QTest::addColumn<QString>("finding");
        const auto add = [](const QString& job, const QString& place, double factor, const QString& finding) {
            QTest::addRow("%s: %s", qPrintable(job), qPrintable(place)) << job.split(' ') << place << factor << finding;
        };
        add("pca table.npy components=4", "variance.explained", 2, "share of the variance");
        add("pca table.npy components=4", "scores.pc1", 5, "longer than the row");
        add("pca table.npy components=4", "loadings.pc2", 30, "a loading");
        add("mnf cube.npy components=2", "scores.pc1", HUGE_VAL, "a score");
        add("ntf cube.npy rank=2", "convergence.relative_error", 0.01, "its last sweep");
        add("ntf cube.npy rank=2", "weights.weight", missingValue, "a weight");
        add("unmix cube.npy library=library.csv", "weights.weight", -1, "a weight");
        add("ranks cube.npy ranks=1-2", "ranks.relative_error", 100, "a relative error");
        add("cluster table.npy clusters=3", "clusters.size", 2, "points in clusters");
        add("cluster table.npy clusters=3 method=hierarchical", "merges.height", -1, "height");
        add("choose-k table.npy clusters=2-3", "sweep.silhouette", 100, "a silhouette");
        add("coexpression table.npy threshold=0.8", "edges.r", 2, "a correlation");
        add("graph edges.csv algorithm=pagerank", "vertices.value", 1.1, "sum of the ranks");
        add("graph edges.csv algorithm=bfs source=a", "vertices.value", 9, "a vertex's value");
        add("stability clocks.npy", "deviations.deviation", HUGE_VAL, "a deviation");
        add("hat clocks.npy", "clocks.deviation", -1, "a deviation");
        add("dynamic clocks.npy", "dynamic.deviation", -1, "a deviation");
        add("spectrum clocks.npy", "spectrum.sx", -1, "a spectral density");
    }

    void anImpossibleResultIsAnError()
    {
        QFETCH(QStringList, job);
        QFETCH(QString, place);
        QFETCH(double, factor);
        QFETCH(QString, finding);
        pipeline::Recipe recipe{.input = {m_scratch.path(job[1].toStdString())}, .analysis = job[0].toStdString()};
        if (job[1] == "clocks.npy")
            recipe.input.options["column"] = job[0] == "hat" ? "all" : "1";
        for (const QString& setting : job.mid(2))
            recipe.parameters[setting.section('=', 0, 0).toStdString()] = setting.section('=', 1).toStdString();
        if (recipe.parameters.contains("library"))
            recipe.parameters["library"] = m_scratch.path(recipe.parameters["library"]);
        const pipeline::AnalysisRecord right = pipeline::run(recipe, {});
        const Result wrong =
            spoilt(right.result, place.section('.', 0, 0).toStdString(), place.section('.', 1).toStdString(), factor);
        const QString failure = failureOf(
            [&] { catalog::analysis(recipe.analysis).check(*right.prepared, right.recipe.parameters, wrong); });
        QVERIFY2(failure.startsWith("3: the result is impossible") && failure.contains(finding), qPrintable(failure));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(PlausibilityTest)

} // namespace spectau::test

#include "plausibility_test.moc"
