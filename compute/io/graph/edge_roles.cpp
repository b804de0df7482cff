#include "io/graph/edge_roles.h"

#include "base/text.h"
#include "io/grid/layouts.h"
#include "io/table/table_columns.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

using Form = EdgeRoles::Form;
using Names = std::set<std::string_view>;

/// Returns whether the comments mark the file as a graph, as SNAP's and KONECT's do.
bool readComments(const Grid& grid, EdgeRoles& edges)
{
    bool isKonect = false;
    bool isSnap = false;
    for (const Grid::Line& line : grid.above) {
        const Fields words = isComment(line.text, "#%") ? split(line.text, "#% \t") : Fields();
        if (words.empty())
            continue;
        isSnap |= words[0] == "Nodes:";
        if (words.size() >= 4 && words[0] == "Nodes:" && words[2] == "Edges:")
            edges.declaredEdges = toInteger(words[3]);
        if (isKonect && words.size() == 3 && toInteger(words[0]) && toInteger(words[1]) && !edges.declaredEdges) {
            edges.declaredEdges = toInteger(words[0]);
            edges.firstSide = edges.firstSide ? toInteger(words[1]) : std::nullopt;
        }
        const bool startsKonect = line.text.starts_with('%') && isOneOf(words[0], {"sym", "asym", "bip"});
        if (startsKonect || isOneOf(words[0], {"directed", "undirected"})) {
            edges.isDirected = isOneOf(words[0], {"directed", "asym"});
            edges.statesDirection = true;
            edges.firstSide = words[0] == "bip" ? std::optional(0) : std::nullopt;
            isKonect = startsKonect;
        }
    }
    return isKonect || isSnap;
}

Names namesInColumn(const Grid& grid, std::size_t column)
{
    Names names;
    for (const Fields& row : grid.firstRows)
        if (column < row.size())
            names.insert(row[column]);
    return names;
}

std::size_t sharedBy(const Names& some, const Names& others)
{
    return std::size_t(std::ranges::count_if(some, [&](std::string_view name) { return others.contains(name); }));
}

template <typename Test>
bool mostRows(const Grid& grid, Test test)
{
    return 10 * std::size_t(std::ranges::count_if(grid.firstRows, test)) >= 9 * grid.firstRows.size();
}

/// "TP53 activates MDM2": the middle column names no vertex, and the last does.
bool hasRelationBetween(const Grid& grid, std::size_t first)
{
    if (grid.columns.size() < first + 3 || !grid.columns[first + 1].holdsText())
        return false;
    const Names sources = namesInColumn(grid, first);
    const Names middle = namesInColumn(grid, first + 1);
    const Names last = namesInColumn(grid, first + 2);
    return grid.columns[first + 1].heading.says(Meaning::Relation, Meaning::Direction) ||
           (sharedBy(middle, sources) == 0 && sharedBy(middle, last) == 0 && sharedBy(last, sources) > 0 &&
            middle.size() <= last.size() && 2 * middle.size() <= grid.firstRows.size());
}

/// In "TF,target,source" the source is a database: it follows the target, repeats, and names no vertex.
bool tellsProvenance(const Grid& grid, std::size_t source, std::size_t target)
{
    const Names sources = namesInColumn(grid, source);
    return target > 0 && source > target && grid.columns[target - 1].holdsText() &&
           !grid.columns[target - 1].heading.says(Meaning::Direction, Meaning::Relation, Meaning::Id) &&
           sources.size() <= namesInColumn(grid, target - 1).size() &&
           sharedBy(sources, namesInColumn(grid, target)) == 0;
}

void findEnds(const Grid& grid, EdgeRoles& edges)
{
    const auto from = grid.columnThatSays(Meaning::Source);
    const auto to = grid.columnThatSays(Meaning::Target);
    if (grid.layout && grid.layout->kind == Kind::Graph) {
        const std::vector<Role> roles = rolesBy(*grid.layout, grid);
        edges.from = std::size_t(std::ranges::find(roles, Role::Source) - roles.begin());
        edges.to = std::size_t(std::ranges::find(roles, Role::Target) - roles.begin());
        if (const auto weight = std::ranges::find(roles, Role::Weight); weight != roles.end())
            edges.weight = std::size_t(weight - roles.begin());
        edges.isDirected = !grid.layout->isUndirected;
        edges.statesDirection = edges.areEndsKnown = true;
    } else if (from && to && tellsProvenance(grid, *from, *to)) {
        edges.from = *to - 1;
        edges.to = *to;
    } else if (from && to && grid.columns[*from].content != GridColumn::Content::Date &&
               (!grid.columns[*from].heading.says(Meaning::Gene) || grid.columns[*from].holdsText() || *from == 0)) {
        edges.from = *from;
        edges.to = *to;
        edges.areEndsKnown = true;
    } else {
        // R and pandas write the numbers of the rows first, under no heading.
        const GridColumn& first = grid.columns[0];
        const bool numbersRows = edges.hasHeader && grid.columns.size() > 2 &&
                                 (first.heading.key.empty() || first.heading.says(Meaning::Counter, Meaning::Id)) &&
                                 first.holdsNumbers() && namesInColumn(grid, 0).size() == grid.firstRows.size() &&
                                 (first.name.empty() || grid.counts(0));
        edges.from = numbersRows ? 1 : 0;
        edges.to = edges.from + (hasRelationBetween(grid, edges.from) ? 2 : 1);
    }
}

bool holdsTypes(const Grid& grid, std::size_t column)
{
    const std::size_t values = namesInColumn(grid, column).size();
    return grid.columns[column].holdsText() &&
           (grid.columns[column].heading.says(Meaning::Relation, Meaning::Direction) ||
            (values <= 12 && 2 * values <= grid.firstRows.size()));
}

void takeHeadedColumns(const Grid& grid, EdgeRoles& edges)
{
    edges.width = std::max<std::size_t>(grid.columns.size(), 2);
    if (const auto weight = grid.columnThatSays(Meaning::Weight))
        edges.weight = weight;
    const auto statesDirection = [](std::string_view word) {
        return isOneOf(word, {"", "directed", "undirected", "mutual"});
    };
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        const GridColumn& column = grid.columns[j];
        if (column.heading.says(Meaning::Direction) && column.holdsText() &&
            std::ranges::all_of(namesInColumn(grid, j), statesDirection))
            edges.direction = j;
        else if (column.holdsNumbers() && !isOneOf(column.name, {"", "id"}))
            edges.attributes[column.name] = j;
        else if (holdsTypes(grid, j))
            edges.types[column.name] = j;
    }
}

/// Rows that differ in length, each with another vertex first, are lists of neighbours.
Form formOfBareRows(const Grid& grid, const Input& input)
{
    const Rows& rows = grid.firstRows;
    if (mostRows(grid, [](const Fields& row) { return row.size() > 2 && row[2].starts_with('{'); }))
        return Form::Dictionaries;
    if (input.plainPath().extension() == ".adjlist")
        return Form::Lists;
    const auto [shortest, longest] = std::ranges::minmax(rows, {}, &Fields::size);
    const Names firsts = namesInColumn(grid, 0);
    if (longest.size() < 3 || shortest.size() == longest.size() || firsts.size() < rows.size())
        return Form::Columns;
    const auto isMeasured = [&](const Fields& row) {
        return std::ranges::any_of(
            row, [&](auto field) { return grid.dialect.cell(field).isNumber() && !toInteger(field); });
    };
    const bool areNames = grid.columns[0].holdsText();
    if (std::ranges::any_of(rows, isMeasured) || (areNames && grid.columns.back().holdsNumbers()))
        return Form::Columns;
    if (longest.size() > 4 || shortest.size() == 1)
        return Form::Lists;
    if (sharedBy(namesInColumn(grid, 2), firsts) == 0)
        return Form::Columns;
    return areNames && grid.dialect.separator != ' ' ? Form::Lists : Form::Unclear;
}

/// With no header, a number after the ends is the weight, unless it is a time.
void takeBareColumns(const Grid& grid, EdgeRoles& edges)
{
    for (const Fields& row : grid.firstRows)
        edges.width = std::max(edges.width, row.size());
    edges.width = std::max(edges.width, grid.columns.size());
    const std::vector<double> numbers = grid.firstNumbersIn(edges.to + 1);
    const auto isUnixTime = [](double value) {
        return (value > 6e8 && value < 2.2e9) || (value > 6e11 && value < 2.2e12);
    };
    if (!numbers.empty())
        (std::ranges::all_of(numbers, isUnixTime) ? edges.time : edges.weight) = edges.to + 1;
    if (edges.time)
        edges.attributes["time"] = *edges.time;
    if (edges.to == edges.from + 2)
        edges.types["relation"] = edges.from + 1;
}

void obeyEdgeOptions(const Grid& grid, const ReadOptions& options, EdgeRoles& edges)
{
    if (!options.edgeColumns.empty()) {
        std::vector<std::size_t> columns;
        for (const std::string_view piece : split(options.edgeColumns, ","))
            columns.push_back(std::size_t(toInteger(piece).value_or(0) - 1));
        if (columns.size() < 2 || columns.size() > 3 || std::ranges::max(columns) >= edges.width ||
            columns[0] == columns[1])
            throw InputError("--edge-columns must be two or three of its {}, such as 1,2, not {}",
                             pluralise(edges.width, "column"), inQuotes(options.edgeColumns));
        edges.from = columns[0];
        edges.to = columns[1];
        edges.weight = columns.size() == 3 ? std::optional(columns[2]) : std::nullopt;
        edges.areEndsKnown = true;
    }
    const auto from = grid.columnStatedAs(Role::Source);
    const auto to = grid.columnStatedAs(Role::Target);
    // To make the target the source is to swap the two.
    const std::pair before(edges.from, edges.to);
    edges.from = from.value_or(to == before.first ? before.second : before.first);
    edges.to = to.value_or(from == before.second ? before.first : before.second);
    edges.areEndsKnown |= from || to;
    if (const auto weight = grid.columnStatedAs(Role::Weight))
        edges.weight = weight;
    else if (edges.weight && *edges.weight < grid.columns.size() && grid.columns[*edges.weight].stated)
        edges.weight.reset();
    if (edges.weight == edges.from || edges.weight == edges.to)
        edges.weight.reset();
    if (edges.time == edges.weight)
        edges.time.reset();
    const auto isTaken = [&](const auto& each) {
        const std::size_t j = each.second;
        return j == edges.from || j == edges.to || j == edges.weight ||
               (j < grid.columns.size() && grid.columns[j].stated == Role::LeftOut);
    };
    std::erase_if(edges.attributes, isTaken);
    std::erase_if(edges.types, isTaken);
}

/// Whether the ends could name vertices: no times, no measurements, and both numbers or both names.
bool hasPairsOfIds(const Grid& grid, const EdgeRoles& edges)
{
    using enum GridColumn::Content;
    const auto isMeasurement = [&](std::string_view field) {
        const Cell cell = grid.dialect.cell(field);
        return cell.isNumber() && (cell.value != std::floor(cell.value) || cell.value < 0);
    };
    const auto isPair = [&](const Fields& row) {
        return row.size() > edges.to && !isMeasurement(row[edges.from]) && !isMeasurement(row[edges.to]) &&
               grid.dialect.cell(row[edges.from]).isNumber() == grid.dialect.cell(row[edges.to]).isNumber();
    };
    const GridColumn& first = grid.columns[edges.from];
    return first.content != Date && first.content != TimeOfDay && !first.heading.says(Meaning::Wavelength) &&
           !(edges.hasHeader && first.holdsNumbers() && first.heading.says(Meaning::Time)) && mostRows(grid, isPair);
}

/// "5,772" on every line is a reading with a decimal comma.
bool areDecimalReadings(const Grid& grid)
{
    const std::size_t decimals = grid.firstRows[0].back().size();
    const auto isReading = [&](const Fields& row) {
        return row.size() == 2 && row[0].size() < decimals && row[1].size() == decimals && toInteger(row[1]);
    };
    return grid.dialect.separator == ',' && grid.firstRows.size() > 5 && decimals > 2 &&
           std::ranges::all_of(grid.firstRows, isReading);
}

/// A vertex is usually named more than once; the first column of a table or a log never repeats.
bool repeatsIds(const Grid& grid, const EdgeRoles& edges)
{
    const Names tails = namesInColumn(grid, edges.from);
    const Names heads = namesInColumn(grid, edges.to);
    const std::size_t rows = grid.firstRows.size();
    // A coarse reading repeats too, but then time rises.
    const bool headsRepeat = !std::ranges::is_sorted(grid.firstNumbersIn(edges.from)) && 2 * heads.size() < rows;
    return tails.size() < rows || headsRepeat || 2 * sharedBy(heads, tails) > heads.size();
}

/// How much rows with no telling header look like edges.
Match matchOfRows(const Grid& grid, const EdgeRoles& edges)
{
    const bool areNames = grid.columns[edges.from].holdsText();
    if (edges.form != Form::Columns)
        return edges.form == Form::Unclear && !areNames ? Match::Possible : Match::Likely;
    if (!hasPairsOfIds(grid, edges) || (grid.firstRows.size() == 1 && areNames) ||
        (!edges.hasHeader && edges.width > 5))
        return Match::No;
    const std::size_t width = grid.columns.size() - edges.from;
    if (areDecimalReadings(grid) || width > 4 || isLongTable(grid) || hasNumbersForNames(grid, 1))
        return Match::Possible;
    if (areNames) // With four columns, they may as well be the ids and symbols of a table.
        return width < 4 ? Match::Likely : Match::Possible;
    return repeatsIds(grid, edges) ? Match::Likely : Match::Possible;
}

} // namespace

EdgeRoles EdgeRoles::of(const Grid& grid, const Input& input)
{
    EdgeRoles edges;
    const ReadOptions& options = input.options();
    if (grid.firstRows.empty() || (grid.columns.size() < 2 && options.shape != ReadOptions::Shape::Lists))
        return edges;
    const bool isMarked = readComments(grid, edges);
    // Any comment may have as many words as there are columns.
    edges.hasHeader = grid.header == Grid::Header::Comment ? grid.layout || (grid.columnThatSays(Meaning::Source) &&
                                                                             grid.columnThatSays(Meaning::Target))
                                                           : grid.hasHeader();
    findEnds(grid, edges);
    if (edges.hasHeader)
        takeHeadedColumns(grid, edges);
    else
        takeBareColumns(grid, edges);
    obeyEdgeOptions(grid, options, edges);
    if (options.shape == ReadOptions::Shape::Lists)
        edges.form = Form::Lists;
    else if (!edges.hasHeader && !edges.areEndsKnown && !options.shape && !isMarked)
        edges.form = formOfBareRows(grid, input);
    if (edges.form != Form::Columns)
        edges.types.clear();

    if (edges.areEndsKnown || isMarked || options.shape == ReadOptions::Shape::Lists)
        edges.match = Match::Certain;
    else if (!isAdjacencyMatrix(grid, options))
        edges.match = matchOfRows(grid, edges);
    return edges;
}

void EdgeRoles::report(const Grid& grid, Input& input) const
{
    grid.checkStatedRoles(Kind::Graph, {Role::Source, Role::Target, Role::Weight, Role::Annotation, Role::LeftOut});
    std::vector<Role> roles(width, form == Form::Lists ? Role::Target : Role::LeftOut);
    roles[from] = Role::Source;
    roles[to] = Role::Target;
    if (form == Form::Dictionaries)
        roles = {Role::Source, Role::Target, Role::Weight};
    if (form == Form::Columns) {
        for (const auto& [name, column] : attributes)
            roles[column] = column == time ? Role::Time : Role::Annotation;
        for (const auto& [name, column] : types)
            roles[column] = Role::Annotation;
        if (weight)
            roles[*weight] = Role::Weight;
        if (direction)
            roles[*direction] = Role::Annotation;
    }
    grid.report(roles, {}, input);

    if (const auto title = std::ranges::find(grid.above, Role::Title, &Grid::Line::role); title != grid.above.end())
        input.tell(done(Phrase::format("Skipped line {}, {}, which is not an edge.", input.text()->lineOf(title->text),
                                       inQuotes(title->text))));
    if (form == Form::Lists && !input.options().shape)
        input.tell(assumed("Its rows differ in length, so each is read as a vertex and its neighbours.", "shape",
                           "If each is one edge, give --shape plain.")
                       .inBrief("Lists of neighbours", "plain"));
    if (form != Form::Columns)
        return;
    if (hasHeader && !areEndsKnown && !input.options().header)
        input.tell(
            assumed(Phrase::format("Took {} as a header, and columns {} and {} as the ends of each edge. --header no "
                                   "and --edge-columns overrule that.",
                                   inQuotes(grid.headerLine), from + 1, to + 1),
                    "header")
                .inBrief("Has a header", "no"));
    else if (!areEndsKnown && to > from + 1)
        input.tell(
            assumed(Phrase::format("Column {} is taken as the relation between the ends.", from + 2), "edge-columns"));
    if (time)
        input.tell(assumed(Phrase::format("Column {} holds Unix times, so it is not taken for weights.", *time + 1),
                           "edge-columns"));
    else if (!weight && !attributes.empty())
        input.tell(
            assumed(Phrase::format(
                        "No column is called weight, so the edges have none. --weights can name a column, "
                        "such as {}.",
                        inQuotes(attributes.contains("combined_score") ? "combined_score" : attributes.begin()->first)),
                    "weights")
                .inBrief("No weights"));

    std::vector<std::string> unused;
    for (std::size_t j = 0; j < roles.size(); ++j)
        if (roles[j] == Role::LeftOut && (j >= grid.columns.size() || !grid.columns[j].stated))
            unused.push_back(hasHeader ? grid.labelOf(j) : fmt::format("column {}", j + 1));
    if (!hasHeader && !areEndsKnown && grid.dialect.separator == ' ' && to == 1 && width > 2 &&
        roles[2] == Role::LeftOut)
        input.notice("What follows the two ends is not used. A name with a space in it needs quotes.", "edge-columns");
    else if (!unused.empty())
        input.assumptions.push_back(done(Phrase::format("These are not used: {}.", listed(unused)), "roles"));
}

} // namespace spectau::io
