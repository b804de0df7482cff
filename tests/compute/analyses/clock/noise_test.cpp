#include "reference/reference.h"
#include "support/clocks.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numbers>

namespace spectau::test {
namespace {

using std::numbers::pi;

/// The Allan deviation at factor m over that at 1. Flicker PM's is the integral of its spectrum up to half the rate.
double theoreticalRatio(int alpha, double m)
{
    const auto flicker = [](double factor) {
        double sum = 0;
        for (int i = 0; i < 200'000; ++i)
            sum += std::pow(std::sin(pi * factor * (i + 0.5) / 400'000), 4) / (i + 0.5);
        return std::sqrt(sum) / factor;
    };
    return alpha == 1 ? flicker(m) / flicker(1) : std::pow(m, alpha == 2 ? -1 : -(alpha + 1) / 2.0);
}

void addNoiseRows()
{
    QTest::addColumn<int>("alpha");
    int alpha = 2;
    for (const char* flag : {"white-pm", "flicker-pm", "white-fm", "flicker-fm", "random-walk-fm"})
        QTest::newRow(flag) << alpha--;
}

} // namespace

class NoiseTest : public QObject {
    Q_OBJECT

private slots:
    void eachNoiseHasItsSlopeLevelAndType_data() { addNoiseRows(); }

    void eachNoiseHasItsSlopeLevelAndType()
    {
        QFETCH(int, alpha);
        const ClockRecord record =
            noiseOf({{"samples", "300000"}, {"tau0", "0.5"}, {QTest::currentDataTag(), "3e-12"}});
        const Result result = resultOf("stability", record, {{"taus", "0.5,2,8,32"}, {"fit", "true"}});
        const Table& table = result.table("deviations");
        for (std::size_t i = 0; i < 4; ++i)
            COMPARE_NEAR(table.column("deviation")[i], 3e-12 * theoreticalRatio(alpha, table.column("m")[i]), 0.035);
        QCOMPARE(table.column("alpha")[0], double(alpha));

        const std::vector<double> fitted = result.table("noise").column("deviation");
        COMPARE_NEAR(fitted[std::size_t(2 - alpha)], 3e-12, 0.04);
    }

    void stable32sTestIsThereByName_data() { addNoiseRows(); }

    void stable32sTestIsThereByName()
    {
        QFETCH(int, alpha);
        const ClockRecord record = noiseOf({{"samples", "20000"}, {QTest::currentDataTag(), "1"}});
        for (const char* test : {"stable32", "averaged"}) {
            const Table table =
                resultOf("stability", record, {{"taus", "1"}, {"noise-test", test}}).table("deviations");
            QCOMPARE(table.column("alpha")[0], double(alpha));
            COMPARE_NEAR(table.column("edf")[0], reference::greenhallEdf(alpha, 2, 1, false, true, 19998), 1e-6);
        }
    }

    void aSteeredClockIsNotTakenForOneMixture()
    {
        // Its phase is a first-order Markov process: white FM below 50 s, and white PM beyond. Second differences far
        // beyond that have 18/35 of an independent value every 50 s.
        const std::vector<double> steps = randomValues(200'000, 1, -1, 1);
        std::vector<double> phase(steps.size());
        for (std::size_t i = 1; i < phase.size(); ++i)
            phase[i] = 0.98 * phase[i - 1] + steps[i];
        const Table table = resultOf("stability", phaseRecord(phase), {{"taus", "2,8192"}}).table("deviations");
        QCOMPARE(table.column("alpha")[0], 0.0);
        QVERIFY(table.column("alpha")[1] > 0);
        COMPARE_NEAR(table.column("edf")[1], 18.0 / 35 * table.column("n")[1] / 50, 0.5);
    }

    void intervalsDoNotDependOnTheUnit()
    {
        const auto freedomAt = [](double scale) {
            const ClockRecord record = noiseOf({{"samples", "300"}, {"white-fm", "1"}});
            std::vector<double> values = samplesOf(record);
            for (double& value : values)
                value *= scale;
            return resultOf("stability", record.with(values), {{"stat", "oadev,theobr"}})
                .table("deviations")
                .column("edf");
        };
        QCOMPARE_LT(relativeDistance(freedomAt(1e-120), freedomAt(1)), 1e-6);
        QCOMPARE_LT(relativeDistance(freedomAt(1e120), freedomAt(1)), 1e-6);
    }

    void aLongListHasTheIntervalsOfAShortOne()
    {
        const ClockRecord record = noiseOf({{"samples", "3000"}, {"white-pm", "1"}, {"white-fm", "0.2"}});
        const Table all = resultOf("stability", record, {{"taus", "all"}}).table("deviations");
        const Table few = resultOf("stability", record, {{"taus", "3,21,29,111,777,1301,1490"}}).table("deviations");
        for (std::size_t i = 0; i < few.rows(); ++i) {
            const auto place = std::size_t(few.column("m")[i]) - 1;
            QCOMPARE(all.column("alpha")[place], few.column("alpha")[i]);
            COMPARE_NEAR(all.column("edf")[place], few.column("edf")[i], 0.03);
        }
    }

    void theFitPartsAMixture()
    {
        const ClockRecord record =
            noiseOf({{"samples", "200000"}, {"white-pm", "1e-10"}, {"white-fm", "1e-11"}, {"random-walk-fm", "1e-14"}});
        const Table levels = resultOf("stability", record, {{"fit", "true"}}).table("noise");
        COMPARE_NEAR(levels.column("deviation")[0], 1e-10, 0.03);
        COMPARE_NEAR(levels.column("h")[2], 2e-22, 0.1);
        COMPARE_NEAR(levels.column("deviation")[4], 1e-14, 0.25);
    }

    void whiteFmHasTheSpectrumOfItsLevel()
    {
        // sigma² = h0 / 2 tau.
        ClockRecord record =
            noiseOf({{"samples", "262144"}, {"tau0", "0.01"}, {"white-fm", "1e-11"}, {"offset", "1e-7"}});
        std::vector<double> values = samplesOf(record);
        values[100'000] = missingValue;
        const Result result =
            resultOf("spectrum", record.with(values), {{"segment", "1024"}, {"bins", "5"}, {"carrier", "5e6"}});
        const Table& table = result.table("spectrum");
        std::size_t checked = 0;
        for (std::size_t i = 0; i < table.rows(); ++i) {
            const std::vector<double> row = table.values.row(i);
            COMPARE_NEAR(row[3], 10 * std::log10(std::pow(2 * pi * 5e6, 2) * row[1] / 2), 1e-12);
            if (row[0] > 0.5 && row[0] < 8 && ++checked > 0)
                COMPARE_NEAR(row[2], 2 * 0.01 * 1e-22, 0.08);
        }
        QVERIFY(checked >= 5);
        VERIFY_CONTAINS(textOf(result.warnings), "gaps");
    }
};

SPECTAU_TEST(NoiseTest)

} // namespace spectau::test

#include "noise_test.moc"
