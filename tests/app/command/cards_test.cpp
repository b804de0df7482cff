#include "base/text.h"
#include "io/writers.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <fstream>
#include <numeric>

namespace spectau::test {
namespace {

constexpr const char* halvingProgram = R"(
#pragma spectau reduce sum
typedef struct { real value; } Vertex;
typedef real Gather;
Gather identity(void) { return 0; }
int init(Ctx c, uint id, Vertex* v) { v->value = 1; return STAY; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e) { return e->weight; }
int apply(Ctx c, uint id, Vertex* v, Gather g) { v->value = g / 2.0; return 0; }
real value(const Vertex* v) { return v->value; }
)";

/// What a command did on the cards of tests/cards/mock_gpu.cpp.
struct CardRun {
    Exit exit;
    QJsonObject result;
    std::multimap<std::string, std::size_t> log;

    [[nodiscard]] QString devices() const { return result["devices"].toVariant().toStringList().join(", "); }
    [[nodiscard]] QString warnings() const { return result["warnings"].toVariant().toStringList().join("\n"); }

    /// The groups or the bytes of all entries with that name.
    [[nodiscard]] std::vector<std::size_t> amountsOf(const std::string& name) const
    {
        std::vector<std::size_t> amounts;
        for (auto [each, end] = log.equal_range(name); each != end; ++each)
            amounts.push_back(each->second);
        return amounts;
    }

    [[nodiscard]] std::size_t totalOf(const std::string& name) const
    {
        const std::vector<std::size_t> amounts = amountsOf(name);
        return std::reduce(amounts.begin(), amounts.end());
    }

    [[nodiscard]] std::size_t transfers() const { return log.count("read") + log.count("write"); }
};

} // namespace

/// It runs the command line on mock GPUs, beside a CPU.
class CardsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const auto save = [&](const std::string& name, const std::vector<double>& values, const Shape& shape) {
            m_scratch.write(name, io::npyOf(Array(std::vector<float>(values.begin(), values.end()), shape)));
        };
        std::vector<double> table = randomValues(std::size_t{1201} * 19, 1);
        for (std::size_t i = 0; i < table.size(); ++i)
            table[i] += double(i / 19 % 5 * (i % 19 % 3) + i / 19 % 2 * (i % 19 % 7));
        save("table.npy", table, {1201, 19});
        save("gaps.npy", withGaps(table, 0.02), {1201, 19});
        save("noise.npy", randomValues(std::size_t{3001} * 40, 2), {3001, 40});
        save("cube.npy", randomValues(std::size_t{37} * 29 * 9, 3), {37, 29, 9});
        m_scratch.write("phase.npy", io::npyOf(Array(randomValues(2001, 4), {2001})));
        std::string edges = "source,target,weight\n";
        for (int e = 0; e < 2000; ++e)
            edges += fmt::format("v{},v{},{}\n", e % 397, e % 3 == 0 ? 1 : e * e % 389, 0.1 + e % 71 / 7.0);
        m_scratch.write("edges.csv", edges);
        m_scratch.write("heavy.csv", edges + "v1,far,1e40\n");
        m_scratch.write("tie.csv", "source,target,weight\na,f,20000000.9\na,g,10000000\ng,f,10000000\nf,h,1\n");
        m_scratch.write("halving.cl", halvingProgram);
    }

    void aCardWithoutFloat64GivesTheAnswerOfTheCpu_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("file");
        QTest::addColumn<double>("tolerance");
        const auto add = [](const char* command, const char* file, double tolerance) {
            QTest::newRow(command) << command << file << tolerance;
        };
        add("ntf cube.npy --model cp --rank 3 --iterations 5 --tolerance 0 --restarts 1", "factor_3.csv", 1e-3);
        add("pca table.npy --components 2", "scores.csv", 1e-4);
        add("pca gaps.npy --components 2", "scores.csv", 1e-4);
        add("cluster gaps.npy --clusters 10", "centroids.csv", 1e-5);
        add("cluster table.npy --clusters 5 --method hierarchical --linkage ward", "merges.csv", 1e-4);
        add("coexpression noise.npy --neighbours 2", "thresholds.csv", 1e-3);
        add("graph edges.csv --algorithm pagerank", "vertices.csv", 1e-5);
        add("graph edges.csv --undirected --algorithm eigenvector", "vertices.csv", 1e-5);
        add("graph edges.csv --algorithm sssp --source v3", "vertices.csv", 1e-12);
        add("graph tie.csv --algorithm sssp --source a", "vertices.csv", 0);
        add("graph edges.csv --algorithm components", "vertices.csv", 0);
        add("graph edges.csv --algorithm program --program cascade --source v1", "vertices.csv", 0);
        add("graph edges.csv --algorithm layout --iterations 1", "vertices.csv", 0.1);
    }

    void aCardWithoutFloat64GivesTheAnswerOfTheCpu()
    {
        QFETCH(QString, command);
        QFETCH(QString, file);
        QFETCH(double, tolerance);
        QCOMPARE(on("", command + " --device cpu").exit.status, 0);
        const std::vector<double> expected = numbersIn(file);
        QVERIFY(!expected.empty());
        const CardRun run = on("Card,no-float64", command + " --device gpu");
        QVERIFY2(run.devices() == "Card", qPrintable(run.exit.errors));
        const QByteArray first = contentOf(m_scratch.path("out/" + file.toStdString()));
        QCOMPARE_LE(relativeDistance(numbersIn(file), expected), tolerance);
        QCOMPARE(on("Card,no-float64", command + " --device gpu").exit.status, 0);
        QCOMPARE(contentOf(m_scratch.path("out/" + file.toStdString())), first);
    }

    void aResultSaysThatRealWasAFloat()
    {
        const CardRun run = on("Card,no-float64", "graph edges.csv --program halving.cl --device gpu");
        QCOMPARE(run.devices(), "Card");
        VERIFY_CONTAINS(run.warnings(), "real was a float");
        QCOMPARE(run.result["summary"]["real"].toString(), "float32");
        QCOMPARE(on("Card", "graph edges.csv --program halving.cl --device gpu").warnings().contains("float"), false);
    }

    void whatNeedsFloat64GoesToTheCpu()
    {
        m_scratch.write("doubles.cl", QString(halvingProgram).replace("real value;", "double value;").toStdString());
        for (const QString command : {"stability phase.npy", "graph heavy.csv --algorithm sssp --source v3",
                                      "graph edges.csv --program doubles.cl"}) {
            const CardRun run = on("Card,no-float64", command + " --device gpu");
            QVERIFY2(run.exit.status == 0 && !run.devices().contains("Card"), qPrintable(command + run.exit.errors));
            VERIFY_CONTAINS(run.warnings(), "float64");
        }
    }

    void aDiscreteCardGoesFirstAndAnIntegratedOneTakesNoCopy()
    {
        const QString cards = "Built in,integrated,megabytes=16384,units=12;Discrete,megabytes=2048";
        const std::size_t bytes = std::size_t{1201} * 19 * sizeof(float);
        const CardRun discrete = on(cards, "pca table.npy --components 2 --device gpu");
        QCOMPARE(discrete.devices(), "Discrete");
        QCOMPARE_GE(discrete.totalOf("write"), bytes);
        QCOMPARE_LT(discrete.totalOf("write"), 2 * bytes);
        const CardRun integrated = on(cards, "pca table.npy --components 2 --device 0");
        QCOMPARE(integrated.devices(), "Built in");
        QCOMPARE_GE(integrated.totalOf("in-place"), bytes);
        QCOMPARE_LT(integrated.totalOf("write"), bytes / 4);
    }

    void twoCardsShareAJob()
    {
        const QString command = "cluster table.npy --clusters 10";
        QCOMPARE(on("", command).exit.status, 0);
        const std::vector<double> expected = numbersIn("centroids.csv");
        QCOMPARE(on("One;Other,no-float64", command + " --device 0,1 --shares 2,1").devices(), "One, Other");
        QCOMPARE_LT(relativeDistance(numbersIn("centroids.csv"), expected), 1e-5);
    }

    void aLostContextIsMadeAnewOnce()
    {
        const QString command = "pca gaps.npy --components 2 --device gpu";
        const CardRun once = on("Card,losses=1", command);
        QCOMPARE(once.devices(), "Card");
        VERIFY_CONTAINS(once.warnings(), "The driver of Card was reset, so the job started again there.");
        const CardRun twice = on("Card,losses=2", command);
        QVERIFY(twice.exit.status == 0 && !twice.devices().contains("Card"));
        QVERIFY(!(once.warnings() + twice.warnings()).contains("memory"));
    }

    void aDriverThatCannotBuildAProgramIsNotTheUsersFault()
    {
        m_scratch.write("large.cl", std::string(halvingProgram) + "// It needs room.\n");
        for (const char* card : {"Card,no-compiler", "Card,no-room"}) {
            const CardRun run = on(card, "graph edges.csv --program large.cl --device gpu");
            QCOMPARE(run.exit.status, 0);
            VERIFY_CONTAINS(run.warnings(), "started again without Card");
        }
        m_scratch.write("wrong.cl", QString(halvingProgram).replace("g / 2.0", "h / 2.0").toStdString());
        const CardRun wrong = on("Card", "graph edges.csv --program wrong.cl --device gpu");
        QCOMPARE(wrong.exit.status, 1);
        VERIFY_CONTAINS(wrong.exit.errors, "wrong.cl, line 8");
    }

    void aCardThatDidNothingIsNotNamed()
    {
        const CardRun run = on("Card", "graph edges.csv --algorithm scc --device gpu");
        QVERIFY(run.log.empty() && !run.devices().isEmpty() && !run.devices().contains("Card"));
    }

    void aSweepTakesTwelveLaunches()
    {
        const auto launchesIn = [&](int sweeps) {
            const CardRun run = on("Card", QString("ntf cube.npy --model cp --method mu --rank 3 --tolerance 0 "
                                                   "--restarts 1 --device gpu --iterations %1")
                                               .arg(sweeps));
            return run.log.size() - run.transfers();
        };
        const std::size_t more = launchesIn(7) - launchesIn(6);
        QVERIFY2(more > 0 && more <= 12, qPrintable(QString::number(more)));
    }

    void onlyThePairsThatMatterComeBack()
    {
        const CardRun run = on("Card", "coexpression noise.npy --neighbours 2 --device gpu");
        QCOMPARE(run.devices(), "Card");
        const std::size_t allDistances = std::size_t{3001} * 3000 / 2 * sizeof(float);
        QCOMPARE_LT(run.totalOf("read") + run.totalOf("pinned-read"), allDistances / 5);
    }

    void aSlowCardGetsItsLaunchesInSlicesWithTheSameBits()
    {
        const QString command = "cluster noise.npy --clusters 5 --method hierarchical --second-tree no --device gpu";
        QCOMPARE(on("Card,units=1", command).exit.status, 0);
        const QByteArray expected = contentOf(m_scratch.path("out/merges.csv"));
        // A group takes 5 ms at least, however quick or busy this machine is.
        const std::vector<std::size_t> slices = on("Card,units=1,slowness=5000", command).amountsOf("distanceRows");
        QVERIFY(slices.size() > 1);
        QCOMPARE_LE(std::ranges::max(slices), 20U);
        QCOMPARE(contentOf(m_scratch.path("out/merges.csv")), expected);
    }

private:
    /// The cards come first, and then a CPU.
    CardRun on(const QString& cards, const QString& command) const
    {
        std::filesystem::remove(m_scratch.path("log"));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        if (!cards.isEmpty()) {
            environment.insert("LD_PRELOAD", SPECTAU_MOCK_GPU);
            environment.insert("POCL_DEVICES", QString("pthread ").repeated(1 + cards.count(';')) + "basic");
            environment.insert("SPECTAU_MOCK_GPUS", cards);
            environment.insert("SPECTAU_MOCK_LOG", "log");
        }
        CardRun run{
            runIn(m_scratch, SPECTAU_BIN "/spectau-cli", (command + " --json --out out").split(' '), environment),
            {},
            {}};
        run.result = QJsonDocument::fromJson(run.exit.out).object();
        std::ifstream log(m_scratch.path("log"));
        std::string name;
        for (std::size_t amount = 0; log >> name >> amount;)
            run.log.emplace(name, amount);
        return run;
    }

    [[nodiscard]] std::vector<double> numbersIn(const QString& file) const
    {
        std::vector<double> numbers;
        for (const QByteArray& line : contentOf(m_scratch.path("out/" + file.toStdString())).split('\n').mid(1))
            for (const QByteArray& cell : line.split(',').mid(1))
                if (const std::optional<double> number = toNumber(cell.toStdString()))
                    numbers.push_back(*number);
        return numbers;
    }

    Scratch m_scratch;
};

SPECTAU_TEST(CardsTest)

} // namespace spectau::test

#include "cards_test.moc"
