#include "reference/reference.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

Dataset recordOf(const std::vector<double>& values, bool isFrequency, double tau0)
{
    return ClockRecord{SharedSpan<const double>(values), isFrequency ? ClockType::Frequency : ClockType::Phase, tau0};
}

} // namespace

class DeviationsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void everyStatisticMatchesItsDefinition_data()
    {
        QTest::addColumn<int>("samples");
        QTest::addColumn<bool>("isFrequency");
        QTest::addColumn<double>("gaps");
        QTest::addColumn<QString>("taus");
        QTest::newRow("a single term") << 3 << false << 0.0 << "all";
        QTest::newRow("more taus than a batch") << 67 << false << 0.0 << "all";
        QTest::newRow("frequencies") << 129 << true << 0.0 << "decade";
        QTest::newRow("phases with gaps") << 93 << false << 0.06 << "octave";
        QTest::newRow("frequencies with gaps") << 93 << true << 0.03 << "octave";
        QTest::newRow("more runs than a list of blocks") << 211 << false << 0.2 << "0.1,0.2";
        QTest::newRow("several tiles") << 2311 << false << 0.0 << "0.3,2.1";
        QTest::newRow("tiles with and without gaps") << 3301 << false << 0.0006 << "0.2,3.3";
    }

    void everyStatisticMatchesItsDefinition()
    {
        QFETCH(int, samples);
        QFETCH(bool, isFrequency);
        QFETCH(double, gaps);
        QFETCH(QString, taus);
        const std::vector<double> values = withGaps(randomValues(std::size_t(samples), 1, 1e-13, 9e-13), gaps);
        const std::string names =
            "adev,oadev,mdev,tdev,hdev,ohdev,mtie,tierms,pdev,totdev,mtotdev,ttotdev,htotdev,theo1";
        const Table table = analyse("stability", recordOf(values, isFrequency, 0.1),
                                    {{"stat", names}, {"taus", taus.toStdString()}, {"bias", "off"}})
                                .table("deviations");
        QVERIFY(table.rows() >= 8);
        for (std::size_t i = 0; i < table.rows(); ++i) {
            const std::vector<double> row = table.values.row(i);
            const auto expected = reference::deviation(table.ids[i], values, isFrequency, 0.1, std::size_t(row[1]));
            QVERIFY(row[0] == row[1] * (table.ids[i] == "theo1" ? 0.75 : 1) / 10);
            QCOMPARE(std::size_t(row[2]), expected.terms);
            COMPARE_NEAR(row[3], expected.value, 1e-10);
        }
    }

    void neighbouringTausShareTheirSamples()
    {
        // Enough neighbours for the CPU shape to take them four at a time, in tiles with and without a gap.
        std::string taus = "3";
        for (int m = 4; m < 40; ++m)
            taus += "," + std::to_string(m);
        for (const bool isFrequency : {false, true}) {
            std::vector<double> values = randomValues(currentDevices().hasCpuShape() ? 4801 : 150, 5);
            values[values.size() / 3] = missingValue;
            const Table table = analyse("stability", recordOf(values, isFrequency, 1),
                                        {{"stat", "oadev,mdev,ohdev,tierms"}, {"taus", taus}})
                                    .table("deviations");
            QCOMPARE_GT(table.rows(), 100U);
            for (std::size_t i = 0; i < table.rows(); ++i) {
                const std::vector<double> row = table.values.row(i);
                const auto expected = reference::deviation(table.ids[i], values, isFrequency, 1.0, std::size_t(row[1]));
                QCOMPARE(std::size_t(row[2]), expected.terms);
                COMPARE_NEAR(row[3], expected.value, 1e-10);
            }
        }
    }

    void aSummedPhaseKeepsItsBreaks()
    {
        // The frequency in the gap is unknown, so no term may span it, even after the record has become phase.
        std::vector<double> values = randomValues(120, 7);
        values[70] = missingValue;
        const ClockRecord phase = asPhase(std::get<ClockRecord>(recordOf(values, true, 1)));
        values[71] = missingValue;
        const Table table =
            analyse("stability", phase, {{"stat", "oadev,mdev,totdev,mtie"}, {"bias", "off"}}).table("deviations");
        QCOMPARE_GT(table.rows(), 20U);
        for (std::size_t i = 0; i < table.rows(); ++i) {
            const std::vector<double> row = table.values.row(i);
            const auto expected = reference::deviation(table.ids[i], values, true, 1.0, std::size_t(row[1]));
            QCOMPARE(std::size_t(row[2]), expected.terms);
            COMPARE_NEAR(row[3], expected.value, 1e-10);
        }
    }

    void mtieSpansManyBlocks()
    {
        for (const bool isFrequency : {false, true}) {
            std::vector<double> values = randomValues(911, 6, -1, 1.1);
            std::partial_sum(values.begin(), values.end(), values.begin());
            std::fill_n(values.begin() + 700, isFrequency ? 1 : 140, missingValue);
            const Table table = analyse("stability", recordOf(values, isFrequency, 1),
                                        {{"stat", "mtie"}, {"taus", "1,127,128,129,300,513,690"}})
                                    .table("deviations");
            QCOMPARE(table.rows(), 7U);
            for (std::size_t i = 0; i < table.rows(); ++i) {
                const std::vector<double> row = table.values.row(i);
                const auto expected = reference::deviation("mtie", values, isFrequency, 1.0, std::size_t(row[1]));
                QCOMPARE(std::size_t(row[2]), expected.terms);
                COMPARE_NEAR(row[3], expected.value, 1e-10);
            }
        }
    }

    void theoByLagsSurvivesDrift()
    {
        // So many factors take the pass over the lags; the drift makes it cancel at the small ones.
        std::vector<double> values = randomValues(151, 4);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] += 1e9 * double(i) + 1e5 * std::pow(double(i), 3);
        const Table table =
            analyse("stability", recordOf(values, false, 1), {{"stat", "theo1"}, {"taus", "all"}}).table("deviations");
        QCOMPARE(table.rows(), 71U);
        for (std::size_t i = 0; i < table.rows(); i += 5)
            COMPARE_NEAR(table.values.row(i)[3], reference::deviation("theo1", values, false, 1, 10 + 2 * i).value,
                         1e-9);
    }

    void matchesTheNineValuesOfNistSp1065()
    {
        const std::vector<double> frequencies{892, 809, 823, 798, 671, 644, 883, 903, 677};
        const Result result = analyse("stability", recordOf(frequencies, true, 1),
                                      {{"stat", "adev,oadev,mdev,tdev,hdev,ohdev,totdev"}, {"taus", "2"}});
        QCOMPARE_LT(relativeDistance(result.table("deviations").column("deviation"),
                                     {115.8082, 85.95287, 74.78849, 86.35831, 116.7980, 85.61487, 93.90379}),
                    1e-6);
        VERIFY_CONTAINS(textOf(result.warnings), "assume white FM");
    }

    void aFrequencyOffsetCostsNoDigits()
    {
        const auto deviations = [](double offset) {
            return analyse("stability", recordOf(randomValues(400, 2, offset, offset + 1e-13), true, 1),
                           {{"stat", "oadev,mdev,totdev,htotdev,pdev,theo1"}, {"bias", "off"}})
                .table("deviations")
                .column("deviation");
        };
        QCOMPARE_LT(relativeDistance(deviations(1e-6), deviations(0)), 1e-8);
    }

    void listedTausMoveOrDropWithAWarning()
    {
        const Dataset record = recordOf(randomValues(50, 3), false, 0.1);
        const Result result = analyse("stability", record, {{"taus", "0.26,0.3,700ms,100"}});
        QCOMPARE(result.table("deviations").column("m"), (std::vector<double>{3, 7}));
        VERIFY_CONTAINS(textOf(result.warnings), "0.26 s to 0.3 s");
        VERIFY_CONTAINS(textOf(result.warnings), "dropped: 100 s");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("stability", record, {{"taus", "1,-2"}});
                        }),
                        "2: --taus cannot be");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("stability", record, {{"taus", "1000"}});
                        }),
                        "1: its 50 samples give no term");
    }
};

SPECTAU_TEST(DeviationsTest)

} // namespace spectau::test

#include "deviations_test.moc"
