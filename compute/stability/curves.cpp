#include "stability/curves.h"

#include "data/trend.h"
#include "stability/confidence.h"
#include "stability/noise.h"
#include "stability/totals.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::stability {
namespace {

/// The factors of Theo1 whose ratios to OADEV, at three quarters of each, make TheoBR's scale.
Factors biasFactors(std::size_t phases, Estimation::TheoBias rule)
{
    const std::size_t end = phases / (rule == Estimation::TheoBias::Howe ? 30 : 6);
    Factors factors;
    for (std::size_t i = 3; i <= end && 6 * i < phases; ++i)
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
        subtractTrend(means, 1);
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
        .advanced();
    describer
        .add(noiseTest,
             {"noise-test", "Noise test",
              "Stable32's test takes flicker PM for white PM at long taus, and then gives intervals that are too "
              "narrow. The other checks white PM once more, on averaged phase"},
             {{"stable32", "As Stable32"}, {"averaged", "Check on averages"}})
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
}

double Curves::costOf(const Stretch& stretch, const ClockRecord& record, bool hasGaps)
{
    const std::size_t phases = Phase::countOf(record);
    const bool scales = stretch.statistic.terms == Terms::TheoScaled && !stretch.factors.empty();
    return stability::costOf(stretch, phases, hasGaps) +
           (scales ? stability::costOf({stretch.statistic, biasFactors(phases, {})}, phases, hasGaps) : 0);
}

Totals Curves::scaledTheo(const Factors& factors, const OnProgress& onProgress)
{
    const Statistic& theo = Statistic::named("theo1");
    const Factors matched = m_theoFactor ? Factors() : biasFactors(m_phase.size(), m_estimation.theoBias);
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
        m_run.warn(fmt::format("With fewer than {} samples the noise type cannot be identified; the intervals assume "
                               "white FM.",
                               fewestForNoiseType),
                   "alpha");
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
    const device::Ranks& ranks = m_run.team().ranks();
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

Curve Curves::at(const Stretch& stretch, const OnProgress& onProgress)
{
    const Statistic& statistic = stretch.statistic;
    Curve curve = rawAt(stretch, onProgress);
    if (!statistic.hasInterval())
        return curve;
    const std::vector<int> alphas = exponentsOf(statistic, curve);
    std::vector<Estimate> estimates;
    estimates.reserve(curve.size());
    for (std::size_t i = 0; i < curve.size(); ++i)
        estimates.push_back({std::size_t(curve[i].m), std::size_t(curve[i].n), alphas[i]});
    const std::vector<double> edfs = degreesOfFreedom(statistic, m_phase.size(), estimates);

    Intervals intervals(m_estimation.confidence, curve.size() > 2000);
    for (std::size_t i = 0; i < curve.size(); ++i) {
        Point& point = curve[i];
        if (m_estimation.bias == Estimation::Bias::On)
            point.deviation /= std::sqrt(varianceBias(statistic, m_phase.size(), estimates[i]));
        const Intervals::Factors factors = intervals.at(edfs[i]);
        point.lower = point.deviation * factors.lower;
        point.upper = point.deviation * factors.upper;
        point.alpha = alphas[i];
        point.edf = edfs[i];
    }
    return curve;
}

OnProgress reporting(Run& run, std::string text, Run::Snapshot snapshot)
{
    return [&run, text = std::move(text), snapshot = std::move(snapshot)](double done) {
        run.checkpoint({done, text}, snapshot);
    };
}

} // namespace spectau::stability
