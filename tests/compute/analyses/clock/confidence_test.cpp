#include "analyses/clock/confidence.h"
#include "analyses/clock/noise.h"
#include "reference/reference.h"
#include "support/devices.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {

class ConfidenceTest : public QObject {
    Q_OBJECT

private slots:
    void identifiesNoiseThatIsSummedAgainAndAgain()
    {
        std::vector<double> phase = randomValues(4000, 1, -1, 1);
        for (const int alpha : {2, 0, -2, -4}) {
            QCOMPARE(clock::noiseExponent(phase, 1, 3), alpha);
            QCOMPARE(clock::noiseExponent(withGaps(phase, 0.02), 1, 2), std::max(alpha, -2));
            std::partial_sum(phase.begin(), phase.end(), phase.begin());
        }
        QCOMPARE(clock::noiseExponent(std::vector<double>(100, 5), 1, 2), 0);
    }

    void degreesOfFreedomMatchTheFullSum()
    {
        for (const char* name : {"adev", "oadev", "mdev", "ohdev"}) {
            const auto& statistic = clock::Statistic::named(name);
            for (const std::size_t m : {1, 7, 150, 2500}) {
                for (int alpha = 2; alpha >= 2 - 2 * statistic.order; --alpha) {
                    const std::size_t terms = statistic.termCount(12000, m);
                    const double expected = reference::greenhallEdf(alpha, statistic.order, m, statistic.name == "mdev",
                                                                    statistic.overlapping, terms);
                    COMPARE_NEAR(clock::degreesOfFreedom(statistic, 12000, clock::Estimate{m, terms, alpha}),
                                 std::max(1.0, expected), 1e-4);
                }
            }
        }
    }

    void longListsStayCloseToExactValues()
    {
        const auto& statistic = clock::Statistic::named("oadev");
        std::vector<clock::Estimate> estimates;
        for (std::size_t m = 1; m < 5000; ++m)
            estimates.push_back({m, statistic.termCount(10000, m), m < 300 ? 1 : -1});
        const std::vector<double> edfs = clock::degreesOfFreedom(statistic, 10000, estimates);
        clock::Intervals tabled(0.95, true);
        clock::Intervals exact(0.95, false);
        for (std::size_t i = 0; i < edfs.size(); i += 37) {
            COMPARE_NEAR(edfs[i], clock::degreesOfFreedom(statistic, 10000, estimates[i]), 5e-4);
            COMPARE_NEAR(tabled.at(edfs[i]).upper, exact.at(edfs[i]).upper, 5e-5);
        }
    }

    void intervalsAreChiSquaredQuantiles()
    {
        // With 10 degrees of freedom, the 2.5% and 97.5% points are 3.24697 and 20.4832.
        const auto factors = clock::Intervals(0.95, false).at(10);
        COMPARE_NEAR(factors.lower, std::sqrt(10 / 20.4832), 1e-5);
        COMPARE_NEAR(factors.upper, std::sqrt(10 / 3.24697), 1e-5);
    }

    void onlyTheTotalDeviationsHaveABias()
    {
        QCOMPARE(clock::varianceBias(clock::Statistic::named("ttotdev"), 101, {1, 99, 0}), 0.73);
        QCOMPARE(clock::varianceBias(clock::Statistic::named("htotdev"), 101, {2, 95, -1}), 0.851);
        QCOMPARE(clock::varianceBias(clock::Statistic::named("htotdev"), 101, {1, 98, -1}), 1.0);
        QCOMPARE(clock::varianceBias(clock::Statistic::named("totdev"), 101, {40, 99, -2}), 0.7);
        QCOMPARE(clock::varianceBias(clock::Statistic::named("totdev"), 101, {40, 99, 0}), 1.0);
        QCOMPARE(clock::varianceBias(clock::Statistic::named("oadev"), 101, {40, 21, -2}), 1.0);
    }
};

SPECTAU_TEST(ConfidenceTest)

} // namespace spectau::test

#include "confidence_test.moc"
