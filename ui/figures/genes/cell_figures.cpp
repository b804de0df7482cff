// Maps of single cells, and their quality.

#include "analyses/genes/genes.h"
#include "base/text.h"
#include "data/embeddings.h"
#include "data/moments.h"
#include "data/sparse.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/describers.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

namespace spectau::ui {
namespace {

using CellList = std::vector<std::uint32_t>;

Domain domainOfCells(const Table& table)
{
    return table.geneAxis == Table::GeneAxis::Columns ? Domain::Rows : Domain::Columns;
}

struct CellMap {
    Embedding places;
    Labels ids;
    Domain domain;

    [[nodiscard]] Series pointsOf(CellList cells) const
    {
        std::erase_if(cells, [&](std::uint32_t cell) { return !std::isfinite(places.x[cell] + places.y[cell]); });
        std::vector<double> x, y;
        for (const std::uint32_t cell : cells) {
            x.push_back(places.x[cell]);
            y.push_back(places.y[cell]);
        }
        return {.style = Series::Style::Points,
                .x = Numbers(std::move(x)),
                .y = Numbers(std::move(y)),
                .label = textsOf(ids.picked(cells)),
                .link = Link{domain, SharedSpan<const std::uint32_t>(std::move(cells))},
                .look = {.marker = Marker::Circle}};
    }

    [[nodiscard]] Panel emptyPanel(const QString& title) const
    {
        return {.title = title,
                .x = {qText(places.name + " 1")},
                .y = {qText(places.name + " 2")},
                .legend = Legend::Right,
                .namesPoints = false,
                .hasGrid = false};
    }

    /// A group's name stands at the cell that is nearest to its middle.
    [[nodiscard]] Panel byGroups(const Groups& given) const
    {
        const Groups groups = given.numbers.empty() ? given : inClasses(given);
        std::map<std::uint32_t, CellList> members;
        for (std::uint32_t cell = 0; cell < groups.of.size(); ++cell)
            members[groups.of[cell]].push_back(cell);
        Panel panel = emptyPanel(qText(headingOf(groups)));
        for (auto& [group, cells] : members) {
            Series series = pointsOf(std::move(cells));
            if (series.x.empty())
                continue;
            colourAsGroup(series, groups, group);
            const QPointF middle(percentile(series.x, 0.5), percentile(series.y, 0.5));
            const auto distanceOf = [&](std::uint32_t at) {
                return std::hypot(series.x[at] - middle.x(), series.y[at] - middle.y());
            };
            if (group != Groups::none && given.numbers.empty() && groups.names.size() > 3)
                series.chosenLabels = {
                    {std::ranges::min(evenlySpaced(series.x.size(), 2000), {}, distanceOf),
                     typeset((toInteger(groups.names[group]) ? groups.title + " " : "") + groups.names[group])}};
            panel.series.push_back(std::move(series));
        }
        return panel;
    }

    /// Cells without the gene are grey, and lie beneath the others.
    [[nodiscard]] Panel byLevels(const QString& gene, const std::vector<double>& levels) const
    {
        constexpr std::size_t classes = 6;
        std::vector<double> present = levels;
        std::erase_if(present, [](double level) { return !(level > 0); });
        const double step = present.empty() ? 1 : percentile(present, 0.99) / classes;
        std::array<CellList, classes + 1> members;
        for (std::uint32_t cell = 0; cell < levels.size(); ++cell)
            members[levels[cell] > 0 ? std::size_t(std::min(std::ceil(levels[cell] / step), double(classes))) : 0]
                .push_back(cell);
        Panel panel = emptyPanel(gene);
        for (std::size_t c = 0; c <= classes; ++c) {
            if (members[c].empty())
                continue;
            Series& series = panel.series.emplace_back(pointsOf(members[c]));
            series.name = qText(c == 0        ? "None"
                                : c < classes ? "to " + readable(step * double(c), 2)
                                              : "over " + readable(step * double(c - 1), 2));
            series.tint = c == 0 ? groupColour(Groups::none)
                                 : scaleColour(ColourMap::Viridis, 0.9 * double(classes - c) / (classes - 1));
        }
        return panel;
    }

    /// By the gene that a user has typed. `table` has the genes in its rows.
    [[nodiscard]] Panel byGene(const Table& table, const std::string& text) const
    {
        std::vector<Labels> names{table.ids};
        std::ranges::transform(table.rowAnnotations, std::back_inserter(names), &Annotation::values);
        for (const Labels& column : names)
            for (std::uint32_t gene = 0; gene < column.size(); ++gene)
                if (toLower(column[gene]) == toLower(text))
                    return byLevels(qText(column[gene]),
                                    table.values.picked({{gene}, evenlySpaced(table.columns())}).toVector());
        return byLevels(qText("No gene is called " + inQuotes(text)), std::vector<double>(table.columns()));
    }
};

Parameter geneControl(const std::string& whenUnset, std::vector<Choice> proposals)
{
    Parameter control{
        .name = "gene", .label = "Gene", .help = "The id or the symbol of a gene, whose values colour the cells"};
    return control.unset(whenUnset).proposing(std::move(proposals));
}

Groups clustersOfCells(const Result& result)
{
    Groups groups{"Cluster"};
    for (const std::string& id : result.table("clusters").ids.toVector())
        groups.names.push_back(listNameOf(result, id).toStdString());
    for (const double number : result.table("cells").column("cluster"))
        groups.of.push_back(std::isnan(number) ? Groups::none : std::uint32_t(number - 1));
    return groups;
}

CellMap mapOfResult(const pipeline::AnalysisRecord& record)
{
    const Table& cells = record.result.table("cells");
    return {
        {"UMAP", cells.column("x"), cells.column("y")}, cells.ids, domainOfCells(std::get<Table>(*record.prepared))};
}

std::vector<Groups> colouringsOfCells(std::vector<Annotation> annotations)
{
    std::erase_if(annotations, [](const Annotation& each) { return Embedding::isNamed(each.name); });
    return Groups::among(annotations);
}

Figure cellQualityFigure(const pipeline::AnalysisRecord& record, Domain domain)
{
    const Table& cells = record.result.table("cells");
    const std::vector<double> clusters = cells.column("cluster");
    std::vector<double> counts = cells.column("counts");
    std::ranges::replace(counts, 0.0, missingValue);
    Figure figure{"Quality", "Quality of the cells", {}, {940, 480}};
    for (const auto& [column, title] : {std::pair("genes", "Genes"), {"mitochondrial", "Mitochondrial (%)"}}) {
        const CellMap plane{{"", counts, cells.column(column)}, cells.ids, domain};
        Panel panel{.title = title,
                    .x = {.title = "Counts", .isLog = true},
                    .y = {title},
                    .area = {0.5 * double(figure.panels.size()), 0, 0.5, 1},
                    .namesPoints = false,
                    .isTitleObvious = true};
        for (const bool isKept : {true, false}) {
            CellList own = evenlySpaced(cells.rows());
            std::erase_if(own, [&](std::uint32_t cell) { return std::isnan(clusters[cell]) == isKept; });
            Series series = plane.pointsOf(std::move(own));
            series.name = isKept ? "Kept" : "Left out";
            series.colour = isKept ? 0 : 1;
            if (!series.x.empty())
                panel.series.push_back(std::move(series));
        }
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

} // namespace

std::vector<Figure> cellFigures(const pipeline::AnalysisRecord& record)
{
    const Table& cells = record.result.table("cells");
    std::vector<Annotation> annotations = genes::withGenesInRows(std::get<Table>(*record.prepared)).columnAnnotations;
    for (const char* column : {"counts", "genes", "mitochondrial"})
        setAnnotation(annotations, {column, Labels::ofValues(cells.column(column))});
    const std::vector<Groups> colourings = colouringsOfCells(std::move(annotations));
    const CellMap map = mapOfResult(record);
    const auto make = [=, clusters = clustersOfCells(record.result)](const Settings& settings, const Settings&) {
        const Groups* chosen = chosenGroups(colourings, settings.at("colour"));
        return Figure{"Map", "Map of the cells", {map.byGroups(chosen ? *chosen : clusters)}, {760, 600}};
    };
    return {figureOf({.controls = {groupControl("colour", "Colour", {{"clusters", "Colour: clusters"}}, colourings,
                                                "Colour: ")},
                      .make = make,
                      .settingsKey = "view of the map"}),
            markerFigures(record)[0], cellQualityFigure(record, map.domain)};
}

Figure geneOnMapFigure(const pipeline::AnalysisRecord& record, const Table& data)
{
    const Table table = genes::withGenesInRows(data);
    std::vector<Choice> markers;
    for (const std::string& name : record.result.table("marker_means").ids.toVector())
        markers.push_back({name, name});
    const std::string first = markers.empty() ? table.ids[0] : markers[0].name;
    const auto make = [=, map = mapOfResult(record),
                       clusters = clustersOfCells(record.result)](const Settings& settings, const Settings&) {
        Figure figure{
            "Gene",
            "A gene on the map",
            {map.byGene(table, settings.at("gene").empty() ? first : settings.at("gene")), map.byGroups(clusters)},
            {960, 460}};
        figure.panels[0].area = {0, 0, 0.57, 1};
        figure.panels[1].area = {0.57, 0, 0.43, 1};
        figure.panels[1].legend = Legend::None;
        return figure;
    };
    return figureOf({.controls = {geneControl(first, markers)}, .make = make, .settingsKey = "view of a gene"});
}

std::optional<Figure> ownMapFigure(const Table& table)
{
    const Table byGene = genes::withGenesInRows(table);
    const std::vector<Embedding> embeddings = Embedding::among(byGene.columnAnnotations);
    if (embeddings.empty())
        return std::nullopt;
    std::vector<Choice> maps;
    for (const Embedding& each : embeddings)
        maps.push_back({each.name, each.name});
    std::vector<Groups> colourings = colouringsOfCells(byGene.columnAnnotations);
    std::ranges::stable_partition(colourings, [](const Groups& groups) {
        return std::ranges::any_of(std::array{"type", "leiden", "louvain", "cluster"},
                                   [&](const char* word) { return contains(toLower(groups.title), word); });
    });
    const auto make = [=, domain = domainOfCells(table)](const Settings& settings, const Settings&) {
        const CellMap map{*std::ranges::find(embeddings, settings.at("map"), &Embedding::name), byGene.names, domain};
        const Groups* chosen = chosenGroups(colourings, settings.at("colour"));
        const Groups all{"Cells", {"All"}, CellList(byGene.columns())};
        return Figure{"Map",
                      "The file's own map",
                      {settings.at("gene").empty() ? map.byGroups(chosen ? *chosen : all)
                                                   : map.byGene(byGene, settings.at("gene"))},
                      {760, 600}};
    };
    const std::vector<Choice> plain(colourings.empty() ? 1 : 0, {"none", "One colour"});
    return figureOf(
        {.controls = {groupControl("map", "Map", maps), groupControl("colour", "Colour", plain, colourings, "Colour: "),
                      geneControl("none", {})},
         .make = make,
         .settingsKey = "view of its own map"});
}

void describeCells(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const std::vector<double> clusters = record.result.table("cells").column("cluster");
    presentation.components = {
        "cluster", "Cluster ", record.result.table("clusters").rows(), [clusters](std::size_t part) {
            std::vector<double> isMember(clusters.size());
            std::ranges::transform(clusters, isMember.begin(),
                                   [&](double each) { return each == double(part + 1) ? 1 : 0; });
            return isMember;
        }};
    answerWith(presentation, record.result.summary, {"clusters", "cells", "left_out"});
    linkTable(presentation, "cells", domainOfCells(std::get<Table>(*record.prepared)));
    describeMarkers(presentation, record);
}

} // namespace spectau::ui
