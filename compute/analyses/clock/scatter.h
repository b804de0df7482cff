#pragma once

#include "analyses/clock/statistic.h"
#include "data/clock_noise.h"

#include <functional>

namespace spectau::clock {

/// A steep drift leaves hardly any scatter, and the quantiles of χ² need a finite number of degrees of freedom.
inline constexpr double mostFreedom = 1e10;

/// The terms from which a variance was estimated.
struct Sample {
    std::size_t m;
    double terms;
    /// The share of the terms that short gaps leave. At 1 the terms are adjacent; below it they are spread out.
    double density = 1;
};

/// The mean and the scatter of a statistic's variance at one factor, under any mixture of Gaussian noises.
///
/// The estimate is a mean of squared terms. With R the autocovariance of the terms, its own variance is
/// 2 Σ (1 - |k| / n) R(k)² / n over the lags k. R is linear in the noise levels, so that is a quadratic form in them.
class Scatter {
public:
    Scatter(const Statistic& statistic, const Sample& sample);

    /// The expected variance, in a unit that is the same for all mixtures.
    [[nodiscard]] double mean(const NoiseMixture& noise) const;

    /// That quadratic form, of two mixtures. Given one twice, it is the variance of the estimate.
    [[nodiscard]] double product(const NoiseMixture& first, const NoiseMixture& second) const;

    /// The equivalent degrees of freedom, at least 1.
    [[nodiscard]] double freedom(const NoiseMixture& noise) const;

    /// What each noise adds to the mean, as a share of it.
    [[nodiscard]] PerNoise shares(const NoiseMixture& noise) const;

    /// The exponent alpha of the noise that adds the most to the mean.
    [[nodiscard]] int strongestNoise(const NoiseMixture& noise) const;

private:
    /// Adds the autocovariance at a lag that stands for `weight` in the sum.
    void addLag(const PerNoise& covariance, double weight);
    void sumDifferences(const PhaseDifference& difference, bool overlapping, double terms);
    void sumTheo(std::size_t m, double windows);
    void addFreedomOfFolding(int order, std::size_t m);
    void takePublishedFreedom(const Statistic& statistic, std::size_t m, double terms);
    void addReflectedEnds(double shareOfTerms);
    void scaleMean(std::size_t noise, double factor);
    void scaleScatter(std::size_t noise, double factor);

    PerNoise m_means{};
    std::array<PerNoise, noiseTypes> m_products{};
    double m_meanOfDrift = 0;
    PerNoise m_varianceOfMeanTerm{}; ///< A drift is the terms' mean, so it scatters only through this.
};

/// Products of variances leave the range of a double sooner than the variances do, so mixtures are scaled first.
[[nodiscard]] NoiseMixture divided(NoiseMixture noise, double divisor);

/// The difference whose squares a statistic averages, or that it resembles the most.
[[nodiscard]] PhaseDifference differenceOf(const Statistic& statistic, std::size_t m);

/// The bias of a total variance under a mixture: that of each noise, by its share. Drift counts as random-walk FM.
[[nodiscard]] double biasUnder(const NoiseMixture& noise, const Statistic& statistic, std::size_t phases,
                               std::size_t m);

/// The relative variance of TheoBR's scale, which is the mean ratio of the Allan variance to Theo1's at factors of the
/// former up to `longest`.
[[nodiscard]] double scatterOfTheoScale(const std::function<NoiseMixture(std::size_t m)>& noiseAt, std::size_t phases,
                                        std::size_t longest);

} // namespace spectau::clock
