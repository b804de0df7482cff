#include "pipeline/questions.h"

#include "base/text.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

std::optional<DirectionEvidence> doubtOnDirection(const Loaded& loaded, const Dataset& prepared)
{
    const auto* graph = std::get_if<Graph>(&prepared);
    const bool isInDoubt = graph && graph->isDirected() && loaded.directionEvidence != DirectionEvidence::PartlyBack;
    return isInDoubt ? loaded.directionEvidence : std::nullopt;
}

Question questionOnWeights(const std::vector<double>& weights)
{
    const auto [least, most] = std::ranges::minmax(weights);
    const bool areWhole = std::ranges::all_of(weights, [](double weight) { return weight == std::round(weight); });
    // Counts pile up at their least value. Hardly two roads are equally long.
    const bool areCounts = areWhole && 20 * std::ranges::count(weights, least) > std::ssize(weights);
    std::string_view likeness;
    if (areCounts)
        likeness = ", like counts of ties";
    else if (least >= -1 && most <= 1)
        likeness = ", like scores";
    return {Matter::Weights,
            fmt::format("The weights are {}numbers from {} to {}{}.", areWhole ? "whole " : "", readable(least, 3),
                        readable(most, 3), likeness),
            {{"Strengths", {}, {{"weights-are", "strengths"}}},
             {"Lengths", {}, {{"weights-are", "lengths"}}},
             {"Not used", {}, {{"weights", "none"}}}}};
}

} // namespace

std::vector<Question> questionsOn(const Loaded& loaded, const Dataset& prepared)
{
    std::vector<Question> questions;
    if (const std::optional<DirectionEvidence> evidence = doubtOnDirection(loaded, prepared))
        questions.push_back(
            {Matter::Direction,
             std::string(sentenceOn(*evidence)),
             {{"Undirected", {{evidence == DirectionEvidence::Mirrored ? "pairs-once" : "undirected", "true"}}},
              {"Directed", {{"directed", "true"}}}}});
    const auto* graph = std::get_if<Graph>(&prepared);
    if (graph && graph->isWeighted() && graph->edges().weightKind == WeightKind::Unstated &&
        !graph->edges().areWeightsChosen && std::ranges::max(graph->edges().weights) > graph->leastWeight())
        questions.push_back(questionOnWeights(graph->edges().weights));
    return questions;
}

Messages warningsOnOpenDirection(const Loaded& loaded, const Dataset& prepared, const Analysis& analysis,
                                 const Settings& settings)
{
    // The reader has warned of edges that are listed both ways.
    const std::optional<DirectionEvidence> evidence = doubtOnDirection(loaded, prepared);
    if (!evidence || evidence == DirectionEvidence::Mirrored || !analysis.dependsOn(settings, Matter::Direction))
        return {};
    return {{Phrase::format("The result follows each edge from its first vertex to its second, but the file states no "
                            "direction. {}",
                            sentenceOn(*evidence)),
             "undirected", "Give --undirected, or --directed to confirm it."}};
}

} // namespace spectau::pipeline
