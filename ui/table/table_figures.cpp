#include "ui/table/table_figures.h"

#include "base/text.h"
#include "ui/plot/colours.h"
#include "ui/table/panels.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ui {
namespace {

bool isByColumns(const catalog::Outcome& outcome)
{
    return pointsOf(outcome) == Domain::Columns;
}

/// Evenly spaced rows, as many as make about `most` values.
std::pair<Numbers, std::vector<std::uint32_t>> sampleOfRows(const Table& table, std::size_t most)
{
    const std::size_t count = std::clamp<std::size_t>(most / table.columns(), 1, table.rows());
    std::vector<double> values(count * table.columns());
    std::vector<std::uint32_t> rows(count);
    for (std::size_t i = 0; i < count; ++i) {
        rows[i] = std::uint32_t(i * table.rows() / count);
        table.values.readRows({rows[i], rows[i] + 1}, values.data() + i * table.columns());
    }
    return {Numbers(std::move(values)), rows};
}

Panel heatMap(const Table& table, const QString& rowTitle, const QString& columnTitle)
{
    const auto [values, rows] = sampleOfRows(table, 8'000'000);
    Panel panel{.x = axisOf(columnTitle, table.names),
                .y = axisOf(rowTitle, table.ids.picked(rows)),
                .image = Image{.rows = rows.size(),
                               .columns = table.columns(),
                               .values = values,
                               .quantity = "Value",
                               .hasSquareCells = false,
                               .rowLink = Link{Domain::Rows, SharedSpan<const std::uint32_t>(rows)},
                               .columnLink = Link{Domain::Columns}}};
    if (rows.size() < table.rows())
        panel.title =
            QString("%1 evenly spaced rows of %2").arg(qText(grouped(rows.size())), qText(grouped(table.rows())));
    panel.x.slantsLabels = true;
    panel.y.isReversed = true;
    chooseColours(*panel.image);
    return panel;
}

Figure centroidsFigure(const catalog::Outcome& outcome, const QString& variable)
{
    Table centroids = outcome.result.table("centroids");
    std::vector<std::string> names = centroids.ids.toVector();
    for (std::size_t c = 0; c < names.size(); ++c)
        names[c] = partName(outcome.result, c, qText(names[c])).toStdString();
    centroids.ids = std::move(names);
    Panel panel = heatMap(centroids, "Cluster", variable);
    if (!outcome.result.names.empty())
        panel.y = {
            .title = "Cluster", .isReversed = true, .category = textsOf(centroids.ids), .categories = centroids.rows()};
    if (panel.image) {
        panel.image->rowLink.reset();
        panel.image->columnLink = Link{variablesOf(outcome)};
    }
    return {"Centroids", "Cluster centroids", {panel}};
}

/// Splits the points by the first annotation that sorts them into a few groups.
void colourByAnnotation(Panel& panel, Domain domain, const std::vector<Annotation>& annotations)
{
    const Series all = panel.series[0];
    for (const Annotation& annotation : annotations) {
        std::map<std::string, std::vector<std::uint32_t>> groups;
        for (std::uint32_t i = 0; i < all.x.size() && groups.size() <= distinctColours; ++i)
            groups[annotation.values[i]].push_back(i);
        if (groups.size() < 2 || groups.size() > distinctColours || groups.size() == all.x.size())
            continue;
        panel.title += ", by " + qText(annotation.name);
        panel.series.clear();
        for (const auto& [name, members] : groups) {
            std::vector<double> x;
            std::vector<double> y;
            for (const std::size_t i : members) {
                x.push_back(all.x[i]);
                y.push_back(all.y[i]);
            }
            panel.series.push_back(
                {.name = name.empty() ? "(blank)" : qText(name),
                 .style = all.style,
                 .x = Numbers(std::move(x)),
                 .y = Numbers(std::move(y)),
                 .colour = int(panel.series.size()),
                 .label = [label = all.label, indices = members](std::size_t i) { return label(indices[i]); },
                 .link = Link{domain, SharedSpan<const std::uint32_t>(members)},
                 .key = "group " + qText(name)});
        }
        return;
    }
}

Figure loadingsFigure(const catalog::Outcome& outcome)
{
    const Result& pca = outcome.result;
    const QString variable = isByColumns(outcome) ? "Row" : "Column";
    const Table& loadings = pca.table("loadings");
    Figure figure{"Loadings", "Loadings", {}, {440, 250}, 1};
    for (std::size_t c = 0; c < std::min(loadings.columns(), mostCards); ++c) {
        Panel panel{.x = axisOf(variable, loadings.ids),
                    .y = {"Loading"},
                    .series = {{.style = Series::Style::Bars,
                                .x = sequence(loadings.rows()),
                                .y = Numbers(loadings.values.column(c)),
                                .link = Link{variablesOf(outcome)}}}};
        if (loadings.rows() > 100) {
            panel = topPanel(loadings.ids, loadings.values.column(c), 8, variablesOf(outcome));
            panel.x.title = "Loading";
            panel.y.title = variable;
            panel.note = "the 8 largest";
        }
        panel.title = componentTitle(pca, c);
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

} // namespace

Figure tableFigure(const Dataset& data)
{
    // On a linear scale, a few large counts would leave all else one colour.
    Table table = std::get<Table>(data);
    const bool logarithmic = wantsLogarithm(table);
    if (logarithmic)
        table.values = table.values.mapped([](std::span<double> row) {
            std::ranges::transform(row, row.begin(), [](double x) { return std::log2(x + 1); });
        });
    Panel panel = heatMap(table, "Row", "Column");
    panel.image->quantity = logarithmic ? "log2(value + 1)" : "Value";
    return {"Data", "Values", {panel}};
}

std::vector<Figure> tablePcaFigures(const catalog::Outcome& outcome)
{
    const auto& table = std::get<Table>(*outcome.prepared);
    const auto scoresOf = [&](std::size_t across, std::size_t up) {
        Panel panel = scoresPanel(outcome, across, up);
        colourByAnnotation(panel, pointsOf(outcome),
                           isByColumns(outcome) ? table.columnAnnotations : table.rowAnnotations);
        return panel;
    };
    const Figure scores = scoresFigure(outcome.result, scoresOf(0, 1));

    Figure pairs{"Pairs", "Pairs of components", {}, {440, 340}, 1};
    for (std::size_t up = 1; up < std::min<std::size_t>(outcome.result.table("scores").columns(), 5); ++up)
        for (std::size_t across = 0; across < up; ++across)
            pairs.panels.push_back(scoresOf(across, up));
    std::vector<Figure> figures{scores, loadingsFigure(outcome)};
    if (pairs.panels.size() > 1)
        figures.push_back(std::move(pairs));
    return figures;
}

std::vector<Figure> tableClusterFigures(const catalog::Outcome& outcome)
{
    const Result& result = outcome.result;
    const Table& centroids = result.table("centroids");
    const std::vector<double> sizes = result.table("clusters").column("size");
    const bool pearson = outcome.recipe.parameters.at("distance") == "pearson";
    const QString variable = isByColumns(outcome) ? "Row" : "Column";

    Figure profiles{"Profiles", "Cluster profiles", {}, {320, 220}, 1, "Profiles"};
    if (sizes.size() > mostCards) {
        profiles.name = QString("Largest %1").arg(mostCards);
        profiles.title = QString("Profiles of the %1 largest of %2 clusters").arg(mostCards).arg(sizes.size());
    }
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t c = 0; c < std::min(sizes.size(), mostCards); ++c) {
        profiles.panels.push_back({partName(result, c, QString("Cluster %1").arg(c + 1)) + ": " +
                                       qText(counted(std::size_t(sizes[c]), isByColumns(outcome) ? "column" : "row")),
                                   axisOf(variable, centroids.names),
                                   {pearson ? "Standardised, ± SD" : "Mean ± SD"},
                                   profileOf(result, c, sequence(centroids.columns()))});
        profiles.panels.back().members = [assignments = result.table("assignments"), c, domain = pointsOf(outcome)] {
            std::vector<std::uint8_t> flags;
            for (const double cluster : assignments.column("cluster"))
                flags.push_back(cluster == double(c + 1) ? 1 : 0);
            return Selection(domain, Marks(std::move(flags)));
        };
        const Series& band = profiles.panels.back().series[0];
        for (const Numbers& values : {band.y, band.lower, band.upper})
            range = {std::fmin(range.low, percentile(values, 0)), std::fmax(range.high, percentile(values, 1))};
    }
    for (Panel& panel : profiles.panels)
        panel.y.range = Interval{range.low - 0.04 * range.width(), range.high + 0.04 * range.width()};
    return {profiles, centroidsFigure(outcome, variable)};
}

bool wantsLogarithm(const Table& table)
{
    const Numbers values = sampleOfRows(table, 200'000).first;
    const double high = percentile(values, 0.99);
    return percentile(values, 0) >= 0 && high > 100 && high > 10 * percentile(values, 0.5);
}

} // namespace spectau::ui
