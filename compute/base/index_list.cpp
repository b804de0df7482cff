#include "base/index_list.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace spectau {

Ranges rangesIn(std::string_view text, std::size_t count, std::string_view flag)
{
    Ranges given;
    for (const std::string_view piece : split(text, ",")) {
        const std::size_t dash = piece.find('-');
        const std::string_view end = dash == std::string_view::npos ? piece : trimmed(piece.substr(dash + 1));
        const std::int64_t first = toInteger(trimmed(piece.substr(0, dash))).value_or(0);
        const std::int64_t last = end.empty() ? std::max(first, std::int64_t(count)) : toInteger(end).value_or(0);
        if (first < 1 || last < first)
            throw UsageError("--{} must list positions from 1, such as 1-100,205,300-, not {}", flag, inQuotes(piece));
        if (std::size_t(last) > count)
            throw InputError("--{} names {}, but the last is {}", flag, last, count);
        given.push_back({std::size_t(first - 1), std::size_t(last)});
    }
    if (given.empty())
        return {{0, count}};

    std::ranges::sort(given, {}, &Range::begin);
    Ranges merged;
    for (const Range range : given) {
        if (!merged.empty() && range.begin <= merged.back().end)
            merged.back().end = std::max(merged.back().end, range.end);
        else
            merged.push_back(range);
    }
    return merged;
}

Ranges rangesOf(std::span<const std::uint8_t> marks)
{
    Ranges ranges;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks[i] == 0)
            continue;
        if (ranges.empty() || ranges.back().end != i)
            ranges.push_back({i, i});
        ranges.back().end = i + 1;
    }
    return ranges;
}

std::string textOf(const Ranges& ranges)
{
    std::string text;
    for (const Range range : ranges) {
        text += (text.empty() ? "" : ",") + std::to_string(range.begin + 1);
        if (range.size() > 1)
            text += "-" + std::to_string(range.end);
    }
    return text;
}

std::vector<std::uint32_t> indicesOf(const Ranges& ranges)
{
    std::vector<std::uint32_t> indices;
    for (const Range range : ranges)
        for (std::size_t i = range.begin; i < range.end; ++i)
            indices.push_back(std::uint32_t(i));
    return indices;
}

std::vector<std::uint8_t> marksOf(const Ranges& ranges, std::size_t count)
{
    std::vector<std::uint8_t> marks(count);
    for (const Range range : ranges)
        std::fill_n(marks.begin() + std::ptrdiff_t(range.begin), range.size(), 1);
    return marks;
}

} // namespace spectau
