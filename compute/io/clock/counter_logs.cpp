// What counters print: the TAPR TICC's time stamps, and readings with grouped digits and a unit, as the 53131A's.

#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// The word that names a line's channel, after its number. chA and chB mark the times of events; TI(A->B) and
/// chC (int(B) + (B - A)) intervals and derived times.
Fields::const_iterator ticcChannelIn(const Fields& words)
{
    const auto tag = std::ranges::find_if(words, [](std::string_view word) {
        return word.starts_with("TI(") ||
               (word.starts_with("ch") && word.size() >= 3 && word[2] >= 'A' && word[2] <= 'Z');
    });
    return tag != words.begin() && tag != words.end() && contains(tag[-1], ".") && toNumber(tag[-1]) ? tag
                                                                                                     : words.end();
}

bool isTiccLine(const Fields& words)
{
    return ticcChannelIn(words) != words.end();
}

/// The TICC can be set to print only the last digits of the whole seconds.
void unwrapSeconds(ClockReadings& readings, Input& input)
{
    const double period = std::pow(10.0, std::ceil(std::log10(std::ranges::max(readings.stamps) + 1e-9)));
    double passed = 0;
    for (std::size_t i = 1; i < readings.stamps.size() && period >= 10; ++i) {
        passed += readings.stamps[i] + passed + 0.8 * period < readings.stamps[i - 1] ? period : 0;
        readings.stamps[i] += passed;
        readings.values[i] += passed;
    }
    if (passed > 0)
        input.tell(done(Phrase::format("The times wrap at {:g} s, and are counted on.", period)));
}

Dataset readTicc(Input& input)
{
    const TextFile& text = *input.text();
    ChannelLog log(input, {.stampsAre = ClockReadings::Stamps::Seconds,
                           .stampSlack = 2e-4,
                           .type = ClockType::Phase,
                           .unit = ReadOptions::Unit::Seconds});
    log.readLines([&](std::string_view line, const Fields& words) {
        if (const auto channel = ticcChannelIn(words); channel != words.end()) {
            const SplitNumber time = splitNumber(channel[-1]);
            log.at(*channel, line, time.whole + time.fraction).add(time);
        } else if (!log.isEmpty()) {
            throw text.errorAt(line, "{} is no time with a channel", inQuotes(line))
                .withRemedy("correct it, or start the line with # to skip it");
        }
    });
    return log.record([&](ClockReadings& readings) {
        // In its interval and period modes the TICC prints no times, only readings that stay near one value.
        const std::vector<double>& times = readings.stamps;
        std::size_t rises = 0;
        for (std::size_t i = 1; i < times.size(); ++i)
            rises += times[i] - times[i - 1] > 1e-4 ? 1 : 0;
        if (readings.name.starts_with("TI") || 2 * rises < times.size() - 1)
            readings.stamps.clear();
        readings.areEventTimes = !readings.stamps.empty();
        if (readings.areEventTimes)
            unwrapSeconds(readings, input);
    });
}

struct CounterReading {
    std::string digits;
    int exponent;
    ClockType type;
};

/// "10.000,009,715 MHz". The mark that comes once, or else the point, is the decimal one.
std::optional<CounterReading> quantityIn(const Fields& words, const ReadOptions& options)
{
    using enum ClockType;
    static const std::map<std::string_view, std::pair<int, ClockType>> units{
        {"Hz", {0, Frequency}}, {"kHz", {3, Frequency}}, {"MHz", {6, Frequency}}, {"GHz", {9, Frequency}},
        {"s", {0, Phase}},      {"ms", {-3, Phase}},     {"us", {-6, Phase}},     {"µs", {-6, Phase}},
        {"ns", {-9, Phase}},    {"ps", {-12, Phase}}};
    const auto unit = units.find(words.back());
    if (words.size() != 2 || unit == units.end())
        return std::nullopt;
    std::string digits(words[0]);
    const bool isComma = options.decimal ? options.decimal == ReadOptions::Decimal::Comma
                                         : std::ranges::count(digits, ',') == 1 && std::ranges::count(digits, '.') != 1;
    std::erase(digits, isComma ? '.' : ',');
    std::ranges::replace(digits, ',', '.');
    if (!Dialect().cell(digits).isNumber())
        return std::nullopt;
    return CounterReading{digits, unit->second.first, unit->second.second};
}

Match matchCounter(const Input& input)
{
    // Plain numbers with a plain unit are columns.
    const auto test = [&](const Fields& words) {
        const std::optional<CounterReading> quantity = quantityIn(words, input.options());
        return quantity && (quantity->exponent > 0 ||
                            (quantity->digits.size() < words[0].size() && words[0].find('.') < words[0].rfind(',')));
    };
    return mostLinesPass(input, test) ? Match::Certain : Match::No;
}

Dataset readCounter(Input& input)
{
    ClockReadings readings{.channels = Labels::numbered(1)};
    const auto visit = [&](std::string_view line, const Fields& words) {
        const std::optional<CounterReading> quantity = quantityIn(words, input.options());
        if (!quantity && readings.values.empty() && !isDigit(words[0][0]) && !words.back().ends_with("Hz") &&
            !contains(line, ","))
            return;
        if (!quantity || readings.type.value_or(quantity->type) != quantity->type)
            throw input.text()
                ->errorAt(line, "{} is no reading like those before it", inQuotes(line))
                .withRemedy("correct it, or start the line with # to skip it");
        readings.type = quantity->type;
        readings.add(splitNumber(quantity->digits, quantity->exponent));
    };
    input.parseOnward(input.text()->view(), {}, readings,
                      [&](std::string_view lines) { ChannelLog(input, {}).forEachLine(lines, visit); });
    (void)chooseColumns({"1"}, {"1"}, input);
    return clockRecordOf(std::move(readings), input);
}

} // namespace

Reader ticcReader()
{
    const auto match = [](const Input& input) { return mostLinesPass(input, isTiccLine) ? Match::Certain : Match::No; };
    return {.format = "ticc",
            .title = "TICC log",
            .kinds = {Kind::Clock},
            .match = match,
            .read = readTicc,
            .endings = {".txt", ".log"}};
}

Reader counterReader()
{
    return {.format = "counter",
            .title = "Counter log",
            .kinds = {Kind::Clock},
            .match = matchCounter,
            .read = readCounter,
            .endings = {".txt", ".csv", ".log"},
            .options = {"decimal"}};
}

} // namespace spectau::io
