#include "ui/present/proposal.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "data/groups.h"
#include "data/moments.h"
#include "ui/plot/figure.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::ui {
namespace {

void proposeLabels(Proposal& proposal, const Table& table)
{
    const auto symbols = std::ranges::find_if(table.rowAnnotations, [](const Annotation& each) {
        return isOneOf(each.name, {"symbol", "gene symbol", "gene_symbol", "gene.symbol", "gene_sym", "hgnc_symbol",
                                   "gene_name", "identifier"});
    });
    if (symbols != table.rowAnnotations.end() && symbols->values.toVector() != table.ids.toVector())
        proposal.settings["label"] = symbols->name;

    const bool hasTitles = std::ranges::count(table.columnAnnotations, "title", &Annotation::name) > 0;
    const std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    if (table.columns() > 1000 || (!groupings.empty() && (!hasTitles || groupings[0].names[0].size() < 25)))
        return;
    Settings splitting{{"split-names", "true"}};
    if (hasTitles)
        splitting["split-from"] = "title";
    steps::Effects effects;
    (void)catalog::step("split-names", Kind::Table).apply(table, splitting, effects, {});
    if (effects.warnings.empty())
        proposal.settings.merge(splitting);
}

/// As early microarrays have them: mostly positive, with a long tail into the thousands.
bool areSignedIntensities(const Array& values)
{
    std::vector<double> sample;
    for (const std::uint32_t i : evenlySpaced(values.rows(), 300))
        std::ranges::copy(values.row(i), std::back_inserter(sample));
    const double high = percentile(sample, 0.99);
    return values.rows() >= 1000 && high > 2000 && percentile(sample, 0.5) > 0 && high > 10 * percentile(sample, 0.5) &&
           high > -4 * percentile(sample, 0.01);
}

void proposeScale(Proposal& proposal, const Table& table)
{
    const ValueScale scale = ValueScale::of(table.values);
    Settings& settings = proposal.settings;
    if (scale.areCounts && table.values.sparse()) {
        settings.insert({{"library-size", "cells"}, {"top-variable", "2000"}});
        for (const char* analysis : {"cluster", "choose-k"})
            proposal.others[analysis] = {{"observations", "columns"}};
        proposal.notices.push_back({"The values look like counts of single cells. Steps scale each cell, take "
                                    "logarithms, and keep the 2,000 most variable genes.",
                                    "library-size"});
    } else if (scale.areCounts && table.rows() >= 1000 && table.rows() > 5 * table.columns()) {
        settings.insert({{"min-cpm", "1"}, {"library-size", "cpm"}, {"log2", "true"}, {"top-variable", "500"}});
        settings["min-samples"] = std::to_string(std::clamp<std::size_t>(table.columns() / 3, 1, 10));
        proposal.notices.push_back({"The values look like counts. Steps leave out weak genes, take log2 of counts per "
                                    "million, and keep the 500 most variable genes.",
                                    "library-size"});
    } else if (scale.isRaw) {
        settings["log2"] = "true";
        proposal.notices.push_back(
            {"The values look like counts or raw intensities, so their log2 is analysed.", "log2"});
    } else if (settings.contains("observations") && areSignedIntensities(table.values)) {
        settings.insert({{"log2", "true"}, {"log-floor", "20"}});
        proposal.notices.push_back({"The values look like raw intensities less their background. Those under 20 are "
                                    "raised to that, and their log2 is analysed.",
                                    "log2"});
    }
}

Proposal proposalForTable(const Table& given, const std::string& format)
{
    Proposal proposal{"pca", {}, false, {}};
    const Table table = format == "h5ad" ? given.transposed() : given;
    if (format == "h5ad") {
        proposal.settings["transpose"] = "true";
        proposal.notices.push_back(
            {"An h5ad file has a row for each cell, so a step transposes it, to make genes the rows.", "transpose"});
    }
    proposal.isQuick = table.rows() * table.columns() <= (table.values.sparse() ? 200'000'000 : 10'000'000) &&
                       table.rows() > 2 && table.columns() > 2;

    // Samples are usually the columns, and fewer than the genes.
    const bool isOfGenes =
        isOneOf(format, {"gct", "series-matrix", "soft", "mtx", "10x", "h5ad"}) || !table.columnAnnotations.empty();
    const bool byColumns =
        (isOfGenes && table.columns() > 2) || (table.columns() > 5 && table.rows() > 5 * table.columns());
    if (byColumns) {
        proposal.settings["observations"] = "columns";
        proposeLabels(proposal, table);
        // Genes belong together by the shape of their profiles, and not by their level.
        for (const char* analysis : {"cluster", "choose-k"})
            proposal.others[analysis] = {{"distance", "pearson"}};
    }
    proposeScale(proposal, table);
    if (byColumns && proposal.notices.empty())
        proposal.notices.push_back(
            {"Each column is taken as one point, as is usual for the samples of a gene table.", "observations"});
    const std::size_t possible = byColumns ? table.columns() - 1 : std::min(table.rows() - 1, table.columns());
    proposal.settings["components"] = std::to_string(std::clamp<std::size_t>(possible, 1, 5));
    return proposal;
}

} // namespace

Proposal proposalFor(const Dataset& data, const std::string& format)
{
    if (const auto* table = std::get_if<Table>(&data))
        return proposalForTable(*table, format);
    if (const auto* graph = std::get_if<Graph>(&data)) {
        const bool isSigned = std::ranges::any_of(graph->edges().weights, [](double weight) { return weight < 0; });
        const bool hasLengths = format == "dimacs" && graph->isWeighted(); // Louvain would take them for strengths.
        return {"graph",
                {{"algorithm", isSigned     ? "components"
                               : hasLengths ? "sssp"
                                            : "louvain"}},
                graph->edgeCount() <= 5'000'000,
                {}};
    }
    if (const auto* record = std::get_if<ClockRecord>(&data))
        return {"stability", {}, record->samples.size() > 2, {}};
    return {"ntf", std::get<Tensor>(data).isImage ? Settings{{"model", "nmf"}} : Settings(), false, {}};
}

} // namespace spectau::ui
