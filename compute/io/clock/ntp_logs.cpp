// The logs of ntpd and chrony. Each line starts with its time in two words, and the table says what follows.

#include "base/calendar.h"
#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Words are counted from 0.
struct NtpLog {
    std::string_view format;
    std::string_view title;
    std::string_view banner; ///< A part of the line of headings that recurs in it.
    /// A letter for each word after the time: a for an address or a name, i an integer, n any number, f one with nine
    /// decimals, x four hexadecimal digits, l a leap status, and . anything. With a $ no more words may follow.
    std::string_view pattern;
    std::size_t offset;
    std::optional<std::size_t> source = {};    ///< Each is a clock of its own. With none, the log is of the servo.
    std::optional<std::size_t> frequency = {}; ///< In ppm.
    std::optional<std::size_t> stratum = {};   ///< With 0 there, chrony logs an offset that it has not measured.
    std::optional<std::size_t> filtered = {};  ///< With a - there, the line sums up others.
};

constexpr auto ntpLogs = std::to_array<NtpLog>({
    {.format = "loopstats", .title = "ntpd's loopstats", .pattern = "fnnni$", .offset = 2, .frequency = 3},
    {.format = "peerstats", .title = "ntpd's peerstats", .pattern = "axfnnn$", .offset = 4, .source = 2},
    {.format = "chrony",
     .title = "chrony's tracking log",
     .banner = "Skew ppm",
     .pattern = "ainnnl",
     .offset = 6,
     .frequency = 4,
     .stratum = 3},
    {.format = "chrony",
     .title = "chrony's statistics log",
     .banner = "Est offset",
     .pattern = "annnnnniii",
     .offset = 4,
     .source = 2},
    {.format = "chrony",
     .title = "chrony's refclocks log",
     .banner = "Cooked offset",
     .pattern = "a.l..nn$",
     .offset = 7,
     .source = 2,
     .filtered = 3},
    {.format = "chrony",
     .title = "chrony's measurements log",
     .banner = "Peer del.",
     .pattern = "aliiiiiinnn",
     .offset = 11,
     .source = 2},
});

bool isOfChrony(const NtpLog& log)
{
    return !log.banner.empty();
}

std::optional<double> timeOfLine(const NtpLog& log, const Fields& words)
{
    if (words.size() <= log.offset)
        return std::nullopt;
    if (isOfChrony(log))
        return calendar::fromIso(fmt::format("{} {}", words[0], words[1]));
    const auto day = double(toInteger(words[0]).value_or(0));
    const double second = toNumber(words[1]).value_or(-1);
    const bool isTime = calendar::couldBeMjd(day) && contains(words[1], ".") && second >= 0 && second < 86401;
    return isTime ? std::optional(calendar::fromMjd(day) + second) : std::nullopt;
}

bool fitsLetter(std::string_view word, char letter)
{
    switch (letter) {
    case 'a':
        return !toNumber(word);
    case 'i':
        return toInteger(word).has_value();
    case 'n':
        return toNumber(word).has_value();
    case 'f':
        return toNumber(word) && word.size() > 10;
    case 'x':
        return word.size() == 4 && word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    case 'l':
        return isOneOf(word, {"n", "+", "-", "?"});
    default:
        return true;
    }
}

bool fitsLog(const NtpLog& log, const Fields& words)
{
    const std::string_view letters = log.pattern.substr(0, log.pattern.find('$'));
    return (letters == log.pattern ? words.size() >= letters.size() + 2 : words.size() == letters.size() + 2) &&
           timeOfLine(log, words) &&
           std::ranges::equal(std::span(words).subspan(2, letters.size()), letters, fitsLetter);
}

const NtpLog* ntpLogOf(const Input& input)
{
    for (const NtpLog& log : ntpLogs) {
        const auto isBanner = [&](std::string_view line) {
            return contains(line, "Date (UTC)") && contains(line, log.banner);
        };
        if ((isOfChrony(log) && std::ranges::any_of(input.head(), isBanner)) ||
            mostLinesPass(input, [&](const Fields& words) { return fitsLog(log, words); }))
            return &log;
    }
    return nullptr;
}

Dataset readNtpLog(Input& input)
{
    const NtpLog& form = *ntpLogOf(input);
    ChannelLog log(
        input,
        {.stampsAre = ClockReadings::Stamps::Dates, .stampSlack = ChannelLog::servoSlack, .type = ClockType::Phase});
    log.warnOfServo();
    log.readLines([&](std::string_view line, const Fields& words) {
        if (words[0].starts_with("===") || words[0] == "Date")
            return;
        const std::optional<double> stamp = timeOfLine(form, words);
        if (!stamp || (form.pattern.ends_with('$') && words.size() != form.pattern.size() + 1))
            throw input.text()
                ->errorAt(line, "{} is no whole line of {}", inQuotes(line), form.title)
                .withRemedy("correct or remove it");
        if (form.stratum && words[*form.stratum] == "0")
            return log.markLossOfLock("offset");
        if (form.filtered && words[*form.filtered] == "-")
            return;
        ClockReadings& offsets = log.at(form.source ? words[*form.source] : "offset", line, *stamp);
        offsets.values.push_back(log.number(words[form.offset], "an offset"));
        if (form.stratum)
            offsets.unlocked.push_back(0);
        if (form.frequency) {
            ClockReadings& frequencies = log.at("frequency", line, *stamp);
            frequencies.values.push_back(log.number(words[*form.frequency], "a frequency") * 1e-6);
            frequencies.type = ClockType::Frequency;
            frequencies.isFractional = true;
        }
    });
    return log.record();
}

Match matchNtpLog(const Input& input, std::string_view format)
{
    const NtpLog* log = ntpLogOf(input);
    return log && log->format == format ? Match::Certain : Match::No;
}

} // namespace

Reader loopstatsReader()
{
    return {.format = "loopstats",
            .title = "ntpd loopstats",
            .kinds = {Kind::Clock},
            .match = [](const Input& input) { return matchNtpLog(input, "loopstats"); },
            .read = readNtpLog};
}

Reader peerstatsReader()
{
    return {.format = "peerstats",
            .title = "ntpd peerstats",
            .kinds = {Kind::Clock},
            .match = [](const Input& input) { return matchNtpLog(input, "peerstats"); },
            .read = readNtpLog};
}

Reader chronyReader()
{
    return {.format = "chrony",
            .title = "chrony log",
            .kinds = {Kind::Clock},
            .match = [](const Input& input) { return matchNtpLog(input, "chrony"); },
            .read = readNtpLog,
            .endings = {".log"}};
}

} // namespace spectau::io
