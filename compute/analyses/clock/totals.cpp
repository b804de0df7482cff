#include "analyses/clock/totals.h"

#include "analyses/clock/correlation.h"
#include "analyses/clock/theo.h"
#include "analyses/clock/windows.h"
#include "numerics/trend.h"

#include <cmath>

namespace spectau::clock {
namespace {

double termsIn(const Stretch& stretch, std::size_t phases)
{
    double terms = 0;
    for (const std::size_t m : stretch.factors)
        terms += double(stretch.statistic.termCount(phases, m));
    return terms;
}

double directCost(const Stretch& stretch, std::size_t phases, bool hasGaps)
{
    const Terms terms = stretch.statistic.terms;
    const double each = terms == Terms::Folded           ? 60
                        : terms == Terms::Parabolic      ? 8
                        : terms == Terms::Range          ? 1
                        : !stretch.statistic.overlapping ? 3
                        : hasGaps                        ? 0.8
                        : terms == Terms::Averaged       ? 0.45
                                                         : 0.2;
    return 1e-9 * each * termsIn(stretch, phases);
}

/// Without gaps. Infinite where the FFT does not apply.
double transformCost(const Stretch& stretch, std::size_t phases)
{
    const Statistic& statistic = stretch.statistic;
    if (!statistic.overlapping || (statistic.terms != Terms::Difference && statistic.terms != Terms::Averaged))
        return HUGE_VAL;
    const bool isThird = statistic.order == 3 || statistic.terms == Terms::Averaged;
    return 0.03 + (isThird ? 2.5e-9 : 0.8e-9) * double(phases) * std::pow(std::log2(double(phases)), 2);
}

/// Whether a gap spoils every term that spans it, and not only those that have a sample in it.
bool keepsToRuns(const Stretch& stretch, const Phase& phase)
{
    return !phase.hasGaps() || phase.isFromFrequency() || stretch.statistic.terms == Terms::Averaged;
}

/// What it takes to find the terms that touch a gap.
double costOfGaps(const Stretch& stretch, const Phase& phase)
{
    return keepsToRuns(stretch, phase) ? 0 : 0.5e-9 * double(phase.breaks().back()) * double(stretch.factors.back());
}

/// The totals at every lag from 0 to `most`, of some samples of `work` with no gap. NaN where they are inexact.
Totals totalsOfRun(const TermWork& work, Range samples, std::size_t most, const Run& run)
{
    const int order = std::min(int(work.kind), 3);
    const auto own = work.a.subspan(samples.begin, samples.size());
    std::vector<double> values(own.begin(), own.end());
    most = std::min(most, (values.size() - 1) / std::size_t(order));
    if (most == 0)
        return {};
    numerics::subtractTrend(values, order - 1);
    for (std::size_t i = 0; i < values.size() && !work.b.empty(); ++i)
        values[i] += work.b[samples.begin + i];
    const std::vector<double> sums = squaredDifferences(values, order, most, [&] { run.throwIfCancelled(); });
    Totals totals(most + 1);
    for (std::size_t m = 1; m <= most; ++m)
        totals[m] = {sums[m], double(values.size() - std::size_t(order) * m)};
    return totals;
}

/// The same for a phase whose terms may span gaps: those of the filled record, less those that touch what was filled.
Totals totalsAroundGaps(TermWork work, const Phase& phase, std::size_t most, const Run& run)
{
    work.a = phase.filled();
    Totals totals = totalsOfRun(work, {0, phase.size()}, most, run);
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < phase.size(); ++i)
        if (std::isnan(phase.values()[i]))
            missing.push_back(i);
    const auto [sums, counts] = differencesAtGaps({work.a.begin(), work.a.end()}, missing, int(work.kind), most,
                                                  [&] { run.throwIfCancelled(); });
    // Where few terms are left, so are few digits.
    for (std::size_t m = 1; m < totals.size(); ++m)
        totals[m] = {sums[m] > 0.9 * totals[m].value ? NAN : totals[m].value - sums[m], totals[m].count - counts[m]};
    return totals;
}

Totals totalsByTransform(const Stretch& stretch, const Phase& phase, Run& run, const OnProgress& onProgress)
{
    TermWork work = termWorkFor(stretch, phase);
    const std::size_t most = stretch.factors.back();
    Totals atLag = keepsToRuns(stretch, phase) ? Totals() : totalsAroundGaps(work, phase, most, run);
    atLag.resize(most + 1);
    for (const Range samples : keepsToRuns(stretch, phase) ? phase.unbrokenRuns() : std::vector<Range>()) {
        // Prefix sums are one more than their samples.
        const Totals own = totalsOfRun(work, {samples.begin, samples.end + (work.b.empty() ? 0 : 1)}, most, run);
        for (std::size_t m = 1; m < own.size(); ++m)
            atLag[m] = {atLag[m].value + own[m].value, atLag[m].count + own[m].count};
    }

    std::erase_if(work.tasks, [&](const TermWork::Task& task) { return !std::isnan(atLag[task.lag].value); });
    const Totals direct = totalsOf(work, run.devices(), partOf(onProgress, 0.5, 1));
    Totals totals;
    std::size_t next = 0;
    for (const std::size_t m : stretch.factors)
        totals.push_back(std::isnan(atLag[m].value) ? direct[next++] : atLag[m]);
    return totals;
}

/// At m = 1 HTOTDEV is OHDEV, and PDEV is OADEV.
Totals totalsInBlocks(const Stretch& stretch, const Phase& phase, Run& run, const OnProgress& onProgress)
{
    const Statistic& statistic = stretch.statistic;
    const bool isFolded = statistic.terms == Terms::Folded;
    if (stretch.factors[0] > 1 || (isFolded && statistic.order == 2))
        return windowTotals(stretch, phase, run.devices(), onProgress);
    const TermWork first = termWorkFor({Statistic::named(isFolded ? "ohdev" : "oadev"), {1}}, phase);
    Totals totals = totalsOf(first, run.devices(), partOf(onProgress, 0, 0));
    const Totals rest = windowTotals({statistic, {stretch.factors.begin() + 1, stretch.factors.end()}}, phase,
                                     run.devices(), onProgress);
    totals.insert(totals.end(), rest.begin(), rest.end());
    return totals;
}

} // namespace

TermWork termWorkFor(const Stretch& stretch, const Phase& phase)
{
    const Statistic& statistic = stretch.statistic;
    const Terms terms = statistic.terms;
    TermWork work{.kind = TermWork::Kind(statistic.order), .a = phase.values(), .breaks = phase.breaks()};
    if (terms == Terms::Averaged) {
        work.kind = TermWork::ThirdOfPairs;
        std::tie(work.a, work.b) = phase.prefixSums();
    } else if (terms == Terms::Reflected) {
        const Phase extended = phase.reflected(stretch.factors.back());
        work.a = extended.values();
        work.breaks = extended.breaks();
    } else if (statistic.order == 1) {
        work.a = phase.timeError();
    }

    // A missing phase shows as NaN in just the terms that touch it. A missing frequency spoils every term that spans
    // it, and so does a missing phase within an average.
    for (const std::size_t m : stretch.factors) {
        TermWork::Task task{0, statistic.termCount(phase.size(), m), statistic.overlapping ? 1 : m, m, 0};
        if (terms == Terms::Averaged)
            task.reach = 3 * m - (phase.isFromFrequency() ? 1 : 0);
        else if (phase.isFromFrequency())
            task.reach = std::size_t(statistic.order) * m;
        if (terms == Terms::Reflected)
            task.first = stretch.factors.back() + 1 - m;
        work.tasks.push_back(task);
    }
    return work;
}

double costOf(const Stretch& stretch, std::size_t phases, bool hasGaps)
{
    if (stretch.statistic.isTheo())
        return theoCost(stretch.factors, phases, hasGaps);
    return std::min(directCost(stretch, phases, hasGaps), transformCost(stretch, phases));
}

void addWorkOf(const Stretch& stretch, std::size_t phases, bool hasGaps, device::Workload& workload)
{
    const Statistic& statistic = stretch.statistic;
    const auto samples = double(phases);
    const bool hasPairs = statistic.terms == Terms::Averaged;
    workload.hostSeconds += samples * (hasPairs                  ? 30e-9
                                       : statistic.hasInterval() ? 12e-9
                                                                 : 2e-9) +
                            4e-6 * double(stretch.factors.size());
    const bool isPlain = statistic.terms == Terms::Difference || statistic.terms == Terms::Reflected || hasPairs;
    if (!isPlain) {
        constexpr double operationsOfACore = 30e9;
        workload.passes.push_back({1, 0, 0, operationsOfACore * costOf(stretch, phases, hasGaps)});
    } else if (transformCost(stretch, phases) < directCost(stretch, phases, hasGaps) / double(system::coreCount())) {
        workload.hostSeconds += transformCost(stretch, phases);
    } else {
        // Neighbouring taus share what they read, in batches.
        const double terms = termsIn(stretch, phases);
        const bool areDense = stretch.factors.size() > 100 && statistic.overlapping;
        workload.passes.push_back({1, terms * (hasPairs ? 16 : 8) * (areDense ? 0.05 : 0.8), 0,
                                   terms * (hasPairs ? 10 : 4.5) * (hasGaps ? 1.2 : 1)});
    }
}

Totals totalsOf(const Stretch& stretch, const Phase& phase, Run& run, const OnProgress& onProgress)
{
    const Statistic& statistic = stretch.statistic;
    if (stretch.factors.empty())
        return {};
    if (statistic.isTheo())
        return theoTotals(stretch.factors, phase, run.devices(), onProgress);
    if (statistic.terms == Terms::Range)
        return windowTotals(stretch, phase, run.devices(), onProgress);
    if (statistic.terms == Terms::Folded || statistic.terms == Terms::Parabolic)
        return totalsInBlocks(stretch, phase, run, onProgress);
    if (transformCost(stretch, phase.size()) + costOfGaps(stretch, phase) <
        directCost(stretch, phase.size(), phase.hasGaps()) / run.devices().strength())
        return totalsByTransform(stretch, phase, run, onProgress);
    return totalsOf(termWorkFor(stretch, phase), run.devices(), onProgress);
}

} // namespace spectau::clock
