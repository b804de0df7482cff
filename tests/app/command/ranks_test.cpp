#include "command/request.h"
#include "io/writers.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

namespace spectau::test {
namespace {

QString launcher(int ranks)
{
    return QString("timeout 200 mpirun --oversubscribe --allow-run-as-root -n %1 ").arg(ranks);
}

/// Each runs its own command. The mpirun of Open MPI 5.0.7 crashes if it is given two with a colon between them.
QString twoRanks(const QString& first, const QString& second)
{
    return launcher(2) + QString("sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] && exec %1 || exec %2'").arg(first, second);
}

/// A command that writes into DIR, and the files there whose numbers are compared.
struct Trial {
    QString command;
    QStringList files = {};
    bool isOnHost = false; ///< Its result then names one device, on any number of ranks.
};

std::vector<Trial> trials()
{
    std::vector<Trial> all{
        {"ntf cube.npy --rank 2 --iterations 5 --tolerance 0", {"factor_3.csv", "band_error.csv"}},
        {"ntf scene.npy --rank 3 --model nmf", {"spectra.csv"}, true},
        {"ntf scene.npy --rank 2 --model ll1 --iterations 5 --tolerance 0", {"spectra.csv"}},
        {"ranks scene.npy --ranks 1-4", {"ranks.csv"}, true},
        {"ranks cube.npy --axes-are samples --ranks 1-2 --iterations 5 --tolerance 0 --compare halves", {"ranks.csv"}},
        {"unmix scene.npy --library library.csv", {"weights.csv", "band_error.csv"}, true},
        {"mnf scene.npy --components 2", {"loadings.csv"}, true},
        {"project cube.npy --onto model", {"scores.csv"}, true},
        {"regions scene.npy --regions a:1-40", {"means.csv"}, true},
        {"classify scene.npy --regions a:1-40 --regions b:81-120", {"class_summary.csv"}},
        {"pls samples.csv --response y --components 2", {"predictions.csv"}},
        {"pca gaps.npy --components 2 --scale unit", {"scores.csv"}},
        {"pca gaps.npy --components 1 --observations columns", {"loadings.csv"}},
        {"pca table.npy --components 2 --device-memory 0.05", {"scores.csv"}},
        {"cluster gaps.npy --clusters 5", {"centroids.csv", "assignments.csv"}},
        {"cluster gaps.npy --clusters 5 --method hierarchical", {"merges.csv"}},
        {"quality table.npy", {"samples.csv"}, true},
        {"differential table.npy --annotate a,a,a,b,b,b,b", {"differential.csv"}, true},
        {"markers counts.npy --cells 1-30", {"markers.csv"}, true},
        {"cells counts.npy --components 3", {"clusters.csv"}},
        {"choose-k table.npy --clusters 2-5", {"sweep.csv"}},
        {"coexpression gaps.npy --neighbours 2", {"edges.csv"}},
        {"graph edges.csv --algorithm sssp --source v3", {"vertices.csv"}},
        {"graph edges.csv --algorithm pagerank --split 2", {"vertices.csv"}},
        {"graph edges.csv --undirected --algorithm eigenvector", {"vertices.csv"}},
        {"graph edges.csv --algorithm labelprop", {"vertices.csv"}, true},
        {"graph edges.csv --algorithm louvain", {"vertices.csv"}, true},
        {"stability phase.npy --stat oadev,mtie,mtotdev,theo1", {"deviations.csv"}},
        {"hat clocks.npy --column all", {"clocks.csv"}},
        {"dynamic phase.npy --places 5", {"dynamic.csv"}},
        {"spectrum phase.npy", {"spectrum.csv"}, true},
        {"datasheet phase.npy", {"deviations.csv", "spectrum.csv"}},
        {"run model.spectau --input scene.npy cube.npy", {"cube.npy/1/scores.csv"}},
        {"info cube.npy"}};
    for (Trial& trial : all)
        trial.command += " --json --out DIR";
    all.insert(all.end(), {{"noise DIR/noise.txt --samples 50 --white-fm 1", {"noise.txt"}},
                           {"examples DIR"},
                           {"devices"},
                           {"manual bash"}});
    return all;
}

} // namespace

/// It starts real ranks.
class RanksTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (QStandardPaths::findExecutable("mpirun").isEmpty()) {
            markSkipped();
            QSKIP("Open MPI is not installed");
        }
        std::vector<double> cube = withGaps(randomValues(std::size_t{13} * 11 * 9, 1), 0.02);
        std::fill_n(cube.begin() + std::ptrdiff_t{2} * 11 * 9, 11 * 9, missingValue);
        m_scratch.write("cube.npy", io::npyOf(Array(cube, {13, 11, 9})));
        std::vector<double> table = randomValues(std::size_t{301} * 7, 2);
        for (std::size_t i = 0; i < table.size(); ++i)
            table[i] += double(i / 7 % 5 * (i % 7 % 3));
        m_scratch.write("table.npy", io::npyOf(Array(table, {301, 7})));
        m_scratch.write("gaps.npy", io::npyOf(Array(withGaps(table, 0.03), {301, 7})));
        m_scratch.write("phase.npy", io::npyOf(Array(randomValues(2001, 3), {2001})));
        m_scratch.write("clocks.npy", io::npyOf(Array(randomValues(1002, 4), {501, 2})));
        const std::vector<double> spectra = randomValues(27, 5);
        const std::vector<double> amounts = randomValues(std::size_t{13} * 11 * 3, 6);
        std::vector<double> scene = randomValues(cube.size(), 7, 0, 0.01);
        std::string library = "band,a,b,c";
        for (std::size_t at = 0; at < scene.size(); ++at)
            for (std::size_t r = 0; r < 3; ++r)
                scene[at] += std::pow(amounts[at / 9 * 3 + r], 4) * spectra[at % 9 * 3 + r];
        for (std::size_t at = 0; at < spectra.size(); ++at)
            library += fmt::format("{},{}", at % 3 == 0 ? fmt::format("\n{}", at / 3 + 1) : "", spectra[at]);
        m_scratch.write("scene.npy", io::npyOf(Array(scene, {13, 11, 9})));
        m_scratch.write("library.csv", library + "\n");
        QCOMPARE(runLine(m_scratch, "spectau-cli pca scene.npy --components 2 --out model --save-project model.spectau")
                     .status,
                 0);
        std::vector<double> counts = randomValues(std::size_t{40} * 60, 8, 0, 3);
        for (std::size_t at = 0; at < counts.size(); ++at)
            counts[at] = std::floor(counts[at]) + (at / 60 % 4 == at % 60 / 15 ? 20 : 0);
        m_scratch.write("counts.npy", io::npyOf(Array(counts, {40, 60})));
        std::string samples = "y,a,b,c,d,e,f";
        for (std::size_t at = 0; at < table.size(); ++at)
            samples += fmt::format("{}{}", at % 7 == 0 ? '\n' : ',', table[at]);
        m_scratch.write("samples.csv", samples + "\n");
        std::string edges = "source,target,weight\n";
        for (int e = 0; e < 400; ++e)
            edges += fmt::format("v{},v{},{}\n", e % 97, e * e % 89, 1 + e % 7);
        m_scratch.write("edges.csv", edges);
    }

    void everyCommandIsTried()
    {
        for (const command::CommandHelp& each : command::commandHelp())
            QVERIFY2(std::ranges::any_of(trials(),
                                         [&](const Trial& trial) {
                                             return trial.command.section(' ', 0, 0).toStdString() == each.name;
                                         }),
                     each.name.c_str());
    }

    void ranksGiveTheAnswerOfOne_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<bool>("isOnHost");
        for (const Trial& trial : trials())
            QTest::newRow(qPrintable(trial.command)) << trial.command << trial.files << trial.isOnHost;
    }

    void ranksGiveTheAnswerOfOne()
    {
        QFETCH(QString, command);
        QFETCH(QStringList, files);
        QFETCH(bool, isOnHost);
        const auto runBy = [&](const QString& start, const QString& folder) {
            return runLine(m_scratch, "rm -rf " + folder + "; " + start + "spectau-cli " +
                                          QString(command).replace("DIR", folder));
        };
        const auto devicesOf = [](const Exit& exit) {
            return QJsonDocument::fromJson(exit.out)["devices"].toArray().size();
        };
        const auto numbersIn = [&](const QString& path) {
            std::vector<double> numbers;
            for (const QByteArray& cell : contentOf(m_scratch.path(path.toStdString())).replace('\n', ',').split(','))
                numbers.push_back(cell.toDouble());
            return numbers;
        };
        const Exit alone = runBy("", "alone");
        QVERIFY2(alone.status == 0, qPrintable(alone.errors));
        for (const int ranks : {2, 3}) {
            const Exit together = runBy(launcher(ranks), "together");
            QVERIFY2(together.status == 0, qPrintable(together.errors));
            QCOMPARE(devicesOf(together), (isOnHost ? 1 : ranks) * devicesOf(alone));
            if (files.isEmpty())
                QCOMPARE(together.out.count('\n'), alone.out.count('\n')); // Only one rank prints.
            for (const QString& file : files) {
                QCOMPARE_GT(numbersIn("alone/" + file).size(), 8U);
                QCOMPARE_LT(relativeDistance(numbersIn("together/" + file), numbersIn("alone/" + file)), 1e-4);
            }
        }
    }

    void anotherKindOfLauncherIsRefused()
    {
        const Exit exit =
            runLine(m_scratch, "PMI_RANK=1 PMI_SIZE=2 spectau-cli pca table.npy --components 2 --out none");
        QCOMPARE(exit.status, 2);
        VERIFY_CONTAINS(exit.errors, "--mpi=pmix");
        QVERIFY(!exists(m_scratch.path("none")));
        QCOMPARE(runLine(m_scratch, "PMI_RANK=0 PMI_SIZE=1 spectau-cli pca table.npy --components 2").status, 0);
    }

    void anErrorIsToldOnceAndKeepsItsStatus()
    {
        const Exit exit = runLine(m_scratch, launcher(2) + "spectau-cli cluster table.npy --clusters 400 --out none");
        QCOMPARE(exit.status, 1);
        QCOMPARE(exit.errors.count("too few for 400 clusters"), 1);
    }

    void anErrorOnOneRankEndsThemAll()
    {
        const Exit exit = runLine(m_scratch, twoRanks("spectau-cli pca table.npy --components 2 --out none",
                                                      "spectau-cli pca absent.npy --components 2 --out none"));
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "rank 1: absent.npy");
        QVERIFY(!exists(m_scratch.path("none")));
    }

    void aKilledRankEndsThemAll()
    {
        const QString endless =
            "spectau-cli pca table.npy --components 2 --iterations 1000000000 --tolerance 0 --out none";
        const Exit exit = runLine(m_scratch, twoRanks(endless, "timeout -s KILL 3 " + endless));
        QCOMPARE(exit.status, 137);
        QVERIFY(!exists(m_scratch.path("none")));
    }

    void idleCoresAreNamed()
    {
        if (system::coreCount() < 2)
            QSKIP("There is one core");
        const QString command = " spectau-cli pca table.npy --components 2 --device cpu";
        VERIFY_CONTAINS(runLine(m_scratch, launcher(1) + "--bind-to hwthread" + command).errors, "--bind-to none");
        QVERIFY(!runLine(m_scratch, launcher(1) + "--bind-to none" + command).errors.contains("--bind-to none"));
    }

    void withoutALauncherMpiIsNotLoaded()
    {
        const Exit exit = runLine(m_scratch, "LD_DEBUG=files spectau-cli pca table.npy --components 2");
        VERIFY_CONTAINS(exit.errors, "libOpenCL");
        QVERIFY(!exit.errors.contains("libmpi"));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(RanksTest)

} // namespace spectau::test

#include "ranks_test.moc"
