// The N-cornered hat: σ²_i = (Σ_j σ²_ij - B) / (N - 2), where B = Σ_{j<k} σ²_jk / (N - 1).
//
// Each variance is a quadratic form, so the sums over pairs follow from v_i, the variance of clock i against the mean
// of all. With S = Σ v_i, the estimate is (N v_i - S / (N - 1)) / (N - 2). That takes N curves, and not N² / 2.

#include "analyses/clock/many_cornered_hat.h"

#include "analyses/clock/hat_intervals.h"
#include "analyses/clock/totals.h"
#include "data/clock_epochs.h"

#include <cmath>

namespace spectau::clock {
namespace {

ClockRecord meanOfClocks(const std::vector<ClockRecord>& clocks)
{
    std::vector<double> mean(clocks[0].samples.size());
    for (const ClockRecord& clock : clocks)
        for (std::size_t i = 0; i < mean.size(); ++i)
            mean[i] += clock.samples[i] / double(clocks.size());
    return clocks[0].with(std::move(mean));
}

/// The estimate is the mean covariance of two differences from its clock. So it scatters as the covariance of two
/// records does, with a scale that follows from the variances of all the clocks.
void addHatIntervals(std::vector<std::vector<HatRow>>& rows, std::size_t tau, CovarianceIntervals& intervals)
{
    const auto others = double(rows.size() - 1);
    double sum = 0;
    double squares = 0;
    for (const std::vector<HatRow>& own : rows) {
        sum += std::max(own[tau].variance, 0.0);
        squares += std::pow(std::max(own[tau].variance, 0.0), 2);
    }
    for (std::vector<HatRow>& own : rows) {
        HatRow& row = own[tau];
        const double variance = std::max(row.variance, 0.0);
        const double ofOthers = sum - variance;
        const double products = std::max(ofOthers * ofOthers - (squares - variance * variance), 0.0);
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
    const ClockRecord mean = meanOfClocks(clocks);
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
        for (const std::vector<HatRow>& own : rows)
            sum += own[tau].variance;
        for (std::vector<HatRow>& own : rows)
            own[tau].variance = (count * own[tau].variance - sum / (count - 1)) / (count - 2);
        addHatIntervals(rows, tau, intervals);
    }
    return rows;
}

} // namespace spectau::clock
