#include "io/writers.h"
#include "support/registry.h"
#include "support/shell.h"
#include "support/teams.h"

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
        std::string edges = "source,target,weight\n";
        for (int e = 0; e < 400; ++e)
            edges += fmt::format("v{},v{},{}\n", e % 97, e * e % 89, 1 + e % 7);
        m_scratch.write("edges.csv", edges);
    }

    void ranksGiveTheAnswerOfOne_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QStringList>("tables");
        QTest::addColumn<int>("ranks");
        QTest::newRow("CP with gaps") << "ntf cube.npy --rank 2 --iterations 5 --tolerance 0"
                                      << QStringList{"factor_3", "band_error"} << 3;
        QTest::newRow("NIPALS") << "pca gaps.npy --components 2 --scale unit" << QStringList{"scores"} << 2;
        QTest::newRow("NIPALS, turned") << "pca gaps.npy --components 1 --observations columns"
                                        << QStringList{"loadings"} << 3;
        QTest::newRow("Gram") << "pca table.npy --components 2 --device-memory 0.05" << QStringList{"scores"} << 2;
        QTest::newRow("PK-means") << "cluster gaps.npy --clusters 5" << QStringList{"centroids", "assignments"} << 3;
        QTest::newRow("paths") << "graph edges.csv --algorithm sssp --source v3" << QStringList{"vertices"} << 2;
        QTest::newRow("PageRank") << "graph edges.csv --algorithm pagerank --split 2" << QStringList{"vertices"} << 2;
        QTest::newRow("sigma-tau") << "stability phase.npy --stat oadev,mtie,mtotdev,theo1" << QStringList{"deviations"}
                                   << 3;
    }

    void ranksGiveTheAnswerOfOne()
    {
        QFETCH(QString, command);
        QFETCH(QStringList, tables);
        QFETCH(int, ranks);
        const Exit alone = runLine(m_scratch, "spectau-cli " + command + " --json --out alone");
        const Exit together = runLine(m_scratch, launcher(ranks) + "spectau-cli " + command + " --json --out together");
        QVERIFY2(together.status == 0, qPrintable(together.errors));
        const auto devicesOf = [](const Exit& exit) {
            return QJsonDocument::fromJson(exit.out)["devices"].toArray().size();
        };
        QCOMPARE(devicesOf(together), ranks * devicesOf(alone));
        for (const QString& table : tables) {
            const auto numbersIn = [&](const std::string& folder) {
                std::vector<double> numbers;
                for (const QByteArray& cell :
                     contentOf(m_scratch.path(folder) / (table.toStdString() + ".csv")).replace('\n', ',').split(','))
                    numbers.push_back(cell.toDouble());
                return numbers;
            };
            QCOMPARE_GT(numbersIn("alone").size(), 10U);
            QCOMPARE_LT(relativeDistance(numbersIn("together"), numbersIn("alone")), 1e-4);
        }
    }

    void anErrorIsToldOnceAndKeepsItsStatus()
    {
        const Exit exit = runLine(m_scratch, launcher(2) + "spectau-cli cluster table.npy --clusters 400 --out none");
        QCOMPARE(exit.status, 1);
        QCOMPARE(exit.errors.count("too few for 400 clusters"), 1);
    }

    void anErrorOnOneRankEndsThemAll()
    {
        const Exit exit = runLine(m_scratch, launcher(1) + "spectau-cli pca table.npy --components 2 --out none : -n 1 "
                                                           "spectau-cli pca absent.npy --components 2 --out none");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "rank 1: absent.npy");
        QVERIFY(!exists(m_scratch.path("none")));
    }

    void aKilledRankEndsThemAll()
    {
        const QString endless =
            "spectau-cli pca table.npy --components 2 --iterations 1000000000 --tolerance 0 --out none";
        const Exit exit = runLine(m_scratch, launcher(1) + endless + " : -n 1 timeout -s KILL 3 " + endless);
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
