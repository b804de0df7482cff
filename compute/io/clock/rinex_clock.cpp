// RINEX clock files, versions 2 and 3: the biases of satellite and station clocks.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

namespace spectau::io {
namespace {

Match matchRinexClock(const Input& input)
{
    if (input.head().empty())
        return Match::No;
    const std::string first = toLower(input.head()[0].substr(0, 100));
    const Fields words = split(first, " \t");
    return contains(first, "rinex version") && words[1].starts_with('c') ? Match::Certain : Match::No;
}

Dataset readRinexClock(Input& input)
{
    const TextFile& text = *input.text();
    std::string_view rest = text.view();
    std::string timescale = "GPS";
    Fields references;
    for (std::string_view line; !contains(line, "END OF HEADER"); line = takeLine(rest)) {
        if (rest.empty())
            throw InputError("it has no line END OF HEADER; it is cut short, so fetch it again");
        if (contains(line, "TIME SYSTEM ID") && !trimmed(line).starts_with("TIME"))
            timescale = split(line, " \t")[0];
        if (contains(line, "ANALYSIS CLK REF"))
            references.push_back(split(line, " \t")[0]);
    }

    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Dates,
                           .timescale = timescale == "UTC" ? "" : timescale,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Seconds});
    for (const std::string_view name : references)
        log.addReference(name);
    bool continues = false;
    log.forEachLine(rest, [&](std::string_view line, const Fields& words) {
        if (std::exchange(continues, false) && readingOf(words[0], {}).isNumber())
            return;
        if (words.size() < 10 || !isOneOf(words[0], {"as", "ar", "cr", "dr", "ms"}))
            throw text.errorAt(line, "{} is no whole clock record", inQuotes(line))
                .withRemedy("if this is the last line, the file is cut short");
        std::array<double, 7> numbers{};
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = log.number(words[2 + i], "part of a record's time");
        const auto whole = [&](std::size_t i) { return std::abs(numbers[i]) < 1e4 ? int(numbers[i]) : 0; };
        continues = numbers[6] > 2;
        if (numbers[6] > 1 && words.size() == 10 && !contains(toLower(words[9]).substr(0, words[9].size() - 2), "e") &&
            !contains(toLower(words[9]), "d"))
            throw text.errorAt(line, "the bias is incomplete; the file is cut short");
        if (!isOneOf(words[0], {"as", "ar"}))
            return;
        const double day = calendar::fromDate(whole(0), whole(1), whole(2)).value_or(missingValue);
        log.at(words[1], line, day + 3600 * numbers[3] + 60 * numbers[4] + numbers[5])
            .values.push_back(log.number(words[9], "a clock's bias"));
    });
    return log.record();
}

} // namespace

Reader rinexClockReader()
{
    return {.format = "rinex",
            .title = "RINEX clock file",
            .kinds = {Kind::Clock},
            .match = matchRinexClock,
            .read = readRinexClock,
            .endings = {".clk"}};
}

} // namespace spectau::io
