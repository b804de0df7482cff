#include "base/error.h"
#include "base/text.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct ReweightingParameters {
    enum class Meaning : std::uint8_t { Strengths, Lengths };

    std::string weights;
    std::optional<Meaning> meaning;

    void describe(Describer& describer)
    {
        describer
            .add(weights, {"weights", "Edge weights",
                           "none drops the weights; abs and inverse change them; or the name of a numeric column"})
            .proposing({{"none", "None"}, {"abs", "Absolute value"}, {"inverse", "Inverse"}})
            .unset("as in the file");
        describer
            .add(meaning,
                 {"weights-are", "Weights are",
                  "A strength grows with the tie between two vertices, and a length with their distance"},
                 {{"strengths", "Strengths"}, {"lengths", "Lengths"}})
            .unset("as the file says");
    }

    [[nodiscard]] std::string sentence() const
    {
        if (weights.empty() && meaning)
            return fmt::format("Edge weights are {}", meaning == Meaning::Lengths ? "lengths" : "strengths");
        if (isOneOf(weights, {"", "none"}))
            return weights.empty() ? "" : "Edge weights were ignored";
        if (isOneOf(weights, {"abs", "inverse"}))
            return fmt::format("Each edge weight was replaced by its {}", weights == "abs" ? "magnitude" : "inverse");
        return "Edge weights were taken from the column " + weights;
    }
};

std::vector<double> weightsFor(const Edges& edges, const std::string& choice)
{
    if (choice == "none")
        return {};
    std::vector<double> weights = edges.weights;
    if (choice == "abs" || choice == "inverse") {
        for (double& weight : weights)
            weight = choice == "abs" ? std::abs(weight) : 1 / weight;
        return weights;
    }
    std::vector<std::string> known{"none", "abs", "inverse"};
    for (const auto& [name, values] : edges.attributes) {
        if (toLower(name) == toLower(choice))
            return values;
        known.push_back(name);
    }
    if (isOneOf(choice, {"weight"}) && !weights.empty())
        return weights;
    throw InputError("its edges have no numeric column {}; --weights can be {}", inQuotes(choice), listed(known, 20));
}

WeightKind kindAfter(WeightKind before, const ReweightingParameters& parameters)
{
    using enum WeightKind;
    if (parameters.meaning)
        return parameters.meaning == ReweightingParameters::Meaning::Lengths ? Length : Strength;
    if (parameters.weights == "inverse" && before != Unstated)
        return before == Length ? Strength : Length;
    return isOneOf(parameters.weights, {"", "abs", "inverse", "weight"}) ? before : weightKindOf(parameters.weights);
}

std::optional<Graph> reweight(const Graph& graph, const ReweightingParameters& parameters, Effects& effects)
{
    if (parameters.weights.empty() && !parameters.meaning)
        return std::nullopt;
    if (!graph.isWeighted() && isOneOf(parameters.weights, {"", "abs", "inverse"})) {
        effects.unused.push_back({"the edges have no weights", parameters.weights.empty() ? "weights-are" : "weights"});
        return std::nullopt;
    }
    // A script may ask for no weights, whatever its files have.
    if (!graph.isWeighted() && parameters.weights == "none" && graph.edges().attributes.empty())
        return std::nullopt;
    Edges edges = graph.edges();
    edges.weightKind = kindAfter(edges.weightKind, parameters);
    if (!parameters.weights.empty()) {
        edges.weights = weightsFor(edges, parameters.weights);
        edges.areWeightsChosen = true;
    }
    const auto bad = std::ranges::find_if(edges.weights, [](double weight) { return !std::isfinite(weight); });
    if (const auto edge = std::size_t(bad - edges.weights.begin()); bad != edges.weights.end())
        throw InputError("with --weights {} the edge from {} to {} has no finite weight", parameters.weights,
                         inQuotes(graph.ids()[edges.from[edge]]), inQuotes(graph.ids()[edges.to[edge]]))
            .withRemedy("correct it, or choose other weights");
    return graph.withEdges(std::move(edges));
}

} // namespace

Step reweighting(std::vector<std::string> algorithmsWithWeights)
{
    Step step = Step{"weights", "Change weights", Kind::Graph, {{"weights", "none"}}}.with(reweight);
    // A script may ask for no weights, whatever it runs.
    step.parameters[0].onlyWith("algorithm", std::move(algorithmsWithWeights),
                                {{"min-weight", ""}, {"keep-where", ""}, {"weights", "none"}, {"data-kept", "true"}});
    return step;
}

} // namespace spectau::steps
