#include "base/error.h"
#include "base/text.h"
#include "data/groups.h"
#include "data/topology.h"
#include "steps/steps.h"

#include <algorithm>
#include <numeric>

namespace spectau::steps {
namespace {

struct FilterParameters {
    std::optional<double> weight;
    std::string condition;
    std::optional<std::int64_t> core;
    bool keepsLargest = false;

    void describe(Describer& describer)
    {
        describer.add(weight, {"min-weight", "Least weight", "Drop the edges that weigh less"}).unset("any");
        describer
            .add(condition, {"keep-where", "Keep where",
                             "A column of the vertex table and what it must be: degree>=5, party=left,centre or "
                             "type!=port. A ; stands for 'and'"})
            .unset("all");
        describer
            .add(core, {"min-core", "Least core", "Keep the k-core: each vertex in it has so many neighbours there"})
            .range(1, 1e9)
            .unset("any");
        describer.add(keepsLargest, {"largest-component", "Largest component only",
                                     "Of what is left, keep the largest weak component"});
    }

    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> parts;
        if (weight)
            parts.push_back(fmt::format("edges of weight {} or more", *weight));
        if (!condition.empty())
            parts.push_back("vertices with " + condition);
        if (core)
            parts.push_back(fmt::format("its {}-core", *core));
        if (keepsLargest)
            parts.emplace_back("its largest connected component");
        return parts.empty() ? "" : "The graph was reduced to " + joined(parts, ", then to ");
    }
};

std::function<bool(std::size_t)> testFor(const Graph& graph, std::string_view condition)
{
    const std::size_t at = condition.find_first_of("<>=!");
    const std::string_view sign =
        at == condition.npos ? "" : condition.substr(at, condition.find_first_not_of("<>=!", at) - at);
    if (!isOneOf(sign, {"<", "<=", ">", ">=", "=", "==", "!="}))
        throw UsageError("--keep-where takes a column, a sign and a value, as in degree>=5, and not {}",
                         inQuotes(condition));
    std::vector<Annotation> columns = graph.annotations();
    columns.push_back({"id", graph.ids()});
    for (const VertexColumn& column : degreesOf(graph))
        columns.push_back({column.name, Labels::ofValues(column.values)});
    const Labels values = annotationNamed(columns, trimmed(condition.substr(0, at)), "keep-where").values;
    const std::string_view wanted = trimmed(condition.substr(at + sign.size()));
    if (sign[0] == '=' || sign[0] == '!') {
        std::vector<std::string_view> any = split(wanted, ",");
        any.push_back(wanted);
        return [=](std::size_t v) {
            const std::string value = values[v];
            return (sign[0] == '=') == std::ranges::any_of(any, [&](std::string_view one) {
                       return toLower(one) == toLower(value) || (toNumber(one) && toNumber(one) == toNumber(value));
                   });
        };
    }
    const std::optional<double> limit = toNumber(wanted);
    if (!limit)
        throw UsageError("--keep-where needs a number after {}, not {}", sign, inQuotes(wanted));
    return [=](std::size_t v) {
        const double value = toNumber(values[v]).value_or(missingValue);
        return (sign[0] == '<' ? value < *limit : value > *limit) || (sign.size() == 2 && value == *limit);
    };
}

Graph verticesWhere(const Graph& graph, std::string_view flag, const std::function<bool(std::size_t)>& keeps,
                    double leastWeight = -HUGE_VAL)
{
    std::vector<std::uint32_t> kept;
    for (std::uint32_t v = 0; v < graph.vertexCount(); ++v)
        if (keeps(v))
            kept.push_back(v);
    Graph part = graph.subgraph(kept, leastWeight);
    if (part.edgeCount() == 0)
        throw InputError("--{} leaves no edge", flag).withRemedy("ask for less");
    return part;
}

std::optional<Graph> filter(const Graph& whole, const FilterParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    Graph graph = whole;
    if (parameters.weight && !graph.isWeighted())
        throw InputError("its edges have no weights for --min-weight").withRemedy("name a column with --weights");
    if (parameters.weight)
        graph = verticesWhere(
            graph, "min-weight", [](std::size_t) { return true; }, *parameters.weight);
    std::vector<std::function<bool(std::size_t)>> tests;
    for (const std::string_view condition : split(parameters.condition, ";"))
        tests.push_back(testFor(graph, condition));
    if (!tests.empty())
        graph = verticesWhere(graph, "keep-where", [&](std::size_t v) {
            return std::ranges::all_of(tests, [v](const auto& test) { return test(v); });
        });
    if (parameters.core) {
        const std::vector<std::uint32_t> cores = coreNumbers(graph);
        graph = verticesWhere(graph, "min-core", [&](std::size_t v) { return cores[v] >= *parameters.core; });
    }
    if (parameters.keepsLargest) {
        const Classes components = weakComponents(graph);
        graph = verticesWhere(graph, "largest-component", [&](std::size_t v) { return components.of[v] == 0; });
    }
    return graph;
}

} // namespace

Step graphFilter()
{
    return Step{"filter-graph", "Filter", Kind::Graph, {{"largest-component", "true"}}, true}.with(filter);
}

} // namespace spectau::steps
