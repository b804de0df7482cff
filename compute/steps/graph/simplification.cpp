#include "steps/steps.h"

namespace spectau::steps {
namespace {

struct SimplificationParameters {
    bool enabled = false;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"simplify", "Simplify",
                                "Drop loops, and merge repeated edges into one with the sum of their weights, or the "
                                "least of their lengths"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? "Loops were dropped, and repeated edges merged" : "";
    }
};

std::optional<Graph> simplify(const Graph& graph, const SimplificationParameters& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const Adjacency& arcs = graph.out();
    Edges edges;
    edges.weightKind = graph.edges().weightKind;
    edges.areWeightsChosen = graph.edges().areWeightsChosen;
    const bool areLengths = edges.weightKind == WeightKind::Length;
    std::vector<std::size_t> edgeTo(graph.vertexCount(), SIZE_MAX); // The last edge made to each vertex.
    for (std::uint32_t v = 0; v < graph.vertexCount(); ++v) {
        for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc) {
            const std::uint32_t head = arcs.neighbours[arc];
            if (head == v || (head < v && !graph.isDirected()))
                continue;
            if (edgeTo[head] == SIZE_MAX || edges.from[edgeTo[head]] != v) {
                edgeTo[head] = edges.from.size();
                edges.from.push_back(v);
                edges.to.push_back(head);
                edges.weights.push_back(areLengths ? HUGE_VAL : 0);
            }
            double& weight = edges.weights[edgeTo[head]];
            weight = areLengths ? std::min(weight, arcs.weight(arc)) : weight + arcs.weight(arc);
        }
    }
    if (!graph.isWeighted())
        edges.weights = {};
    effects.fields.push_back(
        {"edges_removed", "Loops and repeats removed", std::int64_t(graph.edgeCount() - edges.from.size())});
    return graph.withEdges(std::move(edges));
}

} // namespace

Step simplification()
{
    return Step{"simplify", "Simplify", Kind::Graph, {{"simplify", "true"}}}.with(simplify);
}

} // namespace spectau::steps
