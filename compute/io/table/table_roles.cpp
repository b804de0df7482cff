#include "io/table/table_roles.h"

#include "base/text.h"
#include "io/grid/layouts.h"
#include "io/grid/profile.h"
#include "io/table/table_columns.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// Moves the rows that pass the test out of the data. Returns the first field of each.
template <typename Test>
std::vector<std::string> leaveOut(TableRoles& table, Role role, Test test)
{
    std::vector<std::string> names;
    std::erase_if(table.rows, [&](std::string_view row) {
        if (!test(row))
            return false;
        table.leftOut.push_back({row, role});
        names.emplace_back(table.dialect.split(row)[0]);
        return true;
    });
    return names;
}

/// STAR starts its counts with rows such as N_unmapped, and HTSeq ends them with rows such as __no_feature.
bool isCountersSummary(std::string_view row)
{
    row.remove_prefix(row.starts_with('"') ? 1 : 0);
    return row.starts_with("__") || isOneOf(row.substr(0, row.substr(0, 24).find_first_of(" \t,;|\"")),
                                            {"n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous", "no_feature",
                                             "ambiguous", "too_low_aqual", "not_aligned", "alignment_not_unique"});
}

void leaveOutOtherRows(const Grid& grid, TableRoles& table, Input& input)
{
    if (const auto names = leaveOut(table, Role::Total, isCountersSummary); !names.empty())
        input.tell(done(Phrase::format("Left out {} of the counting program: {}.",
                                       pluralise(names.size(), "summary row"), listed(names))));
    if (!grid.hasHeader() && table.width() == 4 && !grid.firstLines.empty() &&
        grid.firstLines[0].starts_with("N_unmapped")) {
        table.names = {"gene", "unstranded", "forward", "reverse"};
        input.notice("These are STAR's counts of one sample, in three ways. Keep the column that suits its library.");
    }
    if (!grid.layout)
        return;
    std::vector<std::size_t> marks;
    for (const std::string_view pattern : split(grid.layout->rejectedBy, " "))
        std::ranges::copy(columnsMatching(pattern, grid), std::back_inserter(marks));
    Fields fields;
    const auto isRejected = [&](std::string_view row) {
        table.dialect.split(row, fields);
        return std::ranges::any_of(marks, [&](std::size_t j) { return j < fields.size() && fields[j] == "+"; });
    };
    if (const auto names = marks.empty() ? std::vector<std::string>() : leaveOut(table, Role::LeftOut, isRejected);
        !names.empty())
        input.tell(done(Phrase::format("Left out {} that {} marks as a reversed decoy, a contaminant or doubtful: {}.",
                                       pluralise(names.size(), "row"), grid.layout->title, listed(names))));
}

/// Rows above the header that group its columns, and the row of units.
void takeAnnotationsAbove(const Grid& grid, TableRoles& table)
{
    const auto header = std::ranges::find(grid.above, Role::Header, &Grid::Line::role);
    if (header == grid.above.end())
        return;
    const auto groupsColumns = [&](const Grid::Line& line) {
        const Fields fields = table.dialect.split(line.text);
        return line.role == Role::Title && table.dialect.separator != ' ' && fields.size() >= table.width() &&
               std::ranges::count(fields, "") + 1 < std::ssize(fields) && !fields[0].ends_with(':');
    };
    auto first = header;
    while (first != grid.above.begin() && groupsColumns(first[-1]))
        --first;
    for (const Grid::Line& line : std::span(first, grid.above.end()))
        if (line.role != Role::Header && !io::isComment(line.text, "#%"))
            table.annotationRows.push_back(line.text);
}

/// Leading rows, down to the last that is mostly text, describe the columns. So do those that say so by their names.
void takeLeadingAnnotations(const Grid& grid, TableRoles& table, const TextFile& text)
{
    Lines& rows = table.rows;
    const auto numeric = std::size_t(std::ranges::count(table.roles, Role::Value));
    const std::size_t id = table.columnOf(Role::Id).value_or(0);
    std::size_t count = 0;
    // In a narrow table one bad cell is "mostly text", so there the annotations must follow each other.
    for (std::size_t i = 0; i < std::min<std::size_t>(rows.size() * 2 / 3, 60) && (numeric > 2 || i == count); ++i) {
        Fields fields = table.dialect.split(rows[i]);
        fields.resize(std::max(fields.size(), table.width()));
        if (const auto stated = grid.stated.lines.find(grid.stated.lines.empty() ? 0 : text.lineOf(rows[i]));
            stated != grid.stated.lines.end() && stated->second == Role::Value)
            break;
        std::size_t texts = 0;
        std::size_t numbers = 0;
        bool repeatsHeader = true;
        for (std::size_t j = 0; j < table.width(); ++j) {
            const Cell cell = table.dialect.cell(table.roles[j] == Role::Value ? fields[j] : "");
            texts += cell.isText() ? 1 : 0;
            numbers += cell.isNumber() ? 1 : 0;
            repeatsHeader &= fields[j] == table.names[j];
        }
        // A gene's symbol is in capitals or has a digit, as those of TIME, REP1 and AGE would.
        const Heading name = Heading::parse(fields[id]);
        const bool isNamedSo = name.says(Meaning::Design) && fields[id] != toUpper(fields[id]) &&
                               std::ranges::none_of(fields[id], isDigit) &&
                               !grid.columns[id].heading.says(Meaning::Design);
        const bool namesBands =
            hasNumbersForNames(grid, id + 1) &&
            std::ranges::any_of(std::array{"wavelen", "wavenum", "raman shift", "fwhm"},
                                [&](const char* word) { return contains(toLower(fields[id]), word); });
        const bool isSecondHeader =
            table.roles[id] == Role::Id && numbers > 0 &&
            (isNamedSo || namesBands || (!name.key.empty() && name.key == grid.columns[id].heading.key) ||
             (fields[id].empty() && !grid.columns[id].isSparse) || (table.names[id].empty() && name.says(Meaning::Id)));
        const bool isRemark =
            numbers == 0 && grid.columns[id].holdsNumbers() && !table.dialect.cell(fields[id]).isNumber();
        // Orange writes a row of types, and then one of flags.
        const bool holdsFlags = i <= 1 && numbers == 0 && std::ranges::any_of(fields, [](std::string_view field) {
                                    return isOneOf(field, {"class", "meta"});
                                });
        if ((2 * texts > numeric && !repeatsHeader) || isOneOf(fields[0], {"aid", "eweight", "eorder"}) ||
            (i == count && (isSecondHeader || isRemark || holdsFlags)))
            count = i + 1;
    }
    table.annotationRows.insert(table.annotationRows.end(), rows.begin(), rows.begin() + std::ptrdiff_t(count));
    rows.erase(rows.begin(), rows.begin() + std::ptrdiff_t(count));
}

void takeStatedAnnotations(const Grid& grid, TableRoles& table, const TextFile& text)
{
    for (const auto& [line, role] : grid.stated.lines) {
        const auto row = std::ranges::lower_bound(table.rows, line, {}, [&](auto each) { return text.lineOf(each); });
        if (role == Role::Annotation && row != table.rows.end() && text.lineOf(*row) == line) {
            table.annotationRows.push_back(*row);
            table.rows.erase(row);
        }
    }
}

void noticeTop(const Grid& grid, const TableRoles& table, Input& input)
{
    Lines titles;
    for (const Grid::Line& line : grid.above)
        if (line.role == Role::Title && !line.text.starts_with("sep=") &&
            std::ranges::count(table.annotationRows, line.text) == 0)
            titles.push_back(line.text);
    if (!titles.empty())
        input.tell(done(Phrase::format("Skipped {} above the table, starting with {}.",
                                       pluralise(titles.size(), "line"), inQuotes(trimmed(titles[0])))));
    if (grid.header == Grid::Header::NoneByGuess)
        input.tell(assumed("The first line looks like data, so the columns are numbered.", "header",
                           "If it is a header, give --header yes.")
                       .inBrief("No header", "yes"));
    if (grid.header == Grid::Header::Guessed)
        input.assumptions.push_back(assumed("The numbers of the first line are taken as the names of the columns.",
                                            "header", "If they are data, give --header no.")
                                        .inBrief("Has a header", "no"));
}

} // namespace

TableRoles TableRoles::declared(const Grid& grid, Input& input)
{
    if (grid.columns.empty())
        throw InputError("it holds no data, only {}",
                         filledLines(input.text()->view()).empty() ? "blank lines" : "comments");
    TableRoles table{.dialect = grid.dialect,
                     .roles = std::vector(grid.columns.size(), Role::Value),
                     .rows = joinedRows(filledLines(grid.body), grid.dialect, *input.text()),
                     .isDeclared = true};
    input.throwIfCancelled();
    const auto comments = leaveOut(table, Role::Comment, [&](std::string_view row) { return grid.isComment(row); });
    if (!comments.empty())
        input.assumptions.push_back(
            {Phrase::format("{} among the rows taken as a comment, starting with {}.",
                            pluralise(comments.size(), "line is", "lines are"), inQuotes(table.leftOut[0].text))});
    if (table.rows.empty() || grid.firstRows.empty())
        throw InputError("it has a header but no rows of data");

    for (const GridColumn& column : grid.columns)
        table.names.push_back(column.name);
    return table;
}

TableRoles TableRoles::of(const Grid& grid, Input& input)
{
    TableRoles table = declared(grid, input);
    table.isDeclared = false;
    table.zeroIsMissing = grid.layout && grid.layout->zeroIsMissing;
    table.roles = rolesOfTableColumns(grid, input);
    leaveOutOtherRows(grid, table, input);
    takeAnnotationsAbove(grid, table);
    if (grid.hasHeader() && !table.columnOf(Role::Sample))
        takeLeadingAnnotations(grid, table, *input.text());
    takeStatedAnnotations(grid, table, *input.text());
    if (table.rows.empty())
        throw InputError("it has a header but no rows of data");
    noticeTop(grid, table, input);
    return table;
}

TableRoles TableRoles::plain(std::string_view header, Lines rows, const ReadOptions& options)
{
    if (rows.empty())
        throw InputError("it has a header but no rows of data");
    const std::string_view body(rows.front().data(), rows.back().data() + rows.back().size());
    const ReadOptions declared{.separator = contains(header, "\t") ? ReadOptions::Separator::Tab : options.separator,
                               .decimal = options.decimal};
    TableRoles table{
        .dialect = dialectOf(SampledLines::of(body), declared), .rows = std::move(rows), .isDeclared = true};
    table.dialect.missing = options.missing;
    const Fields names = table.dialect.split(header);
    for (std::size_t j = 0; j < filledWidth(names); ++j) {
        table.names.push_back(textOf(names[j]));
        table.roles.push_back(j == 0 ? Role::Id : Role::Value);
    }
    return table;
}

std::optional<std::size_t> TableRoles::columnOf(Role role) const
{
    const auto found = std::ranges::find(roles, role);
    return found == roles.end() ? std::nullopt : std::optional(std::size_t(found - roles.begin()));
}

Match matchAsTable(const Grid& grid)
{
    if ((grid.layout && grid.layout->kind == Kind::Table) || grid.columnStatedAs(Role::Sample))
        return Match::Certain;
    const auto numeric = std::ranges::count_if(grid.columns, &GridColumn::holdsNumbers);
    if (numeric == 0)
        return Match::No;
    const bool hasIds =
        !grid.columns[0].holdsNumbers() || grid.columns[0].heading.says(Meaning::Wavelength, Meaning::Id);
    return hasIds || numeric > 2 || (grid.hasHeader() && std::ranges::any_of(grid.columns, &GridColumn::holdsText))
               ? Match::Likely
               : Match::Possible;
}

} // namespace spectau::io
