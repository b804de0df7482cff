#include "base/error.h"
#include "base/text.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct ReweightingParameters {
    std::string weights;

    void describe(Describer& describer)
    {
        describer
            .add(weights, {"weights", "Edge weights",
                           "none drops the weights; abs and inverse change them; or the name of a numeric column"})
            .proposing({{"none", "None"}, {"abs", "Absolute value"}, {"inverse", "Inverse"}})
            .unset("as in the file");
    }

    [[nodiscard]] std::string sentence() const
    {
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

std::optional<Graph> reweight(const Graph& graph, const ReweightingParameters& parameters, Effects& effects)
{
    if (parameters.weights.empty())
        return std::nullopt;
    if (!graph.isWeighted() && isOneOf(parameters.weights, {"none", "abs", "inverse"})) {
        // A script may ask for no weights, whatever its files have.
        if (!isOneOf(parameters.weights, {"none"}))
            effects.unused.push_back({"the edges have no weights", "weights"});
        return std::nullopt;
    }
    Edges edges = graph.edges();
    edges.weights = weightsFor(edges, parameters.weights);
    edges.areWeightsChosen = true;
    const auto bad = std::ranges::find_if(edges.weights, [](double weight) { return !std::isfinite(weight); });
    if (const auto edge = std::size_t(bad - edges.weights.begin()); bad != edges.weights.end())
        throw InputError("with --weights {} the edge from {} to {} has no finite weight", parameters.weights,
                         inQuotes(graph.ids()[edges.from[edge]]), inQuotes(graph.ids()[edges.to[edge]]))
            .withRemedy("correct it, or choose other weights");
    return Graph(graph.ids(), std::move(edges), graph.isDirected(), graph.annotations());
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
