#include "io/graph/edge_layout.h"

#include "base/calendar.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

using Rows = std::vector<Fields>;

std::optional<std::size_t> columnNamed(const Fields& header, std::initializer_list<std::string_view> names)
{
    const auto found = std::ranges::find_if(header, [&](std::string_view field) { return isOneOf(field, names); });
    return found == header.end() ? std::nullopt : std::optional(std::size_t(found - header.begin()));
}

/// Returns whether the comment marks the file as a graph, as SNAP's do.
bool readComment(std::string_view line, EdgeLayout& layout)
{
    const Fields words = split(line, "#% \t");
    if (words.size() >= 4 && words[0] == "Nodes:" && words[2] == "Edges:")
        layout.declaredEdges = toInteger(words[3]);
    if (layout.isKonect && words.size() == 3 && toInteger(words[0]) && toInteger(words[1]) && !layout.declaredEdges) {
        layout.declaredEdges = toInteger(words[0]);
        layout.firstSide = layout.firstSide ? toInteger(words[1]) : std::nullopt;
    }
    const bool isKonect = !words.empty() && line.starts_with('%') && isOneOf(words[0], {"sym", "asym", "bip"});
    if (isKonect || (!words.empty() && isOneOf(words[0], {"directed", "undirected"}))) {
        layout.isDirected = isOneOf(words[0], {"directed", "asym"});
        layout.statesDirection = true;
        layout.isKonect = isKonect;
        layout.firstSide = words[0] == "bip" ? std::optional(0) : std::nullopt;
    }
    return isKonect || (!words.empty() && words[0] == "Nodes:");
}

/// It needs no dialect, which could not be told from half rows.
std::vector<std::string_view> withQuotedBreaksJoined(const std::vector<std::string_view>& lines)
{
    const auto hasOddQuotes = [](std::string_view line) { return std::ranges::count(line, '"') % 2 == 1; };
    std::vector<std::string_view> rows;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        const std::size_t quote = line->rfind('"');
        const bool opens = hasOddQuotes(*line) && (quote == 0 || contains(" \t,;|", line->substr(quote - 1, 1)));
        const auto last = opens ? std::find_if(line + 1, lines.end(), hasOddQuotes) : lines.end();
        const char* start = line->data();
        line = last == lines.end() ? line : last;
        rows.emplace_back(start, line->data() + line->size());
    }
    return rows;
}

template <typename Test>
bool mostRows(const Rows& rows, Test test)
{
    return 10 * std::size_t(std::ranges::count_if(rows, test)) >= 9 * rows.size();
}

/// Whether a name stands anywhere in the text as a whole field.
bool occursIn(std::string_view text, std::string_view name)
{
    const auto isEdge = [&](std::size_t at) {
        return at >= text.size() || contains(" \t\r\n,;|\"", text.substr(at, 1));
    };
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
        if (isEdge(at - 1) && isEdge(at + name.size()))
            return true;
    return false;
}

/// For a first line with none of the usual names: whether it differs in kind from the lines below it.
bool looksLikeHeader(const Rows& rows, const Dialect& dialect, std::string_view text)
{
    const Fields& first = rows[0];
    const Rows rest(rows.begin() + 1, rows.end());
    if (rest.empty())
        return false;
    for (std::size_t j = 0; j < first.size(); ++j)
        if (dialect.cell(first[j]).isText() &&
            mostRows(rest, [&](const Fields& row) { return j < row.size() && dialect.cell(row[j]).isNumber(); }))
            return true;
    // Among names, a heading shows only by naming no vertex. An edge apart from all others is rarely listed first.
    const auto isHeading = [&](std::string_view name) {
        return dialect.cell(name).isText() && !occursIn(textFrom(text, first.back()).substr(first.back().size()), name);
    };
    return rest.size() > 1 && isHeading(first[0]) && isHeading(first[1]) &&
           (first.size() < 3 || !dialect.cell(first[2]).isNumber());
}

/// The columns of the source and the target, if a header names both.
std::optional<std::pair<std::size_t, std::size_t>> endsNamedBy(const Fields& header)
{
    const auto from = columnNamed(header, {"source", "from", "node1", "src", "fromnodeid"});
    const auto to = columnNamed(header, {"target", "to", "node2", "dst", "tonodeid"});
    return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

/// The header is the first of the rows.
void readHeader(const Rows& rows, EdgeLayout& layout)
{
    const Fields& header = rows[0];
    if (const auto ends = endsNamedBy(header))
        std::tie(layout.from, layout.to) = *ends;
    layout.width = header.size();
    layout.weight = columnNamed(header, {"weight"});
    layout.type = columnNamed(header, {"type"});
    for (std::size_t j = 0; j < header.size(); ++j)
        if (j != layout.from && j != layout.to && j != layout.weight && !isOneOf(header[j], {"", "id"}) &&
            rows.size() > 1 && j < rows[1].size() && layout.dialect.cell(rows[1][j]).isNumber())
            layout.attributes[textOf(header[j])] = j;
}

void takeColumns(std::string_view text, EdgeLayout& layout)
{
    std::vector<std::size_t> columns;
    for (const std::string_view piece : split(text, ","))
        columns.push_back(std::size_t(toInteger(piece).value_or(0) - 1));
    if (columns.size() < 2 || columns.size() > 3 || std::ranges::max(columns) >= layout.width ||
        columns[0] == columns[1])
        throw InputError("--edge-columns must be two or three of its {}, such as 1,2, not {}",
                         pluralise(layout.width, "column"), inQuotes(text));
    layout.from = columns[0];
    layout.to = columns[1];
    layout.weight = columns.size() == 3 ? std::optional(columns[2]) : std::nullopt;
    std::erase_if(layout.attributes, [&](const auto& each) { return std::ranges::count(columns, each.second) > 0; });
}

/// Whether the first two fields could name vertices: no times, no measurements, and both numbers or both names.
bool isPairOfIds(const Fields& row, const Dialect& dialect)
{
    const auto isMeasurement = [&](std::string_view field) {
        const Cell cell = dialect.cell(field);
        return cell.isNumber() && (cell.value != std::floor(cell.value) || cell.value < 0);
    };
    return row.size() >= 2 && !calendar::fromText(row[0]) && !calendar::fromTimeOfDay(row[0]) &&
           !isMeasurement(row[0]) && !isMeasurement(row[1]) &&
           dialect.cell(row[0]).isNumber() == dialect.cell(row[1]).isNumber();
}

/// "5,772" on every line is a reading with a decimal comma.
bool areDecimalReadings(const Rows& rows, const Dialect& dialect)
{
    const std::size_t decimals = rows[0].back().size();
    const auto isReading = [&](const Fields& row) {
        return row.size() == 2 && row[0].size() < decimals && row[1].size() == decimals && toInteger(row[1]);
    };
    return dialect.separator == ',' && rows.size() > 5 && decimals > 2 && std::ranges::all_of(rows, isReading);
}

/// A vertex is usually named more than once; the first column of a table or a log never repeats.
bool repeatsIds(const Rows& rows, const Dialect& dialect)
{
    std::set<std::string_view> tails;
    std::set<std::string_view> heads;
    for (const Fields& row : rows) {
        if (row.size() >= 2) {
            tails.insert(row[0]);
            heads.insert(row[1]);
        }
    }
    const auto shared =
        std::size_t(std::ranges::count_if(heads, [&](std::string_view id) { return tails.contains(id); }));
    const bool rises = std::ranges::is_sorted(rows, {}, [&](const Fields& row) { return dialect.cell(row[0]).value; });
    const bool tailsRepeat = tails.size() < rows.size();
    const bool headsRepeat = !rises && 2 * heads.size() < rows.size(); // A coarse reading repeats too, but time rises.
    const bool mostHeadsAreTails = 2 * shared > heads.size();
    return tailsRepeat || headsRepeat || mostHeadsAreTails;
}

/// How much rows with no telling header look like edges.
Match matchOf(const Rows& rows, const Dialect& dialect)
{
    const bool areNames = dialect.cell(rows.back()[0]).isText();
    if (!mostRows(rows, [&](const Fields& row) { return isPairOfIds(row, dialect); }) || (rows.size() == 1 && areNames))
        return Match::No;
    if (areDecimalReadings(rows, dialect) || !mostRows(rows, [](const Fields& row) { return row.size() <= 4; }))
        return Match::Possible;
    if (areNames) // With four columns, they may as well be the ids and symbols of a table.
        return rows.back().size() < 4 ? Match::Likely : Match::Possible;
    return repeatsIds(rows, dialect) ? Match::Likely : Match::Possible;
}

/// The first lines of a file that are no comments, and the fields of each.
struct FirstRows {
    std::vector<std::string_view> lines;
    Rows rows;
    bool isMarked = false; ///< A comment marks the file as a graph.
};

/// Sets the dialect, and what the comments say. Leading lines of one field are left out.
FirstRows firstRowsOf(const Input& input, EdgeLayout& layout)
{
    FirstRows first;
    std::vector<std::string_view> lines;
    for (const std::string_view line : input.head()) {
        if (isComment(line, EdgeLayout::commentMarks))
            first.isMarked |= readComment(line, layout);
        else if (!isEmptyRow(line))
            lines.push_back(line);
    }
    lines = withQuotedBreaksJoined(lines);
    layout.dialect = Dialect::of(lines, input.options());
    for (const std::string_view line : lines) {
        Fields fields = layout.dialect.split(line);
        while (fields.size() > 1 && fields.back().empty())
            fields.pop_back();
        const bool isTitle = fields.size() < 2 && first.rows.empty() && lines.size() > 1;
        if (!isTitle) {
            first.lines.push_back(line);
            first.rows.push_back(std::move(fields));
        } else if (layout.stray.empty()) {
            layout.stray = line;
        }
    }
    return first;
}

/// A header that names the ends may stand under a title, or under a row that groups the columns.
void skipToNamedEnds(FirstRows& first, EdgeLayout& layout)
{
    const auto top = std::span(first.rows).first(std::min<std::size_t>(first.rows.size(), 4));
    const std::ptrdiff_t above =
        std::ranges::find_if(top, [](const Fields& row) { return endsNamedBy(row).has_value(); }) - top.begin();
    if (above == 0 || above == std::ssize(top))
        return;
    if (layout.stray.empty())
        layout.stray = first.lines[0];
    first.rows.erase(first.rows.begin(), first.rows.begin() + above);
    first.lines.erase(first.lines.begin(), first.lines.begin() + above);
}

/// With no header, a third field that is a number is the weight.
void readBareRows(const Rows& rows, const ReadOptions& options, EdgeLayout& layout)
{
    const bool reportsWords = layout.dialect.separator == ' ' && options.edgeColumns.empty();
    for (const Fields& row : rows) {
        layout.width = std::max(layout.width, row.size());
        if (row.size() < 3)
            continue;
        const Cell third = layout.dialect.cell(row[2]);
        if (third.isNumber())
            layout.weight = 2;
        else if (third.isText() && reportsWords && layout.unused.empty())
            layout.unused = row[2];
    }
}

} // namespace

EdgeLayout EdgeLayout::of(const Input& input)
{
    EdgeLayout layout;
    FirstRows first = firstRowsOf(input, layout);
    skipToNamedEnds(first, layout);
    Rows& rows = first.rows;
    if (rows.empty() || rows[0].size() < 2)
        return layout;

    const ReadOptions& options = input.options();
    const std::string_view text = input.text()->view();
    const bool namesEnds = endsNamedBy(rows[0]).has_value();
    const bool hasHeader = options.header ? options.header == ReadOptions::Header::Yes
                                          : namesEnds || looksLikeHeader(rows, layout.dialect, text);
    const bool isMatrix = hasHeader && rows.size() > 1 && rows[0][1] == rows[1][0];
    layout.body = textFrom(text, first.lines[0]);
    if (hasHeader) {
        readHeader(rows, layout);
        layout.guessedHeader = namesEnds || options.header ? "" : first.lines[0];
        rows.erase(rows.begin());
        (void)takeLine(layout.body);
    } else {
        readBareRows(rows, options, layout);
    }
    if (!options.edgeColumns.empty())
        takeColumns(options.edgeColumns, layout);

    const bool isDeclared = first.isMarked || !options.edgeColumns.empty();
    const bool isWideTable = !hasHeader && layout.width > 5;
    if (namesEnds || (isDeclared && !rows.empty()))
        layout.match = Match::Certain;
    else if (!rows.empty() && !isMatrix && !isWideTable)
        layout.match = matchOf(rows, layout.dialect);
    return layout;
}

} // namespace spectau::io
