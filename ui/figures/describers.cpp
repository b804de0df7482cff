#include "ui/figures/describers.h"

#include "analyses/clock/stability.h"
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

void link(Presentation& presentation, std::string_view table, Domain domain)
{
    for (ShownTable& shown : presentation.tables)
        if (shown.name == table)
            shown.domain = domain;
}

/// Adds those of these fields that the summary has, in this order.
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

/// Of each curve in a table, the first row in each decade of a rising column.
std::vector<std::size_t> rowsAtDecades(const Table& table, std::string_view column)
{
    const std::vector<double> values = table.column(column);
    const auto decadeOf = [&](std::size_t i) { return std::floor(std::log10(values[i]) + 1e-9); };
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (i == 0 || values[i] < values[i - 1] || decadeOf(i) != decadeOf(i - 1))
            rows.push_back(i);
    return rows;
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
    const double error = numberOf(record.result.summary, "relative_error");
    presentation.answer = {{"explained", "Signal explained", 1 - error * error, "%"}};
    answerWith(presentation, record.result.summary, {"relative_error", "mean_angle", "compression_ratio"});
    markAsDrawn(presentation, {"convergence", "band_error"});
    link(presentation, last, Domain::Columns);
    link(presentation, tensor ? "spectra" : "factor_1", tensor ? Domain::Columns : Domain::Rows);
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
    const std::vector<double> shares = record.result.table("variance").column("explained");
    for (std::size_t c = 0; c < std::min<std::size_t>(shares.size(), 3); ++c)
        presentation.answer.push_back({"share", plainText(componentName(record.result, c)).toStdString(),
                                       std::round(1000 * shares[c]) / 1000, "%"});
    if (shares.size() > 3)
        presentation.answer.push_back({"explained", fmt::format("All {} explain", shares.size()),
                                       std::round(1000 * std::reduce(shares.begin(), shares.end())) / 1000, "%"});
    answerWith(presentation, record.result.summary, {"above_noise"});
    link(presentation, "scores", pointsOf(record));
    link(presentation, "loadings", variablesOf(record));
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
    link(presentation, "assignments", pointsOf(record));
    link(presentation, "scores", pointsOf(record));
}

void describeVertices(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    using Value = graph::AlgorithmTraits::Value;
    const graph::AlgorithmTraits& algorithm = graph::algorithmOf(record.recipe.parameters);
    const bool rises = algorithm.givesPaths() || algorithm.value == Value::Class || algorithm.value == Value::Position;
    presentation.ranking = rises ? Qt::AscendingOrder : Qt::DescendingOrder;
    markAsDrawn(presentation, {"steps", "frontiers"});
    link(presentation, "vertices", Domain::Rows);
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

/// Each clock at the shortest tau.
void describeHat(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("clocks");
    const std::vector<double> taus = table.column("tau");
    const std::vector<double> deviations = table.column("deviation");
    const std::vector<double> lowers = table.column("lower");
    const std::vector<double> uppers = table.column("upper");
    const bool inSeconds = clock::Statistic::named(record.recipe.parameters.at("stat")).inSeconds;
    for (std::size_t i = 0; i < taus.size(); ++i)
        if (const bool isLimit = lowers[i] == 0; i == 0 || table.ids[i] != table.ids[i - 1])
            presentation.answer.push_back({"clock",
                                           table.ids[i] + " at " + clock::tauText(taus[i]) + (isLimit ? " under" : ""),
                                           isLimit ? uppers[i] : deviations[i], inSeconds ? "s" : ""});
}

void describeDynamic(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    markAsDrawn(presentation, {"dynamic"});
}

/// The phase noise in the first bin of the last few decades.
void describeSpectrum(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("spectrum");
    const std::vector<std::size_t> rows = presentation.tables[0].digest = rowsAtDecades(table, "frequency");
    const std::vector<double> frequencies = table.column("frequency");
    const std::vector<double> levels = table.column("l");
    for (const std::size_t i : std::span(rows).last(std::min<std::size_t>(rows.size(), 3)))
        presentation.answer.push_back(
            {"l", "L at " + withUnit(frequencies[i], "Hz", 2), fmt::format("{:.1f} dBc/Hz", levels[i])});
    answerWith(presentation, record.result.summary, {"carrier"});
}

/// A report lists a mask's test at each decade, at its worst, and where passing and failing meet.
void describeStability(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    presentation.standsOverData = true;
    answerWith(presentation, summary, {"mask_worst", "max_te", "mask_failed"});
    for (const SummaryField& field : summary)
        if (field.key.starts_with(clock::quotedKeyStart) && !clock::VerdictView::of(summary))
            presentation.answer.push_back(field);
    if (presentation.answer.empty())
        answerWith(presentation, summary, {"clocks", "samples", "tau0"});
    markAsDrawn(presentation, {"mask_limits", "fit"});
    for (ShownTable& shown : presentation.tables) {
        if (shown.name == "deviations" && shown.table.rows() > 45)
            shown.digest = rowsAtDecades(shown.table, "tau");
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
