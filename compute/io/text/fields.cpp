#include "io/text/fields.h"

#include "base/calendar.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/array.h"
#include "io/reader.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace spectau::io {
namespace {

constexpr std::string_view typographicMinus = "−";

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

/// As date(1) writes a time.
bool endsInYear(std::string_view text)
{
    return text.size() > 20 && text[text.size() - 5] == ' ' && !isDigit(text[0]) && calendar::fromText(text);
}

/// How many fields speak for each decimal mark: the point, then the comma.
struct Marks {
    std::array<std::size_t, 2> certain{};
    std::array<std::size_t, 2> doubtful{}; ///< Such as 1.487, whose mark may group thousands.
    std::array<std::size_t, 2> grouped{};  ///< Those of the certain that have the other mark between thousands.
    std::size_t others = 0;                ///< Fields with a comma that are no number.

    void add(std::string_view field)
    {
        if (std::ranges::none_of(field, [](char c) { return c == '.' || c == ','; }))
            return;
        const auto isNumber = [&](bool comma, bool groups) {
            return Dialect{' ', comma, groups}.cell(field).isNumber();
        };
        for (const bool comma : {false, true}) {
            if (isNumber(comma, false)) {
                const bool endsInThreeDigits = field.size() > 4 && field[field.size() - 4] == (comma ? ',' : '.');
                ++(endsInThreeDigits && isNumber(!comma, true) ? doubtful : certain)[comma];
                return;
            }
        }
        for (const bool comma : {false, true}) {
            if (isNumber(comma, true)) {
                ++certain[comma];
                ++grouped[comma];
                return;
            }
        }
        others += contains(field, ",") ? 1 : 0;
    }

    void add(const Marks& more)
    {
        for (const bool comma : {false, true}) {
            certain[comma] += more.certain[comma];
            doubtful[comma] += more.doubtful[comma];
            grouped[comma] += more.grouped[comma];
        }
        others += more.others;
    }

    [[nodiscard]] std::size_t of(bool comma) const { return certain[comma] + doubtful[comma]; }
    [[nodiscard]] bool favourComma() const
    {
        return grouped[0] + grouped[1] > 0 ? certain[1] > certain[0] : of(true) > of(false);
    }
};

Marks decimalMarks(char separator, std::span<const std::string_view> lines)
{
    const Pieces pieces(lines.size(), lines.empty() ? 0 : lines[0].size());
    std::vector<Marks> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        Marks own;
        for (const std::string_view line : lines.subspan(range.begin, range.size()))
            for (const std::string_view field : Dialect{separator}.split(line))
                own.add(field);
        parts[piece] = own;
    });
    Marks marks;
    for (const Marks& part : parts)
        marks.add(part);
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
    if (separator == ',' && !options.decimal && separates(' ', lines) &&
        !endsInYear(lines[0].substr(0, lines[0].find(','))))
        if (const Marks marks = decimalMarks(' ', lines);
            marks.of(true) - marks.grouped[1] > 10 * (marks.others + marks.grouped[1]) && marks.of(false) == 0)
            separator = ' ';
    if (options.separator)
        separator = "\t,; |"[std::size_t(*options.separator)];
    const Marks marks = decimalMarks(separator, lines);
    const bool comma = options.decimal ? options.decimal == ReadOptions::Decimal::Comma : marks.favourComma();
    // Whoever names the decimal mark has not said that a file full of the other mark's fractions has none.
    return {separator, comma, marks.certain[!comma] == 0 && (options.decimal || marks.grouped[comma] > 0),
            options.missing};
}

void refuseAmbiguousNumbers(const Input& input)
{
    const std::span<const std::string_view> head = input.head();
    if (input.options().decimal || head.empty())
        return;
    const Dialect dialect =
        Dialect::of(head.subspan(head.size() > 20 ? head.size() / 2 : head.size() > 1), input.options());
    if (dialect.separator == ',' && !dialect.decimalComma)
        return;
    const Marks all = decimalMarks(dialect.separator, head);
    // Beside tabs or blanks, a point is far more often what it seems.
    const bool isUsual = !dialect.decimalComma && dialect.separator != ';';
    if (all.certain[0] + all.certain[1] > 0 || all.doubtful[dialect.decimalComma] < (isUsual ? 3 : 2))
        return;

    struct Column {
        std::string_view doubtful;
        std::size_t small = 0, large = 0;
    };
    std::vector<Column> columns;
    for (const std::string_view line : head.subspan(1)) {
        const Fields fields = dialect.split(line);
        columns.resize(std::max(columns.size(), fields.size()));
        for (std::size_t j = 0; j < fields.size(); ++j) {
            if (const auto whole = toInteger(fields[j]); whole && *whole != 0)
                ++(*whole > -1000 && *whole < 1000 ? columns[j].small : columns[j].large);
            else if (!whole && columns[j].doubtful.empty() && fields[j].find_first_of(".,") != std::string_view::npos &&
                     dialect.cell(fields[j]).isNumber())
                columns[j].doubtful = fields[j];
        }
    }
    for (const Column& column : columns)
        if (!column.doubtful.empty() && column.small > (isUsual ? 1 : 0) && column.large == 0)
            throw input.text()->errorAt(column.doubtful,
                                        "{} may be a fraction, or a count whose digits are grouped. For a fraction "
                                        "give --decimal {}, and for a count --decimal {}",
                                        inQuotes(column.doubtful), dialect.decimalComma ? "comma" : "point",
                                        dialect.decimalComma ? "point" : "comma");
}

std::string Dialect::ungrouped(std::string_view field) const
{
    const std::size_t first = field.find_first_not_of("+-−");
    if (first > 3 || !isDigit(field[first]) || field[first] == '0')
        return {};
    const std::size_t length = std::min(field.find_first_not_of("0123456789", first), field.size());
    std::string plain(field.substr(0, length));
    std::string_view rest = field.substr(length);
    for (const std::string_view mark : {" ", "\u00A0", "'", "’", !groupsDigits ? " " : decimalComma ? "." : ","}) {
        for (; rest.starts_with(mark) && rest.size() >= mark.size() + 3 &&
               std::ranges::all_of(rest.substr(mark.size(), 3), isDigit);
             rest.remove_prefix(mark.size() + 3))
            plain += rest.substr(mark.size(), 3);
        if (plain.size() > length)
            break;
    }
    const bool isWhole =
        rest.empty() || (rest[0] == (decimalComma ? ',' : '.') && std::ranges::all_of(rest.substr(1), isDigit));
    return length - first <= 3 && plain.size() > length && isWhole ? plain.append(rest) : "";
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
    if (!missing.empty() && std::ranges::count(spectau::split(missing, ","), field) > 0)
        return {Cell::Type::Missing, missingValue};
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
    if (const std::string plain = ungrouped(field); !plain.empty())
        return cell(plain);
    return {isMissingWord(field) ? Cell::Type::Missing : Cell::Type::Text, missingValue};
}

std::vector<std::string> Dialect::withPlainNumbers(std::vector<std::string> texts) const
{
    const auto isSpelt = [&](const std::string& text) {
        return contains(text, ",") || text.starts_with(typographicMinus) || (decimalComma && contains(text, "."));
    };
    const auto isText = [&](const std::string& text) { return cell(text).isText(); };
    if (std::ranges::none_of(texts, isSpelt) || std::ranges::any_of(texts, isText))
        return texts;
    for (std::string& text : texts)
        if (const Cell read = cell(text); read.isNumber() && isSpelt(text))
            text = fmt::format("{}", read.value);
    return texts;
}

bool Dialect::readPlainRow(std::string_view line, std::size_t leading, Fields& fields, std::span<double> numbers) const
{
    if (!missing.empty()) // It may be a number, such as -999.
        return false;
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
    const bool isGuarded = field.size() > 1 && field[0] == '\'' && contains("=+-@", field.substr(1, 1));
    std::string text(field.substr(isGuarded ? 1 : 0));
    for (std::size_t at = text.find("\"\""); at != std::string::npos; at = text.find("\"\"", at + 1))
        text.erase(at, 1);
    return text;
}

std::size_t filledWidth(const Fields& fields)
{
    return std::size_t(
        std::find_if(fields.rbegin(), fields.rend(), [](std::string_view f) { return !f.empty(); }).base() -
        fields.begin());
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
