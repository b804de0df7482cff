#include "ui/present/presentation.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "ui/clock/clock_figures.h"
#include "ui/cube/cube_figures.h"
#include "ui/graph/graph_figures.h"
#include "ui/table/table_figures.h"

#include <array>
#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

struct ResultFigures {
    Kind kind;
    std::string_view analysis;
    std::vector<Figure> (*make)(const catalog::Outcome&);
};

constexpr auto resultFigures = std::to_array<ResultFigures>({
    {Kind::Cube, "ntf", factorFigures},
    {Kind::Cube, "pca", cubePcaFigures},
    {Kind::Cube, "cluster", cubeClusterFigures},
    {Kind::Table, "ntf", factorFigures},
    {Kind::Table, "pca", tablePcaFigures},
    {Kind::Table, "cluster", tableClusterFigures},
    {Kind::Graph, "graph", vertexValueFigures},
    {Kind::Clock, "stability", stabilityFigures},
});

/// In the order of Kind.
constexpr std::array dataFigures{tensorFigure, tableFigure, graphFigure, clockFigure};

Presentation titled(Presentation presentation, const catalog::Source& source)
{
    for (Figure& figure : presentation.figures)
        figure.title += ": " + qText(source.path.filename().string());
    return presentation;
}

ResultTable valuesOf(const Table& table)
{
    ResultTable shown{"values", "Values", table, table.names.toVector()};
    shown.headings.insert(shown.headings.begin(), table.idName == "id" ? "Row" : table.idName);
    for (const Annotation& annotation : table.rowAnnotations)
        shown.headings.push_back(annotation.name);
    return shown;
}

ResultTable readingsOf(const ClockRecord& record)
{
    const bool isPhase = record.type == ClockType::Phase;
    return {"readings",
            "Readings",
            {"sample", Labels::numbered(record.samples.size()),
             std::vector<std::string>{isPhase ? "phase" : "frequency"},
             Array(record.samples, {record.samples.size(), 1})},
            {"Sample", isPhase ? "Phase (s)" : "Fractional frequency"}};
}

Proposal proposalForTable(const Table& table)
{
    // Samples are usually the columns, and fewer than the genes.
    Proposal proposal{
        "pca", {}, table.rows() * table.columns() <= 5'000'000 && table.rows() > 2 && table.columns() > 2, {}};
    const bool byColumns = table.columns() > 5 && table.rows() > 5 * table.columns();
    if (byColumns) {
        proposal.settings["observations"] = "columns";
        proposal.notices.push_back(
            {"Each column is taken as one point, as is usual for the samples of a gene table.", "observations"});
    }
    const std::size_t possible = byColumns ? table.columns() - 1 : std::min(table.rows() - 1, table.columns());
    proposal.settings["components"] = std::to_string(std::clamp<std::size_t>(possible, 1, 5));
    if (wantsLogarithm(table)) {
        proposal.settings["log2"] = "true";
        proposal.notices.push_back(
            {"The values look like counts or raw intensities, so their log2 is analysed.", "log2"});
    }
    return proposal;
}

} // namespace

Presentation presentData(const catalog::Loaded& loaded)
{
    const Dataset& data = *loaded.data;
    Presentation presentation{{dataFigures[data.index()](data)}, {}};
    if (const auto* table = std::get_if<Table>(&data))
        presentation.tables = {valuesOf(*table)};
    else if (const auto* graph = std::get_if<Graph>(&data))
        presentation.tables = {degreeTable(*graph)};
    else if (const auto* record = std::get_if<ClockRecord>(&data))
        presentation.tables = {readingsOf(*record)};
    return titled(std::move(presentation), loaded.source);
}

Presentation presentResult(const catalog::Outcome& outcome)
{
    Presentation presentation{{}, outcome.result.tables};
    for (const ResultFigures& entry : resultFigures)
        if (entry.kind == kindOf(*outcome.prepared) && entry.analysis == outcome.recipe.analysis)
            presentation.figures = entry.make(outcome);
    if (const auto* tensor = std::get_if<Tensor>(outcome.prepared.get());
        tensor && tensor->isImage && outcome.recipe.analysis == "ntf")
        presentation.remark = "Each map is a row profile times a column profile, so it looks like tartan, and its "
                              "spectrum is rarely one material.";
    if (outcome.recipe.analysis == "graph")
        presentation.ranking =
            outcome.recipe.parameters.at("algorithm") == "pagerank" ? Qt::DescendingOrder : Qt::AscendingOrder;
    return titled(std::move(presentation), outcome.recipe.input);
}

Proposal proposalFor(const catalog::Loaded& loaded)
{
    const Dataset& data = *loaded.data;
    if (const auto* table = std::get_if<Table>(&data))
        return proposalForTable(*table);
    if (const auto* graph = std::get_if<Graph>(&data)) {
        const bool isSigned = std::ranges::any_of(graph->edges().weights, [](double weight) { return weight < 0; });
        const bool hasLengths =
            loaded.format == "dimacs" && graph->isWeighted(); // PageRank would take them for strengths.
        return {"graph",
                {{"algorithm", isSigned     ? "components"
                               : hasLengths ? "sssp"
                                            : "pagerank"}},
                graph->edgeCount() <= 5'000'000,
                {}};
    }
    if (const auto* record = std::get_if<ClockRecord>(&data))
        return {"stability", {}, record->samples.size() > 2, {}};
    return {"ntf", {}, false, {}};
}

QString titleOf(const catalog::Recipe& recipe)
{
    // The first parameter is the one that tells results apart.
    const Analysis& analysis = catalog::analysis(recipe.analysis);
    const Parameter& first = analysis.parameters.front();
    const std::string value =
        first.shown(recipe.parameters.contains(first.name) ? recipe.parameters.at(first.name) : first.initial);
    return qText(first.type == Parameter::Type::Integer ? fmt::format("{} ({})", analysis.title, value) : value);
}

std::vector<std::uint32_t> sortedRows(const ResultTable& shown, std::size_t column, Qt::SortOrder order)
{
    const Table& table = shown.table;
    std::vector<std::uint32_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<double> numbers(rows.size());
    std::vector<std::string> texts;
    if (column >= 1 && column <= table.columns()) {
        numbers = table.values.column(column - 1);
    } else {
        texts = (column == 0 ? table.ids : table.rowAnnotations[column - 1 - table.columns()].values).toVector();
        std::ranges::transform(texts, numbers.begin(),
                               [](const std::string& text) { return toNumber(text).value_or(missingValue); });
    }
    std::ranges::stable_sort(rows, [&](std::uint32_t a, std::uint32_t b) {
        if (std::isnan(numbers[a]) != std::isnan(numbers[b]))
            return std::isnan(numbers[b]);
        if (order == Qt::DescendingOrder)
            std::swap(a, b);
        return std::isnan(numbers[a]) ? !texts.empty() && texts[a] < texts[b] : numbers[a] < numbers[b];
    });
    return rows;
}

} // namespace spectau::ui
