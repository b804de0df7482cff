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

/// Returns whether the header names the two ends.
bool readHeader(const Fields& header, const Rows& rows, EdgeLayout& layout)
{
    const auto from = columnNamed(header, {"source", "from", "node1", "src", "fromnodeid"});
    const auto to = columnNamed(header, {"target", "to", "node2", "dst", "tonodeid"});
    if (from && to) {
        layout.from = *from;
        layout.to = *to;
    }
    layout.width = header.size();
    layout.weight = columnNamed(header, {"weight"});
    layout.type = columnNamed(header, {"type"});
    for (std::size_t j = 0; j < header.size(); ++j)
        if (j != layout.from && j != layout.to && j != layout.weight && !isOneOf(header[j], {"", "id"}) &&
            rows.size() > 1 && j < rows[1].size() && layout.dialect.cell(rows[1][j]).isNumber())
            layout.attributes[textOf(header[j])] = j;
    return from && to;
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

/// How much rows with no telling header look like edges.
Match matchOf(const Rows& rows, const Dialect& dialect)
{
    const auto isMeasurement = [&](std::string_view field) {
        const Cell cell = dialect.cell(field);
        return cell.isNumber() && (cell.value != std::floor(cell.value) || cell.value < 0);
    };
    const auto isPair = [&](const Fields& row) {
        return row.size() >= 2 && !calendar::fromText(row[0]) && !calendar::fromTimeOfDay(row[0]) &&
               !isMeasurement(row[0]) && !isMeasurement(row[1]) &&
               dialect.cell(row[0]).isNumber() == dialect.cell(row[1]).isNumber();
    };
    if (!mostRows(rows, isPair) || (rows.size() == 1 && dialect.cell(rows[0][0]).isText()))
        return Match::No;
    // "5,772" on every line is a reading with a decimal comma.
    if (dialect.separator == ',' && rows.size() > 5 && std::ranges::all_of(rows, [&](const Fields& row) {
            return row.size() == 2 && row[1].size() > 2 && row[1].size() == rows[0].back().size() &&
                   toInteger(row[1]) && row[0].size() < row[1].size();
        }))
        return Match::Possible;
    // A vertex is usually named more than once; the first column of a table or a log never repeats.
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
    const bool repeats = tails.size() < rows.size() || (!rises && 2 * heads.size() < rows.size()) ||
                         2 * shared > heads.size() || dialect.cell(rows.back()[0]).isText();
    const bool narrow = mostRows(rows, [](const Fields& row) { return row.size() <= 4; });
    return repeats && narrow && (rows.back().size() < 4 || !dialect.cell(rows.back()[0]).isText()) ? Match::Likely
                                                                                                   : Match::Possible;
}

} // namespace

EdgeLayout EdgeLayout::of(const Input& input)
{
    EdgeLayout layout;
    bool isMarked = false;
    std::vector<std::string_view> lines;
    for (const std::string_view line : input.head()) {
        if (isComment(line, commentMarks))
            isMarked |= readComment(line, layout);
        else if (!isEmptyRow(line))
            lines.push_back(line);
    }
    lines = withQuotedBreaksJoined(lines);
    layout.dialect = Dialect::of(lines, input.options());
    Rows rows;
    for (const std::string_view line : lines) {
        Fields fields = layout.dialect.split(line);
        while (fields.size() > 1 && fields.back().empty())
            fields.pop_back();
        if (fields.size() < 2 && rows.empty() && lines.size() > 1)
            layout.stray = layout.stray.empty() ? line : layout.stray;
        else
            rows.push_back(std::move(fields));
    }
    // A header that names the ends may stand under a title, or under a row that groups the columns.
    for (std::size_t i = 1; i < std::min<std::size_t>(rows.size(), 4); ++i) {
        if (EdgeLayout trial = layout; !readHeader(rows[0], rows, trial) && readHeader(rows[i], rows, trial)) {
            layout.stray = lines[0];
            rows.erase(rows.begin(), rows.begin() + std::ptrdiff_t(i));
        }
    }
    if (rows.empty() || rows[0].size() < 2)
        return layout;
    lines.erase(lines.begin(), lines.end() - std::ptrdiff_t(rows.size()));

    EdgeLayout named = layout;
    const bool namesEnds = readHeader(rows[0], rows, named);
    const auto said = input.options().header;
    const bool hasHeader = said ? said == ReadOptions::Header::Yes
                                : namesEnds || looksLikeHeader(rows, layout.dialect, input.text()->view());
    const bool isMatrix = hasHeader && rows.size() > 1 && rows[0][1] == rows[1][0];
    if (hasHeader) {
        layout = named;
        layout.guessedHeader = namesEnds || said ? "" : lines[0];
        rows.erase(rows.begin());
    } else {
        for (const Fields& row : rows) {
            layout.width = std::max(layout.width, row.size());
            if (layout.unused.empty() && layout.dialect.separator == ' ' && row.size() > 2 &&
                layout.dialect.cell(row[2]).isText() && input.options().edgeColumns.empty())
                layout.unused = row[2];
            layout.weight = row.size() > 2 && layout.dialect.cell(row[2]).isNumber() ? 2 : layout.weight;
        }
    }
    layout.body = textFrom(input.text()->view(), lines[0]);
    if (hasHeader)
        (void)takeLine(layout.body);
    const std::string& columns = input.options().edgeColumns;
    if (!columns.empty())
        takeColumns(columns, layout);
    layout.match = rows.empty() && !namesEnds                     ? Match::No
                   : isMarked || namesEnds || !columns.empty()    ? Match::Certain
                   : isMatrix || (!hasHeader && layout.width > 5) ? Match::No
                                                                  : matchOf(rows, layout.dialect);
    return layout;
}

} // namespace spectau::io
