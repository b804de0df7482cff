#pragma once

#include "stability/taus.h"
#include "stability/terms.h"

namespace spectau::stability {

/// How deviations become estimates.
struct Estimation {
    enum class Bias : std::uint8_t { On, Off };
    enum class TheoBias : std::uint8_t { Stable32, Howe };
    enum class NoiseTest : std::uint8_t { Stable32, Averaged };

    double confidence = 0.683;
    Bias bias = Bias::On;
    TheoBias theoBias = TheoBias::Stable32;
    NoiseTest noiseTest = NoiseTest::Stable32;
    std::optional<std::int64_t> alpha = {};

    void describe(Describer& describer);
};

struct Point {
    double tau, m, n, deviation;
    double lower = missingValue, upper = missingValue, alpha = missingValue, edf = missingValue;
    bool isCarried = false; ///< The noise type is that of a shorter tau.
};

using Curve = std::vector<Point>;

/// The sigma-tau curves of one clock. The devices total the terms at each factor. The host then finds the noise type,
/// from which follow the degrees of freedom, the chi-squared interval and the bias.
class Curves {
public:
    Curves(const ClockRecord& record, const Estimation& estimation, Run& run);

    [[nodiscard]] const Phase& phase() const { return m_phase; }
    [[nodiscard]] double tau0() const { return m_tau0; }

    /// A point for each factor at which some term touches no gap.
    [[nodiscard]] Curve at(const Stretch& stretch, const OnProgress& onProgress);

    /// The same with no interval and no correction of bias.
    [[nodiscard]] Curve rawAt(const Stretch& stretch, const OnProgress& onProgress);

    /// What TheoBR's variance is Theo1's times, once that has been asked for.
    [[nodiscard]] std::optional<double> theoFactor() const { return m_theoFactor; }

    /// About how many seconds a stretch takes on one core.
    [[nodiscard]] static double costOf(const Stretch& stretch, const ClockRecord& record, bool hasGaps);

private:
    [[nodiscard]] Totals scaledTheo(const Factors& factors, const OnProgress& onProgress);
    [[nodiscard]] std::vector<int> exponentsOf(const Statistic& statistic, Curve& curve);

    Estimation m_estimation;
    Run& m_run;
    double m_tau0;
    Phase m_phase;
    std::map<int, std::map<std::size_t, int>> m_exponents; ///< By order and factor.
    std::optional<double> m_theoFactor;
};

/// What a progress report says while this statistic is summed. It ends the job if that is asked for.
[[nodiscard]] OnProgress reporting(Run& run, std::string text, Run::Snapshot snapshot = {});

/// The values of one member in each of the rows.
template <typename Row>
[[nodiscard]] std::vector<double> columnOf(const std::vector<Row>& rows, double Row::*member)
{
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), member);
    return values;
}

} // namespace spectau::stability
