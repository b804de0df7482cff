#include "io/table/table_columns.h"

#include "base/index_list.h"
#include "base/text.h"
#include "data/spectral_table.h"
#include "io/grid/layouts.h"

#include <algorithm>
#include <set>

namespace spectau::io {
namespace {

using Content = GridColumn::Content;
using Columns = std::vector<std::size_t>;

/// How many of the first rows differ from each other in these columns.
std::size_t distinctRowsIn(const Grid& grid, const Columns& columns)
{
    std::set<Fields> seen;
    for (const Fields& row : grid.firstRows) {
        Fields cells;
        for (const std::size_t j : columns)
            cells.push_back(j < row.size() ? row[j] : "");
        seen.insert(std::move(cells));
    }
    return seen.size();
}

bool isUnique(const Grid& grid, std::size_t column)
{
    return distinctRowsIn(grid, {column}) == grid.firstRows.size();
}

template <typename Test>
Columns columnsWhere(const Grid& grid, Test test)
{
    Columns found;
    for (std::size_t j = 0; j < grid.columns.size(); ++j)
        if (test(grid.columns[j]))
            found.push_back(j);
    return found;
}

bool numbersTheRows(const Grid& grid)
{
    const GridColumn& first = grid.columns[0];
    const bool isSaid = first.heading.says(Meaning::Counter) && !toNumber(first.name);
    return grid.hasHeader() && (isSaid || first.heading.key.empty()) && grid.columns.size() > 1 &&
           !grid.columns[1].heading.says(Meaning::Position) && grid.counts(0) && grid.firstNumbersIn(0)[0] <= 1;
}

/// Whether a first column of numbers names the rows.
bool startsWithNumericIds(const Grid& grid)
{
    const GridColumn& first = grid.columns[0];
    if (!grid.hasHeader() || grid.columns.size() < 2)
        return false;
    if (first.name.empty() || first.heading.says(Meaning::Id, Meaning::Wavelength) || numbersTheRows(grid) ||
        (!toNumber(first.name) && grid.columns.size() > 3 && hasNumbersForNames(grid, 1)))
        return true;
    // R calls a column with no heading X or ...1; but beside X2 or Y, or gene_2, such a name is a variable's.
    const Heading& next = grid.columns[1].heading;
    const bool isOneOfLike = next.says(Meaning::Position, Meaning::Gene) || next.key == "x2" || toNumber(first.name);
    return (first.heading.says(Meaning::Gene) || isOneOf(first.name, {"x", "x1", "...1"})) && !isOneOfLike &&
           first.content == Content::Whole && isUnique(grid, 0);
}

std::optional<std::size_t> idColumnOf(const Grid& grid)
{
    const std::vector<GridColumn>& columns = grid.columns;
    const Columns headed = columnsWhere(grid, [](const GridColumn& each) {
        return each.heading.says(Meaning::Id) || (each.heading.says(Meaning::Gene) && each.holdsText());
    });
    // A clustered table (CDT) has the tree's nodes first, and R or pandas the numbers of the rows.
    const bool hasTextNext = columns.size() > 1 && columns[1].holdsText();
    if ((columns[0].heading.key == "gid" && columns.size() > 1 && (columns[0].name == "GID" || hasTextNext)) ||
        (numbersTheRows(grid) && (hasTextNext || columns[1].heading.says(Meaning::Id, Meaning::Wavelength)) &&
         isUnique(grid, 1)))
        return 1;
    const bool holdsNames = !columns[0].holdsNumbers() && columns[0].content != Content::Empty;
    if (holdsNames && !columns[0].heading.says(Meaning::Id, Meaning::Gene) && !isUnique(grid, 0))
        for (const std::size_t j : headed)
            if (isUnique(grid, j))
                return j;
    // Before a spectrum, a few names that repeat are classes.
    if (holdsNames && columns.size() > 20 && hasNumbersForNames(grid, 1) &&
        8 * distinctRowsIn(grid, {0}) <= grid.firstRows.size())
        return std::nullopt;
    if (holdsNames || startsWithNumericIds(grid))
        return 0;
    if (!headed.empty())
        return headed[0];

    // Else it is the one column of text, or the one with no heading, if no two rows are alike in it.
    const Columns others = columnsWhere(grid, [&](const GridColumn& each) {
        return each.holdsText() || (grid.hasHeader() && each.name.empty() && each.content == Content::Whole);
    });
    const bool isId = others.size() == 1 && grid.firstRows.size() > 8 && isUnique(grid, others[0]);
    return isId ? std::optional(others[0]) : std::nullopt;
}

/// Samples may be called by their initials, or start and end. Then others have such names too, or the numbers do not
/// fit.
bool couldNameSample(const Grid& grid, std::size_t column)
{
    const std::string& key = grid.columns[column].heading.key;
    if (key == "start" || key == "end") {
        const Columns starts = columnsMatching("start", grid);
        const Columns ends = columnsMatching("end", grid);
        const bool hasPlace = !columnsMatching("chr*", grid).empty() || !columnsMatching("chr", grid).empty() ||
                              !columnsMatching("strand", grid).empty() || !columnsMatching("seqnames", grid).empty();
        return !hasPlace &&
               (starts.empty() || ends.empty() || grid.columns[column].content != Content::Whole ||
                !std::ranges::equal(grid.firstNumbersIn(starts[0]), grid.firstNumbersIn(ends[0]), std::less()));
    }
    const auto hasInitials = [](const GridColumn& each) {
        return each.holdsNumbers() && each.name.size() == 2 && std::ranges::none_of(each.name, isDigit) &&
               !each.heading.says(Meaning::Test, Meaning::Summary, Meaning::Extent, Meaning::Id);
    };
    return key.size() == 2 && !grid.columns[column].heading.says(Meaning::Id) &&
           std::ranges::any_of(grid.columns, hasInitials);
}

/// The columns of numbers that describe the rows, and are no samples.
Columns describingColumns(const Grid& grid, std::optional<std::size_t> id)
{
    const auto has = [&](std::string_view key) { return !columnsMatching(key, grid).empty(); };
    const bool isOfGenes = (has("start") && has("end") && (grid.columnThatSays(Meaning::Feature) || has("strand"))) ||
                           (id && (grid.columns[*id].heading.says(Meaning::Gene) ||
                                   (*id < grid.firstRows[0].size() && grid.firstRows[0][*id].starts_with("ENS"))));
    const bool hasTests = grid.columnThatSays(Meaning::Test).has_value();
    const auto isTest = [&](std::size_t j) {
        return j < grid.columns.size() && grid.columns[j].heading.says(Meaning::Test);
    };
    // Beside a spectrum under its wavelengths stand the values that it is to predict.
    const auto isBand = [](const GridColumn& each) {
        return isNumberWithEitherMark(each.name) || BandHeading::of(each.name).has_value();
    };
    const std::size_t bands = columnsWhere(grid, isBand).size();
    const bool areSpectra = bands >= 10 && 3 * bands > 2 * grid.columns.size();

    Columns found;
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        const Heading& heading = grid.columns[j].heading;
        // A sample may well be called B.
        const bool sumsUp =
            hasTests && heading.says(Meaning::Summary) && (heading.key.size() > 2 || isTest(j - 1) || isTest(j + 1));
        if (grid.columns[j].holdsNumbers() && j != id && !couldNameSample(grid, j) &&
            (heading.says(Meaning::Id, Meaning::Feature, Meaning::Test) || sumsUp ||
             (areSpectra && !isBand(grid.columns[j])) || (isOfGenes && heading.says(Meaning::Extent)) ||
             (j == 0 && numbersTheRows(grid)) ||
             (heading.says(Meaning::Wavelength) && id && grid.columns[*id].heading.says(Meaning::Wavelength))))
            found.push_back(j);
    }
    return found;
}

/// The roles of a table with a row for each value. Without `isAsked`, the headings must name the genes and samples.
std::optional<std::vector<Role>> longRolesOf(const Grid& grid, bool isAsked)
{
    const auto names = [](const GridColumn& each) { return each.holdsText() || each.content == Content::Whole; };
    const Columns genes = columnsWhere(grid, [&](const auto& c) { return names(c) && c.heading.says(Meaning::Gene); });
    const Columns samples =
        columnsWhere(grid, [&](const auto& c) { return names(c) && c.heading.says(Meaning::SampleName); });
    Columns keys = columnsWhere(grid, std::mem_fn(&GridColumn::holdsText));
    if (!genes.empty() && !samples.empty())
        keys = {genes[0], samples[0]};
    else if (!isAsked || keys.size() < 2)
        return std::nullopt;
    keys.resize(2);

    Columns numbers = columnsWhere(grid, std::mem_fn(&GridColumn::holdsNumbers));
    std::erase_if(numbers,
                  [&](std::size_t j) { return j == keys[0] || j == keys[1] || (j == 0 && numbersTheRows(grid)); });
    const auto amount =
        std::ranges::find_if(numbers, [&](std::size_t j) { return grid.columns[j].heading.says(Meaning::Amount); });
    if ((amount == numbers.end() && numbers.size() != 1) || (isUnique(grid, keys[0]) && isUnique(grid, keys[1])))
        return std::nullopt;
    std::vector<Role> roles(grid.columns.size(), Role::Annotation);
    roles[keys[0]] = Role::Id;
    roles[keys[1]] = Role::Sample;
    roles[amount == numbers.end() ? numbers[0] : *amount] = Role::Value;
    return roles;
}

/// With no telling headings, a table is long if its ids repeat, and differ by a second column of text.
bool looksLong(const Grid& grid)
{
    const Columns texts = columnsWhere(grid, std::mem_fn(&GridColumn::holdsText));
    const std::size_t rows = grid.firstRows.size();
    return texts.size() == 2 && grid.columns.size() == 3 && distinctRowsIn(grid, texts) == rows &&
           2 * distinctRowsIn(grid, {texts[0]}) <= rows && grid.columnThatSays(Meaning::Amount);
}

std::vector<Role> wideRolesOf(const Grid& grid, Input& input)
{
    std::vector<Role> roles;
    for (const GridColumn& column : grid.columns) {
        const bool isEmpty = column.content == Content::Empty;
        if (isEmpty && grid.hasHeader() && column.name.empty() && column.isSparse)
            roles.push_back(Role::Annotation);
        else
            roles.push_back(column.holdsNumbers() || isEmpty ? Role::Value : Role::Annotation);
    }
    if (startsWithPositions(grid)) {
        roles[0] = roles[1] = Role::Annotation;
        return roles;
    }
    const std::optional<std::size_t> id = idColumnOf(grid);
    if (id)
        roles[*id] = Role::Id;

    // A table of nothing but statistics is meant to be analysed.
    const Columns describing = describingColumns(grid, id);
    if (std::ssize(describing) == std::ranges::count(roles, Role::Value))
        return roles;
    std::vector<std::string> names;
    for (const std::size_t j : describing) {
        roles[j] = Role::Annotation;
        if (!grid.columns[j].stated)
            names.push_back(grid.labelOf(j));
    }
    if (!names.empty())
        input.assumptions.push_back(
            done(Phrase::format("By their headings, these describe the rows and are no data: {}.", listed(names, 8)),
                 "roles", "If one is a measurement like the others, give it the role value with --roles."));
    return roles;
}

void obeyOptions(const Grid& grid, std::vector<Role>& roles, Input& input)
{
    const ReadOptions& options = input.options();
    std::vector<Choice>& offers = input.offers["id-column"] = {{"none", "None"}};
    for (std::size_t j = 0; j < std::min<std::size_t>(roles.size(), 50); ++j) {
        const std::string& name = grid.columns[j].name;
        offers.push_back(
            {std::to_string(j + 1), fmt::format("Column {} {}", j + 1, name.empty() ? "" : inQuotes(name))});
    }
    const auto release = [&](Role role) {
        for (std::size_t j = 0; j < roles.size(); ++j)
            if (roles[j] == role)
                roles[j] = grid.columns[j].holdsNumbers() ? Role::Value : Role::Annotation;
    };
    if (!options.idColumn.empty()) {
        release(Role::Id);
        const auto named = std::ranges::find(grid.columns, options.idColumn, &GridColumn::name) - grid.columns.begin();
        const std::int64_t number = toInteger(options.idColumn).value_or(named + 1);
        if (number >= 1 && number <= std::ssize(roles))
            roles[std::size_t(number - 1)] = Role::Id;
        else if (options.idColumn != "none")
            throw InputError("it has no column {}; --id-column can be none, a number up to {}, or a name",
                             inQuotes(options.idColumn), roles.size());
    }
    if (!options.textColumns.empty())
        for (const std::uint32_t j : indicesOf(rangesIn(options.textColumns, roles.size(), "text-columns")))
            roles[j] = roles[j] == Role::Id ? Role::Id : Role::Annotation;

    grid.checkStatedRoles(Kind::Table, {Role::Id, Role::Sample, Role::Annotation, Role::Value, Role::LeftOut});
    for (const auto& [column, role] : grid.stated.columns) {
        if (role == Role::Id || role == Role::Sample)
            release(role);
        roles[column - 1] = role;
    }
}

} // namespace

bool hasNumbersForNames(const Grid& grid, std::size_t first)
{
    return grid.columns.size() > first + 1 &&
           std::ranges::all_of(std::span(grid.columns).subspan(first),
                               [](const GridColumn& column) { return isNumberWithEitherMark(column.name); });
}

bool hasWavelengthsForNames(const Grid& grid, std::size_t first)
{
    return hasNumbersForNames(grid, first) &&
           std::ranges::all_of(std::span(grid.columns).subspan(first), [&](const GridColumn& column) {
               const Cell cell = grid.dialect.cell(column.name);
               return isOpticalWavelength(cell.isNumber() ? cell.value : Dialect().cell(column.name).value);
           });
}

bool startsWithPositions(const Grid& grid)
{
    const auto isPosition = [](const GridColumn& column) {
        return column.holdsNumbers() && (column.name.empty() || column.heading.says(Meaning::Position));
    };
    if (grid.columns.size() < 4 || !isPosition(grid.columns[0]) || !isPosition(grid.columns[1]))
        return false;
    return hasNumbersForNames(grid, 2) ||
           (grid.columns.size() == 4 && grid.columns[2].heading.says(Meaning::Wavelength));
}

bool isLongTable(const Grid& grid)
{
    return !grid.firstRows.empty() && longRolesOf(grid, false).has_value();
}

std::vector<Role> rolesOfTableColumns(const Grid& grid, Input& input)
{
    using enum ReadOptions::Shape;
    const std::optional<ReadOptions::Shape> shape = input.options().shape;
    if (shape == Lists || shape == Matrix)
        throw UsageError("that --shape is of a graph, and this is read as a table");
    std::optional<std::vector<Role>> roles;
    if (grid.layout && grid.layout->kind == Kind::Table)
        roles = rolesBy(*grid.layout, grid);
    else if (shape == Long || (!shape && input.options().idColumn.empty()))
        roles = longRolesOf(grid, shape == Long || looksLong(grid));
    if (!roles && shape == Long && !grid.columnStatedAs(Role::Sample) && !startsWithPositions(grid))
        throw InputError("it is not plain which columns of this long table are what")
            .withRemedy("say so, as in --roles 1=id,2=sample,3=value");
    if (!roles)
        roles = wideRolesOf(grid, input);
    obeyOptions(grid, *roles, input);
    return *roles;
}

} // namespace spectau::io
