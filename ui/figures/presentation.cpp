#include "ui/figures/presentation.h"

#include "analyses/clock/verdict.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "pipeline/model_steps.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/landscapes.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/figures/graph/drawing.h"
#include "ui/figures/graph/graph_figures.h"
#include "ui/figures/naming.h"
#include "ui/figures/presenters.h"
#include "ui/figures/table/table_figures.h"

#include <ranges>

namespace spectau::ui {
namespace {

ResultTable valuesOf(const Table& table, const Nouns& nouns)
{
    ResultTable shown{"values", "Values", table, table.names.toVector()};
    shown.headings.insert(shown.headings.begin(), table.idName == "id" ? nouns.inText("Row") : table.idName);
    for (const Annotation& annotation : table.rowAnnotations)
        shown.headings.push_back(annotation.name);
    return shown;
}

ResultTable readingsOf(const ClockRecord& clockRecord)
{
    const bool isPhase = clockRecord.type == ClockType::Phase;
    const std::string unit =
        clockRecord.sensor && !clockRecord.sensor->unit.empty() ? " (" + clockRecord.sensor->unit + ")" : "";
    const std::string ofFrequency = clockRecord.sensor ? "Reading" + unit : "Fractional frequency";
    return {"readings",
            "Readings",
            {"sample", Labels::numbered(clockRecord.samples.size()),
             std::vector<std::string>{isPhase ? "phase" : "frequency"},
             Array(clockRecord.samples, {clockRecord.samples.size(), 1})},
            {"Sample", isPhase ? "Phase (s)" : ofFrequency}};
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

Presentation presentData(const Dataset& data, const Nouns& nouns, const std::stop_token& stop)
{
    Presentation presentation;
    if (const auto* table = std::get_if<Table>(&data)) {
        presentation = {tableFigures(*table, nouns),
                        {{valuesOf(*table, nouns), Domain::Rows}, {columnsTable(*table, nouns), Domain::Columns}}};
    } else if (const auto* graph = std::get_if<Graph>(&data)) {
        const Vertices vertices = Vertices::of(*graph);
        presentation = withGraph({{degreeFigure(vertices)}}, vertices, {}, false);
    } else if (const auto* clockRecord = std::get_if<ClockRecord>(&data)) {
        presentation = {clockRecord->sensor ? signalFigures(*clockRecord) : recordFigures(*clockRecord, stop),
                        {{readingsOf(*clockRecord), Domain::Rows}}};
    } else {
        presentation.figures = tensorFigures(std::get<Tensor>(data));
    }
    std::ranges::for_each(presentation.figures, prepareToDraw);
    return presentation;
}

Presentation presentResult(const pipeline::AnalysisRecord& record)
{
    Presentation presentation;
    for (const ResultTable& table : record.result.tables) {
        presentation.tables.push_back({table});
        if (std::string& heading = presentation.tables.back().headings.at(0); heading == "Row" || heading == "Column")
            heading = Nouns::of(record).inText(heading);
    }
    for (const Presenter& presenter : presenters()) {
        if (presenter.kind != kindOf(*record.prepared) || presenter.analysis != record.recipe.analysis)
            continue;
        presentation.figures = presenter.figures(record);
        if (presenter.describe)
            presenter.describe(presentation, record);
    }
    if (record.result.has("enrichment"))
        presentation.figures.push_back(enrichmentFigure(record.result));
    if (presentation.answer.empty())
        std::ranges::copy(record.result.summary | std::views::filter([](const SummaryField& field) {
                              return !field.label.empty() && !isAboutTheRun(field);
                          }) | std::views::take(4),
                          std::back_inserter(presentation.answer));
    nameInTables(presentation, record.result.names);
    std::ranges::for_each(presentation.figures, prepareToDraw);
    if (const auto* graph = std::get_if<Graph>(record.prepared.get());
        graph && graph->vertexCount() > 0 && isOfVertices(record))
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
    const bool isFirst = isDrawnAtOnce(all) && algorithm != "statistics";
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
    if (const auto* table = std::get_if<Table>(data.get()); table && record.result.has("cells")) {
        if (table->values.shape() != std::get<Table>(*record.prepared).values.shape())
            return {};
        std::vector figures{geneOnMapFigure(record, *table)};
        prepareToDraw(figures[0]);
        return figures;
    }
    const auto* tensor = std::get_if<Tensor>(data.get());
    if (!tensor || !record.result.has("band_error") || pipeline::hasStepsOfModel(record.result))
        return {};
    if (tensor->isImage)
        return {fitFigure(data, record.result)};
    if (!hasLandscapes(*tensor) || !record.result.has("samples"))
        return {};
    std::vector figures{residualLandscapes(*tensor, record.result)};
    prepareToDraw(figures[0]);
    return figures;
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

FigureOverrides withControlsSet(FigureOverrides overrides, const Figure& figure, const Settings& values)
{
    const std::vector<Parameter> controls = figure.view ? figure.view->controls : std::vector<Parameter>();
    for (const auto& [typed, value] : values) {
        const std::string name = typed.ends_with("color") ? typed.substr(0, typed.size() - 1) + "ur" : typed;
        // A control may have the result's own name after its own.
        auto control = std::ranges::find(controls, name, &Parameter::name);
        if (control == controls.end())
            control = std::ranges::find_if(
                controls, [start = name + "-"](const Parameter& each) { return each.name.starts_with(start); });
        if (control == controls.end()) {
            std::vector<std::string> names(controls.size());
            std::ranges::transform(controls, names.begin(), &Parameter::name);
            throw UsageError("--style cannot set {}; the plot has {}", inQuotes(name),
                             names.empty() ? "no controls" : listed(names, 30));
        }
        // A choice such as "by degree" or "sign weight" goes by its last word too.
        auto choice = std::ranges::find_if(control->choices, [wanted = toLower(value)](const Choice& each) {
            return toLower(each.name.substr(each.name.find(' ') + 1)) == wanted;
        });
        // A result's further columns have its name before their own.
        if (choice == control->choices.end())
            choice = std::ranges::find_if(control->choices,
                                          [end = "_" + value](const Choice& each) { return each.name.ends_with(end); });
        Parameter named = *control;
        named.name = "style " + name;
        overrides[figure.view->settingsKey][control->name] =
            named.checked(choice == control->choices.end() ? value : choice->name);
    }
    return overrides;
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
        const auto partOf = [&](const std::string& key) {
            return overrides.contains(key) ? overrides.at(key) : Settings();
        };
        const Settings kept = view ? partOf(view->overridesKey) : Settings();
        const Settings controls = view ? partOf(view->settingsKey) : Settings();
        for (bool isDue = figure.isUnfinished || !kept.empty() || !controls.empty(); isDue;
             isDue = waits && figure.isUnfinished)
            figure = remade(figure, view->settingsFrom(controls), kept);
        figure = edited(titled(std::move(figure), subject), overrides);
    }
    std::erase_if(presentation.figures, [](const Figure& figure) {
        const std::optional<Network>& network = figure.panels[0].network;
        if (!network)
            return figure.view && figure.view->isPending && figure.viewSettings.empty();
        return figure.isUnfinished || network->x.empty();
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
    const std::optional<clock::VerdictView> verdict = clock::VerdictView::of(fields);
    if (!verdict)
        return {};
    const char* colour = "#5c636b";
    if (verdict->passes)
        colour = "#00704f";
    else if (verdict->fails)
        colour = "#b3261e";
    return QString("<span style='background-color: %1; color: white; font-weight: bold'>&nbsp;%2: %3%4&nbsp;</span>")
        .arg(colour, qText(verdict->mask).toHtmlEscaped(), qText(verdict->words).toHtmlEscaped(),
             verdict->isDetrended ? ", after removing offset or drift" : "");
}

bool isAboutTheRun(const SummaryField& field)
{
    return isOneOf(field.key, {"iterations", "real", "finish", "method", "spectra_from", "segment", "segments",
                               "places", "points"});
}

QString briefly(SummaryField field)
{
    const auto* number = std::get_if<double>(&field.value);
    if (!number || !std::isfinite(*number) || (field.unit.empty() && std::abs(*number) >= 1000) || field.unit == "Hz")
        return qText(field.shown());
    field.value = toNumber(fmt::format("{:.{}g}", *number, field.unit.empty() && std::abs(*number) < 1e-3 ? 3 : 4))
                      .value_or(*number);
    return qText(field.shown());
}

QString titleOf(const pipeline::Recipe& recipe)
{
    return qText(catalog::analysis(recipe.analysis).titleOf(recipe.parameters));
}

QString phraseOf(const Parameter& parameter, const std::string& value)
{
    if (parameter.type == Parameter::Type::Switch && value == "true")
        return qText(parameter.label);
    return qText(parameter.label + ": " + parameter.shown(value));
}

QStringList detailsOf(const pipeline::AnalysisRecord& record)
{
    const pipeline::Recipe& recipe = record.recipe;
    QStringList parts;
    const Analysis& analysis = catalog::analysis(recipe.analysis);
    const Nouns nouns = Nouns::of(record);
    for (const Parameter& parameter : analysis.parameters) {
        const auto given = recipe.parameters.find(parameter.name);
        if (given == recipe.parameters.end() || given->second == parameter.initial || parameter.isCode ||
            parameter.isRequired())
            continue;
        Settings without = recipe.parameters;
        without.erase(parameter.name);
        if (analysis.titleOf(without) == analysis.titleOf(recipe.parameters))
            parts << phraseOf(nouns.inForm(parameter), given->second);
    }
    for (const pipeline::StepUse& use : pipeline::stepsAppliedFor(recipe))
        parts << titleOf(use, kindOf(*record.prepared), nouns);
    return parts;
}

QString titleOf(const pipeline::StepUse& use, Kind kind, const Nouns& nouns)
{
    const steps::Step& step = catalog::step(use.name, kind);
    std::vector<std::string> parts;
    for (const Parameter& parameter : step.parameters) {
        const auto given = use.settings.find(parameter.name);
        if (given == use.settings.end() || given->second == parameter.initial ||
            parameter.type == Parameter::Type::Switch)
            continue;
        const std::string value = parameter.shown(given->second);
        parts.push_back(nouns.inText(parameter.label) + ": " +
                        (value.size() > 30 ? value.substr(0, value.rfind(',', 24)) + ", …" : value));
    }
    return qText(parts.empty() ? nouns.inText(step.title) : joined(parts, ", "));
}

} // namespace spectau::ui
