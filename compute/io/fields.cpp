#include "io/fields.h"

#include "base/text.h"
#include "data/array.h"
#include "io/text_file.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace spectau::io {
namespace {

/// The position of the quote that closes the one at the start.
std::size_t closingQuote(std::string_view text)
{
    std::size_t at = text.find('"', 1);
    while (at != std::string_view::npos && at + 1 < text.size() && text[at + 1] == '"')
        at = text.find('"', at + 2);
    return at;
}

/// Whether most lines split into the same number of fields, and that is more than one.
bool separates(char separator, std::span<const std::string_view> lines)
{
    std::vector<std::size_t> counts;
    for (const std::string_view line : lines)
        counts.push_back(Dialect{separator}.split(line).size());
    const std::size_t usual = commonest(counts);
    return usual > 1 &&
           2 * std::size_t(std::ranges::count_if(counts, [](std::size_t n) { return n > 1; })) > counts.size();
}

struct Marks {
    std::size_t points = 0;
    std::size_t commas = 0;
    std::size_t others = 0; ///< Fields with a comma that are no number.
};

Marks decimalMarks(char separator, std::span<const std::string_view> lines)
{
    Marks marks;
    for (const std::string_view line : lines) {
        for (const std::string_view field : Dialect{separator}.split(line)) {
            if (contains(field, ","))
                ++(Dialect{separator, true}.cell(field).isNumber() ? marks.commas : marks.others);
            else if (contains(field, ".") && Dialect{separator}.cell(field).isNumber())
                ++marks.points;
        }
    }
    return marks;
}

} // namespace

Dialect Dialect::of(std::span<const std::string_view> lines, const ReadOptions& options)
{
    char separator = ' ';
    for (const char candidate : {'\t', ';', ',', '|'}) {
        if (separates(candidate, lines) && (candidate != ',' || options.decimal != ReadOptions::Decimal::Comma)) {
            separator = candidate;
            break;
        }
    }
    // "1,5 2,5" is two numbers, not three fields.
    if (separator == ',' && !options.decimal && separates(' ', lines))
        if (const Marks marks = decimalMarks(' ', lines); marks.commas > 10 * marks.others && marks.points == 0)
            separator = ' ';
    if (options.separator)
        separator = "\t,; |"[std::size_t(*options.separator)];
    const Marks marks = decimalMarks(separator, lines);
    return {separator, options.decimal ? options.decimal == ReadOptions::Decimal::Comma : marks.commas > marks.points};
}

bool Dialect::split(std::string_view line, Fields& fields) const
{
    fields.clear();
    const bool byBlanks = separator == ' ';
    const auto ends = [&](char c) { return c == separator || (byBlanks && c == '\t'); };
    for (std::size_t at = 0;; ++at) {
        while (at < line.size() && (line[at] == ' ' || (line[at] == '\t' && separator != '\t')))
            ++at;
        if (byBlanks && at >= line.size())
            return true;
        const std::size_t start = at;
        std::size_t close = 0;
        if (at < line.size() && line[at] == '"') {
            close = closingQuote(line.substr(at));
            if (close == std::string_view::npos) {
                fields.push_back(line.substr(start));
                return false;
            }
            at += close;
        }
        while (at < line.size() && !ends(line[at]))
            ++at;
        const std::string_view field = trimmed(line.substr(start, at - start));
        fields.push_back(close > 0 && close + 1 == field.size() ? trimmed(field.substr(1, close - 1)) : field);
        if (at >= line.size())
            return true;
    }
}

Fields Dialect::split(std::string_view line) const
{
    Fields fields;
    split(line, fields);
    return fields;
}

Cell Dialect::cell(std::string_view field) const
{
    constexpr std::string_view typographicMinus = "−";
    const bool negated = field.starts_with(typographicMinus);
    const std::string_view digits = field.substr(negated ? typographicMinus.size() : field.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = fast_float::from_chars_advanced(
        digits.data(), digits.data() + digits.size(), value,
        fast_float::parse_options(fast_float::chars_format::general, decimalComma ? ',' : '.'));
    if (error == std::errc() && end == digits.data() + digits.size() &&
        (digits.size() == field.size() || digits[0] != '-')) {
        if (std::isfinite(value))
            return {Cell::Type::Number, negated ? -value : value};
        return {std::isnan(value) ? Cell::Type::Missing : Cell::Type::Infinite, missingValue};
    }
    const bool missing =
        isOneOf(field, {"", "na", "n/a", "null", "none", "#n/a", "#div/0!", "#num!", "#value!", "?", "-", "."});
    return {missing ? Cell::Type::Missing : Cell::Type::Text, missingValue};
}

bool Dialect::readPlainRow(std::string_view line, std::size_t leading, Fields& fields, std::span<double> numbers) const
{
    std::size_t start = 0;
    for (std::size_t i = 0; i < leading; ++i)
        if (start = line.find(separator, start) + 1; start == 0)
            return false;
    const char mark = decimalComma ? ',' : '.';
    if (mark == separator || (leading > 0 && !(split(line.substr(0, start - 1), fields) && fields.size() == leading)))
        return false;
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    const char* at = line.data() + start;
    const char* const end = line.data() + line.size();
    for (double& number : numbers) {
        if (&number != numbers.data() && (at == end || *at++ != separator))
            return false;
        const auto [next, error] = fast_float::from_chars_advanced(at, end, number, options);
        if (error == std::errc() && std::isfinite(number)) {
            at = next;
        } else if (std::string_view(at, end).starts_with("NA")) {
            number = missingValue;
            at += 2;
        } else {
            return false;
        }
    }
    return at == end;
}

std::string textOf(std::string_view field)
{
    std::string text(field);
    for (std::size_t at = text.find("\"\""); at != std::string::npos; at = text.find("\"\"", at + 1))
        text.erase(at, 1);
    return text;
}

bool isEmptyRow(std::string_view line)
{
    return std::ranges::all_of(line, [](char c) { return isBlank(c) || c == ',' || c == ';' || c == '"'; });
}

std::vector<std::string_view> filledLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty())
        if (const std::string_view line = takeLine(text); !isEmptyRow(line))
            lines.push_back(line);
    return lines;
}

bool isComment(std::string_view line, std::string_view marks)
{
    const auto first = std::ranges::find_if_not(line, isBlank);
    return first != line.end() && std::ranges::find(marks, *first) != marks.end();
}

std::size_t commonest(const std::vector<std::size_t>& values)
{
    std::map<std::size_t, std::size_t, std::greater<>> counts;
    for (const std::size_t value : values)
        ++counts[value];
    return values.empty() ? 0
                          : std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

} // namespace spectau::io
