// A square table whose rows and columns have the same names, as a graph. A symmetric one is undirected.

#include "base/text.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/table/table_cells.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// It is a table as well, so it is a graph only where one is asked for.
Match matchAdjacency(const Input& input)
{
    const std::vector<std::string_view>& head = input.head();
    if (input.wantedKinds != std::vector{Kind::Graph} || head.size() < 3)
        return Match::No;
    const Dialect dialect = Dialect::of(std::span(head).subspan(1), input.options());
    Fields names = dialect.split(head[0]);
    if (names.size() == dialect.split(head[1]).size() && dialect.cell(names[0]).isNumber())
        return Match::No;
    if (names.size() == dialect.split(head[1]).size())
        names.erase(names.begin());
    const auto namesItsRow = [&](std::string_view line, std::string_view name) {
        return dialect.split(line)[0] == name;
    };
    return names.size() + 1 >= head.size() && std::equal(head.begin() + 1, head.end(), names.begin(), namesItsRow)
               ? Match::Certain
               : Match::No;
}

Dataset readAdjacency(Input& input)
{
    TableLayout layout = TableLayout::of(input);
    layout.roles[0] = TableLayout::Role::Id;
    const Table table = readCells(std::move(layout), input);
    if (table.ids.toVector() != table.names.toVector() && !input.isExcerpt())
        throw InputError("its {} and {} do not have the same names, as those of an adjacency matrix must",
                         pluralise(table.rows(), "row"), pluralise(table.columns(), "column"));
    std::vector<double> cells = table.values.toVector();
    std::ranges::replace_if(
        cells, [](double cell) { return std::isnan(cell); }, 0);
    const std::size_t count = table.columns();
    bool isSymmetric = table.rows() == count && !input.options().directed;
    for (std::size_t i = 0; i < cells.size() && isSymmetric; ++i)
        isSymmetric = cells[i] == cells[i % count * count + i / count];

    GraphBuilder graph;
    for (const std::string& name : table.names.toVector())
        (void)graph.vertex(name);
    if (graph.vertexCount() < count || table.rows() > count)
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

Reader adjacencyReader()
{
    return {.format = "adjacency",
            .title = "Adjacency matrix",
            .kinds = {Kind::Graph},
            .match = matchAdjacency,
            .read = readAdjacency,
            .endings = {".csv", ".tsv", ".txt"}};
}

} // namespace spectau::io
