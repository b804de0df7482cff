// The projection of a two-mode graph, such as people and the events that they attend, onto one of its modes.

#include "base/error.h"
#include "base/text.h"
#include "data/topology.h"
#include "steps/steps.h"

#include <algorithm>

namespace spectau::steps {
namespace {

struct ProjectionParameters {
    enum class Mode : std::uint8_t { First, Second };

    std::optional<Mode> mode;

    void describe(Describer& describer)
    {
        describer
            .add(mode,
                 {"project-onto", "Keep the mode",
                  "Of a two-mode graph, link the vertices of one mode by the number of neighbours that they share"},
                 {{"first", "First (sources)"}, {"second", "Second (targets)"}})
            .unset("both");
    }

    [[nodiscard]] std::string sentence() const
    {
        return !mode ? ""
                     : fmt::format("The two-mode graph was projected onto its {} mode, and each edge weighted by the "
                                   "number of shared neighbours",
                                   mode == Mode::First ? "first" : "second");
    }
};

/// 1 or 2 for each vertex, and 0 for one with no edge. In each component the source of the first edge has mode 1.
std::vector<std::uint8_t> modesOf(const Graph& graph, const Adjacency& arcs)
{
    std::vector<std::uint8_t> modes(graph.vertexCount());
    for (const std::uint32_t start : graph.edges().from) {
        if (modes[start] != 0)
            continue;
        modes[start] = 1;
        for (std::vector open{start}; !open.empty();) {
            const std::uint32_t v = open.back();
            open.pop_back();
            for (const std::uint32_t u : arcs.of(v)) {
                if (modes[u] == modes[v])
                    throw InputError(
                        "it is not a two-mode graph: the edge between {} and {} closes a cycle of odd length",
                        inQuotes(graph.ids()[v]), inQuotes(graph.ids()[u]))
                        .withRemedy("if both modes are numbered from 1, give one of them a prefix");
                if (std::exchange(modes[u], std::uint8_t(3 - modes[v])) == 0)
                    open.push_back(u);
            }
        }
    }
    return modes;
}

std::optional<Graph> project(const Graph& graph, const ProjectionParameters& parameters, Effects& effects,
                             const StepContext& context)
{
    constexpr std::size_t mostEdges = 100'000'000;
    if (!parameters.mode)
        return std::nullopt;
    const Adjacency arcs = simpleArcs(graph, Sense::Both);
    const std::vector<std::uint8_t> modes = modesOf(graph, arcs);
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> places(modes.size());
    for (std::uint32_t v = 0; v < modes.size(); ++v) {
        places[v] = std::uint32_t(rows.size());
        if (modes[v] == (parameters.mode == ProjectionParameters::Mode::First ? 1 : 2))
            rows.push_back(v);
    }
    if (rows.empty())
        throw InputError("it has no edges, so it has no modes to project onto");

    Edges edges{.from = {}, .to = {}, .weights = {}, .weightKind = WeightKind::Strength};
    std::vector<std::uint32_t> shared(modes.size());
    for (const std::uint32_t v : rows) {
        context.poll();
        const std::size_t first = edges.to.size();
        for (const std::uint32_t between : arcs.of(v))
            for (const std::uint32_t u : arcs.of(between))
                if (u > v && shared[u]++ == 0)
                    edges.to.push_back(u);
        for (std::uint32_t& u : std::span(edges.to).subspan(first)) {
            edges.from.push_back(places[v]);
            edges.weights.push_back(std::exchange(shared[u], 0));
            u = places[u];
        }
        if (edges.to.size() > mostEdges)
            throw InputError("its projection has over {} edges", grouped(mostEdges))
                .withRemedy("filter out the hubs of the other mode first");
    }
    effects.remark = pluralise(rows.size(), "vertex", "vertices");
    if (const auto lone = std::size_t(std::ranges::count(modes, 0)); lone > 0)
        effects.warnings.push_back(done(fmt::format("{} no edge, and so no mode. The projection leaves them out.",
                                                    pluralise(lone, "vertex has", "vertices have"))));
    std::vector<Annotation> annotations = graph.annotations();
    for (Annotation& each : annotations)
        each.values = each.values.picked(rows);
    return Graph(graph.ids().picked(rows), std::move(edges), false, std::move(annotations)).featuring(graph.featured());
}

} // namespace

Step projection()
{
    return Step{"projection", "Project a two-mode graph", Kind::Graph, {{"project-onto", "first"}}, true}.with(project);
}

} // namespace spectau::steps
