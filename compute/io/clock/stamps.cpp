#include "io/clock/stamps.h"

#include "base/parallel.h"
#include "base/text.h"
#include "base/time_zones.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

using TimeUnit = ReadOptions::TimeUnit;

constexpr double julianDateOfMjd = 2400000.5;
constexpr double mjdOfSpreadsheetZero = 15018;

bool couldBeUnixTime(double seconds)
{
    return seconds > 6e8 && seconds < 4e9;
}

double secondsIn(TimeUnit unit)
{
    using calendar::secondsInDay;
    return std::array{
        1.0, 1e-3, 1e-6, 1e-9, 60.0, 3600.0, secondsInDay, secondsInDay, secondsInDay, 1.0, secondsInDay}[std::size_t(
        unit)];
}

/// Of the first few hundred.
double usualStep(const std::vector<double>& stamps)
{
    std::vector<double> steps;
    for (std::size_t i = 1; i < std::min<std::size_t>(stamps.size(), 500); ++i)
        steps.push_back(stamps[i] - stamps[i - 1]);
    std::ranges::sort(steps);
    return steps.empty() ? 0 : steps[steps.size() / 2];
}

/// 20240314125900
void unpackDates(ClockReadings& readings)
{
    for (double& stamp : readings.stamps) {
        const std::string digits = fmt::format("{:014.0f}", std::floor(stamp));
        const auto date = calendar::fromIso(fmt::format("{}-{}-{} {}:{}:{}", digits.substr(0, 4), digits.substr(4, 2),
                                                        digits.substr(6, 2), digits.substr(8, 2), digits.substr(10, 2),
                                                        digits.substr(12)));
        if (!date)
            throw InputError("{}: {} is no date and time, as the first stamp is",
                             readings.placeOf(std::size_t(&stamp - readings.stamps.data())), digits)
                .withRemedy("correct it, or give --stamps ignore");
        stamp = *date + (stamp - std::floor(stamp));
    }
    readings.stampsAre = ClockReadings::Stamps::Dates;
}

/// Whether the stamps are hhmmss: then they seem to skip 40 s at each full minute, or 40 minutes at each hour.
bool skipAsPackedTimes(const std::vector<double>& stamps)
{
    const auto isNearFirst = [&](double stamp) { return std::abs(stamp - stamps[0]) < 40; };
    const auto isTime = [](double stamp) { return unpackedTime(stamp).has_value(); };
    if (stamps.size() < 5 || !isTime(stamps.back()) || std::ranges::all_of(stamps, isNearFirst) ||
        !std::ranges::all_of(stamps, isTime))
        return false;
    const double step = usualStep(stamps);
    const double unpackedStep = unpackedTime(step).value_or(0);
    std::ptrdiff_t gain = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        const double unpacked = unpackedTime(stamps[i]).value_or(0) - unpackedTime(stamps[i - 1]).value_or(0);
        gain += (std::abs(unpacked / unpackedStep - 1) < 0.25 ? 1 : 0) -
                (std::abs((stamps[i] - stamps[i - 1]) / step - 1) < 0.25 ? 1 : 0);
    }
    return gain > 0 && stamps[0] >= 100;
}

/// Stamps from 30,000 to 80,000 are MJD, the days of a spreadsheet, or the seconds of a day.
TimeUnit dayOrSecond(const std::vector<double>& stamps, Input& input)
{
    const double step = usualStep(stamps);
    const auto isStep = [&](double seconds) { return std::abs(step / seconds - 1) < 1e-4; };
    const bool isOfInstrument =
        std::ranges::any_of(std::array{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}, isStep);
    if (isOfInstrument && (stamps[0] < 40000 || stamps[0] > 70000))
        return TimeUnit::Seconds;
    // Daily readings from before 1990 are as rare as those from the future.
    const bool isOfOddYears = (stamps[0] < 48000 || stamps[0] > 65000) &&
                              std::ranges::any_of(std::array{1.0, 2.0, 10.0, 15.0, 30.0, 60.0}, isStep);
    if ((isOfInstrument || isOfOddYears) && !input.options().tau0)
        throw InputError("its time stamps, from {:g} in steps of {:g}, may be MJD or the seconds of a day", stamps[0],
                         step)
            .withRemedy("give --time-unit mjd or --time-unit s");
    if (input.options().tau0 && isStep(*input.options().tau0))
        return TimeUnit::Seconds;
    if (step >= 1 && !input.options().tau0)
        input.tell(
            assumed(Phrase::format("The time stamps are taken as MJD, so the samples are {:g} days apart.", step),
                    "time-unit", "If they are not, set --time-unit or --tau0.")
                .inBrief("Times in MJD"));
    // Those are the years since 2009 in a spreadsheet. As MJD they would be 1968 to 1990, when logs were daily.
    return step < 1 && stamps[0] > 40000 && stamps[0] < 48000 ? TimeUnit::Spreadsheet : TimeUnit::Mjd;
}

/// By their size.
TimeUnit guessedUnit(const ClockReadings& readings, Input& input)
{
    const std::vector<double>& stamps = readings.stamps;
    if (skipAsPackedTimes(stamps))
        return TimeUnit::Packed;
    if (calendar::couldBeMjd(stamps.front()) && calendar::couldBeMjd(stamps.back()))
        return dayOrSecond(stamps, input);
    // Seconds since a start a month ago are as large as a Julian date, but have no such small steps.
    if (calendar::couldBeMjd(stamps.front() - julianDateOfMjd - 10000) && stamps.front() < 2'470'000 &&
        (stamps.front() != std::floor(stamps.front()) || usualStep(stamps) < 1) &&
        std::abs(1 / usualStep(stamps) / std::pow(10, std::round(-std::log10(usualStep(stamps)))) - 1) > 1e-4)
        return TimeUnit::Jd;
    for (const TimeUnit unit : {TimeUnit::Milliseconds, TimeUnit::Microseconds, TimeUnit::Nanoseconds})
        if (const double seconds = stamps.front() * secondsIn(unit); seconds > 1.1e9 && seconds < 2.2e9)
            return unit;
    // A sensor is read many times a second, and no log runs for centuries: such stamps count ticks.
    if ((readings.sensor || stamps.front() > 4e9) && usualStep(stamps) >= 5 &&
        stamps.front() == std::floor(stamps.front()) && !input.options().tau0 && !readings.tau0)
        throw InputError("its time stamps step by {:g} and have no unit", usualStep(stamps))
            .withRemedy("give --tau0, the time between samples; or --time-unit, if they count ms, us or ns");
    return TimeUnit::Seconds;
}

void assumeUnit(TimeUnit unit, bool isUnix, Input& input)
{
    const char* name = std::array{"seconds",
                                  "milliseconds",
                                  "microseconds",
                                  "nanoseconds",
                                  "",
                                  "",
                                  "",
                                  "MJD",
                                  "Julian dates",
                                  "times of day, as hhmmss",
                                  "the day numbers of a spreadsheet"}[std::size_t(unit)];
    const Message message{Phrase::format("The time stamps are taken as {}{}.", isUnix ? "Unix time in " : "", name),
                          "time-unit", "If they are not, set --time-unit."};
    if (std::ranges::count(input.assumptions, message) +
            std::ranges::count(input.notices, "time-unit", &Message::parameter) ==
        0)
        input.assumptions.push_back(message);
}

void unpackTimes(ClockReadings& readings)
{
    for (double& stamp : readings.stamps) {
        const std::optional<double> seconds = unpackedTime(stamp);
        if (!seconds)
            throw InputError("{}: {} is no time of day as hhmmss",
                             readings.placeOf(std::size_t(&stamp - readings.stamps.data())), stamp)
                .withRemedy("correct it, or give another --time-unit");
        stamp = *seconds;
    }
    readings.stampsAre = ClockReadings::Stamps::TimesOfDay;
}

/// A time of day that falls by over half a day has passed midnight.
void countDays(std::vector<double>& stamps, Input& input)
{
    if (std::ranges::max(stamps) > calendar::secondsInDay + 1)
        return;
    double days = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        days += stamps[i] + (days + 0.5) * calendar::secondsInDay < stamps[i - 1] ? 1 : 0;
        stamps[i] += days * calendar::secondsInDay;
    }
    const Message message{"The times of day pass midnight. No whole day is taken to be missing.", "stamps"};
    if (days > 0 && std::ranges::count(input.assumptions, message) == 0)
        input.assumptions.push_back(message);
}

} // namespace

std::optional<double> unpackedTime(double digits)
{
    const double hours = std::floor(digits / 1e4);
    const double minutes = std::floor(digits / 100) - 100 * hours;
    const double seconds = digits - 1e4 * hours - 100 * minutes;
    const bool isTime = digits >= 0 && hours < 24 && minutes < 60 && seconds < 61;
    return isTime ? std::optional(3600 * hours + 60 * minutes + seconds) : std::nullopt;
}

void countFromOrigin(ClockReadings& readings, ClockRecord& record, Input& input)
{
    using enum ClockReadings::Stamps;
    std::vector<double>& stamps = readings.stamps;
    const std::optional<TimeUnit> stated = input.options().timeUnit ? input.options().timeUnit : readings.stampUnit;
    if (readings.stampsAre == Counts && stated)
        readings.stampsAre = Numbers;
    if (readings.stampsAre == Numbers && !stated && stamps[0] > 1.97e13 && stamps[0] < 2.1e13)
        unpackDates(readings);

    TimeUnit unit = TimeUnit::Seconds;
    if (readings.stampsAre == Numbers) {
        unit = stated ? *stated : guessedUnit(readings, input);
        if (!stated)
            assumeUnit(unit, couldBeUnixTime(stamps[0] * secondsIn(unit)) && unit <= TimeUnit::Nanoseconds, input);
        if (unit == TimeUnit::Days && calendar::couldBeMjd(stamps[0]))
            unit = TimeUnit::Mjd;
        if (unit == TimeUnit::Packed)
            unpackTimes(readings);
    }
    if (readings.stampsAre == TimesOfDay)
        countDays(stamps, input);

    const double first = stamps.front();
    const double factor = secondsIn(unit);
    record.origin = first * factor;
    record.stamps = ClockRecord::Stamps::Dates;
    if (unit == TimeUnit::Spreadsheet)
        record.origin = calendar::fromMjd(first + mjdOfSpreadsheetZero);
    else if (unit == TimeUnit::Mjd || unit == TimeUnit::Jd)
        record.origin = calendar::fromMjd(first - (unit == TimeUnit::Jd ? julianDateOfMjd : 0));
    else if (readings.stampsAre != Dates && couldBeUnixTime(record.origin))
        record.origin = calendar::fromUnix(record.origin);
    else if (readings.stampsAre != Dates)
        record.stamps = ClockRecord::Stamps::Seconds;
    readings.stampResolution *= factor;
    Pieces(stamps.size(), 1).forEach([&](std::size_t, Range range) {
        for (double& stamp : std::span(stamps).subspan(range.begin, range.size()))
            stamp = (stamp - first) * factor;
    });
}

std::string applyZones(std::vector<double>& stamps, const std::vector<ZoneChange>& changes, Input& input)
{
    std::vector<std::string> words;
    std::set<std::string_view> seen;
    std::string_view newest;
    for (const ZoneChange& change : changes)
        if (!change.word.empty() && seen.insert(change.word).second)
            words.emplace_back(newest = change.word);
    if (words.empty())
        return {};

    const auto offsets = calendar::offsetsOfZones(words, stamps.front());
    if (!offsets)
        throw input.text()
            ->errorAt(newest, "the time stamps are in {}, and it is not certain how far apart those are", listed(words))
            .withRemedy("write offsets such as -06:00 in their place, or give --stamps ignore");
    for (std::size_t c = 0; c < changes.size(); ++c) {
        const auto offset = offsets->seconds.find(changes[c].word);
        const std::size_t end = c + 1 < changes.size() ? changes[c + 1].stamp : stamps.size();
        for (std::size_t i = changes[c].stamp; i < end && offset != offsets->seconds.end(); ++i)
            stamps[i] -= offset->second;
    }
    if (!offsets->scale.empty())
        input.notice(
            Phrase::format("Several time zones are called {0}, so the dates stay in {0} and are not UTC. The "
                           "intervals are right. To match the record with others, write offsets such as -06:00.",
                           offsets->scale));
    return offsets->scale;
}

} // namespace spectau::io
