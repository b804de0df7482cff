#include "ui/figures/describers.h"

#include "analyses/common/result_views.h"
#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/graph/traits.h"
#include "ui/figures/common/panels.h"

#include <fmt/core.h>

namespace spectau::ui {
namespace {

void link(Presentation& presentation, std::string_view table, Domain domain)
{
    for (ShownTable& shown : presentation.tables)
        if (shown.name == table)
            shown.domain = domain;
}

/// Components whose profiles are the columns of a table.
Components componentsIn(const Table& table, const QString& prefix)
{
    return {"component", prefix, table.columns(),
            [values = table.values](std::size_t part) { return values.column(part); }};
}

} // namespace

void describeFactors(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    const std::string last = "factor_" + std::to_string(tensor ? tensor->axes.size() : 2);
    presentation.components = {
        "component", "Component ", record.result.table("weights").rows(),
        [spectra = cube::spectraOf(record.result).values](std::size_t part) { return spectra[part]; }};
    link(presentation, last, Domain::Columns);
    link(presentation, tensor ? "spectra" : "factor_1", tensor ? Domain::Columns : Domain::Rows);
    if (tensor && tensor->isImage && FactorView::isOfForm(record.result, FactorView::Form::Profiles))
        presentation.remark = "Each map is a row profile times a column profile, so it looks like tartan, and its "
                              "spectrum is rarely one material. For materials, choose the model Unmixing (NMF).";
    else if (tensor && record.recipe.analysis == "ntf" && record.recipe.parameters.at("model") == "nmf" &&
             record.recipe.parameters.at("sum-to-one") != "true")
        presentation.remark =
            "A fraction is a material's share of the pixel's signal. For shares of its area, under even light, let the "
            "amounts sum to one.";
}

void describeComponents(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    presentation.components =
        componentsIn(record.result.table("loadings"), record.recipe.analysis == "pca" ? "PC" : "Component ");
    link(presentation, "scores", pointsOf(record));
    link(presentation, "loadings", variablesOf(record));
}

void describeClusters(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Array& centroids = record.result.table("centroids").values;
    presentation.components = {"cluster", "Cluster ", centroids.rows(),
                               [centroids](std::size_t part) { return centroids.row(part); }};
    link(presentation, "assignments", pointsOf(record));
    link(presentation, "scores", pointsOf(record));
}

void describeVertices(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    using Value = graph::AlgorithmTraits::Value;
    const graph::AlgorithmTraits& algorithm = graph::algorithmOf(record.recipe.parameters);
    const bool rises = algorithm.givesPaths() || algorithm.value == Value::Class || algorithm.value == Value::Position;
    presentation.ranking = rises ? Qt::AscendingOrder : Qt::DescendingOrder;
    link(presentation, "vertices", Domain::Rows);
}

void describeNetwork(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    presentation.remark = "To draw it and find its communities, choose Table › Co-expression network.";
}

void describeRanks(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    if (std::ranges::count(summary, "suggested_rank", &SummaryField::key) > 0)
        presentation.advice = {{"ntf", {{"rank", fmt::format("{}", numberOf(summary, "suggested_rank"))}}}};
}

/// A report lists a mask's test at each decade, at its worst, and where passing and failing meet.
void describeStability(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    presentation.standsOverData = true;
    for (ShownTable& shown : presentation.tables) {
        if (shown.name != "mask")
            continue;
        const std::vector<double> taus = shown.table.column("tau");
        const std::vector<double> margins = shown.table.column("margin");
        const auto isUnlike = [&](std::size_t i, std::size_t j) {
            return j >= taus.size() || shown.table.ids[i] != shown.table.ids[j] || (margins[i] < 0) != (margins[j] < 0);
        };
        for (std::size_t i = 0; i < taus.size(); ++i)
            if (isUnlike(i, i - 1) || isUnlike(i, i + 1) ||
                std::floor(std::log10(taus[i])) != std::floor(std::log10(taus[i - 1])) ||
                margins[i] == std::ranges::min(margins))
                shown.digest.push_back(i);
    }
}

} // namespace spectau::ui
