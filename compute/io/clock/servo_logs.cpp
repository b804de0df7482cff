// The logs of programs that steer a clock: linuxptp, ntpd and chrony.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

void warnOfServo(Input& input)
{
    input.notice("This is a servo's own log of its error, not an independent measurement of the clock.");
}

/// The word that names a linuxptp program, as in ptp4l[141663.023]:
Fields::const_iterator programIn(const Fields& words)
{
    return std::ranges::find_if(words, [](std::string_view word) {
        const std::string_view name = word.substr(0, word.find_first_of("[:"));
        return name.size() < word.size() && (name == "ptp4l" || name == "phc2sys" || name == "ts2phc");
    });
}

Match matchPtp(const Input& input)
{
    const bool hasProgram = std::ranges::any_of(input.head(), [](std::string_view line) {
        const Fields words = split(line.substr(0, 200), " \t");
        return !isComment(line, "#") && programIn(words) != words.end() && contains(line, "[");
    });
    return hasProgram ? Match::Certain : Match::No;
}

/// A line of linuxptp that gives an offset.
struct PtpOffset {
    std::string_view clock;
    double stamp = missingValue;
    std::string_view value;
    bool isLocked;
};

std::string_view nameOfProgram(std::string_view word)
{
    return word.substr(0, word.find_first_of("[:"));
}

std::optional<PtpOffset> offsetIn(const Fields& words)
{
    const auto program = programIn(words);
    const auto offset = std::find(program, words.end(), "offset");
    if (words.end() - offset < 3 || offset[2].size() != 2 || offset[2][0] != 's' || !isDigit(offset[2][1]))
        return std::nullopt;
    PtpOffset found{.clock = nameOfProgram(*program), .value = offset[1], .isLocked = isOneOf(offset[2], {"s2", "s3"})};
    // Brackets hold the time, or the journal's process number, or a tag. Other words name the steered clock.
    for (const std::string_view word : std::span(program, offset)) {
        const std::string_view inner = word.substr(word.find('[') + 1, word.find(']') - word.find('[') - 1);
        if (const auto time = contains(word, "[") ? toNumber(inner) : std::nullopt)
            found.stamp = contains(inner, ".") ? *time : found.stamp;
        else if (word != *program && !isOneOf(word, {"master", "phc", "sys"}))
            found.clock = inner;
    }
    return found;
}

/// The clock whose port has lost its master, as in "port 1: SLAVE to LISTENING": its tag, or else the program.
/// Its offsets then stop, with none logged out of lock.
std::optional<std::string_view> clockThatLostItsMaster(const Fields& words)
{
    const auto program = programIn(words);
    const auto state = std::adjacent_find(program, words.end(), [](std::string_view word, std::string_view next) {
        return next == "to" && isOneOf(word, {"slave", "client", "time_receiver"});
    });
    if (state == words.end())
        return std::nullopt;
    for (const std::string_view word : std::span(program + 1, std::find(program, state, "port")))
        if (word.starts_with('[') && word.ends_with(']') && !toNumber(word.substr(1, word.size() - 2)))
            return word.substr(1, word.size() - 2);
    return nameOfProgram(*program);
}

/// Marks a clock's last reading, where the log says that the lock was lost after it.
void markLossOfLock(ChannelLog& log, std::string_view clock)
{
    if (ClockReadings* readings = log.find(clock); readings && !readings->unlocked.empty())
        readings->unlocked.back() = 1;
}

/// Adds the offsets of each clock from its first lock on, and returns the number of those before it.
/// For a monitor, which never locks, it adds them all.
std::size_t addOffsets(ChannelLog& log, std::string_view text, bool isMonitor)
{
    std::set<std::string_view> starting;
    std::size_t leftOut = 0;
    log.forEachLine(text, [&](std::string_view line, const Fields& words) {
        const std::optional<PtpOffset> offset = offsetIn(words);
        if (!offset) {
            if (const auto clock = clockThatLostItsMaster(words))
                markLossOfLock(log, *clock);
        } else if (!isMonitor && !offset->isLocked && !log.find(offset->clock)) {
            starting.insert(offset->clock);
            ++leftOut;
        } else {
            ClockReadings& readings = log.at(offset->clock, line, offset->stamp);
            readings.values.push_back(log.number(offset->value, "an offset"));
            readings.startsUnlocked = starting.contains(offset->clock);
            if (!isMonitor)
                readings.unlocked.push_back(offset->isLocked ? 0 : 1);
        }
    });
    return leftOut;
}

Dataset readPtp(Input& input)
{
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Seconds,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Nanoseconds});
    const std::size_t leftOut = addOffsets(log, input.text()->view(), false);
    if (log.isEmpty() && leftOut == 0)
        throw InputError("it is a linuxptp log with no single offsets.")
            .withRemedy("Set summary_interval no longer than the sync interval, so that each is logged");
    if (log.isEmpty()) {
        addOffsets(log, input.text()->view(), true);
        input.notice("The servo never locks, so the log is taken as a monitor's, and all its offsets are read.");
        return log.record();
    }
    if (leftOut > 0)
        input.notice(Phrase::format("{} left out as the start-up, since the servo was not locked yet.",
                                    pluralise(leftOut, "offset is", "offsets are")));
    warnOfServo(input);
    return log.record([&](const ClockReadings& readings) {
        if (const auto unlocked = std::ranges::count(readings.unlocked, 1.0); unlocked > 0)
            input.notice(
                Phrase::format("The servo of {} was out of lock for {} after its start-up. Those stay in the record.",
                               readings.name, pluralise(std::size_t(unlocked), "reading")));
    });
}

/// The offset, which is the default, and the frequency that the servo has set.
void addState(ChannelLog& log, std::string_view line, double stamp, std::string_view offset, std::string_view ppm)
{
    ClockReadings& offsets = log.at("offset", line, stamp);
    offsets.values.push_back(log.number(offset, "an offset"));
    ClockReadings& frequencies = log.at("frequency", line, stamp);
    frequencies.values.push_back(log.number(ppm, "a frequency") * 1e-6);
    frequencies.type = ClockType::Frequency;
    frequencies.isFractional = true;
}

ChannelLog datedLog(Input& input)
{
    warnOfServo(input);
    return {input, {.stampsAre = ClockReadings::Stamps::Dates, .type = ClockType::Phase}};
}

Match matchLoopstats(const Input& input)
{
    const auto test = [](const Fields& words) {
        return words.size() == 7 && calendar::couldBeMjd(double(toInteger(words[0]).value_or(0))) &&
               contains(words[1], ".") && toNumber(words[1]).value_or(1e9) < 86401 && words[2].size() > 10 &&
               toNumber(words[2]) && toInteger(words[6]).value_or(99) < 18;
    };
    return mostLinesPass(input, test) ? Match::Certain : Match::No;
}

Dataset readLoopstats(Input& input)
{
    ChannelLog log = datedLog(input);
    log.forEachLine(input.text()->view(), [&](std::string_view line, const Fields& words) {
        if (words.size() != 7)
            throw input.text()
                ->errorAt(line, "{} has not the 7 fields of loopstats", inQuotes(line))
                .withRemedy("correct or remove it");
        addState(log, line, calendar::fromMjd(log.number(words[0], "an MJD")) + log.number(words[1], "a second"),
                 words[2], words[3]);
    });
    return log.record();
}

std::optional<double> timeOfTracking(const Fields& words)
{
    return words.size() < 7 ? std::nullopt : calendar::fromIso(fmt::format("{} {}", words[0], words[1]));
}

Match matchChrony(const Input& input)
{
    const bool hasBanner = std::ranges::any_of(input.head(), [](std::string_view line) {
        return contains(line, "Date (UTC)") && contains(line, "Freq ppm") && contains(line, "Skew ppm");
    });
    const auto test = [](const Fields& words) {
        return timeOfTracking(words) && words.size() > 7 && !toNumber(words[2]) && toInteger(words[3]) &&
               toNumber(words[4]) && toNumber(words[5]) && toNumber(words[6]) &&
               isOneOf(words[7], {"n", "+", "-", "?"});
    };
    return hasBanner || mostLinesPass(input, test) ? Match::Certain : Match::No;
}

Dataset readChrony(Input& input)
{
    ChannelLog log = datedLog(input);
    log.forEachLine(input.text()->view(), [&](std::string_view line, const Fields& words) {
        if (words[0].starts_with("===") || words[0] == "Date")
            return;
        const std::optional<double> stamp = timeOfTracking(words);
        if (!stamp)
            throw input.text()
                ->errorAt(line, "{} is no whole line of chrony's tracking log", inQuotes(line))
                .withRemedy("correct or remove it");
        // With no source, chrony logs an offset of zero that it has not measured.
        if (words[3] == "0")
            return markLossOfLock(log, "offset");
        addState(log, line, *stamp, words[6], words[4]);
        log.find("offset")->unlocked.push_back(0);
    });
    return log.record();
}

} // namespace

Reader linuxptpReader()
{
    return {.format = "linuxptp",
            .title = "linuxptp log",
            .kinds = {Kind::Clock},
            .match = matchPtp,
            .read = readPtp,
            .endings = {".log"}};
}

Reader loopstatsReader()
{
    return {.format = "loopstats",
            .title = "ntpd loopstats",
            .kinds = {Kind::Clock},
            .match = matchLoopstats,
            .read = readLoopstats};
}

Reader chronyReader()
{
    return {.format = "chrony",
            .title = "chrony tracking log",
            .kinds = {Kind::Clock},
            .match = matchChrony,
            .read = readChrony,
            .endings = {".log"}};
}

} // namespace spectau::io
