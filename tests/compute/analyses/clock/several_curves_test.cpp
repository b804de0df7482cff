#include "data/clock_epochs.h"
#include "reference/reference.h"
#include "support/clocks.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

ClockRecord clockOf(const char* level, int seed, const char* noise = "white-fm")
{
    return noiseOf({{"samples", "40000"}, {noise, level}, {"seed", std::to_string(seed)}});
}

ClockRecord named(ClockRecord record, const std::string& name)
{
    record.name = name;
    return record;
}

} // namespace

class SeveralCurvesTest : public QObject {
    Q_OBJECT

private slots:
    void theHatFindsEachClock()
    {
        const ClockRecord a = clockOf("1", 1);
        const ClockRecord b = clockOf("2", 2);
        const ClockRecord c = clockOf("1.5", 3);
        const ClockRecord reference = clockOf("30", 4);
        const auto less = [](const ClockRecord& x, const ClockRecord& y) { return combined(x, -1, y); };
        for (const std::vector<ClockRecord>& records : {std::vector{less(a, c), less(b, c)},
                                                        {less(a, b), less(b, c), less(c, a)},
                                                        {less(b, a), less(b, c), less(a, c)},
                                                        {less(a, reference), less(b, reference), less(c, reference)}}) {
            const Table table =
                resultOf("hat", ClockRecord::of(records), {{"taus", "1"}, {"names", "A,B,C"}}).table("clocks");
            QCOMPARE_LT(relativeDistance(table.column("deviation"), {1, 2, 1.5}), 0.03);
        }
    }

    void theCovarianceRejectsCounterNoise()
    {
        const std::array clocks{clockOf("1", 1), clockOf("1", 2), clockOf("1", 3)};
        std::vector<ClockRecord> pairs;
        for (std::size_t i = 0; i < 3; ++i)
            pairs.push_back(
                combined(combined(clocks[i], -1, clocks[(i + 1) % 3]), 1, clockOf("2", 10 + int(i), "white-pm")));
        const auto first = [&](const char* method) {
            return resultOf("hat", ClockRecord::of(pairs), {{"taus", "1"}, {"method", method}})
                .table("clocks")
                .column("deviation")[0];
        };
        COMPARE_NEAR(first("hat"), std::sqrt(3.0), 0.05);
        COMPARE_NEAR(first("groslambert"), 1.0, 0.08);
    }

    void aNegativeVarianceIsMarkedAndHasNoDeviation()
    {
        const ClockRecord a = clockOf("1", 1);
        const Result result =
            resultOf("hat", ClockRecord::of({named(a, "A"), named(combined(a, -2, a), "B")}), {{"taus", "1"}});
        const Table& table = result.table("clocks");
        QVERIFY(table.column("variance")[2] < 0 && std::isnan(table.column("deviation")[2]));
        QVERIFY(table.column("lower")[2] == 0 && table.column("upper")[2] > 0);
        QCOMPARE(table.rowAnnotations[0].values[2], "negative");
        VERIFY_CONTAINS(failureOf([&] { (void)resultOf("hat", a); }), "1: a cornered hat takes two records or more");
    }

    void eachCellOfTheDynamicMapIsTheOadevOfItsWindow()
    {
        std::vector<double> values = withGaps(randomValues(701, 5), 0.01);
        values[300] = 1e9;
        const Table table =
            resultOf("dynamic", phaseRecord(values, 2), {{"window", "200"}, {"places", "13"}}).table("dynamic");
        QVERIFY(table.rows() > 100);
        for (std::size_t i = 0; i < table.rows(); ++i) {
            const std::vector<double> row = table.values.row(i);
            const auto start = values.begin() + std::ptrdiff_t(row[0] / 2) - 50;
            const auto expected =
                reference::deviation("oadev", {start, start + 101}, false, 2.0, std::size_t(row[1] / 2));
            QCOMPARE(std::size_t(row[2]), expected.terms);
            COMPARE_NEAR(row[3], expected.value, 1e-12);
        }
    }

    void scatteredGapsLeaveTheDynamicMapFilled()
    {
        const ClockRecord record = phaseRecord(withGaps(samplesOf(clockOf("1", 1)), 0.5));
        const Table table = resultOf("dynamic", record, {{"places", "5"}}).table("dynamic");
        for (std::size_t i = 0; i < table.rows(); ++i)
            if (table.column("tau")[i] <= 4)
                COMPARE_NEAR(table.column("deviation")[i], 1 / std::sqrt(table.column("tau")[i]), 0.15);
    }

    void everyClockOfARecordIsAnalysed()
    {
        const Result result =
            resultOf("stability", ClockRecord::of({named(clockOf("1", 1), "E01"), named(clockOf("3", 2), "G21")}),
                     {{"taus", "1"}});
        const Table& table = result.table("deviations");
        QCOMPARE(table.rowAnnotations.back().values.toVector(), (std::vector<std::string>{"E01", "G21"}));
        QCOMPARE_LT(relativeDistance(table.column("deviation"), {1, 3}), 0.02);
    }
};

SPECTAU_TEST(SeveralCurvesTest)

} // namespace spectau::test

#include "several_curves_test.moc"
