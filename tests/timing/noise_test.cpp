#include "support/clocks.h"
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

    void intervalsCoverTheTruthAsOftenAsTheyClaim_data() { addNoiseRows(); }

    void intervalsCoverTheTruthAsOftenAsTheyClaim()
    {
        QFETCH(int, alpha);
        const std::array truths{theoreticalRatio(alpha, 4), theoreticalRatio(alpha, 32)};
        constexpr int trials = 300;
        std::array<int, 2> covered{};
        for (int seed = 0; seed < trials; ++seed) {
            const ClockRecord record =
                noiseOf({{"samples", "2049"}, {"seed", std::to_string(seed)}, {QTest::currentDataTag(), "1"}});
            const Table table =
                resultOf("stability", record, {{"taus", "4,32"}, {"noise-test", alpha > 0 ? "averaged" : "stable32"}})
                    .table("deviations");
            for (std::size_t i = 0; i < 2; ++i)
                covered[i] += table.column("lower")[i] <= truths[i] && truths[i] <= table.column("upper")[i] ? 1 : 0;
        }
        for (const int count : covered)
            QVERIFY2(std::abs(double(count) / trials - 0.683) < 0.1, qPrintable(QString::number(count)));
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
