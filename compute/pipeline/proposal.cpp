#include "pipeline/proposal.h"

#include "base/text.h"
#include "data/embeddings.h"
#include "pipeline/catalog.h"
#include "pipeline/cube_proposal.h"
#include "pipeline/table_proposal.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

Proposal proposalForGraph(const Graph& graph, const Settings& chosen)
{
    Proposal proposal{"graph"};
    for (const WeightKind kind : {WeightKind::Strength, WeightKind::Length}) {
        const std::optional<std::string> column = graph.edges().onlyColumnOf(kind);
        if (!column || graph.isWeighted() || !proposal.steps.empty() || chosen.contains("weights"))
            continue;
        proposal.steps["weights"] = *column;
        proposal.notices.push_back(
            assumed(Phrase::format("The column {} gives the weights, which are {}.", inQuotes(*column),
                                   kind == WeightKind::Length ? "lengths" : "strengths"),
                    "weights")
                .inBrief("Weighted"));
    }
    const std::string algorithm =
        graph.isWeighted() && graph.edges().weightKind == WeightKind::Length ? "sssp" : "louvain";
    proposal.parameters["graph"] = {{"algorithm", graph.leastWeight() < 0 ? "components" : algorithm}};
    return proposal;
}

} // namespace

Messages Proposal::noticesOn(const Recipe& recipe) const
{
    Settings proposed = steps;
    for (const auto* more : {&parameters, &ownSteps})
        if (const auto found = more->find(recipe.analysis); found != more->end())
            proposed.insert(found->second.begin(), found->second.end());
    Settings used = settingsOf(stepsAppliedFor(recipe));
    used.insert(recipe.parameters.begin(), recipe.parameters.end());
    Messages taken;
    std::ranges::copy_if(notices, std::back_inserter(taken), [&](const Message& notice) {
        return proposed.contains(notice.parameter) && used[notice.parameter] == proposed[notice.parameter];
    });
    return taken;
}

Proposal proposalFor(const Dataset& data, const std::string& format, const Settings& chosen,
                     const std::filesystem::path& file)
{
    if (const auto* table = std::get_if<Table>(&data))
        return table->bands && !chosen.contains("transpose") ? proposalForSpectra(*table)
                                                             : proposalForTable(*table, format, chosen);
    if (const auto* graph = std::get_if<Graph>(&data))
        return proposalForGraph(*graph, chosen);
    if (const auto* record = std::get_if<ClockRecord>(&data)) {
        const io::Reader* reader = catalog::readerOf(format);
        if (reader && reader->holdsTimeError && record->type == ClockType::Phase)
            return {.analysis = "stability",
                    .parameters = {{"stability", {{"time-error", "true"}, {"stat", "tdev,mtie"}}}}};
        return {"stability"};
    }
    return proposalForCube(std::get<Tensor>(data), file, chosen);
}

std::string analysisAfterFeed(Kind kind)
{
    return kind == Kind::Table ? "cluster" : "";
}

bool isQuickToAnalyse(const Dataset& data)
{
    // Spectra are looked at, and prepared, before they are analysed. Cells that come with a map open on that.
    if (const auto* table = std::get_if<Table>(&data))
        return !table->bands && Embedding::among(table->rowAnnotations).empty() &&
               Embedding::among(table->columnAnnotations).empty() &&
               table->rows() * table->columns() <= (table->values.sparse() ? 200'000'000 : 10'000'000) &&
               table->rows() > 2 && table->columns() > 2;
    if (const auto* graph = std::get_if<Graph>(&data))
        return graph->edgeCount() <= 5'000'000;
    const auto* record = std::get_if<ClockRecord>(&data);
    return record && record->samples.size() > 2;
}

} // namespace spectau::pipeline
