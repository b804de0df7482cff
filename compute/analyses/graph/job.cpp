#include "analyses/graph/job.h"

#include "base/error.h"
#include "base/large_arrays.h"
#include "base/text.h"

namespace spectau::graph {

std::uint32_t Job::vertexNamed(const std::string& name, std::string_view flag) const
{
    if (const auto found = graph.ids().find(name))
        return std::uint32_t(*found);
    const Labels* labels = graph.annotation("label");
    const std::vector<std::string> names = labels ? labels->toVector() : std::vector<std::string>();
    if (const auto count = std::ranges::count(names, name); count == 1)
        return std::uint32_t(std::ranges::find(names, name) - names.begin());
    else if (count > 1)
        throw InputError("{} vertices have the label {}", count, inQuotes(name))
            .withRemedy("give --{} the id of one", flag);
    throw InputError("there is no such vertex as {}; --{} takes a label, or an id as the file writes it, such as {}",
                     inQuotes(name), flag, inQuotes(graph.ids()[0]));
}

std::uint32_t Job::source() const
{
    if (!parameters.source.empty())
        return vertexNamed(parameters.source, "source");
    std::uint32_t busiest = 0;
    for (std::uint32_t v = 1; v < graph.vertexCount(); ++v)
        busiest = graph.out().degree(v) > graph.out().degree(busiest) ? v : busiest;
    run.tell(assumed(Phrase::format("No --source was given, so paths start at {}, which has the most edges leaving it.",
                                    inQuotes(graph.ids()[busiest])),
                     "source")
                 .inBrief(fmt::format("From {}", graph.ids()[busiest])));
    return busiest;
}

void Job::refuseNegativeWeights(std::string_view algorithm, bool allowsZero) const
{
    const Edges& edges = graph.edges();
    for (std::size_t e = 0; e < edges.weights.size() && graph.leastWeight() <= 0; ++e)
        if (edges.weights[e] < 0 || (edges.weights[e] == 0 && !allowsZero && edges.from[e] != edges.to[e]))
            throw InputError("the edge from {} to {} has the {}weight {}, which {} cannot use",
                             inQuotes(graph.ids()[edges.from[e]]), inQuotes(graph.ids()[edges.to[e]]),
                             edges.weights[e] < 0 ? "negative " : "", edges.weights[e], algorithm)
                .withRemedy("choose {}--weights none", edges.weights[e] < 0 ? "--weights abs or " : "");
}

void Job::warnOfLimit() const
{
    if (parameters.iteration.tolerance > 0)
        run.warn(Phrase::format("The values were still changing at the limit of {}",
                                pluralise(std::size_t(parameters.iteration.limit), "step")),
                 "iterations", "raise --iterations.");
}

TableBuilder Job::vertices(const std::string& heading, Values values) const
{
    TableBuilder builder("vertices", "Vertices");
    builder.ids("id", "Vertex", graph.ids()).column("value", heading, std::move(values));
    return builder;
}

std::string Job::topOf(const Values& values) const
{
    return graph.ids()[std::size_t(std::ranges::max_element(values) - values.begin())];
}

Result Job::ranked(const std::string& heading, Values values) const
{
    const std::string top = topOf(values);
    return {{{"top", "Top vertex", top}}, {vertices(heading, std::move(values)).build()}};
}

Result Job::classified(const Classes& classes, const std::string& noun, const std::string& key) const
{
    Values numbers = largeVector<double>(classes.of.size());
    std::ranges::transform(classes.of, numbers.begin(), [](std::uint32_t index) { return index + 1; });
    return {{{key, capitalised(key), std::int64_t(classes.sizes.size())},
             {"largest", "In the largest", std::int64_t(classes.sizes[0])}},
            {vertices(capitalised(noun), std::move(numbers)).build(),
             TableBuilder(key, capitalised(noun) + " sizes")
                 .ids(noun, capitalised(noun), Labels::numbered(classes.sizes.size()))
                 .column("size", "Vertices", {classes.sizes.begin(), classes.sizes.end()})
                 .build()}};
}

Result Job::finished(Result result, std::optional<std::size_t> steps) const
{
    if (const Labels* labels = graph.annotation("label")) {
        result.tables[0].table.rowAnnotations.push_back({"label", *labels});
        result.tables[0].headings.emplace_back("Label");
    }
    result.summary.push_back({"weights", "Weights", useOfWeights});
    result.summary.push_back({"iterations", steps ? "Iterations" : "", std::int64_t(steps.value_or(1))});
    return result;
}

} // namespace spectau::graph
