#include "ui/figures/describers.h"

#include "analyses/common/result_views.h"
#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/graph/traits.h"
#include "base/text.h"
#include "ui/figures/common/panels.h"
#include "ui/plot/model/typeset.h"

#include <fmt/core.h>

#include <numeric>

namespace spectau::ui {
namespace {

/// Components whose profiles are the columns of a table.
Components componentsIn(const Table& table, const QString& prefix)
{
    return {"component", prefix, table.columns(),
            [values = table.values](std::size_t part) { return values.column(part); }};
}

} // namespace

void linkTable(Presentation& presentation, std::string_view table, Domain domain)
{
    for (ShownTable& shown : presentation.tables)
        if (shown.name == table)
            shown.domain = domain;
}

void answerWith(Presentation& presentation, const Summary& summary, std::initializer_list<std::string_view> keys)
{
    for (const std::string_view key : keys)
        if (const auto field = std::ranges::find(summary, key, &SummaryField::key);
            field != summary.end() && !field->label.empty())
            presentation.answer.push_back(*field);
}

void markAsDrawn(Presentation& presentation, std::initializer_list<std::string_view> tables)
{
    for (ShownTable& shown : presentation.tables)
        shown.isOnlyDrawn |= isOneOf(shown.name, tables);
}

void putFirst(Presentation& presentation, std::string_view table)
{
    std::ranges::stable_partition(presentation.tables, [&](const ShownTable& shown) { return shown.name == table; });
}

void describeFactors(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    const std::string last = "factor_" + std::to_string(tensor ? tensor->axes.size() : 2);
    presentation.components = {
        "component", "Component ", record.result.table("weights").rows(),
        [spectra = cube::spectraOf(record.result).values](std::size_t part) { return spectra[part]; }};
    const double error = numberOf(record.result.summary, "relative_error");
    presentation.answer = {{"explained", "Signal explained", 1 - error * error, "%"}};
    answerWith(presentation, record.result.summary,
               {"relative_error", "mean_angle", "compression_bytes", "split_half"});
    markAsDrawn(presentation, {"convergence", "band_error", "halves_2", "halves_3"});
    putFirst(presentation, "fmax");
    linkTable(presentation, last, Domain::Columns);
    linkTable(presentation, tensor ? "spectra" : "factor_1", tensor ? Domain::Columns : Domain::Rows);
    if (tensor && tensor->isImage && FactorView::isOfForm(record.result, FactorView::Form::Profiles))
        presentation.remark = "Each map is a row profile times a column profile, so it looks like tartan, and its "
                              "spectrum is rarely one material. For materials, choose Find the materials.";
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
    linkTable(presentation, "influence", pointsOf(record));
    markAsDrawn(presentation, {"influence"});
    const std::vector<double> shares = record.result.table("variance").column("explained");
    for (std::size_t c = 0; c < std::min<std::size_t>(shares.size(), 3); ++c)
        presentation.answer.push_back({"share", plainText(componentName(record.result, c)).toStdString(),
                                       std::round(1000 * shares[c]) / 1000, "%"});
    if (shares.size() > 3)
        presentation.answer.push_back({"explained", fmt::format("All {} explain", shares.size()),
                                       std::round(1000 * std::reduce(shares.begin(), shares.end())) / 1000, "%"});
    answerWith(presentation, record.result.summary, {"above_noise"});
    linkTable(presentation, "scores", pointsOf(record));
    linkTable(presentation, "loadings", variablesOf(record));
}

void describeClusters(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Array& centroids = record.result.table("centroids").values;
    presentation.components = {"cluster", "Cluster ", centroids.rows(),
                               [centroids](std::size_t part) { return centroids.row(part); }};
    std::vector<std::string> sizes;
    for (const double size : record.result.table("clusters").column("size"))
        sizes.push_back(grouped(std::size_t(size)));
    const bool isOfTable = kindOf(*record.prepared) == Kind::Table;
    const std::string members = pointsOf(record) == Domain::Columns ? "Columns" : isOfTable ? "Rows" : "Pixels";
    presentation.answer = {{"sizes", Nouns::of(record).inText(members + " in each"),
                            sizes.size() <= 8 ? joined(sizes, " · ") : sizes.front() + " to " + sizes.back()}};
    answerWith(presentation, record.result.summary, {"silhouette"});
    linkTable(presentation, "assignments", pointsOf(record));
    linkTable(presentation, "scores", pointsOf(record));
}

void describeRegions(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    markAsDrawn(presentation, {"means", "spreads", "minima", "maxima"});
    presentation.standsOverTable = true;
}

void describePredictions(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    if (record.result.has("discriminants"))
        answerWith(presentation, summary, {"accuracy", "kappa", "classes", "unclassified", "components"});
    else
        answerWith(presentation, summary, {"rmse_cv", "r2_cv", "components", "rmsep", "bias", "mean"});
    markAsDrawn(presentation, {"means", "spreads", "discriminants", "offsets", "coefficients", "scores", "loadings",
                               "rotations", "influence"});
    for (const char* table : {"predictions", "scores", "influence"})
        linkTable(presentation, table, Domain::Rows);
    for (const char* table : {"means", "spreads", "discriminants", "coefficients", "loadings"})
        linkTable(presentation, table, Domain::Columns);
}

void describeAppliedModel(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    if (record.result.has("weights"))
        describeFactors(presentation, record);
    else if (record.result.has("centres"))
        describeComponents(presentation, record);
    else
        describePredictions(presentation, record);
}

void describeVertices(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    using Value = graph::AlgorithmTraits::Value;
    const graph::AlgorithmTraits& algorithm = graph::algorithmOf(record.recipe.parameters);
    const bool rises = algorithm.givesPaths() || algorithm.value == Value::Class || algorithm.value == Value::Position;
    presentation.ranking = rises ? Qt::AscendingOrder : Qt::DescendingOrder;
    markAsDrawn(presentation, {"steps", "frontiers"});
    linkTable(presentation, "vertices", Domain::Rows);
}

void describeNetwork(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    presentation.remark = "To draw it and find its communities, choose Table › Co-expression network.";
}

void describeRanks(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    answerWith(presentation, summary, {"suggested_rank", "no_suggestion"});
    if (std::ranges::count(summary, "suggested_rank", &SummaryField::key) == 0)
        return;
    presentation.advice = {{"ntf", {{"rank", fmt::format("{}", numberOf(summary, "suggested_rank"))}}}};
    if (const auto model = record.recipe.parameters.find("model"); model != record.recipe.parameters.end())
        presentation.advice["ntf"].insert(*model);
    presentation.adviceLabel = "Use this rank";
}

void describeClusterSweep(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    answerWith(presentation, summary, {"suggested_clusters", "verdict"});
    if (const auto verdict = std::ranges::find(summary, "verdict", &SummaryField::key);
        verdict != summary.end() && verdict->shown() != "clear")
        return;
    Settings& settings = presentation.advice["cluster"];
    settings["clusters"] = fmt::format("{}", numberOf(summary, "suggested_clusters"));
    for (const auto& setting : record.recipe.parameters)
        if (isOneOf(setting.first, {"distance", "observations"}))
            settings.insert(setting);
    presentation.adviceLabel = "Use this number";
}

} // namespace spectau::ui
