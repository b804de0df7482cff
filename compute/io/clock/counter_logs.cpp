// What counters print: the TAPR TICC's time stamps, and readings with grouped digits and a unit, as the 53131A's.

#include "base/text.h"
#include "io/clock/channel_log.h"
#include "io/formats.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// chA and chB mark the times of events; TI(A->B) and chC(int(chB)) intervals and derived times.
bool isTiccLine(const Fields& words)
{
    const std::string_view tag = words.back();
    return words.size() >= 2 &&
           (tag.starts_with("TI(") || (tag.starts_with("ch") && tag.size() >= 3 && tag[2] >= 'A' && tag[2] <= 'Z')) &&
           contains(words.end()[-2], ".") && toNumber(words.end()[-2]);
}

Dataset readTicc(Input& input)
{
    const TextFile& text = *input.text();
    ChannelLog log(
        input,
        {.stampsAre = ClockReadings::Stamps::Seconds, .type = ClockType::Phase, .unit = ReadOptions::Unit::Seconds});
    log.forEachLine(text.view(), [&](std::string_view line, const Fields& words) {
        if (isTiccLine(words)) {
            const SplitNumber time = splitNumber(words.end()[-2]);
            log.at(words.back(), line, time.whole + time.fraction).add(time);
        } else if (!log.isEmpty()) {
            throw text.errorAt(line, "{} is no time with a channel", inQuotes(line))
                .withRemedy("correct it, or start the line with # to skip it");
        }
    });
    return log.record([](ClockReadings& readings) {
        // In its interval and period modes the TICC prints no times, only readings that stay near one value.
        const std::vector<double>& times = readings.stamps;
        std::size_t rises = 0;
        for (std::size_t i = 1; i < times.size(); ++i)
            rises += times[i] - times[i - 1] > 1e-4 ? 1 : 0;
        if (readings.name.starts_with("TI") || 2 * rises < times.size() - 1)
            readings.stamps.clear();
        readings.areEventTimes = !readings.stamps.empty();
    });
}

struct Quantity {
    std::string digits;
    int exponent;
    ClockType type;
};

/// "10.000,009,715 MHz". The mark that comes once, or else the point, is the decimal one.
std::optional<Quantity> quantityIn(const Fields& words, const ReadOptions& options)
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
    return Quantity{digits, unit->second.first, unit->second.second};
}

Match matchCounter(const Input& input)
{
    // Plain numbers with a plain unit are columns.
    const auto test = [&](const Fields& words) {
        const std::optional<Quantity> quantity = quantityIn(words, input.options());
        return quantity && (quantity->exponent > 0 ||
                            (quantity->digits.size() < words[0].size() && words[0].find('.') < words[0].rfind(',')));
    };
    return mostLinesPass(input, test) ? Match::Certain : Match::No;
}

Dataset readCounter(Input& input)
{
    ClockReadings readings{.channels = Labels::numbered(1)};
    ChannelLog(input, {}).forEachLine(input.text()->view(), [&](std::string_view line, const Fields& words) {
        const std::optional<Quantity> quantity = quantityIn(words, input.options());
        if (!quantity && readings.values.empty() && !isDigit(words[0][0]) && !words.back().ends_with("Hz") &&
            !contains(line, ","))
            return;
        if (!quantity || readings.type.value_or(quantity->type) != quantity->type)
            throw input.text()
                ->errorAt(line, "{} is no reading like those before it", inQuotes(line))
                .withRemedy("correct it, or start the line with # to skip it");
        readings.type = quantity->type;
        readings.add(splitNumber(quantity->digits, quantity->exponent));
    });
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
            .endings = {".txt", ".csv", ".log"}};
}

} // namespace spectau::io
