#include "io/clock/time_grid.h"

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/schedule.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

/// All that has an entry for each reading, or is empty. The stamps come last.
std::vector<std::vector<double>*> listsOf(ClockReadings& readings)
{
    std::vector lists{&readings.values, &readings.fractions, &readings.unlocked};
    for (ClockReadings::Companion& each : readings.companions)
        lists.push_back(&each.values);
    lists.push_back(&readings.stamps);
    return lists;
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
    for (std::vector<double>* values : listsOf(readings)) {
        std::vector<double> sorted(values->empty() ? 0 : order.size());
        for (std::size_t i = 0; i < sorted.size(); ++i)
            sorted[i] = (*values)[order[i]];
        *values = std::move(sorted);
    }
    if (readings.lineOf)
        readings.lineOf = [order, lineOf = readings.lineOf](std::size_t i) { return lineOf(order[i]); };
}

void refuseBackwardStamps(const ClockReadings& readings)
{
    if (const auto back = std::ranges::is_sorted_until(readings.stamps); back != readings.stamps.end())
        throw InputError("{}: the time stamp goes back by {}.",
                         readings.placeOf(std::size_t(back - readings.stamps.begin())),
                         withUnit(back[-1] - *back, "s", 4))
            .withRemedy("Correct it; or give --stamps sort to put the readings in order, or --stamps ignore to take "
                        "them as evenly spaced");
}

/// One record has one interval. Where the spacing changes, only the longest stretch at one spacing is kept.
void keepOneSpacing(ClockReadings& readings, ClockRecord& record, std::optional<double> stated, Input& input)
{
    const std::optional<RateChange> change = RateChange::in(readings.stamps, stated);
    if (!change)
        return;
    const std::string spacings = fmt::format("The spacing of the readings changes, between {} and {}.",
                                             withUnit(change->shortest, "s", 3), withUnit(change->longest, "s", 3));
    if (!change->stretch)
        return input.notice(Phrase::format("{} The wider ones are read as gaps.", spacings), "tau0",
                            "--tau0 picks the longest stretch at another spacing.");
    const Range kept = *change->stretch;
    input.notice(Phrase::format("{} Only the longest stretch at one spacing is read, from {} to {}; {} left out.",
                                spacings, readings.placeOf(kept.begin), readings.placeOf(kept.end - 1),
                                pluralise(readings.stamps.size() - kept.size(), "reading is", "readings are")),
                 "tau0", "--tau0 picks another spacing.");
    for (std::vector<double>* values : listsOf(readings))
        if (!values->empty())
            *values = {values->begin() + std::ptrdiff_t(kept.begin), values->begin() + std::ptrdiff_t(kept.end)};
    if (readings.lineOf)
        readings.lineOf = [kept, lineOf = readings.lineOf](std::size_t i) { return lineOf(kept.begin + i); };
    const double first = readings.stamps[0];
    record.origin += first;
    for (double& stamp : readings.stamps)
        stamp -= first;
}

void noticeStamps(const ClockReadings& readings, const Schedule& schedule, Input& input)
{
    const std::vector<double>& stamps = readings.stamps;
    const auto repeat = std::ranges::adjacent_find(stamps);
    if (!schedule.isEven)
        input.notice(Phrase::format("The time stamps are uneven, and fit no grid of {}. The samples are taken as "
                                    "consecutive, so gaps go unseen.",
                                    withUnit(schedule.interval, "s")),
                     "tau0");
    else if (schedule.isBunched)
        input.tell(assumed(
            Phrase::format("The time stamps come in bunches, so the readings are taken as evenly spaced, {} apart.",
                           withUnit(schedule.interval, "s")),
            "tau0"));
    else if (schedule.isCoarse)
        input.notice(
            Phrase::format("The time stamps are hardly finer than their steps, and skip one at even distances. The "
                           "readings are taken as {} apart.",
                           withUnit(schedule.interval, "s")),
            "tau0", "If the skipped ones are lost, set --tau0.");
    else if (repeat != stamps.end())
        input.notice(Phrase::format("A time stamp repeats, first at {}. Such readings are kept, in the file's order.",
                                    readings.placeOf(std::size_t(repeat - stamps.begin()) + 1)));
}

void openGaps(ClockReadings& readings, const Schedule& schedule, Input& input)
{
    const auto count = double(readings.stamps.size());
    double length = count;
    for (const Schedule::Gap& gap : schedule.gaps)
        length += gap.length;
    if (!(length <= 2e7 + 20 * count))
        throw InputError("its time stamps span {:.3g} intervals of {}, but it has only {}; look for a wrong stamp, or "
                         "split the file at its long gap",
                         length, withUnit(schedule.interval, "s"), pluralise(readings.stamps.size(), "reading"));
    if (length > 2 * count && count > 10) {
        const Schedule::Gap longest = std::ranges::max(schedule.gaps, {}, &Schedule::Gap::length);
        input.notice(
            Phrase::format("At {} apart, more readings are missing than present. The longest gap, of {}, ends at {}.",
                           withUnit(schedule.interval, "s"), withUnit(longest.length * schedule.interval, "s", 3),
                           readings.placeOf(longest.before)),
            "tau0");
    }
    for (std::vector<double>* values : listsOf(readings)) {
        if (values->empty() || values == &readings.stamps || schedule.gaps.empty())
            continue;
        std::vector<double> placed;
        placed.reserve(std::size_t(length));
        auto next = values->begin();
        for (const Schedule::Gap& gap : schedule.gaps) {
            const auto end = values->begin() + std::ptrdiff_t(gap.before);
            placed.insert(placed.end(), std::exchange(next, end), end);
            placed.insert(placed.end(), std::size_t(gap.length), missingValue);
        }
        placed.insert(placed.end(), next, values->end());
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

ClockRecord placeInTime(ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const std::optional<double> stated = options.tau0 ? options.tau0 : readings.tau0;
    ClockRecord record{.stamps = readings.date ? ClockRecord::Stamps::Dates : ClockRecord::Stamps::None,
                       .origin = readings.date.value_or(0),
                       .timescale = readings.timescale};
    if (options.stamps == ReadOptions::Stamps::Ignore)
        readings.stamps.clear();
    const bool mustSort = options.stamps == ReadOptions::Stamps::Sort && !readings.stamps.empty();
    if (mustSort && readings.stampsAre != ClockReadings::Stamps::TimesOfDay)
        sortByStamps(readings);
    if (!readings.stamps.empty())
        countFromOrigin(readings, record, input);
    if (mustSort && readings.stampsAre == ClockReadings::Stamps::TimesOfDay)
        sortByStamps(readings);
    refuseBackwardStamps(readings);
    keepOneSpacing(readings, record, stated, input);

    Schedule schedule = Schedule::of(readings.stamps, readings.stampSlack, readings.stampResolution);
    const double implied = schedule.interval;
    record.tau0 = stated.value_or(implied > 0 ? implied : 1);
    input.isIntervalAssumed = !stated && (implied == 0 || readings.stampsAre == ClockReadings::Stamps::Counts);
    if (input.isIntervalAssumed)
        input.tell(assumed(Phrase::format("There are no time stamps, so the samples are taken as {} apart.",
                                          withUnit(record.tau0, "s")),
                           "tau0", "If they are not, set --tau0.")
                       .inBrief(withUnit(record.tau0, "s") + " apart"));
    if (implied == 0)
        return record;

    // Stamps that merely count the samples, or are in another unit, still show the gaps: on a grid of their own step.
    const bool areRegular = readings.stamps.back() < 1.25 * implied * double(readings.stamps.size());
    const bool agree = std::abs(implied / record.tau0 - 1) < 0.25 || !areRegular;
    if (agree && implied != record.tau0 && readings.stampsAre != ClockReadings::Stamps::Counts)
        schedule = Schedule::at(record.tau0, readings.stamps);
    noticeStamps(readings, schedule, input);
    openGaps(readings, schedule, input);
    if (!agree && readings.stampsAre != ClockReadings::Stamps::Counts)
        input.notice(
            Phrase::format("The time stamps step by {}, but the sample interval is given as {}, which is used.",
                           withUnit(implied, "s"), withUnit(record.tau0, "s")),
            "tau0");
    if (!agree)
        record.stamps = ClockRecord::Stamps::None;
    return record;
}

} // namespace spectau::io
