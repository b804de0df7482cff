#include "analyses/graph/columns.h"

#include "base/error.h"
#include "base/text.h"
#include "data/topology.h"

#include <algorithm>

namespace spectau::graph {
namespace {

std::string asIdentifier(std::string_view heading)
{
    std::string name = toLower(heading);
    std::ranges::replace_if(
        name, [](char c) { return !isDigit(c) && (c < 'a' || c > 'z'); }, '_');
    return name;
}

/// `owners` is "vertices" or "edges".
std::size_t placeAmong(const std::vector<std::string>& headings, std::string_view name, std::string_view owners)
{
    if (const auto exact = std::ranges::find(headings, name); exact != headings.end())
        return std::size_t(exact - headings.begin());
    std::vector<std::string> alike;
    std::ranges::copy_if(headings, std::back_inserter(alike),
                         [&](const std::string& heading) { return asIdentifier(heading) == asIdentifier(name); });
    if (alike.size() == 1)
        return std::size_t(std::ranges::find(headings, alike[0]) - headings.begin());
    if (!alike.empty())
        throw InputError("the column {} of the {} could be any of {}", inQuotes(name), owners, listed(alike))
            .withRemedy("choose one with --param {}=HEADING", name);
    throw InputError("the {} have no column {}; they have {}", owners, inQuotes(name),
                     headings.empty() ? "none" : listed(headings, 20));
}

std::vector<double> numbersIn(const Annotation& column, const Labels& ids)
{
    std::vector<double> values(ids.size(), missingValue);
    for (std::size_t v = 0; v < values.size(); ++v) {
        const std::string text = column.values[v];
        if (isMissingWord(text))
            continue;
        const std::optional<double> number =
            isOneOf(text, {"true", "false"}) ? double(isOneOf(text, {"true"})) : toNumber(text);
        if (!number)
            throw InputError("the column {} of the vertices is not numeric: {} has {}", inQuotes(column.name),
                             inQuotes(ids[v]), inQuotes(text));
        values[v] = *number;
    }
    return values;
}

} // namespace

NamedColumn vertexColumn(const Graph& graph, std::string_view name)
{
    std::vector<std::string> headings;
    for (const Annotation& annotation : graph.annotations())
        headings.push_back(annotation.name);
    std::vector<VertexColumn> degrees = degreesOf(graph);
    std::erase_if(degrees,
                  [&](const VertexColumn& own) { return std::ranges::count(headings, own.name, asIdentifier) > 0; });
    for (const VertexColumn& column : degrees)
        headings.push_back(column.name);
    const std::size_t place = placeAmong(headings, name, "vertices");
    const std::size_t own = graph.annotations().size();
    return {headings[place],
            place < own ? numbersIn(graph.annotations()[place], graph.ids()) : std::move(degrees[place - own].values)};
}

NamedColumn edgeColumn(const Graph& graph, std::string_view name)
{
    const Edges& edges = graph.edges();
    std::vector<std::string> headings;
    if (graph.isWeighted() && isOneOf(name, {"weight"}))
        return {"weight", edges.weights};
    for (const auto& [heading, values] : edges.attributes)
        headings.push_back(heading);
    for (const auto& [heading, types] : edges.types)
        headings.push_back(heading);
    const std::string heading = headings[placeAmong(headings, name, "edges")];
    if (!edges.attributes.contains(heading))
        throw InputError("the column {} of the edges is not numeric: it has {}", inQuotes(heading),
                         inQuotes(edges.types.at(heading).names.back()));
    return {heading, edges.attributes.at(heading)};
}

} // namespace spectau::graph
