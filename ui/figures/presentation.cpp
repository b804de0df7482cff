#include "ui/figures/presentation.h"

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/graph/drawing.h"
#include "ui/figures/graph/graph_figures.h"
#include "ui/figures/naming.h"
#include "ui/figures/table/table_figures.h"

#include <array>

namespace spectau::ui {
namespace {

void link(Presentation& presentation, std::string_view table, Domain domain)
{
    for (ShownTable& shown : presentation.tables)
        if (shown.name == table)
            shown.domain = domain;
}

/// Parts whose profiles are the columns of a table.
Components componentsIn(const Table& table, const QString& prefix)
{
    return {"component", prefix, table.columns(),
            [values = table.values](std::size_t part) { return values.column(part); }};
}

void describeFactors(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const auto* tensor = std::get_if<Tensor>(record.prepared.get());
    const std::string last = "factor_" + std::to_string(tensor ? tensor->axes.size() : 2);
    presentation.components = {
        "component", "Component ", record.result.table("weights").rows(),
        [spectra = cube::spectraOf(record.result).values](std::size_t part) { return spectra[part]; }};
    link(presentation, last, Domain::Columns);
    link(presentation, tensor ? "spectra" : "factor_1", tensor ? Domain::Columns : Domain::Rows);
    if (tensor && tensor->isImage && record.result.has("factor_1"))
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
    const std::string& algorithm = record.recipe.parameters.at("algorithm");
    presentation.ranking = givesClasses(algorithm) || isOneOf(algorithm, {"bfs", "sssp", "layout"})
                               ? Qt::AscendingOrder
                               : Qt::DescendingOrder;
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

struct ResultView {
    Kind kind;
    std::string_view analysis;
    std::vector<Figure> (*figures)(const pipeline::AnalysisRecord&);
    /// Fills in the rest: which tables are linked, and what can be named.
    void (*describe)(Presentation&, const pipeline::AnalysisRecord&);
};

constexpr auto resultViews = std::to_array<ResultView>({
    {Kind::Cube, "ntf", factorFigures, describeFactors},
    {Kind::Cube, "pca", cubePcaFigures, describeComponents},
    {Kind::Cube, "unmix", factorFigures, describeFactors},
    {Kind::Cube, "ranks", rankFigures, describeRanks},
    {Kind::Cube, "mnf", cubePcaFigures, describeComponents},
    {Kind::Cube, "project", cubePcaFigures, describeComponents},
    {Kind::Cube, "cluster", cubeClusterFigures, describeClusters},
    {Kind::Table, "ntf", factorFigures, describeFactors},
    {Kind::Table, "pca", tablePcaFigures, describeComponents},
    {Kind::Table, "cluster", tableClusterFigures, describeClusters},
    {Kind::Table, "choose-k", clusterSweepFigures, nullptr},
    {Kind::Cube, "choose-k", clusterSweepFigures, nullptr},
    {Kind::Table, "coexpression", thresholdFigures, describeNetwork},
    {Kind::Graph, "graph", vertexValueFigures, describeVertices},
    {Kind::Clock, "stability", stabilityFigures, describeStability},
    {Kind::Clock, "hat", hatFigures, nullptr},
    {Kind::Clock, "dynamic", dynamicFigures, nullptr},
    {Kind::Clock, "spectrum", spectrumFigures, nullptr},
});

ResultTable valuesOf(const Table& table)
{
    ResultTable shown{"values", "Values", table, table.names.toVector()};
    shown.headings.insert(shown.headings.begin(), table.idName == "id" ? "Row" : table.idName);
    for (const Annotation& annotation : table.rowAnnotations)
        shown.headings.push_back(annotation.name);
    return shown;
}

ResultTable readingsOf(const ClockRecord& clockRecord)
{
    const bool isPhase = clockRecord.type == ClockType::Phase;
    return {"readings",
            "Readings",
            {"sample", Labels::numbered(clockRecord.samples.size()),
             std::vector<std::string>{isPhase ? "phase" : "frequency"},
             Array(clockRecord.samples, {clockRecord.samples.size(), 1})},
            {"Sample", isPhase ? "Phase (s)" : "Fractional frequency"}};
}

} // namespace

std::size_t Presentation::bytes() const
{
    std::size_t numbers = 0;
    for (const ShownTable& shown : tables)
        numbers += shown.table.rows() * shown.table.columns();
    for (const Figure& figure : figures) {
        for (const Panel& panel : figure.panels) {
            numbers += panel.image ? 2 * panel.image->rows * panel.image->columns : 0;
            for (const Series& series : panel.series)
                numbers += series.y.size();
        }
    }
    return sizeof(double) * numbers;
}

Presentation presentData(const Dataset& data, const std::stop_token& stop)
{
    Presentation presentation;
    if (const auto* table = std::get_if<Table>(&data)) {
        presentation = {tableFigures(*table),
                        {{valuesOf(*table), Domain::Rows}, {columnsTable(*table), Domain::Columns}}};
    } else if (const auto* graph = std::get_if<Graph>(&data)) {
        const Vertices vertices = Vertices::of(*graph);
        presentation = withGraph({{degreeFigure(vertices)}}, vertices, {}, false);
    } else if (const auto* clockRecord = std::get_if<ClockRecord>(&data)) {
        presentation = {recordFigures(*clockRecord, stop), {{readingsOf(*clockRecord), Domain::Rows}}};
    } else {
        presentation.figures = tensorFigures(std::get<Tensor>(data));
    }
    std::ranges::for_each(presentation.figures, prepareToDraw);
    return presentation;
}

Presentation presentResult(const pipeline::AnalysisRecord& record)
{
    Presentation presentation;
    for (const ResultTable& table : record.result.tables)
        presentation.tables.push_back({table});
    for (const ResultView& view : resultViews) {
        if (view.kind != kindOf(*record.prepared) || view.analysis != record.recipe.analysis)
            continue;
        presentation.figures = view.figures(record);
        if (view.describe)
            view.describe(presentation, record);
    }
    nameInTables(presentation, record.result.names);
    std::ranges::for_each(presentation.figures, prepareToDraw);
    if (const auto* graph = std::get_if<Graph>(record.prepared.get()); graph && graph->vertexCount() > 0)
        return withGraph(std::move(presentation), Vertices::of(*graph), {{&record}}, true);
    return presentation;
}

Presentation withGraph(Presentation presentation, const Vertices& vertices, const std::vector<GraphResult>& results,
                       bool own)
{
    presentation.vertices = std::make_shared<const Vertices>(vertices.with(results));
    const Vertices& all = *presentation.vertices;
    std::vector<Figure>& figures = presentation.figures;
    std::erase_if(figures, [](const Figure& figure) { return figure.panels[0].network.has_value(); });
    const std::string algorithm = own ? results[0].record->recipe.parameters.at("algorithm") : "";
    const bool isFirst = isDrawnAtOnce(all);
    figures.insert(isFirst ? figures.begin() : figures.end(), drawingOf(all, algorithm));
    if (own && results[0].record->result.has("frontiers"))
        figures.insert(isFirst ? figures.begin() : figures.end(),
                       frontierFigure(all, results[0].record->result.table("frontiers")));
    presentation.tables.resize(std::max<std::size_t>(presentation.tables.size(), 1));
    presentation.tables[0] = {all.table(), Domain::Rows};
    return presentation;
}

std::vector<Figure> figuresNeedingData(const pipeline::AnalysisRecord& record, const DatasetPtr& data)
{
    const auto* tensor = std::get_if<Tensor>(data.get());
    if (!tensor || !tensor->isImage || !record.result.has("band_error"))
        return {};
    return {fitFigure(data, record.result)};
}

std::optional<Figure> firstLookAt(const Dataset& data)
{
    const auto* tensor = std::get_if<Tensor>(&data);
    if (!tensor || !tensor->isImage || elementCount(tensor->stored.shape()) < 30'000'000)
        return std::nullopt;
    Figure figure = firstLookAt(*tensor);
    prepareToDraw(figure);
    return figure;
}

std::string pinsKeyOf(const Dataset& data)
{
    return pinsKeyOf(std::get<Tensor>(data));
}

Spectra spectraOfPins(const Dataset& data, const FigureOverrides& overrides)
{
    const auto pins = overrides.find(pinsKeyOf(data));
    return spectraOfPins(std::get<Tensor>(data), pins == overrides.end() ? Settings() : pins->second);
}

Figure titled(Figure figure, const std::string& subject)
{
    figure.title += subject.empty() ? "" : ": " + qText(subject);
    return figure;
}

Presentation styled(Presentation presentation, const std::string& subject, const FigureOverrides& overrides, bool waits)
{
    for (Figure& figure : presentation.figures) {
        const std::shared_ptr<const View> view = figure.view;
        const Settings kept =
            view && overrides.contains(view->overridesKey) ? overrides.at(view->overridesKey) : Settings();
        for (bool isDue = figure.isUnfinished || (view && view->isKept && !kept.empty()); isDue;
             isDue = waits && figure.isUnfinished)
            figure = remade(figure, view->settingsFrom(view->isKept ? kept : Settings()), kept);
        figure = edited(titled(std::move(figure), subject), overrides);
    }
    std::erase_if(presentation.figures, [](const Figure& figure) {
        const std::optional<Network>& network = figure.panels[0].network;
        return network && (figure.isUnfinished || network->x.empty());
    });
    return presentation;
}

Figure inputFigureOf(Presentation data, const std::string& subject, const FigureOverrides& overrides)
{
    std::erase_if(data.figures, [](const Figure& figure) { return figure.isUnfinished; });
    data.figures.resize(1);
    return styled(std::move(data), subject, overrides).figures[0];
}

QString verdictBadge(const Summary& fields)
{
    const auto text = [&](std::string_view key) {
        const auto field = std::ranges::find(fields, key, &SummaryField::key);
        return field == fields.end() ? QString() : qText(field->shown()).toHtmlEscaped();
    };
    const QString verdict = text("mask_verdict");
    if (verdict.isEmpty())
        return {};
    const char* colour = verdict.startsWith("Pass") ? "#00704f" : verdict == "Fail" ? "#b3261e" : "#5c636b";
    return QString("<span style='background-color: %1; color: white; font-weight: bold'>&nbsp;%2: %3%4&nbsp;</span>")
        .arg(colour, text("mask"), verdict, text("mask_detrended") == "Yes" ? ", after removing offset or drift" : "");
}

QString titleOf(const pipeline::Recipe& recipe)
{
    // The first parameter is the one that tells results apart.
    const Analysis& analysis = catalog::analysis(recipe.analysis);
    const Parameter& first = analysis.parameters.front();
    const std::string value =
        first.shown(recipe.parameters.contains(first.name) ? recipe.parameters.at(first.name) : first.initial);
    if (recipe.analysis == "ntf" && recipe.parameters.contains("model") && recipe.parameters.at("model") != "cp")
        return qText(
            fmt::format("{} ({})", recipe.parameters.at("model") == "nmf" ? "Unmixing" : "Low-rank maps", value));
    if (const auto program = recipe.parameters.find("program");
        program != recipe.parameters.end() && recipe.parameters.at("algorithm") == "program")
        return qText(std::filesystem::path(program->second).filename().string());
    if (recipe.analysis == "ranks" || recipe.analysis == "choose-k") // Their own titles are commands.
        return qText(fmt::format("{} compared ({})", recipe.analysis == "ranks" ? "Ranks" : "Cluster counts", value));
    if (first.type == Parameter::Type::Real || first.type == Parameter::Type::Text)
        return qText(recipe.parameters.contains(first.name) ? fmt::format("{} ({})", analysis.title, value)
                                                            : analysis.title);
    return qText(first.type == Parameter::Type::Integer ? fmt::format("{} ({})", analysis.title, value) : value);
}

QStringList detailsOf(const pipeline::AnalysisRecord& record)
{
    const pipeline::Recipe& recipe = record.recipe;
    QStringList parts;
    for (const Parameter& parameter : std::span(catalog::analysis(recipe.analysis).parameters).subspan(1))
        if (const auto given = recipe.parameters.find(parameter.name);
            given != recipe.parameters.end() && given->second != parameter.initial && !parameter.isCode)
            parts << qText(parameter.label + ": " + parameter.shown(given->second));
    for (const pipeline::StepUse& use : recipe.steps)
        parts << titleOf(use, kindOf(*record.prepared));
    return parts;
}

QString titleOf(const pipeline::StepUse& use, Kind kind)
{
    const steps::Step& step = catalog::step(use.name, kind);
    std::vector<std::string> parts;
    for (const Parameter& parameter : step.parameters) {
        const auto given = use.settings.find(parameter.name);
        if (given == use.settings.end() || given->second == parameter.initial ||
            parameter.type == Parameter::Type::Switch)
            continue;
        const std::string value = parameter.shown(given->second);
        parts.push_back(parameter.label + ": " +
                        (value.size() > 30 ? value.substr(0, value.rfind(',', 24)) + ", …" : value));
    }
    return qText(parts.empty() ? step.title : joined(parts, ", "));
}

} // namespace spectau::ui
