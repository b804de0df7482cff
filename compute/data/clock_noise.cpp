// The covariances of power-law noise, after Greenhall and Riley (2003).

#include "data/clock_noise.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace spectau {
namespace {

using std::numbers::pi;

constexpr double whitePhase = 1 / (8 * pi * pi);
constexpr double flickerPhase = 1 / (4 * pi * pi);

/// The cosine integral Cin(πt), given ln t. From t = 3 on its asymptote is good to 0.4%.
double cosineIntegral(double t, double logarithm)
{
    constexpr std::array first{0.0, 1.64828, 2.43765};
    return t < 2.5 ? first[std::size_t(std::lround(t))] : logarithm + std::log(pi) + std::numbers::egamma;
}

/// The generalised autocovariance of the running sum of phase. Its second difference is minus that of phase: exactly
/// for the white noises and the random walk, and by the Euler-Maclaurin series for the flicker noises.
PerNoise summedPhaseCovariance(double lag)
{
    const double t = std::abs(lag);
    const double square = t * t;
    const double logarithm = t > 0 ? std::log(t) : 0;
    constexpr double aliasedFlicker = 1.20206 * whitePhase; // ζ(3): what sampling folds onto the lowest frequencies.
    return {-whitePhase * t / 2, flickerPhase * (square * logarithm / 2 - cosineIntegral(t, logarithm) / 12),
            t * (square - 1) / 24, -square * (square - 1) * logarithm / 24 - aliasedFlicker * t,
            -pi * pi / 6 * t * (square * square / 20 - square / 12 + 1.0 / 30)};
}

/// The variance of Σ weights[i] × v[i] for a v with the density 1 / f. That noise is a sum of first-order Markov
/// processes, one for every two octaves, and each of those takes one recursion.
double varianceUnderFlicker(const std::vector<double>& weights)
{
    std::vector<double> decays;
    for (std::size_t halfSamples = 1; halfSamples < 32 * weights.size(); halfSamples *= 4)
        decays.push_back(std::exp(-2 / double(halfSamples)));
    std::vector<double> earlier(decays.size());
    std::vector<double> sums(decays.size());
    for (const double weight : weights) {
        for (std::size_t j = 0; j < decays.size(); ++j) {
            sums[j] += weight * (weight + 2 * earlier[j]);
            earlier[j] = decays[j] * (earlier[j] + weight);
        }
    }
    return std::log(4.0) * std::reduce(sums.begin(), sums.end());
}

} // namespace

PerNoise phaseCovariance(double lag)
{
    const double t = std::abs(lag);
    if (t == 0)
        return {whitePhase, 0, 0, 0, 0};
    const double logarithm = std::log(t);
    return {0, -flickerPhase * cosineIntegral(t, logarithm), -t / 4, t * t * logarithm / 2, pi * pi / 6 * t * t * t};
}

PerNoise PhaseDifference::covariance(double lag) const
{
    // A second difference of means is a third difference of running sums, over m.
    constexpr std::array<std::array<double, 4>, 2> weights{{{6, -4, 1, 0}, {20, -15, 6, -1}}};
    const bool isOfSums = isAveraged && m > 1;
    const int reach = isOfSums ? 3 : order;
    const auto factor = double(m);
    const double scale = isOfSums ? 1 / (factor * factor) : 1;
    PerNoise sum{};
    for (int k = -reach; k <= reach; ++k) {
        const PerNoise each = isOfSums ? summedPhaseCovariance(lag + k * factor) : phaseCovariance(lag + k * factor);
        for (std::size_t a = 0; a < noiseTypes; ++a)
            sum[a] += scale * weights[std::size_t(reach - 2)][std::size_t(std::abs(k))] * each[a];
    }
    return sum;
}

double PhaseDifference::ofDrift() const
{
    return order == 2 ? std::pow(double(m), 4) : 0;
}

double PhaseDifference::meanSquare(const NoiseMixture& noise) const
{
    const PerNoise each = covariance(0);
    return std::inner_product(each.begin(), each.end(), noise.levels.begin(), noise.squaredDrift * ofDrift());
}

double varianceOfWeightedSum(std::vector<double> weights, const PerNoise& levels)
{
    // Summing the weights moves them from phase to frequency, and from there to the steps of its random walk.
    constexpr std::array ofWhite{whitePhase, 0.5, 2 * pi * pi};
    constexpr std::array ofFlicker{flickerPhase, 1.0};
    double variance = 0;
    for (std::size_t sums = 0; sums < ofWhite.size(); ++sums) {
        variance +=
            levels[2 * sums] * ofWhite[sums] * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
        if (sums < ofFlicker.size() && levels[2 * sums + 1] > 0)
            variance += levels[2 * sums + 1] * ofFlicker[sums] * varianceUnderFlicker(weights);
        std::partial_sum(weights.begin(), weights.end(), weights.begin());
    }
    return variance;
}

} // namespace spectau
