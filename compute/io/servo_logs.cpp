// The logs of programs that steer a clock: linuxptp, ntpd and chrony.

#include "base/calendar.h"
#include "base/text.h"
#include "io/channel_log.h"
#include "io/formats.h"

#include <algorithm>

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

Dataset readPtp(Input& input)
{
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Seconds,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Nanoseconds});
    std::size_t unlocked = 0;
    log.forEachLine(input.text()->view(), [&](std::string_view line, const Fields& words) {
        const auto program = programIn(words);
        const auto offset = std::find(program, words.end(), "offset");
        if (words.end() - offset < 3 || offset[2].size() != 2 || offset[2][0] != 's' || !isDigit(offset[2][1]))
            return;
        if (offset[2] != "s2" && offset[2] != "s3") {
            ++unlocked;
            return;
        }
        // Brackets hold the time, or the journal's process number, or a tag. Other words name the steered clock.
        double stamp = missingValue;
        std::string_view name = program->substr(0, program->find_first_of("[:"));
        for (const std::string_view word : std::span(program, offset)) {
            const std::string_view inner = word.substr(word.find('[') + 1, word.find(']') - word.find('[') - 1);
            if (const auto time = contains(word, "[") ? toNumber(inner) : std::nullopt)
                stamp = contains(inner, ".") ? *time : stamp;
            else if (word != *program && !isOneOf(word, {"master", "phc", "sys"}))
                name = inner;
        }
        log.at(name, line, stamp).values.push_back(log.number(offset[1], "an offset"));
    });
    if (log.isEmpty())
        throw InputError("it is a linuxptp log with {}",
                         unlocked > 0 ? "no offset in a locked state, s2 or s3"
                                      : "no single offsets. Set summary_interval no longer than the sync interval, so "
                                        "that each is logged");
    if (unlocked > 0)
        input.notice(
            fmt::format("{} left out, since the servo was not locked.", counted(unlocked, "offset is", "offsets are")));
    warnOfServo(input);
    return log.record();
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
            throw input.text()->errorAt(line, "{} has not the 7 fields of loopstats; correct or remove it",
                                        inQuotes(line));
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
            throw input.text()->errorAt(line, "{} is no whole line of chrony's tracking log; correct or remove it",
                                        inQuotes(line));
        // With no source, chrony logs an offset of zero that it has not measured.
        if (words[3] != "0")
            addState(log, line, *stamp, words[6], words[4]);
    });
    return log.record();
}

} // namespace

Reader linuxptpReader()
{
    return {"linuxptp", "linuxptp log", {Kind::Clock}, matchPtp, readPtp};
}

Reader loopstatsReader()
{
    return {"loopstats", "ntpd loopstats", {Kind::Clock}, matchLoopstats, readLoopstats};
}

Reader chronyReader()
{
    return {"chrony", "chrony tracking log", {Kind::Clock}, matchChrony, readChrony};
}

} // namespace spectau::io
