// Many clocks at once: their curves by family, and their ranking.

#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/clock/curves.h"
#include "ui/figures/common/panels.h"
#include "ui/plot/model/colours.h"

#include <QRegularExpression>

#include <cmath>

namespace spectau::ui {
namespace {

/// What comes before the number that ends a name, as the G of G07; nothing for another name.
QString familyOf(const QString& clock)
{
    static const QRegularExpression numbered(R"(^(\D+?)[ _-]?\d+$)");
    return numbered.match(clock).captured(1);
}

/// The curves of several clocks as one line with breaks.
Series joinedCurves(const std::vector<const Series*>& curves)
{
    std::vector<double> x;
    std::vector<double> y;
    QStringList names;
    for (const Series* curve : curves) {
        x.insert(x.end(), curve->x.begin(), curve->x.end());
        y.insert(y.end(), curve->y.begin(), curve->y.end());
        x.push_back(x.back());
        y.push_back(NAN);
        names.resize(qsizetype(x.size()), curve->name);
    }
    return {.x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .label = [names](std::size_t i) { return names[qsizetype(i)]; },
            .look = {.width = 0.6}};
}

} // namespace

void gatherClocks(Panel& panel, const Result& result)
{
    std::map<QString, std::vector<const Series*>> families;
    for (const Series& curve : panel.series)
        families[familyOf(curve.label(0))].push_back(&curve);
    // A few names that happen to end in a digit are no family, and there are only so many colours.
    for (int colours = 0; auto& [name, members] : families)
        if (!name.isEmpty() && (members.size() < 3 || ++colours > 8))
            std::ranges::move(std::exchange(members, {}), std::back_inserter(families[{}]));
    std::erase_if(families, [](const auto& family) { return family.second.empty(); });

    std::vector<Series> gathered;
    for (int colour = 0; const auto& [name, members] : families) {
        Series& line = gathered.emplace_back(joinedCurves(members));
        const QString others = families.size() > 1 ? "Others" : "All";
        line.name = QString("%1 (%2)").arg(name.isEmpty() ? others : name + "*").arg(members.size());
        line.key = "family " + name;
        line.colour = name.isEmpty() ? Series::grey : colour++;
    }
    const std::vector<double> ranks =
        result.has("ranking") ? result.table("ranking").column("rank") : std::vector<double>();
    const auto ranked = std::size_t(std::ranges::count_if(ranks, [](double rank) { return rank > 0; }));
    for (const bool isBest : ranked > 1 ? std::vector{true, false} : std::vector<bool>()) {
        const QString clock = qText(result.table("ranking").ids[isBest ? 0 : ranked - 1]);
        const auto curve = std::ranges::find(panel.series, clock, [](const Series& each) { return each.label(0); });
        if (curve == panel.series.end())
            continue;
        Series& own = gathered.emplace_back(*curve);
        own.name = clock + (isBest ? ", ranked first" : ", ranked last");
        own.key = isBest ? "best" : "worst clock";
        own.label = nullptr;
        own.colour = inkColour;
        own.look = {.dashes = isBest ? Dashes::Solid : Dashes::Dashed,
                    .marker = isBest ? Marker::Circle : Marker::Square};
    }
    panel.series = std::move(gathered);
}

Figure rankingFigure(const Result& result)
{
    const ResultTable& ranking = *std::ranges::find(result.tables, "ranking", &ResultTable::name);
    const Table& table = ranking.table;
    Panel panel{.title = "Ranking",
                .x = axisOf("Clock, from the most stable", table.ids),
                .y = {.title = "Deviation", .isLog = true},
                .namesPoints = false,
                .isTitleObvious = true};
    panel.x.slantsLabels = true;
    for (std::size_t j = 1; j < table.columns(); ++j)
        panel.series.push_back({.name = qText(ranking.headings[j + 1]),
                                .style = Series::Style::Points,
                                .x = sequence(table.rows()),
                                .y = Numbers(table.values.column(j)),
                                .colour = int(j - 1),
                                .label = textsOf(table.ids)});
    return {"Ranking", "Ranking of the clocks", {panel}};
}

} // namespace spectau::ui
