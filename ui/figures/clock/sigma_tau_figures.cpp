// The sigma-tau plots: of deviations, and of a cornered hat.

#include "analyses/clock/record_summary.h"
#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/clock/curves.h"
#include "ui/figures/presentation.h"
#include "ui/plot/model/colours.h"

#include <cmath>

namespace spectau::ui {
namespace {

using clock::Statistic;

/// The modified and parabolic deviations tell the two phase noises apart.
void addGuidesFor(const Statistic& statistic, Panel& panel)
{
    using enum clock::Terms;
    const bool tellsApart = statistic.terms == Averaged || statistic.terms == Parabolic ||
                            (statistic.terms == Folded && statistic.order == 2);
    if (tellsApart && panel.guides.size() == 4) {
        panel.guides.back().label = "flicker PM";
        panel.guides.push_back({-1.5, "white PM in " + qText(statistic.label)});
    }
}

void addFit(Panel& panel, const Result& result)
{
    for (const Group& group : result.has("fit") ? groupsOf(result.table("fit")) : std::vector<Group>())
        panel.series.push_back({.name = group.rows.begin == 0 ? "Fitted noise, as OADEV" : "",
                                .x = group.column("tau"),
                                .y = group.column("deviation"),
                                .colour = Series::grey,
                                .key = "fit " + group.clock});
}

/// A variance that cannot be told from zero is no measure of the clock, however small. Such points leave the curve,
/// and are returned as upper limits.
Series takeUpperLimits(Series& curve, const Numbers& variances)
{
    std::vector<double> kept(curve.y.begin(), curve.y.end());
    std::vector<double> lowers(curve.lower.begin(), curve.lower.end());
    std::vector<double> limits(kept.size(), NAN);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (curve.lower[i] == 0) {
            limits[i] = curve.upper[i];
            kept[i] = lowers[i] = NAN;
        }
    }
    const Numbers tops(std::move(limits));
    Series arrows{.style = Series::Style::Points,
                  .x = curve.x,
                  .y = tops,
                  .lower = Numbers(std::vector(kept.size(), 0.0)),
                  .upper = tops,
                  .colour = curve.colour,
                  .detail =
                      [variances, name = curve.name](std::size_t i) {
                          return "Upper limit of " + name + "\nIts variance is " + qText(readable(variances[i], 3));
                      },
                  .key = "limits " + curve.name,
                  .look = {.marker = Marker::None}};
    curve.y = Numbers(std::move(kept));
    curve.lower = Numbers(std::move(lowers));
    return arrows;
}

} // namespace

/// With one clock a statistic has its colour; with several, a clock has its colour and a statistic its marker.
Figure sigmaTauFigure(const Result& result)
{
    const Table& table = result.table("deviations");
    std::vector<Panel> panels{panelFor(false), panelFor(true)};
    std::array<QStringList, 2> labelsInPanel;
    std::array<const Statistic*, 2> lastInPanel{};

    QStringList clocks;
    for (const Group& group : groupsOf(table)) {
        const Statistic& statistic = Statistic::named(group.id);
        const std::size_t place = statistic.inSeconds ? 1 : 0;
        const int inPanel = placeIn(labelsInPanel[place], qText(statistic.label));
        Series& curve = panels[place].series.emplace_back(
            curveOf(group, group.clock.isEmpty() ? inPanel : placeIn(clocks, group.clock)));
        curve.name = (group.clock + " " + qText(statistic.label)).trimmed();
        curve.key = (qText(group.id) + " " + group.clock).trimmed();
        if (inPanel > 0 && !group.clock.isEmpty())
            curve.look = {.dashes = Dashes(1 + (inPanel - 1) % 4), .marker = Marker((curve.colour + inPanel) % 7)};
        if (!group.clock.isEmpty())
            curve.label = [clock = group.clock](std::size_t) { return clock; };
        addGuidesFor(statistic, panels[place]);
        lastInPanel[place] = &statistic;
    }
    for (std::size_t place = 0; place < panels.size(); ++place) {
        if (clocks.size() > distinctColours)
            gatherClocks(panels[place], result);
        for (Series& curve : panels[place].series)
            curve.label = curve.style == Series::Style::Line ? curve.label : nullptr;
        addNote(panels[place], result);
        if (labelsInPanel[place].size() != 1)
            continue;
        nameAxisBy(*lastInPanel[place], panels[place]);
        for (Series& curve : panels[place].series)
            if (curve.name.endsWith(labelsInPanel[place][0]) && (place == 1 || !result.has("fit") || !clocks.isEmpty()))
                curve.name = curve.name.chopped(labelsInPanel[place][0].size()).trimmed();
    }
    addFit(panels[0], result);
    std::erase_if(panels, [](const Panel& panel) { return panel.series.empty(); });
    return {"Stability", "Clock stability", panels, panels.size() == 1 ? QSizeF(800, 520) : QSizeF(500, 440), 1};
}

std::vector<Figure> stabilityFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    std::vector<Figure> figures = maskFigures(result);
    figures.push_back(result.has("sensor") ? sensorFigure(result) : sigmaTauFigure(result));
    if (result.has("ranking"))
        figures.push_back(rankingFigure(result));
    if (const std::optional<TrendPicture> picture = clock::trendPictureOf(result))
        figures.push_back(driftFigure(*picture, driftNoteOf(result)));
    return figures;
}

std::vector<Figure> hatFigures(const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("clocks");
    const Statistic& statistic = Statistic::named(record.recipe.parameters.at("stat"));
    Panel panel = panelFor(statistic.inSeconds);
    panel.title = "Each clock by itself";
    nameAxisBy(statistic, panel);
    addGuidesFor(statistic, panel);
    const std::vector<Group> clocks = groupsOf(table);
    std::vector<Series> limits;
    for (const Group& clock : clocks) {
        Series& curve = panel.series.emplace_back(curveOf(clock, int(panel.series.size())));
        curve.name = qText(clock.id);
        if (std::ranges::count(curve.lower, 0.0) > 0)
            limits.push_back(takeUpperLimits(curve, clock.column("variance")));
        if (clocks.size() > distinctColours)
            curve.label = [name = curve.name](std::size_t) { return name; };
    }
    if (clocks.size() > distinctColours) {
        gatherClocks(panel, record.result);
        limits.clear();
    }
    addNote(panel, record.result);
    if (!limits.empty())
        panel.note += (panel.note.isEmpty() ? "Arrows" : "; arrows") + QString(" are upper limits");
    panel.series.insert(panel.series.end(), limits.begin(), limits.end());
    std::vector<Figure> figures{{"Clocks", titleOf(record.recipe), {panel}, {800, 520}}};
    if (record.result.has("ranking"))
        figures.push_back(rankingFigure(record.result));
    return figures;
}

} // namespace spectau::ui
