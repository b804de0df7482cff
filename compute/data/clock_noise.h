#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// A clock's noise as a mixture of the five power laws. Time is counted in samples here, and phase in seconds.
namespace spectau {

/// White PM, flicker PM, white FM, flicker FM and random-walk FM: the exponents 2 down to -2 of S_y.
inline constexpr std::size_t noiseTypes = 5;
using PerNoise = std::array<double, noiseTypes>;

struct NoiseMixture {
    PerNoise levels{};       ///< The h of S_y(f) = Σ h f^α, up to half the sample rate.
    double squaredDrift = 0; ///< Of the phase's steady second difference.
};

/// The generalised autocovariance of phase under each noise at level 1. It gives the true covariance of any weighted
/// sums of phases that cancel a straight line. The frequency noises are those of a continuous clock, sampled.
[[nodiscard]] PerNoise phaseCovariance(double lag);

/// A difference of phases that lie m apart, as the Allan and Hadamard variances square it.
struct PhaseDifference {
    int order; ///< 2 or 3.
    std::size_t m;
    bool isAveraged = false; ///< It is taken of the means of m phases. For order 2 only.

    /// Of two such differences that begin `lag` samples apart, under each noise at level 1.
    [[nodiscard]] PerNoise covariance(double lag) const;

    /// Its square under a drift of 1.
    [[nodiscard]] double ofDrift() const;

    [[nodiscard]] double meanSquare(const NoiseMixture& noise) const;
};

/// The mixture that explains a record's Allan and modified Allan variances at octave taus; the modified one tells
/// white from flicker PM. It costs about two passes over the record.
class NoiseFit {
public:
    /// NaN marks a missing phase. For phase that was summed from frequencies, entry i of `breaks` counts the missing
    /// ones before phase i. Returns nothing if the record has no noise, or too few terms to tell its type.
    [[nodiscard]] static std::optional<NoiseFit> of(std::span<const double> phase,
                                                    std::span<const std::uint32_t> breaks = {});

    /// The best single mixture for all taus, of those noises that clearly show.
    [[nodiscard]] const NoiseMixture& overall() const { return m_overall; }

    /// The mixture that holds near factor m. It is the overall one, unless no sum of power laws explains the record,
    /// as when a clock is steered or has a daily cycle; then it is fitted to the neighbouring octaves.
    [[nodiscard]] NoiseMixture near(double m) const;

    /// The same, with the noises too for which there is only slight evidence. Uncertainties rest on this one, because a
    /// red noise that barely shows at the longest taus still adds most of their scatter.
    [[nodiscard]] NoiseMixture cautiouslyNear(double m) const;

    /// A floor, times the number of terms, for the relative variance of an overlapping Allan variance at factor m.
    /// It comes from the phase noise that was measured at shorter taus, which a local mixture overlooks. It is 0 where
    /// the overall mixture holds.
    [[nodiscard]] double scatterFromShorterTaus(double m) const;

private:
    NoiseMixture m_overall;
    std::optional<NoiseMixture> m_cautious;
    std::vector<NoiseMixture> m_ofOctave; ///< These two are empty where the overall mixture holds.
    std::vector<double> m_scatterOfOctave;
};

/// The variance of Σ weights[i] × phase[i] under this noise, for weights that cancel a straight line.
[[nodiscard]] double varianceOfWeightedSum(std::vector<double> weights, const PerNoise& levels);

} // namespace spectau
