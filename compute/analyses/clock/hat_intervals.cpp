#include "analyses/clock/hat_intervals.h"

#include <cmath>

namespace spectau::clock {
namespace {

/// The noise that two pairs share, which is that of the clock in both.
NoiseMixture sharedNoise(const NoiseMixture& first, const NoiseMixture& second, const NoiseMixture& opposite)
{
    const auto shared = [](double a, double b, double c) { return std::clamp((a + b - c) / 2, 0.0, std::min(a, b)); };
    NoiseMixture noise{.squaredDrift = shared(first.squaredDrift, second.squaredDrift, opposite.squaredDrift)};
    for (std::size_t a = 0; a < noiseTypes; ++a)
        noise.levels[a] = shared(first.levels[a], second.levels[a], opposite.levels[a]);
    return noise;
}

/// The covariance of two records with the variances P and Q, estimated with ν degrees of freedom, has the variance
/// (P Q + covariance²) / ν. This is the ν that makes that true of the two pairs' mixtures.
double freedomOf(const Scatter& scatter, const NoiseMixture& first, const NoiseMixture& second,
                 const NoiseMixture& opposite)
{
    const double ofFirst = scatter.mean(first);
    const double ofSecond = scatter.mean(second);
    const NoiseMixture own = divided(sharedNoise(first, second, opposite), std::sqrt(ofFirst) * std::sqrt(ofSecond));
    const double variance =
        (scatter.product(divided(first, ofFirst), divided(second, ofSecond)) + scatter.product(own, own)) / 2;
    return std::clamp((1 + std::pow(scatter.mean(own), 2)) / variance, 1.0, mostFreedom);
}

struct Spreads {
    double down, up;
};

/// A covariance is the difference of two independent variances: those of the records' sum and difference, once both
/// are scaled alike. Their own χ² intervals add in squares.
Spreads spreadsOf(double covariance, double scale, Intervals::Factors factors)
{
    const double ofSum = (scale + covariance) / 2;
    const double ofDifference = (scale - covariance) / 2;
    const double down = std::max(0.0, 1 - factors.lower * factors.lower);
    const double up = factors.upper * factors.upper - 1;
    return {std::hypot(ofSum * down, ofDifference * up), std::hypot(ofSum * up, ofDifference * down)};
}

} // namespace

std::array<std::vector<double>, 3> freedomOfPairs(const Statistic& statistic, std::array<Curves, 3>& sides,
                                                  const std::array<Curve, 3>& pairs)
{
    std::array<Curve, 3> ofClock{pairs[0], pairs[0], pairs[0]};
    const auto exactly = [&](std::size_t i) {
        const Point& point = pairs[0][i];
        const Scatter scatter(statistic, sides[0].sampleOf(statistic, point));
        const std::array noises{sides[0].noiseAt(statistic, point), sides[1].noiseAt(statistic, point),
                                sides[2].noiseAt(statistic, point)};
        for (std::size_t c = 0; c < 3; ++c)
            ofClock[c][i].edf = std::min(
                freedomOf(scatter, noises[c], noises[(c + 2) % 3], noises[(c + 1) % 3]),
                std::max(sides[c].mostFreedomAt(statistic, point), sides[(c + 2) % 3].mostFreedomAt(statistic, point)));
    };
    computeSparsely(
        pairs[0], exactly, [](std::size_t, std::size_t) { return true; },
        [&](std::size_t from, std::size_t i, std::size_t to) {
            for (Curve& curve : ofClock)
                curve[i].edf = freedomBetween(curve[from], curve[i], curve[to]);
        });
    return {columnOf(ofClock[0], &Point::edf), columnOf(ofClock[1], &Point::edf), columnOf(ofClock[2], &Point::edf)};
}

CovarianceIntervals::CovarianceIntervals(double confidence, bool interpolates)
    : m_central(confidence, interpolates), m_oneSided(std::max(2 * confidence - 1, 0.0), interpolates)
{
}

CovarianceIntervals::Bounds CovarianceIntervals::of(double covariance, double scale, double opposite, double freedom)
{
    // A negative estimate is chance or correlation, and no sign of a superb clock, so it gets the limit of 0.
    const Intervals::Factors central = m_central.at(freedom);
    if (covariance <= 0)
        return {0, spreadsOf(0, scale, central).up};
    // No upper bound can then miss a true value below that limit, so there the lower bound takes both tails.
    // With no noise of this clock's own, the scale would be half the third pair's variance at most.
    const double limitOfZero = spreadsOf(0, std::min(scale, opposite / 2), central).up;
    const Spreads spreads = spreadsOf(covariance, scale, central);
    const double oneSided = covariance - spreadsOf(covariance, scale, m_oneSided.at(freedom)).down;
    return {std::max({0.0, covariance - spreads.down, std::min(oneSided, limitOfZero)}), covariance + spreads.up};
}

} // namespace spectau::clock
