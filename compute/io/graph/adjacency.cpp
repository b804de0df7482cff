// A square table whose rows and columns name the same vertices, as a graph. A symmetric one is undirected.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/edge_roles.h"
#include "io/graph/graph_builder.h"
#include "io/table/table_cells.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// Whether a column's heading is a row's name, perhaps as R has changed it: IL.6 for IL-6, X7 or V7 for 7.
bool namesSameVertex(std::string_view heading, std::string_view id)
{
    if (heading.size() == id.size() + 1 && contains("XV", heading.substr(0, 1)))
        heading.remove_prefix(1);
    return std::ranges::equal(heading, id, [](char changed, char given) { return changed == given || changed == '.'; });
}

bool isBareMatrix(const Grid& grid)
{
    const std::size_t size = grid.columns.size();
    const auto isNumeric = [](const GridColumn& column) { return column.holdsNumbers(); };
    if (size < 3 || grid.firstRows.size() != std::min<std::size_t>(size, 200) ||
        !std::ranges::all_of(grid.columns, isNumeric))
        return false;
    // So few columns could also be as many weighted edges.
    bool hasZeroDiagonal = true;
    for (std::size_t i = 0; i < grid.firstRows.size(); ++i)
        hasZeroDiagonal &= i < grid.firstRows[i].size() && grid.dialect.cell(grid.firstRows[i][i]).value == 0;
    return size > 4 || hasZeroDiagonal;
}

bool hasNamedRows(const Grid& grid)
{
    const std::size_t rows = grid.firstRows.size();
    if (!grid.hasHeader() || rows < 2 || rows >= grid.columns.size())
        return false;
    for (std::size_t i = 0; i < rows; ++i)
        if (!namesSameVertex(grid.columns[i + 1].name, textOf(grid.firstRows[i][0])))
            return false;
    return true;
}

/// The names of the vertices are those of the rows, or with none those of the columns.
std::vector<std::string> vertexNamesOf(const Table& table, bool hasIds, Input& input)
{
    std::vector<std::string> names = table.names.toVector();
    if (table.rows() != table.columns() && !(input.isExcerpt() && table.rows() < table.columns()))
        throw InputError("it has {} and {}, and an adjacency matrix must have as many of each",
                         pluralise(table.rows(), "row"), pluralise(table.columns(), "column"));
    for (std::size_t i = 0; i < table.rows() && hasIds; ++i) {
        const std::string id = table.ids[i];
        if (id.empty())
            input.notice(Phrase::format("Vertex {} has no name, and is called by that number.", i + 1));
        else if (!namesSameVertex(names[i], id))
            throw InputError("its row {} and its column {} should name the same vertex", inQuotes(id),
                             inQuotes(names[i]))
                .withRemedy("put the rows and the columns in one order");
        names[i] = id.empty() ? std::to_string(i + 1) : id;
    }
    return names;
}

Dataset readAdjacency(Input& input)
{
    const Grid& grid = input.grid();
    TableRoles roles = TableRoles::declared(grid, input);
    const bool hasIds = hasNamedRows(grid) || grid.columns[0].holdsText();
    if (hasIds)
        roles.roles[0] = Role::Id;
    const Table table = readCells(roles, input);
    grid.report(roles.roles, roles.leftOut, input);
    const std::vector<std::string> names = vertexNamesOf(table, hasIds, input);
    if (!hasIds && !input.options().shape)
        input.assumptions.push_back({"It is a square of numbers, and is read as an adjacency matrix.", "shape"});

    std::vector<double> cells = table.values.toVector();
    std::ranges::replace_if(
        cells, [](double cell) { return std::isnan(cell); }, 0);
    const std::size_t count = table.columns();
    bool isSymmetric = table.rows() == count && !input.options().directed;
    for (std::size_t i = 0; i < cells.size() && isSymmetric; ++i)
        isSymmetric = cells[i] == cells[i % count * count + i / count];

    GraphBuilder graph;
    for (const std::string& name : names)
        (void)graph.vertex(name);
    if (graph.vertexCount() < count)
        throw InputError("its columns must name each vertex once");
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i] == 0 || (isSymmetric && i % count < i / count))
            continue;
        graph.addEdge(std::uint32_t(i / count), std::uint32_t(i % count), !isSymmetric);
        if (cells[i] != 1)
            graph.setWeight(cells[i]);
    }
    return graph.build(input);
}

} // namespace

bool isAdjacencyMatrix(const Grid& grid, const ReadOptions& options)
{
    if (options.shape || !options.edgeColumns.empty())
        return options.shape == ReadOptions::Shape::Matrix;
    return hasNamedRows(grid) || isBareMatrix(grid);
}

Reader adjacencyReader()
{
    // It is a table as well, so it is a graph only where one is asked for.
    const auto match = [](const Input& input) {
        const bool isAsked = input.wantedKinds == std::vector{Kind::Graph} || input.options().shape;
        return isAsked && isAdjacencyMatrix(input.grid(), input.options()) ? Match::Certain : Match::No;
    };
    return {.format = "adjacency",
            .title = "Adjacency matrix",
            .kinds = {Kind::Graph},
            .match = match,
            .read = readAdjacency,
            .endings = {".csv", ".tsv", ".txt"},
            .options = gridOptions({"separator", "shape"})};
}

} // namespace spectau::io
