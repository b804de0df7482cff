#include "io/clock/time_grid.h"

#include "base/calendar.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

/// A power of two within 0.2%, which is what a servo's log has by another clock; else the number with the fewest
/// digits within the relative tolerance.
double snapped(double value, double tolerance)
{
    if (const double power = std::exp2(std::round(std::log2(value))); std::abs(power / value - 1) <= 0.002)
        return power;
    const auto isNear = [&](double candidate) { return std::abs(candidate / value - 1) <= tolerance; };
    for (int digits = 1;; ++digits)
        if (const double candidate = toNumber(fmt::format("{:.{}g}", value, digits)).value_or(value); isNear(candidate))
            return candidate;
}

std::string placeOf(const ClockReadings& readings, std::size_t index)
{
    return readings.lineOf ? fmt::format("line {}", readings.lineOf(index)) : "reading " + grouped(index + 1);
}

/// A reading that is there twice, as where two copies of a log overlap, counts once.
void sortByStamps(ClockReadings& readings)
{
    std::vector<std::size_t> order(readings.stamps.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return readings.stamps[i]; });
    const auto isSame = [&](std::size_t i, std::size_t j) {
        return readings.stamps[i] == readings.stamps[j] && readings.values[i] == readings.values[j] &&
               (readings.fractions.empty() || readings.fractions[i] == readings.fractions[j]);
    };
    order.erase(std::unique(order.begin(), order.end(), isSame), order.end());
    for (std::vector<double>* values : {&readings.values, &readings.fractions, &readings.unlocked, &readings.stamps}) {
        std::vector<double> sorted(values->empty() ? 0 : order.size());
        for (std::size_t i = 0; i < sorted.size(); ++i)
            sorted[i] = (*values)[order[i]];
        *values = std::move(sorted);
    }
    if (readings.lineOf)
        readings.lineOf = [order, lineOf = readings.lineOf](std::size_t i) { return lineOf(order[i]); };
}

/// Numbers that are too large for seconds: 20240314125900, or Unix time in a smaller unit.
void decodeLargeStamps(ClockReadings& readings, Input& input)
{
    std::vector<double>& stamps = readings.stamps;
    if (stamps.empty() || readings.stampsAre != ClockReadings::Stamps::Numbers)
        return;
    if (stamps[0] > 1.97e13 && stamps[0] < 2.1e13) {
        for (double& stamp : stamps) {
            const std::string digits = fmt::format("{:014.0f}", std::floor(stamp));
            const auto date = calendar::fromIso(
                fmt::format("{}-{}-{} {}:{}:{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6, 2),
                            digits.substr(8, 2), digits.substr(10, 2), digits.substr(12)));
            if (!date)
                throw InputError("{}: {} is no date and time, as the first stamp is",
                                 placeOf(readings, std::size_t(&stamp - stamps.data())), digits)
                    .withRemedy("correct it, or give --stamps ignore");
            stamp = *date + (stamp - std::floor(stamp));
        }
        readings.stampsAre = ClockReadings::Stamps::Dates;
        return;
    }
    for (const auto& [name, parts] : {std::pair("milliseconds", 1e3), {"microseconds", 1e6}, {"nanoseconds", 1e9}}) {
        if (stamps[0] > 6e8 * parts && stamps[0] < 4e9 * parts) {
            for (double& stamp : stamps)
                stamp /= parts;
            return input.notice(Phrase::format("The time stamps are taken as Unix time in {}.", name), "tau0");
        }
    }
}

/// A time of day that falls by over half a day has passed midnight.
void countDays(ClockReadings& readings, Input& input)
{
    std::vector<double>& stamps = readings.stamps;
    if (stamps.empty() || readings.stampsAre != ClockReadings::Stamps::TimesOfDay ||
        std::ranges::max(stamps) > calendar::secondsInDay + 1)
        return;
    double days = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        days += stamps[i] + (days + 0.5) * calendar::secondsInDay < stamps[i - 1] ? 1 : 0;
        stamps[i] += days * calendar::secondsInDay;
    }
    if (days > 0)
        input.assumptions.push_back({"The times of day pass midnight. No whole day is taken to be missing.", "stamps"});
}

/// Turns the stamps into seconds from the first, which becomes the record's origin. Returns whether they were MJD.
bool countFromOrigin(ClockReadings& readings, ClockRecord& record)
{
    std::vector<double>& stamps = readings.stamps;
    const double first = stamps.front();
    const bool areNumbers = readings.stampsAre == ClockReadings::Stamps::Numbers;
    const bool areMjd = areNumbers && calendar::couldBeMjd(first) && calendar::couldBeMjd(stamps.back());
    const bool areUnix = readings.stampsAre != ClockReadings::Stamps::Dates && first > 6e8 && first < 4e9;
    record.origin = areMjd ? calendar::fromMjd(first) : areUnix ? calendar::fromUnix(first) : first;
    record.stamps = areMjd || areUnix || readings.stampsAre == ClockReadings::Stamps::Dates
                        ? ClockRecord::Stamps::Dates
                        : ClockRecord::Stamps::Seconds;
    for (double& stamp : stamps)
        stamp = (stamp - first) * (areMjd ? calendar::secondsInDay : 1);
    return areMjd;
}

void refuseBackwardStamps(const ClockReadings& readings)
{
    if (const auto back = std::ranges::is_sorted_until(readings.stamps); back != readings.stamps.end())
        throw InputError("{}: the time stamp goes back by {}.",
                         placeOf(readings, std::size_t(back - readings.stamps.begin())),
                         withUnit(back[-1] - *back, "s", 4))
            .withRemedy("Correct it; or give --stamps sort to put the readings in order, or --stamps ignore to take "
                        "them as evenly spaced");
}

/// If the stamps are too uneven for a grid, the readings stay as they are, with a notice.
void placeOnGrid(ClockReadings& readings, double step, Input& input)
{
    const std::vector<double>& stamps = readings.stamps;
    std::size_t uneven = 0;
    std::size_t stalled = 0;
    std::size_t firstStalled = 0;
    double length = 1;
    const auto advance = [&](std::size_t i) {
        return std::max(1.0, std::floor((stamps[i] - stamps[i - 1]) / step + 0.5));
    };
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        const double steps = (stamps[i] - stamps[i - 1]) / step;
        uneven += std::abs(steps - advance(i)) > 0.25 ? 1 : 0;
        if (steps <= 0 && stalled++ == 0)
            firstStalled = i;
        length += advance(i);
    }
    if (10 * uneven > stamps.size() - 1) {
        input.notice(
            Phrase::format("The time stamps are uneven: {} of {} steps are no multiple of {}. The samples are taken as "
                           "consecutive, so gaps go unseen.",
                           grouped(uneven), grouped(stamps.size() - 1), withUnit(step, "s")),
            "tau0");
        return;
    }
    if (stalled > 0)
        input.notice(Phrase::format("{}, first at {}. Such readings are kept, in the file's order.",
                                    stalled == 1 ? "A time stamp repeats"
                                                 : fmt::format("In {} places a time stamp repeats", grouped(stalled)),
                                    placeOf(readings, firstStalled)));
    if (length == double(stamps.size()))
        return;
    if (!(length <= 2e7 + 20 * double(stamps.size())))
        throw InputError("its time stamps span {:.3g} intervals of {}, but it has only {}; look for a wrong stamp, or "
                         "split the file at its long gap",
                         length, withUnit(step, "s"), pluralise(stamps.size(), "reading"));

    for (std::vector<double>* values : {&readings.values, &readings.fractions, &readings.unlocked}) {
        std::vector<double> placed(values->empty() ? 0 : std::size_t(length), missingValue);
        for (std::size_t i = 0, at = 0; i < values->size(); ++i) {
            at += i > 0 ? std::size_t(advance(i)) : 0;
            placed[at] = (*values)[i];
        }
        *values = std::move(placed);
    }
}

} // namespace

bool looksLikeTime(const std::vector<double>& values)
{
    std::size_t falls = 0;
    for (std::size_t i = 1; i < values.size(); ++i)
        falls += values[i] >= values[i - 1] ? 0 : 1;
    if (values.size() < 2 || 20 * falls < values.size())
        return values.size() > 1 && values.back() > values.front();

    // A log that runs backwards, or starts anew now and then, must not pass for readings.
    std::vector<double> steps(values.size());
    std::adjacent_difference(values.begin(), values.end(), steps.begin());
    std::ranges::sort(steps);
    const double usual = steps[steps.size() / 2];
    const auto alike = std::ranges::count_if(steps, [&](double step) { return std::abs(step / usual - 1) < 0.1; });
    return values.size() > 4 && 4 * std::size_t(alike) > 3 * steps.size() - 4 &&
           (std::abs(usual) >= 1e-3 || calendar::couldBeMjd(values[0]));
}

double intervalOf(const std::vector<double>& stamps)
{
    // The median of a few thousand steps, spread over the record, is as good as that of all.
    std::vector<double> steps;
    const std::size_t stride = (stamps.size() / 4096) | 1;
    for (std::size_t i = 1; i < stamps.size(); i += stride)
        steps.push_back(stamps[i] - stamps[i - 1]);
    if (steps.empty())
        return 0;
    const auto middle = steps.begin() + std::ptrdiff_t((steps.size() - 1) / 2);
    std::ranges::nth_element(steps, middle);

    // Stamps that are coarser than the interval mostly repeat; then only their mean step tells it.
    double sum = 0;
    double count = 0;
    double jitter = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        if (const double step = stamps[i] - stamps[i - 1]; *middle == 0 || std::abs(step / *middle - 1) <= 0.25) {
            sum += step;
            ++count;
            jitter = std::max(jitter, std::abs(step - *middle));
        }
    }
    if (!std::isnormal(sum / count) || sum < 0)
        return 0;
    // Stamps that are regular but for their last digit were computed, so they give an interval such as 1/3 s closely.
    const double runs = double(stamps.size()) - count;
    const bool areComputed = count >= 10 && jitter <= 2e-4 * *middle;
    return snapped(sum / count, areComputed ? std::min(0.002, 2e-4 * runs / count) : 0.002);
}

ClockRecord placeInTime(ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    ClockRecord record{.stamps = readings.date ? ClockRecord::Stamps::Dates : ClockRecord::Stamps::None,
                       .origin = readings.date.value_or(0),
                       .timescale = readings.timescale};
    if (options.stamps == ReadOptions::Stamps::Ignore)
        readings.stamps.clear();
    countDays(readings, input);
    if (options.stamps == ReadOptions::Stamps::Sort && !readings.stamps.empty())
        sortByStamps(readings);
    decodeLargeStamps(readings, input);
    const bool areMjd = !readings.stamps.empty() && countFromOrigin(readings, record);
    refuseBackwardStamps(readings);

    const std::optional<double> stated = options.tau0 ? options.tau0 : readings.tau0;
    const double implied = intervalOf(readings.stamps);
    record.tau0 = stated.value_or(implied > 0 ? implied : 1);
    if (implied == 0) {
        input.isIntervalAssumed = !stated;
        if (!stated)
            input.notice("There are no time stamps, so the samples are taken as 1 s apart.", "tau0",
                         "If they are not, set --tau0.");
        return record;
    }
    if (!stated && implied >= calendar::secondsInDay && areMjd)
        input.notice(Phrase::format("The time stamps are taken as MJD, so the samples are {:g} days apart.",
                                    implied / calendar::secondsInDay),
                     "tau0", "If they are not, set --tau0.");

    // Stamps that merely count the samples, or are in another unit, still show the gaps: on a grid of their own step.
    const bool areRegular = readings.stamps.back() < 1.25 * implied * double(readings.stamps.size());
    const bool agree = std::abs(implied / record.tau0 - 1) < 0.25 || !areRegular;
    placeOnGrid(readings, agree ? record.tau0 : implied, input);
    if (!agree) {
        input.notice(
            Phrase::format("The time stamps step by {}, but the sample interval is given as {}, which is used.",
                           withUnit(implied, "s"), withUnit(record.tau0, "s")),
            "tau0");
        record.stamps = ClockRecord::Stamps::None;
    }
    return record;
}

} // namespace spectau::io
