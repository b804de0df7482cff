#include "io/grid/profile.h"

#include "base/calendar.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

using Content = GridColumn::Content;

constexpr std::size_t mostBytes = 2'000'000; ///< Of a sample, so that a wide table gives fewer rows.
constexpr std::size_t leastRows = 8;
constexpr std::size_t mostLinesAround = 10'000; ///< Above the data, or below them.

bool hasMark(std::string_view line)
{
    return isComment(line, "#%") || line.starts_with("; ");
}

bool hasOddQuotes(std::string_view line)
{
    return contains(line, "\"") && std::ranges::count(line, '"') % 2 == 1;
}

/// It needs no dialect, which could not be told from half rows.
std::string_view takeRow(std::string_view& rest)
{
    const std::string_view line = takeLine(rest);
    const std::size_t quote = line.rfind('"');
    if (!hasOddQuotes(line) || hasMark(line) || (quote > 0 && !contains(" \t,;|\"", line.substr(quote - 1, 1))))
        return line;
    std::string_view ahead = rest;
    for (int count = 0; count < 50 && !ahead.empty(); ++count) {
        if (const std::string_view next = takeLine(ahead); hasOddQuotes(next)) {
            rest = ahead;
            return {line.data(), next.data() + next.size()};
        }
    }
    return line;
}

/// Whatever the separator and the decimal mark are. The usual words for a missing value count.
std::size_t numbersIn(std::string_view line)
{
    return std::size_t(std::ranges::count_if(split(line.substr(0, 1000), " \t,;|\""),
                                             [](std::string_view word) { return !Dialect().cell(word).isText(); }));
}

/// Fortran writes its exponents with a D.
bool isAnyNumber(std::string_view field)
{
    const std::size_t d = field.find_first_of("dD");
    return isNumberWithEitherMark(field) ||
           (d != std::string_view::npos && field.find_first_of(".+-") != std::string_view::npos &&
            toNumber(std::string(field).replace(d, 1, "e")));
}

bool startsWithNumber(std::string_view field)
{
    return isAnyNumber(field.substr(0, field.find(' ')));
}

/// A short file may have more lines above its data than in them. Those have fewer numbers.
void dropLeadingWords(Lines& lines)
{
    const std::size_t usual = numbersIn(lines.back());
    const auto first = std::ranges::find_if(lines, [&](std::string_view line) { return 2 * numbersIn(line) > usual; });
    if (usual > 0)
        lines.erase(lines.begin(), first);
}

/// One row from each of so many places.
Lines spreadOver(std::string_view text, std::size_t count)
{
    Lines lines;
    for (std::size_t i = 0; i < count; ++i) {
        std::string_view rest = text.substr(text.size() / count * i);
        if (i > 0)
            (void)takeLine(rest);
        const std::string_view line = takeLine(rest);
        if (!isEmptyRow(line) && !hasOddQuotes(line) && (lines.empty() || lines.back().data() != line.data()))
            lines.push_back(line);
    }
    return lines;
}

/// How many fields from this one on make a date. A reading after it must not pass for the offset of a zone.
std::size_t fieldsOfDate(const Fields& row, std::size_t first)
{
    for (std::size_t count = std::min<std::size_t>(7, row.size() - first); count > 0; --count) {
        const std::string_view text = together(row, {first, first + count});
        const std::string_view last = row[first + count - 1];
        const bool endsInYear = count > 4 && !isDigit(row[first].empty() ? '0' : row[first][0]) && last.size() == 4 &&
                                toInteger(last) >= 1970;
        const bool endsInReading =
            !endsInYear && contains(text, ":") && count > 1 && (last.empty() || isNumberWithEitherMark(last));
        if (!endsInReading && calendar::fromText(text))
            return count;
    }
    return 0;
}

/// The first date that most rows have.
Range dateIn(const Rows& rows)
{
    const Fields& row = rows[rows.size() / 2];
    for (std::size_t j = 0; j < std::min<std::size_t>(row.size(), 64); ++j) {
        const Range date{j, j + fieldsOfDate(row, j)};
        const auto hasIt = [&](const Fields& each) { return calendar::fromText(together(each, date)).has_value(); };
        if (date.size() > 0 && 2 * std::size_t(std::ranges::count_if(rows, hasIt)) > rows.size())
            return date;
    }
    return {};
}

/// What the cells of one column hold.
struct Tally {
    std::size_t wholes = 0, fractions = 0, quantities = 0, times = 0, words = 0, oddNumbers = 0, missing = 0;
    std::set<std::string_view> someWords;

    void add(std::string_view field, const Dialect& dialect, bool isFirst)
    {
        const Cell cell = dialect.cell(field);
        if (cell.isNumber() && field.find_first_not_of("+-0123456789") == std::string_view::npos) {
            ++wholes;
        } else if (!cell.isText()) {
            ++(cell.isNumber() ? fractions : missing);
        } else if (isAnyNumber(field)) {
            ++fractions; // A number in another notation must not turn its column into text, but be an error.
        } else if (calendar::fromTimeOfDay(field)) {
            ++times;
        } else if (startsWithNumber(field)) {
            ++quantities;
        } else if (!isFirst && isNumberLike(field)) {
            ++oddNumbers;
        } else {
            ++words;
            if (someWords.size() < 2)
                someWords.insert(field);
        }
    }

    [[nodiscard]] GridColumn column(bool isFirst) const
    {
        const std::size_t numbers = wholes + fractions;
        const std::size_t others = quantities + times + words + oddNumbers;
        // One word among numbers, however often it comes, stands for a missing value.
        const bool hasOneWord = !isFirst && someWords.size() == 1;
        Content content = Content::Text;
        if (numbers + others == 0)
            content = Content::Empty;
        else if (times > numbers + words)
            content = Content::TimeOfDay;
        else if (quantities > numbers + words + oddNumbers)
            content = Content::Quantity;
        else if (numbers > 0 && (numbers >= words + (isFirst ? quantities : 0) || hasOneWord))
            content = fractions == 0 ? Content::Whole : Content::Number;
        return {
            .content = content, .isPure = 10 * words <= numbers + others, .isSparse = 4 * missing > numbers + others};
    }
};

/// Nothing if the column has no type.
std::optional<bool> cellFits(const Fields& row, std::size_t j, const Grid& grid)
{
    const std::string_view field = row[j];
    switch (grid.columns[j].content) {
    case Content::Quantity:
        return !grid.dialect.cell(field).isText() || startsWithNumber(field);
    case Content::Whole:
    case Content::Number:
        return !grid.dialect.cell(field).isText() || isAnyNumber(field) ||
               (j + 1 == row.size() && startsWithNumber(field) && (j > 0 || grid.columns.size() == 1));
    case Content::Date:
        return calendar::fromText(together(row, grid.date)).has_value();
    case Content::TimeOfDay:
        return calendar::fromTimeOfDay(field).has_value();
    default:
        return std::nullopt;
    }
}

} // namespace

Lines leadingLines(std::string_view text, std::size_t count)
{
    Lines lines;
    std::size_t rows = 0;
    std::size_t bytes = 0;
    while (!text.empty() && rows < count && lines.size() < count + mostLinesAround &&
           (bytes < mostBytes || rows < leastRows)) {
        const std::string_view line = takeRow(text);
        if (isEmptyRow(line))
            continue;
        lines.push_back(line);
        rows += hasMark(line) ? 0 : 1;
        bytes += line.size();
    }
    return lines;
}

SampledLines SampledLines::of(std::string_view text)
{
    constexpr std::size_t count = 200;
    SampledLines lines{.top = leadingLines(text, 2 * count)};
    Lines rows = lines.top;
    std::erase_if(rows, hasMark);
    if (rows.size() < 2) { // Every name may start with a #.
        const auto isRow = [](std::string_view line) {
            return !hasMark(line) || (line.size() > 1 && !isBlank(line[1]) && line[1] != line[0]);
        };
        const auto afterHeader = rows.empty() ? lines.top.begin() : std::ranges::find(lines.top, rows[0]) + 1;
        std::copy_if(afterHeader, lines.top.end(), std::back_inserter(rows), isRow);
    }
    if (rows.empty())
        return lines;

    const std::string_view middle = rows[rows.size() / 2];
    if (textFrom(text, lines.top.back()).size() > 4 * lines.top.back().size() + 16) {
        lines.later = spreadOver(textFrom(text, middle), std::clamp(mostBytes / (middle.size() + 1), leastRows, count));
        std::erase_if(lines.later, hasMark);
    }
    if (lines.later.size() < leastRows / 2)
        lines.later.assign(rows.begin() + std::ssize(rows) / 2, rows.end());
    dropLeadingWords(lines.later);

    // The top must reach the data, below however many lines of an instrument's settings.
    const auto hasNumbers = [&](std::string_view line) { return numbersIn(line) >= numbersIn(lines.later[0]); };
    if (rows.size() == 2 * count && !std::all_of(rows.end() - leastRows, rows.end(), hasNumbers))
        lines.top = leadingLines(text, mostLinesAround);
    return lines;
}

std::string_view footerOf(std::string_view text)
{
    std::vector<std::size_t> counts;
    for (const std::string_view line : firstLines(text, 40))
        if (const std::size_t count = numbersIn(line); count > 1 && !hasMark(line))
            counts.push_back(count);
    if (counts.size() < 3)
        return {};

    // From the end back to the last row of data. An empty row must follow that.
    const std::size_t usual = commonest(counts);
    std::string_view footer;
    std::string_view rest = text;
    bool hasNotes = false;
    for (std::size_t i = 0; i < mostLinesAround && !rest.empty(); ++i) {
        const std::size_t start = rest.rfind('\n') + 1;
        const std::string_view line = rest.substr(start);
        if (isEmptyRow(line)) {
            footer = hasNotes ? text.substr(start) : std::string_view();
        } else if (!hasMark(line) && 2 * numbersIn(line) > usual) {
            return footer;
        } else {
            hasNotes |= !hasMark(line);
            footer = {};
        }
        rest = rest.substr(0, start - (start > 0 ? 1 : 0));
    }
    return {};
}

Dialect dialectOf(const SampledLines& lines, const ReadOptions& options)
{
    Lines sample;
    for (const std::string_view line : lines.later)
        sample.push_back(numbersIn(line) > 0 ? withoutRemark(line) : line);
    Dialect dialect = Dialect::of(sample, options);
    if (dialect.separator == ' ' && sample.size() < 3) { // One of so few may be cut short.
        std::ranges::copy_if(lines.top, std::back_inserter(sample), std::not_fn(hasMark));
        if (const Dialect wider = Dialect::of(sample, options);
            wider.split(sample[0]).size() > dialect.split(sample[0]).size())
            dialect = wider;
        sample.resize(lines.later.size());
    }
    const auto hasFraction = [](std::string_view line) { return line.find_first_of(",.") != std::string_view::npos; };
    if (dialect.separator == ',' || std::ranges::any_of(sample, hasFraction))
        return dialect;

    // Among whole numbers, a few fractions at the top may be all that tells the decimal mark.
    std::ranges::copy_if(lines.top, std::back_inserter(sample),
                         [](std::string_view line) { return contains(line, ",") && !hasMark(line); });
    const auto separator = ReadOptions::Separator(std::string_view("\t,; |").find(dialect.separator));
    Dialect marked = Dialect::of(sample, {.separator = separator, .decimal = options.decimal});
    marked.missing = dialect.missing;
    return marked;
}

void profileColumns(const SampledLines& lines, const ReadOptions& options, Grid& grid)
{
    grid.dialect = dialectOf(lines, options);
    Rows rows;
    std::vector<std::size_t> counts;
    std::size_t width = 0;
    for (const std::string_view line : lines.later) {
        rows.push_back(grid.dialect.split(grid.dialect.separator == ' ' ? withoutRemark(line) : line));
        grid.hasMarkedNames |= rows.back().size() > 1 && rows.back()[1].size() > 1 && rows.back()[1][0] == '#';
        counts.push_back(rows.back().size());
        width = std::max(width, filledWidth(rows.back()));
    }
    for (const std::string_view line : lines.top)
        if (rows.size() < 3 && !hasMark(line) && startsWithNumber(line)) // One of so few may have a remark.
            counts.push_back(grid.dialect.split(line).size());
    width = std::min(width, commonest(counts));

    for (const std::string_view line : std::span(lines.top).first(std::min<std::size_t>(lines.top.size(), 50)))
        if (const Fields words = split(line.substr(0, 200), " \t");
            !hasMark(line) && words.size() == width && width > 1)
            grid.hasMarkedNames |= words[1].size() > 1 && words[1][0] == '#';

    grid.columns.resize(width);
    Pieces(width, 8 * rows.size()).forEach([&](std::size_t, Range range) {
        for (std::size_t j = range.begin; j < range.end; ++j) {
            Tally tally;
            for (const Fields& row : rows)
                tally.add(j < row.size() ? row[j] : "", grid.dialect, j == 0);
            grid.columns[j] = tally.column(j == 0);
        }
    });
    if (const Range date = dateIn(rows); date.end <= width)
        grid.date = date;
    for (std::size_t j = grid.date.begin; j < grid.date.end; ++j) {
        grid.columns[j].content = j == grid.date.begin ? Content::Date : Content::DatePart;
        grid.columns[j].isPure = true;
    }
}

Fit fitOf(const Fields& row, const Grid& grid)
{
    Fit fit;
    for (std::size_t j = 0; j < std::min(row.size(), grid.columns.size()); ++j) {
        const std::optional<bool> fits = row[j].empty() ? std::nullopt : cellFits(row, j, grid);
        if (!fits)
            continue;
        ++(*fits ? fit.hits : fit.misses);
        fit.pureMisses += !*fits && grid.columns[j].isPure ? 1 : 0;
        fit.hitsFirst |= *fits && j == 0;
    }
    return fit;
}

} // namespace spectau::io
