// The N-cornered hat: σ²_i = (Σ_j σ²_ij - B) / (N - 2), where B = Σ_{j<k} σ²_jk / (N - 1).
//
// Each variance is a quadratic form, so the sums over pairs follow from v_i, the variance of clock i against the mean
// of all. With S = Σ v_i, the estimate is (N v_i - S / (N - 1)) / (N - 2). That takes N curves, and not N² / 2.
//
// A clock that is far noisier than the rest would drown them all through that mean. It stays out of it, and its
// variance is then v_i less that of the mean itself, which is S / (N (N - 1)).

#include "analyses/clock/many_cornered_hat.h"

#include "analyses/clock/hat_intervals.h"
#include "analyses/clock/totals.h"
#include "base/text.h"
#include "data/clock_epochs.h"

#include <cmath>

namespace spectau::clock {
namespace {

/// For each clock, whether it stays within 30 times the deviation of the quiet ones: the best quarter, or the best
/// four.
std::vector<bool> quietAmong(const std::vector<ClockRecord>& clocks, Stretch stretch, Run& run)
{
    if (const Factors all = stretch.factors; all.size() > 2)
        stretch.factors = {all[0], all[all.size() / 2]};
    std::vector<Curve> curves;
    curves.reserve(clocks.size());
    for (const ClockRecord& clock : clocks)
        curves.push_back(Curves(clock, {}, run).rawAt(stretch, [&](double) { run.throwIfCancelled(); }));
    std::vector<double> excesses(clocks.size());
    for (std::size_t tau = 0; tau < curves[0].size(); ++tau) {
        std::vector<double> deviations(clocks.size());
        std::ranges::transform(curves, deviations.begin(), [&](const Curve& own) { return own.at(tau).deviation; });
        std::vector<double> sorted = deviations;
        std::ranges::sort(sorted);
        for (std::size_t c = 0; c < clocks.size(); ++c)
            excesses[c] = std::fmax(excesses[c], deviations[c] / sorted[std::max<std::size_t>(3, clocks.size() / 4)]);
    }
    std::vector<double> sorted = excesses;
    std::ranges::sort(sorted);
    std::vector<bool> areQuiet(clocks.size());
    for (std::size_t c = 0; c < clocks.size(); ++c)
        areQuiet[c] = excesses[c] <= std::max(30.0, sorted[3]);
    return areQuiet;
}

ClockRecord meanOfClocks(const std::vector<ClockRecord>& clocks, const std::vector<bool>& members)
{
    const auto count = double(std::ranges::count(members, true));
    std::vector<double> mean(clocks[0].samples.size());
    for (std::size_t c = 0; c < clocks.size(); ++c)
        for (std::size_t i = 0; i < mean.size() && members[c]; ++i)
            mean[i] += clocks[c].samples[i] / count;
    return clocks[0].with(std::move(mean));
}

/// The estimate is the mean covariance of two differences from its clock. So it scatters as the covariance of two
/// records does, with a scale that follows from the variances of all the clocks.
void addHatIntervals(std::vector<std::vector<HatRow>>& rows, const std::vector<bool>& members, std::size_t tau,
                     CovarianceIntervals& intervals)
{
    double sum = 0;
    double squares = 0;
    for (std::size_t c = 0; c < rows.size(); ++c) {
        const double variance = members[c] ? std::max(rows[c][tau].variance, 0.0) : 0;
        sum += variance;
        squares += variance * variance;
    }
    const auto count = double(std::ranges::count(members, true));
    for (std::size_t c = 0; c < rows.size(); ++c) {
        HatRow& row = rows[c][tau];
        const double variance = std::max(row.variance, 0.0);
        const double inSum = members[c] ? variance : 0;
        const double others = members[c] ? count - 1 : count;
        const double ofOthers = sum - inSum;
        const double products = std::max(ofOthers * ofOthers - (squares - inSum * inSum), 0.0);
        const double atZero = std::sqrt(2 * products) / (others * (others - 1));
        const double scale =
            std::sqrt(variance * variance + 4 * variance * ofOthers / (others * others) + atZero * atZero);
        const CovarianceIntervals::Bounds bounds = intervals.of(row.variance, scale, 2 * atZero, row.edf);
        row.lower = std::sqrt(bounds.lower);
        row.upper = std::sqrt(bounds.upper);
        row.deviation = variance > 0 ? std::sqrt(variance) : missingValue;
        row.edf = variance > 0 ? std::max(1.0, row.edf * 2 / (1 + std::pow(scale / variance, 2))) : missingValue;
    }
}

} // namespace

std::vector<std::vector<HatRow>> hatOfMany(const std::vector<ClockRecord>& clocks, const Stretch& stretch,
                                           double confidence, Run& run)
{
    const auto count = double(clocks.size());
    run.expect(count * Curves::costOf(stretch, clocks[0], clocks[0].hasGaps()) / run.devices().strength(),
               "Octave taus would be quicker.");
    const std::vector<bool> members = quietAmong(clocks, stretch, run);
    const auto quiet = double(std::ranges::count(members, true));
    if (quiet < count)
        run.tell(
            done(Phrase::format("The hat is formed among the {} quieter clocks. The other {} would drown them, and "
                                "are measured against their mean.",
                                quiet, count - quiet)));
    const ClockRecord mean = meanOfClocks(clocks, members);
    std::vector<std::vector<HatRow>> rows;
    for (const ClockRecord& clock : clocks) {
        const auto done = double(rows.size());
        std::vector<HatRow>& own = rows.emplace_back();
        for (const Point& point :
             Curves(combined(clock, -1, mean), {}, run)
                 .at(stretch, partOf(reporting(run, clock.name), done / count, (done + 1) / count)))
            own.push_back({.tau = point.tau,
                           .m = point.m,
                           .n = point.n,
                           .variance = point.deviation * point.deviation,
                           .edf = point.edf});
    }
    // The clocks have the same gaps, and so the same taus.
    CovarianceIntervals intervals(confidence, rows.size() * rows[0].size() > 1500);
    for (std::size_t tau = 0; tau < rows[0].size(); ++tau) {
        double sum = 0;
        for (std::size_t c = 0; c < rows.size(); ++c)
            sum += members[c] ? rows[c][tau].variance : 0;
        for (std::size_t c = 0; c < rows.size(); ++c) {
            double& variance = rows[c][tau].variance;
            variance = members[c] ? (quiet * variance - sum / (quiet - 1)) / (quiet - 2)
                                  : variance - sum / (quiet * (quiet - 1));
        }
        addHatIntervals(rows, members, tau, intervals);
    }
    return rows;
}

} // namespace spectau::clock
