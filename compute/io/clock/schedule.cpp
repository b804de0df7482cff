// A reading belongs to a whole multiple of the interval, and its stamp is that time plus a delay. The delay varies: a
// program is woken late, writes its clock coarsely, or stamps ten buffered readings at once. But it always comes back
// to its least value, and lost readings never do. So a gap is a lasting rise in the least delay.

#include "io/clock/schedule.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace spectau::io {
namespace {

using StampSpan = std::span<const double>;

constexpr std::size_t leastPatience = 16; ///< Readings within which a delay is expected to pass.

double medianOf(std::vector<double> values)
{
    if (values.empty())
        return 0;
    const auto middle = values.begin() + std::ptrdiff_t((values.size() - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// A few thousand, spread over the record, tell as much as all.
std::vector<double> someSteps(StampSpan stamps, std::size_t lag = 1, std::size_t count = 4096)
{
    std::vector<double> steps;
    for (std::size_t i = lag; i < stamps.size(); i += (stamps.size() / count) | 1)
        steps.push_back((stamps[i] - stamps[i - lag]) / double(lag));
    return steps;
}

bool isNearStep(double step, double usual, double tolerance = 0.25)
{
    return std::abs(step - usual) <= tolerance * usual;
}

double meanNear(const std::vector<double>& steps, double usual, double tolerance)
{
    double sum = 0;
    double count = 0;
    for (const double step : steps) {
        sum += isNearStep(step, usual, tolerance) ? step : 0;
        count += isNearStep(step, usual, tolerance) ? 1 : 0;
    }
    return count > 0 ? sum / count : usual;
}

/// The share of the steps that are near a multiple of the interval.
double shareOnGrid(const std::vector<double>& steps, double interval)
{
    const auto isOnGrid = [&](double step) {
        return std::abs(step / interval - std::max(1.0, std::round(step / interval))) <= 0.25;
    };
    return double(std::ranges::count_if(steps, isOnGrid)) / double(steps.size());
}

/// How the steps that are longer than `limit` recur among the first stamps.
struct Recurrence {
    double distance = 0;   ///< The usual number of readings from one to the next; 0 if there are under three.
    double length = 0;     ///< The usual one's, in seconds.
    bool isSteady = false; ///< Nearly every distance is that, give or take one.

    Recurrence(StampSpan stamps, double limit)
    {
        std::vector<double> distances;
        std::vector<double> lengths;
        for (std::size_t i = 1, last = 0; i < std::min<std::size_t>(stamps.size(), 100'000); ++i) {
            if (stamps[i] - stamps[i - 1] <= limit)
                continue;
            if (last > 0)
                distances.push_back(double(i - last));
            lengths.push_back(stamps[i] - stamps[i - 1]);
            last = i;
        }
        if (distances.size() < 2)
            return;
        distance = medianOf(distances);
        length = medianOf(lengths);
        const auto isUsual = [&](double each) { return std::abs(each - distance) <= 1 + 0.1 * distance; };
        isSteady = 5 * std::size_t(std::ranges::count_if(distances, isUsual)) >= 4 * distances.size();
    }
};

/// The median step; but where half of the readings are lost, a shorter one of which nearly all are multiples.
double usualStepOf(std::vector<double> steps)
{
    std::ranges::sort(steps);
    const double median = steps[(steps.size() - 1) / 2];
    const double shorter = steps[steps.size() / 8];
    const bool isFinerGrid = steps.size() > 16 && shorter > 0.1 * median && shorter < 0.75 * median;
    return isFinerGrid && shareOnGrid(steps, shorter) >= 0.95 ? shorter : median;
}

/// How the delay behaves.
struct Pacing {
    double interval = 0;   ///< A first estimate.
    double bunch = 1;      ///< Readings from one long step to the next, where those are no gaps.
    bool isRegular = true; ///< Each step is about a multiple of the interval.
    bool isBunched = false;
    bool isCoarse = false;

    explicit Pacing(StampSpan stamps, double resolution = 0)
    {
        const std::vector<double> steps = someSteps(stamps);
        const double usual = usualStepOf(steps);
        const Recurrence doubles(stamps, 1.5 * usual);
        const Recurrence pauses(stamps, 5 * usual);
        // A program prints what it has buffered within microseconds, many times a minute.
        isBunched = usual < 1e-3 && pauses.distance > 1 && pauses.distance <= 256 && pauses.length <= 5 &&
                    pauses.length > 2 * pauses.distance * usual;
        // Stamps whose last digit is nearly the interval skip one now and then, at even distances.
        const auto longer = std::ranges::count_if(steps, [&](double step) { return step > 2.5 * usual; });
        isCoarse = usual > 0 && isNearStep(resolution, usual, 1e-3) && doubles.isSteady && doubles.distance <= 100 &&
                   20 * longer <= std::ssize(steps);
        isRegular = usual > 0 && !isBunched && !isCoarse && shareOnGrid(steps, usual) >= 0.75;
        if (isRegular) {
            interval = meanNear(steps, usual, 0.25);
            return;
        }
        bunch = std::max(1.0, isBunched ? pauses.distance : doubles.distance);
        const auto lag = std::min(std::size_t(std::max(double(leastPatience), 4 * bunch)), stamps.size() - 1);
        const std::vector<double> slopes = someSteps(stamps, lag);
        interval = meanNear(slopes, medianOf(slopes), 0.15);
        isBunched |= usual == 0;
    }
};

std::vector<Schedule::Gap> gapsIn(StampSpan stamps, double interval, const Pacing& pacing)
{
    const std::size_t patience = leastPatience + (pacing.isRegular ? 0 : std::size_t(4 * pacing.bunch));
    const double least = pacing.isBunched ? std::max(0.5, 0.75 * pacing.bunch) : 0.5;
    const auto delayOf = [&](std::size_t i) { return stamps[i] / interval - double(i); };
    std::vector<Schedule::Gap> gaps;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        if (stamps[i] - stamps[i - 1] <= 1.4 * interval) // Most steps need no division.
            continue;
        const double step = (stamps[i] - stamps[i - 1]) / interval;
        if (step <= 1.5)
            continue;
        double lowest = delayOf(i - 1);
        double highest = lowest;
        for (std::size_t j = std::max(gaps.empty() ? 0 : gaps.back().before, i - std::min(i, patience)); j < i; ++j) {
            lowest = std::min(lowest, delayOf(j));
            highest = std::max(highest, delayOf(j));
        }
        // A long stall is made up for by as many quick readings, so look on while the delay keeps falling.
        double after = delayOf(i);
        std::size_t j = i + 1;
        for (std::size_t end = i + patience; j < std::min(end, stamps.size()) && after >= lowest + least; ++j) {
            if (delayOf(j) < after - 0.25 && double(j - i) < 4 * step)
                end = std::max(end, j + leastPatience);
            after = std::min(after, delayOf(j));
        }
        // At the very end, the delay has had no time to pass.
        const std::size_t following = stamps.size() - i;
        const double doubt =
            following < patience / 2 ? (highest - lowest) / (pacing.isBunched ? 1 : double(following)) : 0;
        if (after - lowest - doubt >= least)
            gaps.push_back({i, std::round(after - lowest)});
    }
    return gaps;
}

/// The least-squares line of time against place.
struct LineFit {
    double slope = 0;
    double scatter = 0; ///< From the lowest residual to the highest, in seconds.
    double places = 0;

    LineFit(StampSpan stamps, const std::vector<Schedule::Gap>& gaps)
    {
        std::vector<std::pair<double, double>> points;
        auto gap = gaps.begin();
        double skipped = 0;
        for (std::size_t i = 0; i < stamps.size(); i += (stamps.size() / 20'000) | 1) {
            for (; gap != gaps.end() && gap->before <= i; ++gap)
                skipped += gap->length;
            points.emplace_back(double(i) + skipped, stamps[i]);
        }
        // What is left after the line through the ends is small, and so loses no digits.
        places = points.back().first;
        const double rough = (points.back().second - points.front().second) / places;
        double meanPlace = 0;
        for (auto& [place, time] : points) {
            time -= rough * place;
            meanPlace += place / double(points.size());
        }
        double products = 0;
        double squares = 0;
        for (const auto& [place, time] : points) {
            products += (place - meanPlace) * (time - points.front().second);
            squares += (place - meanPlace) * (place - meanPlace);
        }
        const double rest = products / squares;
        slope = rough + rest;
        const auto residual = [&](const auto& point) { return point.second - rest * point.first; };
        const auto [lowest, highest] = std::ranges::minmax(points, {}, residual);
        scatter = residual(highest) - residual(lowest);
    }
};

/// The interval, or its rate, with the fewest digits within the relative `tolerance`. A power of two or a number of two
/// digits may be as far off as `slack`.
double simplestInterval(double value, double tolerance, double slack)
{
    if (const double power = std::exp2(std::round(std::log2(value))); isNearStep(power, value, slack))
        return power;
    const auto rounded = [](double number, int digits) {
        return toNumber(fmt::format("{:.{}g}", number, digits)).value_or(number);
    };
    for (int digits = 1; digits < 16; ++digits) {
        const double allowed = digits <= 2 ? std::max(tolerance, slack) : tolerance;
        if (const double candidate = rounded(value, digits); isNearStep(candidate, value, allowed))
            return candidate;
        if (const double candidate = 1 / rounded(1 / value, digits);
            value < 1 && digits < 6 && isNearStep(candidate, value, allowed))
            return candidate;
    }
    return value;
}

Schedule scheduleAt(double interval, StampSpan stamps, const Pacing& pacing)
{
    Schedule schedule{interval, gapsIn(stamps, interval, pacing), true, pacing.isBunched, pacing.isCoarse};
    const bool areStepsOnGrid = !pacing.isBunched && shareOnGrid(someSteps(stamps), interval) >= 0.75;
    schedule.isEven = areStepsOnGrid || 50 * schedule.gaps.size() <= stamps.size() + (stamps.size() > 20 ? 50 : 0);
    if (!schedule.isEven)
        schedule.gaps.clear();
    return schedule;
}

} // namespace

Schedule Schedule::of(StampSpan stamps, double slack, double resolution)
{
    if (stamps.size() < 2 || !std::isnormal(stamps.back() - stamps.front()))
        return {};
    const Pacing pacing(stamps, resolution);
    if (!std::isnormal(pacing.interval))
        return {.interval = (stamps.back() - stamps.front()) / double(stamps.size() - 1), .isEven = false};
    Schedule schedule = scheduleAt(pacing.interval, stamps, pacing);
    if (!pacing.isRegular && schedule.isEven) // The first estimate may be too rough to count a gap by.
        schedule = scheduleAt(LineFit(stamps, schedule.gaps).slope, stamps, pacing);
    const LineFit fit(stamps, schedule.gaps);
    if (!std::isnormal(fit.slope) || fit.slope < 0)
        return {};

    // Stamps that scatter were made by another clock than the readings, and no crystal is right to 100 ppm.
    const double tolerance =
        std::clamp(2 * fit.scatter / (fit.slope * fit.places), stamps.size() < 5 ? 2e-3 : 1e-13, 0.03);
    schedule.interval =
        simplestInterval(fit.slope, tolerance, std::max(slack, fit.scatter > 1e-4 * fit.slope ? 1e-4 : 0));
    return schedule;
}

Schedule Schedule::at(double interval, StampSpan stamps)
{
    return scheduleAt(interval, stamps, Pacing(stamps));
}

std::optional<RateChange> RateChange::in(StampSpan stamps, std::optional<double> wanted)
{
    const std::size_t blocks = std::min<std::size_t>(stamps.size() / 8, 64);
    if (blocks < 3)
        return std::nullopt;
    const auto startOf = [&](std::size_t block) { return block * (stamps.size() - 1) / blocks; };
    // Gaps move only a block's mean step, and coarse stamps only its median. Where the two agree, that is its spacing.
    std::vector<double> spacings;
    for (std::size_t block = 0; block < blocks; ++block) {
        const StampSpan part = stamps.subspan(startOf(block), startOf(block + 1) - startOf(block) + 1);
        const double median = medianOf(someSteps(part, 1, 100));
        if (median > 0 && isNearStep((part.back() - part.front()) / double(part.size() - 1), median, 0.1))
            spacings.push_back(median);
    }
    if (spacings.empty() || std::ranges::max(spacings) < 1.6 * std::ranges::min(spacings) ||
        (blocks > 8 && 4 * spacings.size() < blocks) || Pacing(stamps).isBunched)
        return std::nullopt;
    RateChange change{std::ranges::min(spacings), std::ranges::max(spacings), std::nullopt};
    const double spacing = wanted.value_or(medianOf(spacings));
    if (isNearStep(change.shortest, spacing) && shareOnGrid(someSteps(stamps), spacing) >= 0.9)
        return change;

    // A few odd steps are gaps or late stamps. A run of them ends the stretch.
    constexpr std::size_t longestOddRun = 5;
    Range best;
    for (std::size_t i = 1, begin = 0, odd = longestOddRun + 1; i < stamps.size(); ++i) {
        if (!isNearStep(stamps[i] - stamps[i - 1], spacing)) {
            ++odd;
            continue;
        }
        begin = std::exchange(odd, 0) > longestOddRun ? i - 1 : begin;
        if (i + 1 - begin > best.size())
            best = {begin, i + 1};
    }
    // Stamps that keep no spacing for long are merely uneven.
    change.stretch = best;
    return best.size() >= std::max<std::size_t>(8, stamps.size() / 50) ? std::optional(change) : std::nullopt;
}

} // namespace spectau::io
