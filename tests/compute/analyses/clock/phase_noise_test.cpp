#include "analyses/clock/phase_noise.h"
#include "support/clocks.h"
#include "support/registry.h"

#include <numbers>

namespace spectau::test {
namespace {

constexpr double twoPi = 2 * std::numbers::pi;

/// White PM of 1 ps rms at 1 kHz, whose density is 2e-27 s²/Hz.
ClockRecord picosecondNoise()
{
    return noiseOf({{"samples", "65536"}, {"tau0", "0.001"}, {"white-pm", "1.7320508e-9"}});
}

ClockRecord withTone(const ClockRecord& record, double hertz, double amplitude)
{
    std::vector<double> values = samplesOf(record);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] += amplitude * std::sin(twoPi * hertz * record.timeOf(i));
    return record.with(values);
}

const double picosecondLevel = 10 * std::log10(std::pow(twoPi * 1e7, 2) * 2e-27 / 2);

} // namespace

class PhaseNoiseTest : public QObject {
    Q_OBJECT

private slots:
    void spursHaveTheirFrequencyAndTheirPower()
    {
        const Result result = resultOf("spectrum", withTone(withTone(picosecondNoise(), 50.013, 1e-8), 173.4, 5e-13));
        const Table& spurs = result.table("spurs");
        QCOMPARE(spurs.rows(), 2U);
        for (std::size_t i = 0; const auto& [hertz, amplitude] : {std::pair(50.013, 1e-8), {173.4, 5e-13}}) {
            QCOMPARE_LT(std::abs(spurs.column("frequency")[i] - hertz), 0.005);
            QCOMPARE_LT(std::abs(spurs.column("dbc")[i++] - 20 * std::log10(twoPi * 1e7 * amplitude / 2)), 0.2);
        }
        // The stronger one stands 110 dB above the noise, and none of it is left there.
        const std::vector<double> noise = result.table("spectrum").column("l_noise");
        QCOMPARE_LT(std::ranges::max(std::span(noise).last(70)), picosecondLevel + 3);
    }

    void noiseAloneHasNoSpurs()
    {
        double spurs = 0;
        for (const char* noise : {"white-pm", "flicker-pm", "white-fm", "flicker-fm", "random-walk-fm"})
            for (int seed = 1; seed <= 8; ++seed)
                spurs +=
                    numberOf(resultOf("spectrum",
                                      noiseOf({{"samples", "20000"}, {noise, "1e-11"}, {"seed", std::to_string(seed)}}))
                                 .summary,
                             "spurs");
        QCOMPARE(spurs, 0.0);
    }

    void theDecadesFollowAPowerLaw()
    {
        const Table decades =
            resultOf("spectrum", noiseOf({{"samples", "262144"}, {"white-fm", "1e-11"}}), {{"segment", "8192"}})
                .table("decades");
        QCOMPARE(decades.column("frequency"), (std::vector{0.001, 0.01, 0.1}));
        for (std::size_t i = 0; i < 3; ++i) {
            const double density = 2e-22 / std::pow(2 * std::sin(twoPi / 2 * decades.column("frequency")[i]), 2);
            QCOMPARE_LT(std::abs(decades.column("l")[i] - 10 * std::log10(std::pow(twoPi * 1e7, 2) * density / 2)),
                        0.8);
        }
    }

    void jitterIsThePhaseWithinItsBand()
    {
        const ClockRecord record = withTone(picosecondNoise(), 50, 2e-12);
        const Summary fields = resultOf("spectrum", record, {{"jitter", "1e-1-0.2kHz"}}).summary;
        COMPARE_NEAR(numberOf(fields, "jitter_without_spurs"), 1e-12 * std::sqrt(0.4), 0.02);
        COMPARE_NEAR(numberOf(fields, "jitter"), 1e-12 * std::sqrt(0.4 + 2), 0.02);
        COMPARE_NEAR(numberOf(resultOf("spectrum", record, {{"jitter", "100-500"}}).summary, "jitter"),
                     1e-12 * std::sqrt(0.8), 0.02);
        VERIFY_CONTAINS(failureOf([&] { (void)resultOf("spectrum", record, {{"jitter", "12k-20M"}}); }), "covers only");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)resultOf("spectrum", record, {{"jitter", "10"}});
                        }),
                        "2: --jitter cannot be");
    }

    void aLimitLineIsTestedWhereTheRecordReaches()
    {
        QCOMPARE(clock::LimitLine::parse("1=-90, 100 Hz:-130 dBc/Hz").at(10), -110.0);
        const auto verdictOn = [](const char* limit) {
            return fieldOf(resultOf("spectrum", picosecondNoise(), {{"limit", limit}}).summary, "mask_verdict");
        };
        QCOMPARE_LT(std::abs(picosecondLevel + 114), 0.1);
        QCOMPARE(verdictOn("10=-108,400=-112"), "Pass");
        QCOMPARE(verdictOn("10=-108,400=-116"), "Fail");
        QCOMPARE(verdictOn("10=-108,400=-112,1k=-112"), "Inconclusive");
        QCOMPARE(verdictOn("1k=-100,1M=-100"), "Not tested");
    }
};

SPECTAU_TEST(PhaseNoiseTest)

} // namespace spectau::test

#include "phase_noise_test.moc"
