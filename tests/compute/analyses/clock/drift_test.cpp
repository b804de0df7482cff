#include "numerics/clock_trend.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

using numerics::ClockTrend;
using numerics::DriftModel;

constexpr std::array driftModels{DriftModel::Linear, DriftModel::Quadratic, DriftModel::ThreePoint,
                                 DriftModel::Logarithmic};

pipeline::Prepared afterSteps(const ClockRecord& record, const Settings& flags)
{
    return pipeline::prepare({.data = std::make_shared<const Dataset>(record)}, pipeline::stepsIn(flags));
}

} // namespace

class DriftTest : public QObject {
    Q_OBJECT

private slots:
    void everyModelFindsASteadyDriftInPhaseAndInFrequency()
    {
        const ClockRecord phase = noiseOf(
            {{"samples", "2001"}, {"tau0", "10"}, {"white-fm", "1e-17"}, {"offset", "3e-8"}, {"drift", "2e-9"}});
        for (const ClockRecord& record : {phase, asFrequency(phase)}) {
            for (const DriftModel model : driftModels) {
                const ClockTrend trend = ClockTrend::ofDrift(record, model);
                const bool isAgeing = model == DriftModel::Logarithmic;
                COMPARE_NEAR(trend.drift, 2e-9, isAgeing ? 0.01 : 1e-6);
                COMPARE_NEAR(trend.offset, (phase.samples.back() - phase.samples[0]) / 20'000, 1e-8);
                QCOMPARE(trend.residuals.type, record.type);
                QCOMPARE_LT(std::abs(std::ranges::max(frequenciesOf(trend.residuals))), isAgeing ? 1e-12 : 1e-16);
            }
        }
    }

    void ageingIsRecovered()
    {
        ClockRecord record = asFrequency(noiseOf({{"samples", "5001"}, {"tau0", "600"}, {"white-fm", "1e-12"}}));
        std::vector<double> values = samplesOf(record);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] += i % 97 == 50 ? NAN : 4e-9 * std::log(0.8 * double(i) / 144 + 1) - 2e-8;
        const Summary fields =
            afterSteps(record.with(values), {{"remove", "drift"}, {"drift-model", "log"}}).effects.fields;
        COMPARE_NEAR(numberOf(fields, "ageing_a"), 4e-9, 1e-3);
        COMPARE_NEAR(numberOf(fields, "ageing_b"), 0.8, 2e-3);
        COMPARE_NEAR(numberOf(fields, "ageing_c"), -2e-8, 1e-3);
        COMPARE_NEAR(numberOf(fields, "drift_per_day"), 4e-9 * 0.8 / (0.8 * 4999 / 144 + 1), 1e-3);
    }

    void theUncertaintyHoldsUnderEachNoise()
    {
        // Ageing bends the record well beyond its noise, as that model needs. The others get a steady drift.
        constexpr int trials = 60;
        for (const char* noise : {"white-pm", "white-fm", "flicker-fm", "random-walk-fm"}) {
            for (const DriftModel model : driftModels) {
                const bool isAgeing = model == DriftModel::Logarithmic;
                const double truth = isAgeing ? 86400 * 1e-8 * 0.01 / (1 + 0.01 * 1998) : 0;
                int covered = 0;
                for (int seed = 1; seed <= trials; ++seed) {
                    const ClockRecord record =
                        asFrequency(noiseOf({{"samples", "2000"}, {noise, "1e-12"}, {"seed", std::to_string(seed)}}));
                    std::vector<double> values = samplesOf(record);
                    for (std::size_t i = 0; i < values.size() && isAgeing; ++i)
                        values[i] += 1e-8 * std::log1p(0.01 * double(i));
                    const ClockTrend trend = ClockTrend::ofDrift(record.with(values), model);
                    covered += std::abs(trend.drift - truth) <= trend.uncertainty.value_or(0) ? 1 : 0;
                }
                QVERIFY2(covered >= 0.5 * trials && covered <= 0.9 * trials,
                         fmt::format("{} {}: {}", noise, int(model), covered).c_str());
            }
        }
    }

    void noParabolaIsFittedAcrossAMissingFrequency()
    {
        const ClockRecord record{SharedSpan<const double>(std::vector<double>{1, 2, NAN, 4, 5, 6}),
                                 ClockType::Frequency};
        VERIFY_CONTAINS(failureOf([&] { (void)ClockTrend::ofDrift(record, DriftModel::ThreePoint); }),
                        "--drift-model linear");
        COMPARE_NEAR(ClockTrend::ofDrift(asPhase(record), {}).drift, 86400.0, 1e-9);
    }

    void theRecordHasItsStatistics()
    {
        const Summary ofPhase = resultOf("stability", phaseRecord({1, 2, NAN, 6, 5, 7, 11, 8}, 2)).summary;
        COMPARE_NEAR(numberOf(ofPhase, "mean"), 40.0 / 7, 1e-12);
        COMPARE_NEAR(numberOf(ofPhase, "rms"), std::sqrt(300.0 / 7), 1e-12);
        COMPARE_NEAR(numberOf(ofPhase, "standard_deviation"), std::sqrt((300 - 1600.0 / 7) / 6), 1e-12);
        QCOMPARE(numberOf(ofPhase, "peak_to_peak"), 10.0);
        QCOMPARE(numberOf(ofPhase, "mean_frequency"), 0.5);
        const Scratch scratch;
        const pipeline::Loaded counter =
            scratch.load("hz.txt", "10000000.011\n10000000.013\n10000000.012\n10000000.014\n");
        QCOMPARE(fieldOf(resultOf("stability", std::get<ClockRecord>(*counter.data)).summary, "mean_frequency_text"),
                 "10,000,000.012500 Hz");
    }

    void shortGapsAreFilledAndAStandardStillSeesThem()
    {
        const pipeline::Prepared prepared =
            afterSteps(phaseRecord({0, NAN, NAN, 3, 4, NAN, NAN, NAN, 8}), {{"fill-gaps", "2"}});
        const auto& record = std::get<ClockRecord>(*prepared.data);
        QCOMPARE_LT(relativeDistance(samplesOf(record), {0, 1, 2, 3, 4, NAN, NAN, NAN, 8}), 1e-15);
        QCOMPARE(numberOf(prepared.effects.fields, "samples_filled"), 2.0);
        VERIFY_CONTAINS(textOf(prepared.effects.warnings), "22% of the record is interpolated");
        QVERIFY(std::isnan(record.measured->samples[1]));
        QVERIFY(!std::get<ClockRecord>(*afterSteps(record, {{"fill-gaps", "all"}}).data).hasGaps());
    }
};

SPECTAU_TEST(DriftTest)

} // namespace spectau::test

#include "drift_test.moc"
