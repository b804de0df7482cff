// What an algorithm makes of a graph's weights.

#include "analyses/graph/job.h"
#include "base/error.h"
#include "base/text.h"

#include <cmath>

namespace spectau::graph {
namespace {

std::string nounOf(WeightKind kind)
{
    return kind == WeightKind::Length ? "lengths" : "strengths";
}

Graph withWeights(const Graph& graph, Values weights, WeightKind kind)
{
    Edges edges = graph.edges();
    edges.weights = std::move(weights);
    edges.weightKind = kind;
    return graph.withEdges(std::move(edges));
}

Values inversesOf(const Graph& graph)
{
    const Edges& edges = graph.edges();
    Values inverses(edges.weights.size());
    for (std::size_t e = 0; e < inverses.size(); ++e)
        if (!std::isfinite(inverses[e] = 1 / edges.weights[e]))
            throw InputError("the edge from {} to {} has the weight {}, which has no inverse",
                             inQuotes(graph.ids()[edges.from[e]]), inQuotes(graph.ids()[edges.to[e]]), edges.weights[e])
                .withRemedy("drop such edges with --min-weight, or leave out --invert-weights");
    return inverses;
}

/// Shortest paths in a graph with no weights follow a column such as "distance", if it has one.
Job jobWithoutWeights(const Graph& graph, Weighing weighing, const Parameters& parameters, Run& run)
{
    if (parameters.invertsWeights)
        run.passOver("invert-weights", "the edges have no weights");
    const Edges& edges = graph.edges();
    const std::optional<std::string> column =
        weighing == Weighing::Length && !edges.areWeightsChosen ? edges.onlyColumnOf(WeightKind::Length) : std::nullopt;
    if (!column)
        return {graph, parameters, run};
    run.tell(assumed(Phrase::format("The column {} gives the lengths of the edges.", inQuotes(*column)), "weights",
                     "To count hops, give --weights none."));
    return {withWeights(graph, edges.attributes.at(*column), WeightKind::Length), parameters, run, true, "as lengths"};
}

} // namespace

Job Job::of(const Graph& graph, const AlgorithmTraits& algorithm, const Parameters& parameters, Run& run)
{
    const Weighing weighing = algorithm.weighing;
    const WeightKind kind = graph.edges().weightKind;
    if (!graph.isWeighted())
        return jobWithoutWeights(graph, weighing, parameters, run);
    if (weighing == Weighing::Ignored)
        return {graph, parameters, run, false, "not used"};
    if (weighing == Weighing::AsTheyAre)
        return {graph, parameters, run, true,
                algorithm.run == usersProgram ? "as the program reads them" : "as " + nounOf(kind)};

    const WeightKind needed = weighing == Weighing::Strength ? WeightKind::Strength : WeightKind::Length;
    if (parameters.invertsWeights && kind != needed)
        return {withWeights(graph, inversesOf(graph), needed), parameters, run, true, "inverted, as " + nounOf(needed)};
    if (parameters.invertsWeights)
        run.passOver("invert-weights", Phrase::format("the weights are {} already", nounOf(needed)));
    if (kind == WeightKind::Unstated && weighing == Weighing::LengthIfSaid && !graph.edges().areWeightsChosen)
        return {graph, parameters, run, false, "not used"};
    if (kind == needed || kind == WeightKind::Unstated)
        return {graph, parameters, run, true, "as " + nounOf(needed)};
    run.tell(assumed(Phrase::format("The weights are {}, and this needs {}, so it counts every edge as 1.",
                                    nounOf(kind), nounOf(needed)),
                     "invert-weights", "To use their inverse, give --invert-weights.")
                 .inBrief("Weights not used", "true"));
    return {withWeights(graph, {}, kind), parameters, run, false, "not used"};
}

} // namespace spectau::graph
