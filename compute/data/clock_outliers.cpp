#include "data/clock_outliers.h"

#include "base/parallel.h"

#include <algorithm>
#include <cmath>

namespace spectau {
namespace {

constexpr std::size_t longestBlock = 100;

/// It reorders the values, of which there is at least one.
double medianOf(std::vector<double>& values)
{
    const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

/// Of a long record, a million values give a median well enough.
std::size_t samplingStride(std::size_t count)
{
    return (count >> 20) | 1;
}

/// One count of a log that is so coarsely quantised that many neighbours are equal; else 0. It is 0 too if hardly any
/// neighbours differ, for then those that do are the outliers.
double quantumOf(std::span<const double> values)
{
    std::vector<double> steps;
    for (std::size_t i = 1; i < values.size(); i += samplingStride(values.size()))
        if (const double step = std::abs(values[i] - values[i - 1]); !std::isnan(step))
            steps.push_back(step);
    if (steps.empty())
        return 0;
    const auto high = steps.begin() + std::ptrdiff_t(steps.size() - 1 - steps.size() / 25);
    std::ranges::nth_element(steps, high);
    const double rounding = 1e-6 * *high;
    const std::size_t equal = std::erase_if(steps, [&](double step) { return step <= rounding; });
    return rounding > 0 && 3 * equal > steps.size() ? std::ranges::min(steps) : 0;
}

/// The last block takes what is left over.
Range blockAt(std::size_t index, std::size_t block, std::size_t count)
{
    return {index * block, index + 1 == count / block ? count : (index + 1) * block};
}

/// The median of each block; NaN for one that is empty.
std::vector<double> blockMedians(std::span<const double> values, std::size_t block)
{
    std::vector<double> medians(values.size() / block);
    Pieces(medians.size(), 8 * block).forEach([&](std::size_t, Range blocks) {
        std::vector<double> present;
        for (std::size_t b = blocks.begin; b < blocks.end; ++b) {
            const Range range = blockAt(b, block, values.size());
            present.clear();
            std::ranges::copy_if(values.subspan(range.begin, range.size()), std::back_inserter(present),
                                 [](double value) { return !std::isnan(value); });
            medians[b] = present.empty() ? NAN : medianOf(present);
        }
    });
    return medians;
}

/// The mean index of the readings in a block, or NaN if they are too few to outvote a spike.
double centreOf(std::span<const double> values, Range range)
{
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
        sum += std::isnan(values[i]) ? 0 : double(i);
        count += std::isnan(values[i]) ? 0 : 1;
    }
    return count >= std::min<std::size_t>(5, range.size()) ? sum / double(count) : NAN;
}

/// Where the trend lags, as at a step of frequency or while an oscillator warms up, all the residuals nearby are
/// large. An outlier stands out from those too. Their spread is that of few values, so it counts a little less.
bool standsOutLocally(std::span<const double> residuals, std::size_t index, std::size_t block, double limit)
{
    const std::size_t width = std::min(block | 1, residuals.size());
    const std::size_t first = std::min(index - std::min(index, width / 2), residuals.size() - width);
    const RobustSpread local(residuals.subspan(first, width));
    return std::abs(residuals[index] - local.median) > 0.85 * limit * local.sigma;
}

/// Whether a run of large residuals has a jump in it or at an end. One that rises and falls smoothly is the clock's
/// own.
bool hasJump(std::span<const double> residuals, Range run)
{
    double largest = 0;
    double jump = 0;
    for (std::size_t i = run.begin; i < run.end; ++i) {
        largest = std::max(largest, std::abs(residuals[i]));
        // Beside a gap the jump is unseen, and is taken to be from the trend.
        for (const std::size_t beside : {i - 1, i + 1})
            if (beside < residuals.size())
                jump = std::max(jump, std::abs(residuals[i] - (std::isnan(residuals[beside]) ? 0 : residuals[beside])));
    }
    return 2 * jump > largest;
}

} // namespace

RobustSpread::RobustSpread(std::span<const double> values)
{
    std::vector<double> sample;
    for (std::size_t i = 0; i < values.size(); i += samplingStride(values.size()))
        if (!std::isnan(values[i]))
            sample.push_back(values[i]);
    if (sample.empty())
        return;
    median = medianOf(sample);
    for (double& value : sample)
        value = std::abs(value - median);
    sigma = medianOf(sample) / 0.6745;
}

// NOLINTNEXTLINE(misc-no-recursion): the blocks' medians are judged as the readings are, and are 100 times fewer.
Outliers::Outliers(std::span<const double> frequencies, double limit) : m_isWild(frequencies.size())
{
    if (frequencies.empty())
        return;
    const std::size_t count = frequencies.size();
    const std::size_t block = count < 16 ? count : std::clamp<std::size_t>(count / 4, 8, longestBlock);
    const std::vector<bool> isBurst = fitTrend(frequencies, block, limit);
    const std::vector<double> residuals = residualsOf(frequencies);

    double rounding = 0;
    for (const Knot& knot : m_knots)
        rounding = std::max(rounding, 1e-9 * std::abs(knot.value));
    m_bound = std::max(limit * std::max(RobustSpread(residuals).sigma, quantumOf(frequencies)), rounding);

    for (Range run; run.begin < count; run.begin = ++run.end) {
        while (run.end < count && std::abs(residuals[run.end]) > m_bound)
            ++run.end;
        if (run.size() == 0 || !hasJump(residuals, run))
            continue;
        // A burst that fills blocks has no sound readings nearby to stand out from.
        const bool fillsBlocks =
            4 * run.size() >= block && isBurst[std::min((run.begin + run.end) / 2 / block, isBurst.size() - 1)];
        for (std::size_t i = run.begin; i < run.end; ++i)
            m_isWild[i] = fillsBlocks || standsOutLocally(residuals, i, block, limit);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
std::vector<bool> Outliers::fitTrend(std::span<const double> frequencies, std::size_t block, double limit)
{
    const std::vector<double> medians = blockMedians(frequencies, block);
    std::vector<bool> isBurst =
        medians.size() >= 8 ? Outliers(medians, 4 * limit).m_isWild : std::vector<bool>(medians.size());
    std::vector<std::size_t> blockOfKnot;
    for (std::size_t b = 0; b < medians.size(); ++b) {
        const double centre = centreOf(frequencies, blockAt(b, block, frequencies.size()));
        if (!isBurst[b] && !std::isnan(centre)) {
            m_knots.push_back({centre, medians[b]});
            blockOfKnot.push_back(b);
        }
    }
    if (m_knots.empty()) {
        m_knots.push_back({0, RobustSpread(frequencies).median});
        return isBurst;
    }
    // On a steep slope a block's median is just its middle reading. The medians of the residuals correct that.
    for (int pass = 0; pass < 2; ++pass) {
        const std::vector<double> corrections = blockMedians(residualsOf(frequencies), block);
        for (std::size_t k = 0; k < m_knots.size(); ++k)
            m_knots[k].value += corrections[blockOfKnot[k]];
    }
    return isBurst;
}

std::vector<double> Outliers::residualsOf(std::span<const double> frequencies) const
{
    std::vector<double> residuals(frequencies.size());
    for (std::size_t k = 0, i = 0; i < residuals.size(); ++k) {
        const Knot& from = m_knots[k];
        const bool isLast = k + 2 >= m_knots.size();
        const Knot& to = isLast ? m_knots.back() : m_knots[k + 1];
        const double slope = m_knots.size() > 1 ? (to.value - from.value) / (to.place - from.place) : 0;
        for (; i < residuals.size() && (isLast || double(i) < to.place); ++i)
            residuals[i] = (frequencies[i] - from.value) - slope * (double(i) - from.place);
    }
    return residuals;
}

double Outliers::trendAt(double place) const
{
    if (m_knots.size() < 2)
        return m_knots.empty() ? 0 : m_knots[0].value;
    const auto to = std::ranges::upper_bound(m_knots.begin() + 1, m_knots.end() - 1, place, {}, &Knot::place);
    const Knot& from = to[-1];
    return from.value + (to->value - from.value) * (place - from.place) / (to->place - from.place);
}

bool Outliers::isFar(double frequency, double place) const
{
    return std::abs(frequency - trendAt(place)) > m_bound;
}

} // namespace spectau
