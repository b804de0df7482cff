#include "io/grid/grid.h"

#include "base/text.h"
#include "io/grid/layouts.h"
#include "io/grid/profile.h"
#include "io/reader.h"

#include <algorithm>

namespace spectau::io {

bool Grid::isComment(std::string_view line) const
{
    if (!io::isComment(line, "#%;"))
        return header == Header::Certain && line == headerLine;
    line = trimmed(line);
    const bool standsApart = line.size() == 1 || isBlank(line[1]) || line[1] == line[0];
    if (line[0] == ';' && dialect.separator == ';')
        return line.size() > 1 && isBlank(line[1]);
    if (standsApart || columns.empty() || !columns[0].holdsText() ||
        (dialect.separator == ' ' && !hasHeader() && !hasMarkedNames))
        return true;
    const Fields fields = dialect.split(line);
    return fields.size() < columns.size() || filledWidth(fields) > columns.size() || fitOf(fields, *this).misses > 0;
}

std::optional<std::size_t> Grid::columnThatSays(Meaning meaning) const
{
    const auto found =
        std::ranges::find_if(columns, [&](const GridColumn& each) { return each.heading.says(meaning); });
    return found == columns.end() ? std::nullopt : std::optional(std::size_t(found - columns.begin()));
}

std::optional<std::size_t> Grid::columnStatedAs(Role role) const
{
    const auto found = std::ranges::find(columns, role, &GridColumn::stated);
    return found == columns.end() ? std::nullopt : std::optional(std::size_t(found - columns.begin()));
}

std::string Grid::labelOf(std::size_t column) const
{
    const bool isNamed = column < columns.size() && !columns[column].name.empty();
    return isNamed ? columns[column].name : fmt::format("Column {}", column + 1);
}

std::vector<double> Grid::firstNumbersIn(std::size_t column) const
{
    std::vector<double> numbers;
    for (const Fields& row : firstRows)
        if (const Cell cell = dialect.cell(column < row.size() ? numberIn(row[column], dialect) : ""); cell.isNumber())
            numbers.push_back(cell.value);
    return numbers;
}

bool Grid::counts(std::size_t column) const
{
    const std::vector<double> numbers = firstNumbersIn(column);
    const auto skips = [](double number, double next) { return next != number + 1; };
    return columns[column].content == GridColumn::Content::Whole && numbers.size() > 1 &&
           std::ranges::adjacent_find(numbers, skips) == numbers.end();
}

Lines Grid::preamble() const
{
    Lines lines;
    for (const Line& line : above)
        lines.push_back(trimmed(trimmed(line.text).substr(io::isComment(line.text, "#%;") ? 1 : 0)));
    return lines;
}

void Grid::checkStatedRoles(Kind kind, std::initializer_list<Role> possible) const
{
    for (const auto& [column, role] : stated.columns) {
        if (column > columns.size())
            throw InputError("--roles names column {}, and it has only {}", column, columns.size());
        if (std::ranges::count(possible, role) == 0)
            throw InputError("--roles makes column {} the {}, which {} does not have", column, nameOf(role),
                             phraseFor(kind));
    }
}

void Grid::report(const std::vector<Role>& roles, std::vector<Line> rows, Input& input) const
{
    constexpr std::size_t mostRows = 1000;
    const TextFile& text = *input.text();
    const Lines notes = filledLines(footer);
    const std::vector<Line> given = rows;
    for (const Line& line : above)
        if (std::ranges::none_of(given, [&](const Line& row) { return row.text.data() == line.text.data(); }))
            rows.push_back(line);
    for (const std::string_view note : notes)
        rows.push_back({note, Role::LeftOut});
    std::ranges::sort(rows, {}, [](const Line& row) { return row.text.data(); });

    input.roles.clear();
    for (std::size_t j = 0; j < roles.size(); ++j)
        input.roles.push_back({Axis::Column, j + 1, j < columns.size() ? columns[j].name : "", roles[j]});
    const char* counted = text.view().data();
    std::size_t line = text.lineOf(text.view());
    for (const Line& row : std::span(rows).first(std::min(rows.size(), mostRows))) {
        line += std::size_t(std::count(counted, row.text.data(), '\n'));
        counted = row.text.data();
        const std::string quoted = inQuotes(trimmed(row.text));
        input.roles.push_back({Axis::Row, line, quoted.substr(1, quoted.size() - 2), row.role});
    }
    for (const auto& [number, role] : stated.lines)
        if (role == Role::LeftOut)
            input.roles.push_back({Axis::Row, number, "", role});

    if (!notes.empty())
        input.tell(done(Phrase::format("Left out {} below the data, starting with {}.", pluralise(notes.size(), "line"),
                                       inQuotes(trimmed(notes[0])))));
    if (layout)
        input.assumptions.push_back(done(Phrase::format("Its columns are those of {}.", layout->title), "roles"));
}

std::string_view withoutRemark(std::string_view line)
{
    return contains(line, "\"") ? line : line.substr(0, std::min(line.find(" # "), line.find("\t# ")));
}

std::string_view together(const Fields& row, Range columns)
{
    // An empty field may be one that was added, and lie in no line.
    if (columns.end > row.size() || row[columns.begin].empty() || row[columns.end - 1].empty())
        return {};
    const std::string_view last = row[columns.end - 1];
    return {row[columns.begin].data(), last.data() + last.size()};
}

std::string_view numberIn(std::string_view field, const Dialect& dialect)
{
    const std::size_t blank = field.find(' ');
    return blank == std::string_view::npos || dialect.cell(field).isNumber() ? field : field.substr(0, blank);
}

std::string_view unitAfter(const Fields& row, std::size_t column)
{
    if (column >= row.size())
        return {};
    const Fields words = split(row[column], " ");
    const std::string_view next = column + 1 < row.size() ? row[column + 1] : "";
    const std::string_view word = words.size() > 1 ? words[1] : next;
    const std::optional<Measure> unit = Measure::parse(word);
    return unit && unit->quantity != Measure::Of::Other && unit->standsBare && word != "H" && word != "D" && word != "M"
               ? word
               : "";
}

bool isNumberLike(std::string_view field)
{
    const bool hasUnit = contains(field, " ") && toNumber(field.substr(0, field.find(' ')));
    return hasUnit || (std::ranges::any_of(field, isDigit) &&
                       field.find_first_not_of("0123456789.,+-<>=%()' \xC2\xA0\xE2\x80\xAF") == std::string_view::npos);
}

Lines joinedRows(const Lines& lines, const Dialect& dialect, const TextFile& text)
{
    Lines rows;
    Fields fields;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string_view row = lines[i];
        const bool mayBeOpen =
            row.find('"') != std::string_view::npos && std::ranges::count(row, '"') % 2 == 1 && !row.starts_with("# ");
        for (const std::size_t first = i; mayBeOpen && !dialect.split(row, fields);) {
            if (++i == lines.size() || i > first + 50)
                throw text.errorAt(row, "a quote is opened and never closed").withRemedy("close it, or remove it");
            row = {row.data(), lines[i].data() + lines[i].size()};
        }
        rows.push_back(row);
    }
    return rows;
}

} // namespace spectau::io
