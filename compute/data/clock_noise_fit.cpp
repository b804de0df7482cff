// Fits the levels of the power-law noises, and a drift, to variances that are measured at octave taus.
//
// The fit needs each variance to a few per cent only, so it measures its own from a sample of the terms, on the host.
// It is least squares with no level below zero. Each variance weighs by its degrees of freedom over its expected value.

#include "base/parallel.h"
#include "data/clock_noise.h"
#include "data/clock_record.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace spectau {
namespace {

constexpr std::size_t mostTerms = 4096;
constexpr double clearEvidence = 4; // Chance alone gives a noise this much once in twenty.
constexpr double slightEvidence = 1;
constexpr std::size_t unknowns = noiseTypes + 1; // The last is the squared drift.
using Vector = std::array<double, unknowns>;
using Matrix = std::array<Vector, unknowns>;

struct Measurement {
    PhaseDifference difference;
    double meanSquare;
    double freedom;  ///< Its degrees of freedom, roughly.
    Vector response; ///< What each unknown adds to the mean square.
};

double dot(const Vector& a, const Vector& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Adds the mean square of `termAt(i)` for i below `count`, which begin `spacing` samples apart. NaN is left out.
template <typename TermAt>
void measure(PhaseDifference difference, std::size_t count, std::size_t spacing, const TermAt& termAt,
             std::vector<Measurement>& measurements)
{
    const std::size_t stride = (count / mostTerms) | 1;
    double sum = 0;
    double used = 0;
    for (std::size_t i = 0; i < count; i += stride) {
        if (const double term = termAt(i); !std::isnan(term)) {
            sum += term * term;
            ++used;
        }
    }
    if (!std::isnormal(sum))
        return;
    // No real clock follows the model to better than 3%, however many terms a short tau has.
    const double freedom = std::min(used, 1 + used * double(stride * spacing) / double(difference.m));
    Measurement made{difference, sum / used, 2 / (2 / freedom + 9e-4), {}};
    std::ranges::copy(difference.covariance(0), made.response.begin());
    made.response.back() = difference.ofDrift();
    measurements.push_back(made);
}

void measureAllan(std::span<const double> x, std::span<const std::uint32_t> breaks,
                  std::vector<Measurement>& measurements)
{
    for (std::size_t m = 1; 2 * m < x.size(); m *= 2) {
        const auto termAt = [&](std::size_t i) {
            return !breaks.empty() && breaks[i + 2 * m] != breaks[i] ? NAN
                                                                     : (x[i + 2 * m] - x[i + m]) - (x[i + m] - x[i]);
        };
        measure({2, m}, x.size() - 2 * m, 1, termAt, measurements);
    }
}

/// The mean of each `length` values.
SharedSpan<const double> blockMeansOf(std::span<const double> values, std::size_t length)
{
    const auto means = SharedSpan<double>::allocate(values.size() / length);
    Pieces(means.size(), length).forEach([&](std::size_t, Range range) {
        for (std::size_t i = range.begin; i < range.end; ++i)
            means[i] = std::reduce(&values[i * length], &values[i * length] + length) / double(length);
    });
    return means;
}

/// Terms begin every quarter of m, so they can be formed from the means of blocks of that length.
/// A term may lack the share `tolerance` of its samples, which `missingBefore` counts.
void measureModified(std::span<const double> phase, std::span<const std::uint32_t> missingBefore, double tolerance,
                     std::vector<Measurement>& measurements)
{
    SharedSpan<const double> held;
    std::span<const double> means = phase;
    std::size_t block = 1;
    for (std::size_t m = 2; 3 * m <= phase.size(); m *= 2) {
        const std::size_t spacing = std::max<std::size_t>(m / 4, 1);
        // The sampled terms of a long record read little of it, until they grow long.
        if (spacing > block && 16 * mostTerms * (m / block) > means.size()) {
            held = blockMeansOf(means, spacing / block);
            means = {held.data(), held.size()};
            block = spacing;
        }
        const std::size_t lag = m / block;
        const auto termAt = [&](std::size_t i) -> double {
            const std::size_t start = i * spacing;
            if (!missingBefore.empty() &&
                missingBefore[start + 3 * m - 1] - missingBefore[start] > tolerance * double(3 * m))
                return NAN;
            double sum = 0;
            for (std::size_t j = start / block; j < start / block + lag; ++j)
                sum += (means[j + 2 * lag] - means[j + lag]) - (means[j + lag] - means[j]);
            return sum / double(lag);
        };
        measure({2, m, true}, (phase.size() - 3 * m) / spacing + 1, spacing, termAt, measurements);
    }
}

std::vector<Measurement> measurementsOf(std::span<const double> phase, std::span<const std::uint32_t> breaks)
{
    std::vector<Measurement> measurements;
    measureAllan(phase, breaks, measurements);
    if (!hasMissing(phase)) {
        measureModified(phase, breaks, 0, measurements);
        return measurements;
    }
    // A few missing phases hardly change a long mean, and without long means the type of phase noise is unknown.
    std::vector<std::uint32_t> missingBefore(phase.size() + 1);
    for (std::size_t i = 0; i < phase.size(); ++i)
        missingBefore[i + 1] = missingBefore[i] + (std::isnan(phase[i]) ? 1 : 0);
    measureModified(interpolated(phase), missingBefore, 0.1, measurements);
    return measurements;
}

/// Solves the normal equations for the unknowns whose bits are set. Returns nothing unless all come out positive.
std::optional<Vector> solveFor(unsigned subset, const Matrix& normal, const Vector& right)
{
    std::array<std::size_t, unknowns> chosen{};
    std::size_t count = 0;
    for (std::size_t j = 0; j < unknowns; ++j)
        if ((subset >> j & 1) != 0)
            chosen[count++] = j;
    Matrix a = normal;
    Vector b = right;
    for (std::size_t p = 0; p < count; ++p) {
        const std::size_t pivot = chosen[p];
        if (!(a[pivot][pivot] > 1e-10 * normal[pivot][pivot]))
            return std::nullopt;
        for (std::size_t q = p + 1; q < count; ++q) {
            const double ratio = a[chosen[q]][pivot] / a[pivot][pivot];
            for (std::size_t j = 0; j < unknowns; ++j)
                a[chosen[q]][j] -= ratio * a[pivot][j];
            b[chosen[q]] -= ratio * b[pivot];
        }
    }
    Vector solution{};
    for (std::size_t p = count; p-- > 0;) {
        const std::size_t j = chosen[p];
        solution[j] = (b[j] - dot(a[j], solution)) / a[j][j];
        if (!(solution[j] > 0))
            return std::nullopt;
    }
    return solution;
}

/// Six unknowns have few enough subsets to try them all. A further noise must lower the weighted squares by `evidence`.
/// A drift must do more, since random-walk FM often looks like one.
Vector nonNegativeSolution(const Matrix& normal, const Vector& right, double evidence)
{
    constexpr unsigned driftBit = 1U << noiseTypes;
    Vector best{};
    double least = HUGE_VAL;
    for (unsigned subset = 1; subset < 2 * driftBit; ++subset) {
        const auto solution = subset == driftBit ? std::nullopt : solveFor(subset, normal, right);
        if (!solution)
            continue;
        const double score =
            evidence * std::popcount(subset) + (subset >= driftBit ? 12 - evidence : 0) - dot(*solution, right);
        if (score < least) {
            least = score;
            best = *solution;
        }
    }
    return best;
}

NoiseMixture fitted(const std::vector<Measurement>& measurements, double evidence)
{
    // A variance that is low by chance must not weigh more for it, so the weights come from the fits before.
    std::vector<double> expected(measurements.size());
    std::ranges::transform(measurements, expected.begin(), &Measurement::meanSquare);
    const double unit = expected[0]; // It keeps the squares of tiny variances in range.
    Vector solution{};
    for (int round = 0; round < 6; ++round) {
        Matrix normal{};
        Vector right{};
        for (std::size_t i = 0; i < measurements.size(); ++i) {
            const auto& [difference, meanSquare, freedom, response] = measurements[i];
            const double weight = freedom / 2 * std::pow(unit / expected[i], 2);
            for (std::size_t j = 0; j < unknowns; ++j) {
                right[j] += weight * response[j] * meanSquare / unit;
                for (std::size_t k = 0; k < unknowns; ++k)
                    normal[j][k] += weight * response[j] * response[k];
            }
        }
        solution = nonNegativeSolution(normal, right, evidence);
        for (double& value : solution)
            value *= unit;
        for (std::size_t i = 0; i < measurements.size(); ++i)
            expected[i] = (expected[i] + 2 * dot(measurements[i].response, solution)) / 3;
    }
    NoiseMixture noise{.squaredDrift = solution.back()};
    std::copy_n(solution.begin(), noiseTypes, noise.levels.begin());
    return noise;
}

/// Judged by the deviance of χ² estimates, which is about 1 for each of them if the mixture is true.
bool explains(const NoiseMixture& noise, const std::vector<Measurement>& measurements)
{
    double deviance = 0;
    for (const Measurement& each : measurements) {
        const double ratio = each.meanSquare / each.difference.meanSquare(noise);
        deviance += each.freedom * (ratio - 1 - std::log(ratio));
    }
    return deviance < 10 + 2.5 * double(measurements.size());
}

/// Each measurement counts the less, the further it lies from that octave.
NoiseMixture fittedNear(double octave, std::vector<Measurement> measurements)
{
    const auto distanceOf = [&](const Measurement& each) { return std::log2(double(each.difference.m)) - octave; };
    std::erase_if(measurements, [&](const Measurement& each) { return std::abs(distanceOf(each)) > 3; });
    for (Measurement& each : measurements)
        each.freedom *= std::exp(-std::pow(distanceOf(each), 2) / 2);
    return measurements.empty() ? NoiseMixture() : fitted(measurements, clearEvidence);
}

/// Phase noise in the octave of factor k, whose variance is about TVAR, gives an independent value every k samples.
/// The weights make the sum exact for white and for flicker PM. Under frequency noise it stays below the true scatter.
double scatterAt(const Measurement& allan, const std::vector<Measurement>& measurements)
{
    double sum = 0;
    for (const Measurement& each : measurements) {
        const std::size_t k = each.difference.m;
        if ((each.difference.isAveraged || k == 1) && k < allan.difference.m)
            sum += (k == 1 ? 0.9 : 3 * double(k)) * std::pow(each.meanSquare / allan.meanSquare, 2);
    }
    return sum;
}

/// The entries of a list by octaves on either side of factor m, and the share of the second.
struct Between {
    std::size_t below, above;
    double share;

    Between(double m, std::size_t octaves)
    {
        const double octave = std::clamp(std::log2(m), 0.0, double(octaves - 1));
        below = std::size_t(octave);
        above = std::min(below + 1, octaves - 1);
        share = octave - double(below);
    }
};

} // namespace

std::optional<NoiseFit> NoiseFit::of(std::span<const double> phase, std::span<const std::uint32_t> breaks)
{
    const std::vector<Measurement> measurements = measurementsOf(phase, breaks);
    if (measurements.size() < 3)
        return std::nullopt;
    NoiseFit fit;
    fit.m_overall = fitted(measurements, clearEvidence);
    if (std::ranges::max(fit.m_overall.levels) == 0)
        return std::nullopt;
    if (explains(fit.m_overall, measurements)) {
        fit.m_cautious = fitted(measurements, slightEvidence);
        return fit;
    }
    for (const Measurement& allan : measurements) {
        if (allan.difference.isAveraged)
            continue;
        // An octave that gaps have left with no term takes after the next one.
        const auto octaves = std::size_t(std::bit_width(allan.difference.m));
        const NoiseMixture local = fittedNear(double(octaves - 1), measurements);
        fit.m_ofOctave.resize(octaves, std::ranges::max(local.levels) > 0 ? local : fit.m_overall);
        fit.m_scatterOfOctave.resize(octaves, scatterAt(allan, measurements));
    }
    return fit;
}

NoiseMixture NoiseFit::near(double m) const
{
    if (m_ofOctave.empty())
        return m_overall;
    const auto [below, above, share] = Between(m, m_ofOctave.size());
    NoiseMixture noise{.squaredDrift =
                           std::lerp(m_ofOctave[below].squaredDrift, m_ofOctave[above].squaredDrift, share)};
    for (std::size_t a = 0; a < noiseTypes; ++a)
        noise.levels[a] = std::lerp(m_ofOctave[below].levels[a], m_ofOctave[above].levels[a], share);
    return noise;
}

NoiseMixture NoiseFit::cautiouslyNear(double m) const
{
    return m_cautious ? *m_cautious : near(m);
}

double NoiseFit::scatterFromShorterTaus(double m) const
{
    if (m_scatterOfOctave.empty())
        return 0;
    const auto [below, above, share] = Between(m, m_scatterOfOctave.size());
    return std::lerp(m_scatterOfOctave[below], m_scatterOfOctave[above], share);
}

} // namespace spectau
