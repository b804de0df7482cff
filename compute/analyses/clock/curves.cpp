#include "analyses/clock/curves.h"

#include "analyses/clock/confidence.h"
#include "analyses/clock/noise.h"
#include "analyses/clock/totals.h"
#include "numerics/trend.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::clock {
namespace {

/// The factors of Theo1 whose ratios to OADEV, at three quarters of each, make TheoBR's scale.
/// With gaps each is summed by itself, so a hundred or so, evenly spaced, stand for all.
Factors biasFactors(std::size_t phases, Estimation::TheoBias rule, bool hasGaps)
{
    const std::size_t end = phases / (rule == Estimation::TheoBias::Howe ? 30 : 6);
    Factors factors;
    const std::size_t step = hasGaps ? 1 + end / 100 : 1;
    for (std::size_t i = 3 + step / 2; i <= end && 6 * i < phases; i += step)
        factors.push_back(4 * i);
    return factors;
}

/// The means of m phases at a time, less their line. Averaging keeps fast noise from passing for white.
std::vector<double> blockMeans(const Phase& phase, const std::pair<Phase::Samples, Phase::Samples>& sums, std::size_t m)
{
    const auto& [highs, lows] = sums;
    std::vector<double> means;
    for (std::size_t i = 0; i + m <= phase.size(); i += m) {
        const bool isWhole = !phase.hasGaps() || phase.breaks()[i + m] == phase.breaks()[i];
        means.push_back(isWhole ? ((highs[i + m] - highs[i]) + (lows[i + m] - lows[i])) / double(m) : missingValue);
    }
    if (std::ranges::count_if(means, [](double mean) { return !std::isnan(mean); }) > 2)
        numerics::subtractTrend(means, 1);
    return means;
}

} // namespace

void Estimation::describe(Describer& describer)
{
    describer.add(confidence, {"confidence", "Confidence", "The probability within the error bars; 0.683 is one sigma"})
        .between(0, 1)
        .advanced();
    describer
        .add(bias,
             {"bias", "Bias correction",
              "Corrects the total deviations for their bias under each noise type, as NIST SP 1065's tables and "
              "Stable32's single-tau dialog do. Stable32's run table leaves MTOTDEV and TTOTDEV raw, as off does"},
             {{"on", "On"}, {"off", "Off"}})
        .advanced();
    describer
        .add(theoBias,
             {"theo-bias", "TheoBR scale",
              "Whether TheoBR is matched to OADEV at taus up to a half of the record, as in Stable32, or up to a "
              "tenth, as in Howe's paper"},
             {{"stable32", "As Stable32"}, {"howe", "As Howe"}})
        .onlyWith("stat", {"theobr", "theoh"})
        .advanced();
    describer
        .add(noiseTest,
             {"noise-test", "Noise test",
              "Where intervals come from: the mixture of noises that fits the whole record, or one noise type for each "
              "tau. Stable32 takes the type from the lag-1 autocorrelation, and averaged checks its white PM on "
              "averaged phase"},
             {{"mixture", "Fitted mixture"}, {"stable32", "As Stable32"}, {"averaged", "Check on averages"}})
        .advanced();
    describer
        .add(alpha, {"alpha", "Noise type α",
                     "Fixes the noise type of intervals and corrections: 2 white PM, 1 flicker PM, 0 white FM, -1 "
                     "flicker FM, -2 random-walk FM, and down to -4 for the Hadamard deviations"})
        .range(-4, 2)
        .unset("found at each tau")
        .advanced();
}

Curves::Curves(const ClockRecord& record, const Estimation& estimation, Run& run)
    : m_estimation(estimation), m_run(run), m_tau0(record.tau0), m_phase(record)
{
    if (!m_phase.hasGaps() || m_phase.isFromFrequency())
        return;
    const std::vector<Range> runs = m_phase.unbrokenRuns();
    for (std::size_t i = 1; i < runs.size(); ++i)
        m_missingByLength[runs[i].begin - runs[i - 1].end] += runs[i].begin - runs[i - 1].end;
}

double Curves::costOf(const Stretch& stretch, const ClockRecord& record, bool hasGaps)
{
    const std::size_t phases = Phase::countOf(record);
    const bool scales = stretch.statistic.terms == Terms::TheoScaled && !stretch.factors.empty();
    return clock::costOf(stretch, phases, hasGaps) +
           (scales ? clock::costOf({stretch.statistic, biasFactors(phases, {}, hasGaps)}, phases, hasGaps) : 0);
}

Totals Curves::scaledTheo(const Factors& factors, const OnProgress& onProgress)
{
    const Statistic& theo = Statistic::named("theo1");
    const Factors matched =
        m_theoFactor ? Factors() : biasFactors(m_phase.size(), m_estimation.theoBias, m_phase.hasGaps());
    Factors all;
    std::ranges::set_union(factors, matched, std::back_inserter(all));
    const Totals totals = totalsOf({theo, all}, m_phase, m_run, partOf(onProgress, 0, 0.95));
    const auto totalAt = [&](std::size_t m) {
        return totals[std::size_t(std::ranges::lower_bound(all, m) - all.begin())];
    };

    Stretch allan{Statistic::named("oadev"), matched};
    for (std::size_t& m : allan.factors)
        m = m / 4 * 3;
    double sum = 0;
    double count = 0;
    const Totals allans = totalsOf(allan, m_phase, m_run, partOf(onProgress, 0.95, 1));
    for (std::size_t i = 0; i < matched.size(); ++i) {
        if (const Total total = totalAt(matched[i]); allans[i].count > 0 && total.value > 0) {
            sum += std::pow(allan.statistic.deviation(allans[i].value, allans[i].count, allan.factors[i], 1) /
                                theo.deviation(total.value, total.count, matched[i], 1),
                            2);
            ++count;
        }
    }
    if (count > 0)
        m_theoFactor = sum / count;

    Totals scaled(factors.size());
    if (m_theoFactor)
        for (std::size_t i = 0; i < factors.size(); ++i)
            scaled[i] = {totalAt(factors[i]).value * *m_theoFactor, totalAt(factors[i]).count};
    return scaled;
}

Curve Curves::rawAt(const Stretch& stretch, const OnProgress& onProgress)
{
    const auto& [statistic, factors] = stretch;
    const Totals totals = statistic.terms == Terms::TheoScaled && !factors.empty()
                              ? scaledTheo(factors, onProgress)
                              : totalsOf(stretch, m_phase, m_run, onProgress);
    Curve curve;
    for (std::size_t i = 0; i < factors.size(); ++i)
        if (totals[i].count > 0)
            curve.push_back({tauOf(statistic.tauRatio() * double(factors[i]), m_tau0), double(factors[i]),
                             totals[i].count,
                             statistic.deviation(totals[i].value, totals[i].count, factors[i], m_tau0)});
    return curve;
}

/// It finds the noise types that no earlier statistic of the same order has found, and marks those that are carried.
std::vector<int> Curves::exponentsOf(const Statistic& statistic, Curve& curve)
{
    std::vector<int> alphas;
    if (m_estimation.alpha) {
        alphas.assign(curve.size(), std::max(int(*m_estimation.alpha), 2 - 2 * statistic.order));
        return alphas;
    }
    const std::size_t identified = largestIdentifiedFactor(m_phase.size());
    if (identified == 0 && !curve.empty())
        warnOfUnknownNoise();
    std::map<std::size_t, int>& known = m_exponents[statistic.order];
    std::vector<std::pair<const std::size_t, int>*> wanted;
    std::vector<const int*> found;
    for (Point& point : curve) {
        const auto m = std::size_t(std::round(statistic.tauRatio() * point.m));
        const auto [entry, isNew] = known.try_emplace(std::min(m, identified), 0);
        if (isNew && identified > 0)
            wanted.push_back(&*entry);
        found.push_back(&entry->second);
        point.isCarried = m > identified;
    }
    const bool checks = m_estimation.noiseTest == Estimation::NoiseTest::Averaged && !wanted.empty();
    const auto sums = checks ? m_phase.prefixSums() : std::pair<Phase::Samples, Phase::Samples>();
    const device::Ranks& ranks = m_run.devices().ranks();
    std::vector<double> exponents(wanted.size());
    parallelFor(wanted.size(), [&](std::size_t i) {
        m_run.throwIfCancelled();
        // The cost falls with the factor. Where that doubles, the first costs as much as all the rest.
        if ((i == 0 ? 0 : 1 + (i - 1) % std::max<std::size_t>(ranks.count() - 1, 1)) % ranks.count() != ranks.index())
            return;
        const std::size_t m = wanted[i]->first;
        int alpha = noiseExponent(m_phase.values(), m, statistic.order);
        if (checks && alpha == 2 && m > 1)
            alpha = std::max(1, noiseExponent(blockMeans(m_phase, sums, m), 1, statistic.order));
        exponents[i] = alpha;
    });
    ranks.combine(exponents);
    for (std::size_t i = 0; i < wanted.size(); ++i)
        wanted[i]->second = int(exponents[i]);
    std::ranges::transform(found, std::back_inserter(alphas), [](const int* alpha) { return *alpha; });
    return alphas;
}

void Curves::warnOfUnknownNoise()
{
    m_run.warn("The record is too short to tell its noise type, or has no noise; the intervals assume white FM.",
               "alpha");
}

void Curves::addNoiseOfOneType(const Statistic& statistic, Curve& curve)
{
    const std::vector<int> alphas = exponentsOf(statistic, curve);
    // The published fits of the totals and of Theo ask for the record's length, of which gaps are no part.
    const std::size_t phases = m_phase.size() - (m_phase.hasGaps() ? m_phase.breaks().back() : 0);
    std::vector<Estimate> estimates;
    estimates.reserve(curve.size());
    for (std::size_t i = 0; i < curve.size(); ++i)
        estimates.push_back({std::size_t(curve[i].m), std::size_t(curve[i].n), alphas[i]});
    const std::vector<double> edfs =
        degreesOfFreedom(statistic, statistic.isTotalOrTheo() ? phases : m_phase.size(), estimates);
    for (std::size_t i = 0; i < curve.size(); ++i) {
        curve[i].alpha = alphas[i];
        curve[i].edf = edfs[i];
    }
}

const NoiseFit* Curves::noiseFit()
{
    if (!std::exchange(m_isNoiseFitted, true) && m_phase.size() >= fewestForNoiseType)
        m_noiseFit = NoiseFit::of(m_phase.values(),
                                  m_phase.isFromFrequency() ? m_phase.breaks() : SharedSpan<const std::uint32_t>());
    return m_noiseFit ? &*m_noiseFit : nullptr;
}

NoiseMixture Curves::noiseAt(const Statistic& statistic, const Point& point)
{
    if (const NoiseFit* fit = noiseFit())
        return fit->cautiouslyNear(statistic.tauRatio() * point.m);
    warnOfUnknownNoise();
    return {.levels = {0, 0, 1, 0, 0}};
}

NoiseMixture Curves::clearNoiseAt(const Statistic& statistic, const Point& point)
{
    return noiseFit() ? noiseFit()->near(statistic.tauRatio() * point.m) : noiseAt(statistic, point);
}

Sample Curves::sampleOf(const Statistic& statistic, const Point& point) const
{
    Sample sample{std::size_t(point.m), point.n};
    if (differenceOf(statistic, sample.m).isAveraged || statistic.terms == Terms::Folded || !statistic.overlapping)
        return sample;
    // A term that reads single phases survives gaps that are shorter than its tau, but for those that it touches.
    double missing = 0;
    double longer = 0;
    for (const auto& [length, count] : m_missingByLength)
        (2 * length <= sample.m ? missing : longer) += double(count);
    const double present = 1 - missing / (double(m_phase.size()) - longer);
    sample.density = std::max(std::pow(present, statistic.isTheo() ? 4 : statistic.order + 1),
                              point.n / double(statistic.termCount(m_phase.size(), sample.m)));
    return sample;
}

double Curves::mostFreedomAt(const Statistic& statistic, const Point& point)
{
    if (!noiseFit() || !statistic.overlapping || differenceOf(statistic, 1).isAveraged)
        return HUGE_VAL;
    const double places = point.n / sampleOf(statistic, point).density / (statistic.isTheo() ? point.m / 2 : 1);
    const double scatter = noiseFit()->scatterFromShorterTaus(statistic.tauRatio() * point.m);
    return scatter > 0 ? std::max(1.0, 2 * places / scatter) : HUGE_VAL;
}

double Curves::scatterOfTheoFactor()
{
    const std::size_t phases = m_phase.size() - (m_phase.hasGaps() ? m_phase.breaks().back() : 0);
    const auto noiseOf = [&](std::size_t m) { return noiseAt(Statistic::named("oadev"), {0, double(m), 0, 0}); };
    return scatterOfTheoScale(noiseOf, phases, phases / (m_estimation.theoBias == Estimation::TheoBias::Howe ? 10 : 2));
}

void Curves::addNoiseOfMixture(const Statistic& statistic, Curve& curve)
{
    const double ofScale = statistic.terms == Terms::TheoScaled && !curve.empty() ? scatterOfTheoFactor() : 0;
    const auto exactly = [&](std::size_t i) {
        m_run.throwIfCancelled();
        Point& point = curve[i];
        const NoiseMixture noise = noiseAt(statistic, point);
        const Scatter scatter(statistic, sampleOf(statistic, point));
        const double freedom = std::min(scatter.freedom(noise), mostFreedomAt(statistic, point));
        point.edf = std::max(1.0, 2 / (2 / freedom + ofScale));
        point.alpha = scatter.strongestNoise(clearNoiseAt(statistic, point));
    };
    computeSparsely(
        curve, exactly, [&](std::size_t from, std::size_t to) { return curve[from].alpha == curve[to].alpha; },
        [&](std::size_t from, std::size_t i, std::size_t to) {
            curve[i].alpha = curve[from].alpha;
            curve[i].edf = freedomBetween(curve[from], curve[i], curve[to]);
        });
}

Curve Curves::at(const Stretch& stretch, const OnProgress& onProgress)
{
    const Statistic& statistic = stretch.statistic;
    Curve curve = rawAt(stretch, onProgress);
    if (!statistic.hasInterval())
        return curve;
    const bool isMixed = m_estimation.noiseTest == Estimation::NoiseTest::Mixture && !m_estimation.alpha;
    if (isMixed)
        addNoiseOfMixture(statistic, curve);
    else
        addNoiseOfOneType(statistic, curve);

    Intervals intervals(m_estimation.confidence, curve.size() > 2000);
    for (Point& point : curve) {
        if (m_estimation.bias == Estimation::Bias::On && statistic.isTotalOrTheo()) {
            const auto m = std::size_t(point.m);
            point.deviation /=
                std::sqrt(isMixed ? biasUnder(clearNoiseAt(statistic, point), statistic, m_phase.size(), m)
                                  : varianceBias(statistic, m_phase.size(), {m, 0, int(point.alpha)}));
        }
        const Intervals::Factors factors = intervals.at(point.edf);
        point.lower = point.deviation * factors.lower;
        point.upper = point.deviation * factors.upper;
    }
    return curve;
}

void computeSparsely(const Curve& curve, const std::function<void(std::size_t)>& exactly,
                     const std::function<bool(std::size_t, std::size_t)>& areAlike,
                     const std::function<void(std::size_t, std::size_t, std::size_t)>& between)
{
    if (curve.size() <= 200) {
        for (std::size_t i = 0; i < curve.size(); ++i)
            exactly(i);
        return;
    }
    const auto isClose = [](double a, double b) { return std::max(a, b) <= 1.2 * std::min(a, b); };
    exactly(0);
    exactly(curve.size() - 1);
    for (std::vector<Range> open{{0, curve.size() - 1}}; !open.empty();) {
        const auto [from, to] = open.back();
        open.pop_back();
        if (isClose(curve[from].m, curve[to].m) && isClose(curve[from].n, curve[to].n) && areAlike(from, to)) {
            for (std::size_t i = from + 1; i < to; ++i)
                between(from, i, to);
        } else if (const std::size_t middle = (from + to) / 2; middle > from) {
            exactly(middle);
            open.insert(open.end(), {{from, middle}, {middle, to}});
        }
    }
}

double freedomBetween(const Point& from, const Point& point, const Point& to)
{
    return 1 / std::lerp(1 / from.edf, 1 / to.edf, (point.m - from.m) / (to.m - from.m));
}

OnProgress reporting(Run& run, std::string text, Run::Snapshot snapshot)
{
    return [&run, text = std::move(text), snapshot = std::move(snapshot)](double done) {
        run.checkpoint({done, text}, snapshot);
    };
}

} // namespace spectau::clock
