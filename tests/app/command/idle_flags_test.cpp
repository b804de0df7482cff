#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/recipe.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {

class IdleFlagsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_scratch.write("t.csv", "id,a,b,c\nw,1,2,4\nx,2,1,3\ny,5,5,1\nz,0,7,6\nq,3,1,2\n");
        m_scratch.write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n");
        m_scratch.write("phase.npy", io::npyOf(Array(randomValues(200, 1), {200})));
        m_scratch.write("weighted.csv", "source,target,weight\na,b,1\nb,c,2\nc,a,4\nc,d,1\n");
        m_scratch.write("cube.npy", io::npyOf(Array(randomValues(60, 1), {3, 4, 5})));
        m_scratch.write("sheet.csv", "sample,dose\na,1\nb,2\nc,2\n");
        m_scratch.write("log.txt", "1e-9\n3e-9\n2e-9\n7e-9\n4e-9\n1e-9\n8e-9\n2e-9\n");
        m_scratch.write("two.npy", io::npyOf(Array(randomValues(200, 2), {200})));
    }

    void aFlagThatWouldDoNothingIsRefused_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("idle");
        QTest::addColumn<QString>("needed");
        const auto add = [](const QString& command, const QString& idle, const QString& needed = {}) {
            QTest::addRow("%s", qPrintable(idle)) << command << idle << needed;
        };
        add("cluster t.csv --clusters 2", "--linkage average", "--method hierarchical");
        add("cluster t.csv --clusters 2", "--linkage ward", "--second-tree yes");
        add("coexpression t.csv --threshold 0.5", "--power 2", "--edge-weight power");
        add("pca t.csv --components 1", "--log-offset 2", "--log2");
        add("pca t.csv --components 1", "--min-samples 1", "--min-cpm 1");
        add("pca t.csv --components 1", "--between a=b,c");
        add("pca t.csv --components 1", "--variable x");
        add("info t.csv", "--tau0 1");
        add("graph edges.csv --algorithm degree", "--weights inverse");
        add("graph edges.csv --algorithm degree", "--damping 0.5", "--algorithm pagerank");
        add("stability phase.npy", "--skip 1");
        add("stability phase.npy", "--wander-only", "--mask prtc-a");
        add("stability phase.npy --stat mtie", "--confidence 0.9", "--stat mtie,oadev");
        add("stability phase.npy --type frequency --mask prtc-a", "--delay 1ns", "--type phase");
        add("stability phase.npy", "--nominal 10MHz", "--unit cycles");
        add("stability phase.npy", "--nominal 5MHz", "--unwrap carrier");
        add("stability log.txt", "--stamps sort");
        add("stability log.txt", "--dates day-first");
        add("hat phase.npy --with two.npy", "--method groslambert");
        add("pca cube.npy --components 1", "--wavelength-unit um", "--wavelengths 1,1");
        add("pca t.csv --components 1 --sample-sheet sheet.csv", "--sample-sheet-name x");
        add("graph weighted.csv --algorithm kcore", "--weights abs", "--min-weight 2");
        add("graph weighted.csv --algorithm components", "--weights weight", "--save-graph g.csv");
        add("graph edges.csv --program components", "--source a", "--program bfs");
        add("graph edges.csv --program pagerank --param damping=0.6", "--damping 0.7");
    }

    void aFlagThatWouldDoNothingIsRefused()
    {
        QFETCH(QString, command);
        QFETCH(QString, idle);
        QFETCH(QString, needed);
        const QString line = "spectau-cli " + command + " ";
        const Exit refused = runLine(m_scratch, line + idle);
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, idle.section(' ', 0, 0) + " would do nothing");
        const Exit taken = runLine(m_scratch, needed.isEmpty() ? line : line + idle + " " + needed);
        QVERIFY2(taken.status == 0, qPrintable(taken.errors));
    }

    void optionsForReadingAreTakenWhereTheyServe()
    {
        std::string log;
        for (int day = 1; day < 10; ++day)
            log += fmt::format("{:02}/02/2024 00:00:00,{}e-9\n", day, day * day % 7);
        m_scratch.write("dated.csv", log);
        QCOMPARE(runLine(m_scratch, "spectau-cli stability dated.csv --stamps sort --dates day-first").status, 0);
        QCOMPARE(runLine(m_scratch, "spectau-cli spectrum phase.npy --nominal 5MHz").status, 0);
    }

    void weightsAreRefusedByExactlyTheAlgorithmsThatIgnoreThem()
    {
        const std::vector<Parameter>& parameters = catalog::analysis("graph").parameters;
        for (const Choice& algorithm : std::ranges::find(parameters, "algorithm", &Parameter::name)->choices) {
            const pipeline::Recipe recipe{{m_scratch.path("weighted.csv")},
                                          {{"weights", {{"weights", "inverse"}}}},
                                          "graph",
                                          {{"algorithm", algorithm.name}, {"program", "sssp"}, {"diffuse", "degree"}}};
            const Summary summary = pipeline::run(recipe, {}).result.summary;
            const bool areUsed = std::ranges::find(summary, "weights", &SummaryField::key)->shown() != "not used";
            const QString command = QString::fromStdString(pipeline::commandLineOf(recipe));
            QCOMPARE(command.contains("--weights"), areUsed);
            QCOMPARE(runLine(m_scratch, command + " --weights inverse").status, areUsed ? 0 : 2);
        }
    }

    void aSavedRecipeWithIdleSettingsStillRuns()
    {
        const pipeline::Recipe recipe{{m_scratch.path("edges.csv"), {{"variable", "x"}}},
                                      {{"weights", {{"weights", "inverse"}}}},
                                      "graph",
                                      {{"algorithm", "degree"}, {"damping", "0.5"}}};
        QCOMPARE(pipeline::run(recipe, {}).result.table("vertices").rows(), 4U);
        QVERIFY(!QString::fromStdString(pipeline::commandLineOf(recipe)).contains("--damping"));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(IdleFlagsTest)

} // namespace spectau::test

#include "idle_flags_test.moc"
