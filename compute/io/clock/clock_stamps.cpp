#include "io/clock/clock_stamps.h"

#include "base/text.h"
#include "base/time_zones.h"
#include "io/clock/clock_headings.h"
#include "io/clock/time_grid.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

std::string_view together(const Fields& row, std::size_t first, std::size_t count)
{
    const std::string_view last = row[first + count - 1];
    return {row[first].data(), last.data() + last.size()};
}

/// How many fields from this one on make a date. A reading after it must not pass for the offset of a zone.
std::size_t fieldsOfDate(const Fields& row, std::size_t first)
{
    for (std::size_t count = std::min<std::size_t>(6, row.size() - first); count > 0; --count) {
        const std::string_view text = together(row, first, count);
        const std::string_view last = row[first + count - 1];
        const bool endsInReading = contains(text, ":") && count > 1 && (last.empty() || isNumberWithEitherMark(last));
        if (!endsInReading && calendar::fromText(text))
            return count;
    }
    return 0;
}

/// The same for a time of day with no date.
std::size_t fieldsOfTime(const Fields& row, std::size_t first)
{
    if (first >= row.size() || !calendar::fromTimeOfDay(row[first]))
        return 0;
    return first + 1 < row.size() && isOneOf(row[first + 1], {"am", "pm"}) ? 2 : 1;
}

} // namespace

std::optional<double> StampPlace::dateIn(std::string_view field) const
{
    return lacksDays ? calendar::fromTimeOfDay(field) : calendar::fromText(field, order);
}

StampPlace StampPlace::of(const std::vector<Fields>& rows, const Fields& headings, const Dialect& dialect)
{
    if (rows.empty())
        return {};
    const Fields& row = rows[rows.size() / 2];
    const auto numbersIn = [&](std::size_t column) {
        std::vector<double> numbers;
        for (const Fields& each : rows)
            if (column < each.size() && dialect.cell(each[column]).isNumber())
                numbers.push_back(dialect.cell(each[column]).value);
        return numbers;
    };
    if (const std::size_t count = row.empty() ? 0 : fieldsOfDate(row, 0))
        return {0, count};
    if (const std::size_t count = fieldsOfTime(row, 0); count > 0)
        return {.fields = count, .lacksDays = true};
    const bool hasHeadings = headings.size() <= row.size() && headings.size() > 1 && !row.empty();
    const std::vector<double> firsts = numbersIn(0);
    const bool isCounter = row.size() > 2 && firsts.size() > 1 && (firsts[0] == 0 || firsts[0] == 1) &&
                           firsts.back() - firsts[0] == double(firsts.size() - 1) && std::ranges::is_sorted(firsts) &&
                           hasHeadings && !namesTime(headings[0]);
    const bool isWhole = !firsts.empty() && std::ranges::is_sorted(firsts) &&
                         std::ranges::all_of(firsts, [](double value) { return value == std::floor(value); });
    if (const std::size_t count = fieldsOfTime(row, 1); count > 0 && isWhole && row.size() > count + 1)
        return {.column = 1, .fields = count, .followsCounter = true, .lacksDays = true};
    if (!isCounter && looksLikeTime(firsts) && (!hasHeadings || namesTime(headings[0])))
        return {};
    for (std::size_t j = 1; j < std::min<std::size_t>(row.size(), 64) && !dialect.cell(row[j - 1]).isText(); ++j) {
        if (const std::size_t count = fieldsOfDate(row, j))
            return {j, count, isCounter};
        if (const std::size_t count = fieldsOfTime(row, j))
            return {.column = j, .fields = count, .followsCounter = isCounter, .lacksDays = true};
        // A time interval or a time error is a reading, and may well rise.
        if (headings.size() == row.size() && namesTime(headings[j]) &&
            split(headings[j].substr(0, headings[j].find_first_of("([/")), " _").size() == 1 &&
            looksLikeTime(numbersIn(j)) && (isCounter || !looksLikeTime(firsts)))
            return {j, 0, isCounter};
    }
    return {};
}

void StampPlace::gather(Fields& row) const
{
    if (column >= row.size())
        return;
    const auto first = row.begin() + std::ptrdiff_t(column);
    if (fields > 1 && column + fields <= row.size()) {
        *first = together(row, column, fields);
        row.erase(first + 1, first + std::ptrdiff_t(fields));
    }
    std::rotate(row.begin(), first, first + 1);
}

void StampPlace::settleOrder(std::string_view body, const Dialect& dialect, Input& input)
{
    using enum calendar::Order;
    order = input.options().dates;
    std::string_view first;
    bool staysOnADay = true;
    Fields row;
    while (hasDates() && !lacksDays && !order && !body.empty()) {
        dialect.split(takeLine(body), row);
        gather(row);
        const auto dayFirst = row.empty() ? std::nullopt : calendar::fromText(row[0], DayFirst);
        const auto monthFirst = row.empty() ? std::nullopt : calendar::fromText(row[0], MonthFirst);
        if (!dayFirst && !monthFirst)
            continue;
        const std::string_view date = row[0].substr(0, row[0].find_first_of(" \t,;T"));
        if (!monthFirst || contains(date, ".") || calendar::fromIso(row[0]) ||
            std::ranges::count_if(date, isDigit) + 2 != std::ssize(date)) // It has a name, or its year comes first.
            order = DayFirst;
        else if (!dayFirst)
            order = MonthFirst;
        first = first.empty() ? date : first;
        staysOnADay &= date == first;
    }
    if (order || first.empty())
        return;
    if (!staysOnADay)
        throw input.text()
            ->errorAt(first, "dates such as {} may have the day or the month first", inQuotes(first))
            .withRemedy("give --dates day-first or --dates month-first");
    order = DayFirst;
    input.assumptions.push_back({Phrase::format("In {} the day is taken to come first.", inQuotes(first)), "dates"});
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
