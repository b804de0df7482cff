// The figures of a table's clusters, and of the choice of their number.

#include "base/text.h"
#include "data/moments.h"
#include "ui/table/groupings.h"
#include "ui/table/heat_map.h"
#include "ui/table/panels.h"
#include "ui/table/table_figures.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ui {
namespace {

bool isByColumns(const catalog::Outcome& outcome)
{
    return pointsOf(outcome) == Domain::Columns;
}

Axis variableAxis(const catalog::Outcome& outcome)
{
    const Labels& names = outcome.result.table("centroids").names;
    return isByColumns(outcome) ? axisOf("Row", names) : axisOf("Column", shortened(names));
}

Figure centroidsFigure(const catalog::Outcome& outcome)
{
    const Table& centroids = outcome.result.table("centroids");
    Image image{.rows = centroids.rows(),
                .columns = centroids.columns(),
                .values = Numbers(centroids.values.toVector()),
                .quantity = "Value",
                .hasSquareCells = false,
                .columnLink = Link{variablesOf(outcome)}};
    chooseColours(image);
    Panel panel{.x = variableAxis(outcome), .y = axisOf("Cluster", clustersOf(outcome.result).names), .image = image};
    if (!outcome.result.names.empty())
        panel.y = {
            .title = "Cluster", .category = textsOf(clustersOf(outcome.result).names), .categories = centroids.rows()};
    panel.x.slantsLabels = panel.y.isReversed = true;
    return {"Centroids", "Cluster centroids", {panel}};
}

/// The variables group after group, with a gap between, which is Groups::none.
std::vector<std::uint32_t> placesBy(const Groups& groups)
{
    std::vector<std::uint32_t> order = evenlySpaced(groups.of.size());
    std::ranges::stable_sort(order, {}, [&](std::uint32_t j) { return groups.of[j]; });
    std::vector<std::uint32_t> places;
    for (const std::uint32_t j : order) {
        if (!places.empty() && groups.numbers.empty() && groups.of[places.back()] != groups.of[j])
            places.push_back(Groups::none);
        places.push_back(j);
    }
    return places;
}

/// The groups' names take the place of those of the variables.
void regroup(Panel& panel, const Groups& groups)
{
    const std::vector<std::uint32_t> places = placesBy(groups);
    for (Series& series : panel.series) {
        series.x = sequence(places.size());
        for (Numbers* numbers : {&series.y, &series.lower, &series.upper}) {
            std::vector<double> moved(numbers->empty() ? 0 : places.size());
            for (std::size_t i = 0; i < moved.size(); ++i)
                moved[i] = places[i] == Groups::none ? missingValue : (*numbers)[places[i]];
            *numbers = Numbers(std::move(moved));
        }
    }
    std::vector<std::uint32_t> members(places.size());
    std::ranges::transform(places, members.begin(),
                           [&](std::uint32_t j) { return j == Groups::none ? j : groups.of[j]; });
    panel.x = {.title = qText(groups.title),
               .category = textsOf(Labels(groups.names).picked(members)),
               .categories = places.size()};
    if (groups.numbers.empty() && groups.names.size() <= 6)
        for (std::uint32_t g = 0; g < groups.names.size(); ++g)
            panel.x.namedPlaces.emplace_back(double(std::ranges::find(members, g) - members.begin()) +
                                                 double(std::ranges::count(members, g) + 1) / 2,
                                             qText(groups.names[g]));
}

Figure profilesIn(const catalog::Outcome& outcome, const Groups* groups)
{
    const Result& result = outcome.result;
    const Table& centroids = result.table("centroids");
    const std::vector<double> sizes = result.table("clusters").column("size");
    const bool pearson = outcome.recipe.parameters.at("distance") == "pearson";
    const Axis variables = variableAxis(outcome);

    Figure profiles{"Profiles", "Cluster profiles", {}, {320, 220}, 1, "Profiles"};
    if (sizes.size() > mostCards) {
        profiles.name = QString("Largest %1").arg(mostCards);
        profiles.title = QString("Profiles of the %1 largest of %2 clusters").arg(mostCards).arg(sizes.size());
    }
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t c = 0; c < std::min(sizes.size(), mostCards); ++c) {
        profiles.panels.push_back({partName(result, c, QString("Cluster %1").arg(c + 1)) + ": " +
                                       qText(counted(std::size_t(sizes[c]), isByColumns(outcome) ? "column" : "row")),
                                   variables,
                                   {pearson ? "Standardised, ± SD" : "Mean ± SD"},
                                   profileOf(result, c, sequence(centroids.columns()))});
        profiles.panels.back().members = [assignments = result.table("assignments"), c, domain = pointsOf(outcome)] {
            std::vector<std::uint8_t> flags;
            for (const double cluster : assignments.column("cluster"))
                flags.push_back(cluster == double(c + 1) ? 1 : 0);
            return Selection(domain, Marks(std::move(flags)));
        };
        profiles.panels.back().memberNames = [assignments = result.table("assignments"), c] {
            QStringList names;
            const std::vector<double> clusters = assignments.column("cluster");
            for (std::size_t i = 0; i < clusters.size(); ++i)
                if (clusters[i] == double(c + 1))
                    names << qText(assignments.ids[i]);
            return names;
        };
        const Series& band = profiles.panels.back().series[0];
        for (const Numbers& values : {band.y, band.lower, band.upper})
            range = {std::fmin(range.low, percentile(values, 0)), std::fmax(range.high, percentile(values, 1))};
    }
    for (Panel& panel : profiles.panels) {
        panel.y.range = Interval{range.low - 0.04 * range.width(), range.high + 0.04 * range.width()};
        if (groups)
            regroup(panel, *groups);
    }
    return profiles;
}

Figure profilesFigure(const catalog::Outcome& outcome)
{
    const auto& table = std::get<Table>(*outcome.prepared);
    const std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    if (isByColumns(outcome) || groupings.empty() || table.columns() != outcome.result.table("centroids").columns())
        return profilesIn(outcome, nullptr);
    Parameter order =
        groupControl("columns", "Order of the columns", {{"file", "Columns as given"}}, groupings, "Columns by ");
    order.initial = choiceOf(groupings[0]);
    return figureOf(
        {.controls = {order},
         .make = [=](const Settings& settings,
                     const Settings&) { return profilesIn(outcome, chosenGroups(groupings, settings.at("columns"))); },
         .looksKey = "view of the profiles",
         .isKept = true});
}

} // namespace

std::vector<Figure> tableClusterFigures(const catalog::Outcome& outcome)
{
    std::vector<Figure> figures{profilesFigure(outcome)};
    if (std::ranges::count(outcome.result.arrays, "values", &ResultArray::name) > 0)
        figures.insert(outcome.result.has("merges") ? figures.begin() : figures.end(), clusterHeatMap(outcome));
    if (outcome.result.has("scores"))
        figures.push_back(clusterScoresFigure(outcome));
    figures.push_back(centroidsFigure(outcome));
    return figures;
}

std::vector<Figure> clusterSweepFigures(const catalog::Outcome& outcome)
{
    const Table& sweep = outcome.result.table("sweep");
    std::vector<double> counts;
    for (const std::string& id : sweep.ids.toVector())
        counts.push_back(toNumber(id).value_or(0));
    const auto panelOf = [&](const char* column, const char* title, const char* quantity, const char* note) {
        return Panel{.title = title,
                     .x = {.title = "Clusters", .isWhole = true},
                     .y = {quantity},
                     .series = {{.style = Series::Style::LineAndPoints,
                                 .x = Numbers(counts),
                                 .y = Numbers(sweep.column(column))}},
                     .note = note};
    };
    Figure figure{"Clusters",
                  "The number of clusters",
                  {panelOf("sse", "Error", "Sum of squared distances", "look for the bend"),
                   panelOf("silhouette", "Silhouette", "Mean width", "higher is better"),
                   panelOf("agreement", "Agreement", "Adjusted Rand index", "between seeds")},
                  {940, 400}};
    for (std::size_t i = 0; i < figure.panels.size(); ++i)
        figure.panels[i].area = {double(i) / 3, 0, 1.0 / 3, 1};
    figure.panels[2].y.range = Interval{0, 1.05};
    const double suggested = numberOf(outcome.result.summary, "suggested_clusters");
    for (Panel& panel : figure.panels)
        panel.series.push_back(suggestionOn(panel.series[0], suggested));
    return {figure};
}

} // namespace spectau::ui
