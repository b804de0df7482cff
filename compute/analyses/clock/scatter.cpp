#include "analyses/clock/scatter.h"

#include "analyses/clock/confidence.h"
#include "numerics/fourier.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::clock {
namespace {

constexpr std::size_t firstFrequencyNoise = 2;

double dot(const PerNoise& a, const PerNoise& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The autocorrelation of Theo1's weights, at lags -m to m: that of each of its terms, over the term's k.
std::vector<double> theoAutocorrelation(std::size_t m)
{
    std::vector<double> sums(2 * m + 1);
    for (std::size_t k = 1; k <= m / 2; ++k) {
        for (const auto& [lag, weight] :
             {std::pair<std::size_t, double>(0, 2), {k, -2}, {m - k, -2}, {m, 1}, {m - 2 * k, 1}}) {
            sums[m + lag] += weight / double(k);
            sums[m - lag] += weight / double(k);
        }
    }
    return sums;
}

/// The number of phases with no gaps that would give so many terms.
std::size_t phasesFor(const Statistic& statistic, std::size_t m, double terms)
{
    if (statistic.terms == Terms::Reflected)
        return std::max(std::size_t(terms) + 2, 2 * m);
    const std::size_t span = statistic.isTheo() ? m : (statistic.terms == Terms::Folded ? 3 : 2) * m;
    return std::size_t(terms) + span;
}

} // namespace

NoiseMixture divided(NoiseMixture noise, double divisor)
{
    for (double& level : noise.levels)
        level /= divisor;
    noise.squaredDrift /= divisor;
    return noise;
}

PhaseDifference differenceOf(const Statistic& statistic, std::size_t m)
{
    const bool isAveraged = statistic.terms == Terms::Averaged || statistic.terms == Terms::Parabolic ||
                            (statistic.terms == Terms::Folded && statistic.order == 2);
    return {statistic.order, statistic.isTheo() ? m / 2 : m, isAveraged};
}

Scatter::Scatter(const Statistic& statistic, const Sample& sample)
{
    const std::size_t m = sample.m;
    const double present = std::max(1.0, statistic.isTheo() ? sample.terms / std::floor(double(m) / 2) : sample.terms);
    const double terms = std::round(present / sample.density);
    const PhaseDifference difference = differenceOf(statistic, m);
    sumDifferences(difference, statistic.overlapping, terms);
    if (statistic.isTheo())
        sumTheo(m, terms);
    // Terms that are missing here and there add the scatter of a random sample.
    for (std::size_t a = 0; a < noiseTypes; ++a)
        for (std::size_t b = 0; b < noiseTypes; ++b)
            m_products[a][b] += 2 * m_means[a] * m_means[b] * (1 / present - 1 / terms);
    if (statistic.terms == Terms::Folded)
        addFreedomOfFolding(statistic.order, m);
    takePublishedFreedom(statistic, m, terms);

    // The rest have the terms of a simpler statistic, with means in known ratios to its own.
    constexpr PerNoise parabolicOverModified{4, 3.15, 2.4, 1.8, 1.35};
    for (std::size_t a = 0; a < noiseTypes && m > 1; ++a) {
        if (statistic.terms == Terms::Parabolic)
            scaleMean(a, parabolicOverModified[a]);
        else if (statistic.terms == Terms::Folded)
            scaleMean(a, varianceBias(statistic, 0, {m, 0, 2 - int(a)}));
    }
    // Drift comes through these filters much as random-walk FM does.
    m_meanOfDrift *= statistic.isTheo() ? 1 : m_means.back() / difference.covariance(0).back();
    if (statistic.terms == Terms::Reflected)
        addReflectedEnds(double(m - 1) / terms);
}

void Scatter::addLag(const PerNoise& covariance, double weight)
{
    for (std::size_t a = 0; a < noiseTypes; ++a)
        for (std::size_t b = 0; b < noiseTypes; ++b)
            m_products[a][b] += 2 * weight * covariance[a] * covariance[b];
}

void Scatter::sumDifferences(const PhaseDifference& difference, bool overlapping, double terms)
{
    const std::size_t stride = overlapping ? difference.m : 1;
    const double samplesInLag = overlapping ? 1 : double(difference.m);
    // The flicker noises reach beyond a term's span, but little beyond one tau more.
    const std::size_t reach = std::min(std::size_t(terms), std::size_t(difference.order + 2) * stride);
    for (const auto& [lag, lags] : lagRule(reach, stride, 6)) {
        const PerNoise covariance = difference.covariance(lag * samplesInLag);
        const double weight = (lag == 0 ? 1 : 2) * lags * (1 - lag / terms) / terms;
        addLag(covariance, weight);
        for (std::size_t a = 0; a < noiseTypes; ++a)
            m_varianceOfMeanTerm[a] += weight * covariance[a];
    }
    m_means = difference.covariance(0);
    m_meanOfDrift = difference.ofDrift();
}

/// Theo1 has many terms in each window. In a long record they scatter as one term would that has their summed
/// spectrum. Its autocovariance is that of the phase, convolved with the autocorrelation of their weights.
void Scatter::sumTheo(std::size_t m, double windows)
{
    const std::size_t reach = std::min(std::size_t(windows), 2 * m);
    const std::size_t length = reach + 2 * m;
    numerics::Fourier ofWeights(numerics::Fourier::quickSize(length));
    ofWeights.forward(theoAutocorrelation(m));
    std::vector<PerNoise> ofPhase(reach + m + 1);
    for (std::size_t lag = 0; lag < ofPhase.size(); ++lag)
        ofPhase[lag] = phaseCovariance(double(lag));

    numerics::Fourier fourier(ofWeights.values().size());
    const std::span<double> values = fourier.values();
    std::vector<PerNoise> covariances(reach);
    for (std::size_t a = 0; a < noiseTypes; ++a) {
        std::ranges::fill(values, 0.0);
        for (std::size_t i = 0; i < length; ++i)
            values[i] = ofPhase[i < m ? m - i : i - m][a];
        fourier.forward();
        std::ranges::transform(fourier.spectrum(), ofWeights.spectrum(), fourier.spectrum().begin(), std::multiplies());
        fourier.backward();
        for (std::size_t lag = 0; lag < reach; ++lag)
            covariances[lag][a] = values[2 * m + lag] / double(values.size());
    }
    m_products = {};
    for (std::size_t lag = 0; lag < reach; ++lag)
        addLag(covariances[lag], (lag == 0 ? 1 : 2) * (1 - double(lag) / windows) / windows);

    // Under drift the longest terms count the most, and those are the second differences that were summed before.
    m_means = covariances[0];
    m_meanOfDrift = 11.0 / 192 * std::pow(double(m), 4);
}

/// Folding a window gains degrees of freedom over the plain statistic. These gains were measured on simulated noise.
void Scatter::addFreedomOfFolding(int order, std::size_t m)
{
    const PerNoise gains = order == 2 ? PerNoise{1.4, 1.25, 1.15, 1.15, 1.1} : PerNoise{1.8, 1.65, 1.4, 1.3, 1.15};
    for (std::size_t a = 0; a < noiseTypes; ++a)
        scaleScatter(a, 1 / std::sqrt(std::lerp(gains[a], 1.0, 1 / double(m))));
}

/// A statistic with many terms in a window has more freedom than the one term that stands for them here. Where a
/// published fit gives that for a pure noise, it replaces ours, and only the correlation between the noises is kept.
void Scatter::takePublishedFreedom(const Statistic& statistic, std::size_t m, double terms)
{
    const bool isParabolic = statistic.terms == Terms::Parabolic;
    if (isParabolic ? m < 4 : !statistic.isTotalOrTheo() || m < 16)
        return;
    // Those of Theo and of the totals of sampled phase do not hold under phase noise.
    const std::size_t first = differenceOf(statistic, m).isAveraged ? 0 : firstFrequencyNoise;
    for (std::size_t a = first; a < noiseTypes; ++a) {
        const Estimate pure{m, std::size_t(terms), 2 - int(a)};
        const double published = degreesOfFreedom(statistic, phasesFor(statistic, m, terms), pure);
        scaleScatter(a, m_means[a] * std::sqrt(2 / published / m_products[a][a]));
    }
}

/// TOTDEV reflects the record about its two end phases. Twice the phase noise of each is then in that share of the
/// terms, where it does not average out. One phase has a sixth of a term's variance.
void Scatter::addReflectedEnds(double shareOfTerms)
{
    PerNoise ofEnd{};
    for (std::size_t a = 0; a < firstFrequencyNoise; ++a)
        ofEnd[a] = 4 * std::min(shareOfTerms, 0.5) * m_means[a] / 6;
    addLag(ofEnd, 2);
    for (std::size_t a = 0; a < firstFrequencyNoise; ++a)
        m_means[a] += 2 * ofEnd[a];
}

void Scatter::scaleMean(std::size_t noise, double factor)
{
    m_means[noise] *= factor;
    m_varianceOfMeanTerm[noise] *= factor;
    scaleScatter(noise, factor);
}

void Scatter::scaleScatter(std::size_t noise, double factor)
{
    for (std::size_t other = 0; other < noiseTypes; ++other) {
        m_products[noise][other] *= factor;
        m_products[other][noise] *= factor;
    }
}

double Scatter::mean(const NoiseMixture& noise) const
{
    return dot(m_means, noise.levels) + m_meanOfDrift * noise.squaredDrift;
}

double Scatter::product(const NoiseMixture& first, const NoiseMixture& second) const
{
    const auto withDrift = [&](const NoiseMixture& drifting, const NoiseMixture& noisy) {
        return 2 * m_meanOfDrift * drifting.squaredDrift * std::max(0.0, dot(m_varianceOfMeanTerm, noisy.levels));
    };
    double sum = withDrift(first, second) + withDrift(second, first);
    for (std::size_t a = 0; a < noiseTypes; ++a)
        sum += first.levels[a] * dot(m_products[a], second.levels);
    return sum;
}

double Scatter::freedom(const NoiseMixture& noise) const
{
    const NoiseMixture unit = divided(noise, mean(noise));
    return std::clamp(2 / product(unit, unit), 1.0, mostFreedom);
}

PerNoise Scatter::shares(const NoiseMixture& noise) const
{
    const double whole = mean(noise);
    PerNoise parts{};
    for (std::size_t a = 0; a < noiseTypes; ++a)
        parts[a] = m_means[a] * noise.levels[a] / whole;
    return parts;
}

int Scatter::strongestNoise(const NoiseMixture& noise) const
{
    const PerNoise parts = shares(noise);
    return 2 - int(std::ranges::max_element(parts) - parts.begin());
}

double biasUnder(const NoiseMixture& noise, const Statistic& statistic, std::size_t phases, std::size_t m)
{
    if (statistic.terms != Terms::Folded && statistic.terms != Terms::Reflected)
        return 1;
    const PhaseDifference difference = differenceOf(statistic, m);
    PerNoise parts = difference.covariance(0);
    std::ranges::transform(parts, noise.levels, parts.begin(), std::multiplies());
    parts.back() += noise.squaredDrift * difference.ofDrift();
    const double whole = std::reduce(parts.begin(), parts.end());
    double bias = 0;
    for (std::size_t a = 0; a < noiseTypes; ++a)
        bias += parts[a] / whole * varianceBias(statistic, phases, {m, 0, 2 - int(a)});
    return bias;
}

double scatterOfTheoScale(const std::function<NoiseMixture(std::size_t m)>& noiseAt, std::size_t phases,
                          std::size_t longest)
{
    // Each noise moves both variances of a ratio, by its share of each. Theo1 undoes this much of what it does to
    // OADEV, as measured on simulated noise. Neighbouring ratios move nearly together, so four stand for all.
    constexpr PerNoise undone{0.7, 0.54, 0.56, 0.61, 0.66};
    constexpr double meanCorrelation = 0.87;
    double ratios = 0;
    double deviations = 0;
    for (const std::size_t eighths : {1, 3, 5, 7}) {
        const std::size_t third = std::max<std::size_t>(longest * eighths / 24, 3);
        const auto scatterOf = [&](const char* name, std::size_t m) {
            const Statistic& statistic = Statistic::named(name);
            return Scatter(statistic, {m, std::max(1.0, double(statistic.termCount(phases, m)))});
        };
        const Scatter allan = scatterOf("oadev", 3 * third);
        const Scatter theo = scatterOf("theo1", 4 * third);
        const NoiseMixture noise = divided(noiseAt(3 * third), allan.mean(noiseAt(3 * third)));
        const PerNoise ofAllan = allan.shares(noise);
        const PerNoise ofTheo = theo.shares(noise);
        NoiseMixture left;
        for (std::size_t a = 0; a < noiseTypes; ++a)
            left.levels[a] = ofAllan[a] > 0 ? noise.levels[a] * (1 - undone[a] * ofTheo[a] / ofAllan[a]) : 0;
        left.squaredDrift = noise.squaredDrift * (1 - undone.back());
        ratios += allan.mean(noise) / theo.mean(noise);
        deviations += std::sqrt(std::max(0.0, allan.product(left, left))) / theo.mean(noise);
    }
    return meanCorrelation * std::pow(deviations / ratios, 2);
}

} // namespace spectau::clock
