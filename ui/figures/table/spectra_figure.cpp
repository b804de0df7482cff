#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/figures/table/table_figures.h"
#include "ui/plot/model/colours.h"

namespace spectau::ui {
namespace {

using RowList = std::vector<std::uint32_t>;

/// More curves would hide each other, and be slow to draw.
std::size_t mostCurvesOf(const Table& table)
{
    return std::clamp<std::size_t>(80'000 / table.columns(), 30, 400);
}

Series bundleOf(const Table& table, const RowList& rows)
{
    std::vector<double> x;
    std::vector<double> y;
    RowList items;
    for (const std::uint32_t row : rows) {
        std::ranges::copy(table.bands->coordinates, std::back_inserter(x));
        std::ranges::copy(table.values.row(row), std::back_inserter(y));
        x.push_back(missingValue);
        y.push_back(missingValue);
        items.resize(x.size(), row);
    }
    return {.x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .label = [ids = table.ids, rows,
                      length = table.columns() + 1](std::size_t point) { return qText(ids[rows[point / length]]); },
            .link = Link{Domain::Rows, SharedSpan<const std::uint32_t>(std::move(items))},
            .look = {.width = table.rows() > 20 ? 0.8 : 1.4},
            .isBundle = true};
}

/// The mean, and a band of one standard deviation about it.
std::array<Series, 2> meanAndSpreadOf(const Table& table, const RowList& rows)
{
    std::vector<double> means, lower, upper;
    for (const Moments& band :
         Moments::ofRows(table.values.picked({rows, evenlySpaced(table.columns())}).reversedAxes())) {
        const double deviation = band.count > 1 ? std::sqrt(band.variance()) : 0;
        means.push_back(band.mean);
        lower.push_back(band.mean - deviation);
        upper.push_back(band.mean + deviation);
    }
    const Series line{.x = Numbers(table.bands->coordinates), .y = Numbers(means), .link = Link{Domain::Columns}};
    return {line,
            {.style = Series::Style::Band, .x = line.x, .y = line.y, .lower = Numbers(lower), .upper = Numbers(upper)}};
}

Panel curvesPanel(const Table& table, const Groups* groups, bool showsMeans)
{
    Panel panel{.title = "Spectra",
                .x = ModeAxis::of(*table.bands, table.columns()).axis,
                .y = {qText(nameOf(table.valueKind))},
                .namesPoints = false,
                .isTitleObvious = true};
    panel.hooks.ofSelection = [table](const IndexSet& selected) {
        RowList rows = indicesOf({selected.ranges().begin(), selected.ranges().end()});
        rows.resize(std::min(rows.size(), mostCurvesOf(table)));
        Series series = bundleOf(table, rows);
        series.name = "Selected";
        series.colour = inkColour;
        series.look.width = rows.size() > 10 ? 1 : 2;
        return series;
    };
    std::map<std::uint32_t, RowList> members;
    for (std::uint32_t row = 0; row < table.rows(); ++row)
        members[groups ? groups->of[row] : 0].push_back(row);
    std::size_t shown = 0;
    for (const auto& [group, rows] : members) {
        std::vector<Series> own;
        if (showsMeans) {
            std::ranges::move(meanAndSpreadOf(table, rows), std::back_inserter(own));
        } else {
            RowList some = evenlySpaced(rows.size(), divideUp(mostCurvesOf(table) * rows.size(), table.rows()));
            std::ranges::transform(some, some.begin(), [&all = rows](std::uint32_t i) { return all[i]; });
            shown += some.size();
            own.push_back(bundleOf(table, some));
        }
        for (Series& series : own) {
            if (groups)
                colourAsGroup(series, *groups, group);
            series.grouping = Series::Grouping::None;
            if (series.style == Series::Style::Band) {
                series.name.clear();
                series.key = "spread " + series.key;
            }
            panel.series.push_back(std::move(series));
        }
    }
    if (showsMeans)
        panel.note = "mean ± standard deviation";
    else if (shown < table.rows())
        panel.note = qText(fmt::format("{} of {}, evenly spaced", grouped(shown), grouped(table.rows())));
    return panel;
}

} // namespace

Figure spectraFigure(const Table& table)
{
    std::vector<Groups> groupings = Groups::among(table.rowAnnotations);
    // A first column of text is read as the ids, even where it holds the classes.
    std::ranges::move(Groups::among({{table.idName, table.ids}}), std::back_inserter(groupings));
    std::erase_if(groupings,
                  [&](const Groups& groups) { return groups.title == table.idName && !groups.numbers.empty(); });
    if (groupings.empty() && table.rows() <= distinctColours)
        groupings.push_back({table.idName, table.ids.toVector(), evenlySpaced(table.rows())});
    for (Groups& groups : groupings)
        if (!groups.numbers.empty())
            groups = inClasses(groups);
    Parameter colour = groupControl("colour", "Colour", {{"none", "One colour"}}, groupings, "Colour: ");
    if (!groupings.empty() && groupings[0].names.size() <= mostCards)
        colour.initial = choiceOf(groupings[0]);
    const auto make = [table, groupings](const Settings& settings, const Settings&) {
        return Figure{
            "Spectra",
            "Spectra",
            {curvesPanel(table, chosenGroups(groupings, settings.at("colour")), settings.at("show") == "means")}};
    };
    return figureOf(
        {.controls = {groupControl("show", "Show", {{"each", "Each spectrum"}, {"means", "Mean ± SD"}}), colour},
         .make = make,
         .settingsKey = "view of the spectra"});
}

} // namespace spectau::ui
