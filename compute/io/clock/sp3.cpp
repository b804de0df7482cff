// SP3 orbit files, whose records of positions also have each satellite's clock.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <cmath>

namespace spectau::io {
namespace {

Match matchSp3(const Input& input)
{
    const std::vector<std::string_view>& head = input.head();
    return head.size() > 2 && head[0].size() > 30 && isOneOf(head[0].substr(0, 2), {"#a", "#b", "#c", "#d"}) &&
                   contains("PV", head[0].substr(2, 1)) && head[1].starts_with("##")
               ? Match::Certain
               : Match::No;
}

/// "*  2025  3 14  0 15  0.00000000"
double epochOf(const Fields& words, const ChannelLog& log)
{
    std::array<double, 6> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = i + 1 < words.size() ? log.number(words[i + 1], "part of an epoch") : missingValue;
    const auto whole = [&](std::size_t i) { return std::abs(numbers[i]) < 1e4 ? int(numbers[i]) : 0; };
    return calendar::fromDate(whole(0), whole(1), whole(2)).value_or(missingValue) + 3600 * numbers[3] +
           60 * numbers[4] + numbers[5];
}

Dataset readSp3(Input& input)
{
    constexpr double noClock = 999999;
    std::string timescale = "GPS";
    const auto systems =
        std::ranges::find_if(input.head(), [](std::string_view line) { return line.starts_with("%c"); });
    if (systems != input.head().end() && systems->size() >= 12 && systems->substr(9, 3) != "ccc")
        timescale = systems->substr(9, 3);
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Dates,
                           .timescale = timescale == "UTC" ? "" : timescale,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Microseconds});
    double epoch = missingValue;
    log.forEachLine(input.text()->view(), [&](std::string_view line, const Fields& words) {
        if (words[0] == "*")
            epoch = epochOf(words, log);
        if (!line.starts_with('P'))
            return;
        if (line.size() < 60)
            throw input.text()
                ->errorAt(line, "{} is no whole record", inQuotes(line))
                .withRemedy("if this is the last line, the file is cut short");
        const double bias = log.number(trimmed(line.substr(46, 14)), "a clock's bias");
        log.at(trimmed(line.substr(1, 3)), line, epoch).values.push_back(bias < noClock ? bias : missingValue);
    });
    return log.record();
}

} // namespace

Reader sp3Reader()
{
    return {.format = "sp3",
            .title = "SP3 orbits and clocks",
            .kinds = {Kind::Clock},
            .match = matchSp3,
            .read = readSp3,
            .endings = {".sp3"}};
}

} // namespace spectau::io
