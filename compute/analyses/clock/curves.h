#pragma once

#include "analyses/clock/scatter.h"
#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

/// How deviations become estimates.
struct Estimation {
    enum class Bias : std::uint8_t { On, Off };
    enum class TheoBias : std::uint8_t { Stable32, Howe };
    enum class NoiseTest : std::uint8_t { Mixture, Stable32, Averaged };

    double confidence = 0.683;
    Bias bias = Bias::On;
    TheoBias theoBias = TheoBias::Stable32;
    NoiseTest noiseTest = NoiseTest::Mixture;
    std::optional<std::int64_t> alpha = {};

    void describe(Describer& describer);
};

struct Point {
    double tau, m, n, deviation;
    double lower = missingValue, upper = missingValue, alpha = missingValue, edf = missingValue;
    bool isCarried = false; ///< The noise type is that of a shorter tau.
};

using Curve = std::vector<Point>;

/// The sigma-tau curves of one clock. The devices total the terms at each factor. The host then finds the noise,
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

    /// The record's noise. It is null if the record is too short to tell, or has none.
    [[nodiscard]] const NoiseFit* noiseFit();

    /// The mixture that intervals at this point rest on: the fitted one, or else white FM.
    [[nodiscard]] NoiseMixture noiseAt(const Statistic& statistic, const Point& point);

    /// The terms of a point, and how its gaps have spread them out.
    [[nodiscard]] Sample sampleOf(const Statistic& statistic, const Point& point) const;

    /// The most degrees of freedom that the phase noise at shorter taus allows; infinite where that sets no bound.
    [[nodiscard]] double mostFreedomAt(const Statistic& statistic, const Point& point);

    /// What TheoBR's variance is Theo1's times, once that has been asked for.
    [[nodiscard]] std::optional<double> theoFactor() const { return m_theoFactor; }

    /// About how many seconds a stretch takes on one core.
    [[nodiscard]] static double costOf(const Stretch& stretch, const ClockRecord& record, bool hasGaps);

private:
    [[nodiscard]] Totals scaledTheo(const Factors& factors, const OnProgress& onProgress);
    /// The mixture that names the noise type, and sets the bias.
    [[nodiscard]] NoiseMixture clearNoiseAt(const Statistic& statistic, const Point& point);
    /// These two set each point's alpha and edf.
    void addNoiseOfMixture(const Statistic& statistic, Curve& curve);
    void addNoiseOfOneType(const Statistic& statistic, Curve& curve);
    [[nodiscard]] double scatterOfTheoFactor();
    [[nodiscard]] std::vector<int> exponentsOf(const Statistic& statistic, Curve& curve);
    void warnOfUnknownNoise();

    Estimation m_estimation;
    Run& m_run;
    double m_tau0;
    Phase m_phase;
    std::map<int, std::map<std::size_t, int>> m_exponents; ///< By order and factor.
    std::optional<double> m_theoFactor;
    bool m_isNoiseFitted = false;
    std::optional<NoiseFit> m_noiseFit;
    std::map<std::size_t, std::size_t> m_missingByLength; ///< The missing phases, by the length of their gap.
};

/// Calls `exactly(i)` for some points of a curve, and `between(from, i, to)` for the others, each of which lies between
/// two of the former that are close and `areAlike`. In a short curve all are of the first kind.
void computeSparsely(const Curve& curve, const std::function<void(std::size_t)>& exactly,
                     const std::function<bool(std::size_t, std::size_t)>& areAlike,
                     const std::function<void(std::size_t, std::size_t, std::size_t)>& between);

/// The edf of a point, from those of two close points around it.
[[nodiscard]] double freedomBetween(const Point& from, const Point& point, const Point& to);

/// What a progress report says while this statistic is summed. It ends the job if that is asked for.
[[nodiscard]] OnProgress reporting(Run& run, std::string text, Run::Snapshot snapshot = {});

/// The values of one session in each of the rows.
template <typename Row>
[[nodiscard]] std::vector<double> columnOf(const std::vector<Row>& rows, double Row::*session)
{
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), session);
    return values;
}

} // namespace spectau::clock
