// The time error of a clock, and its test against a mask.

#include "analyses/clock/verdict.h"
#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/clock/curves.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

#include <cmath>

namespace spectau::ui {
namespace {

QString wordsOfField(const Result& result, std::string_view key)
{
    const auto field = std::ranges::find(result.summary, key, &SummaryField::key);
    return field == result.summary.end() ? QString() : qText(field->shown());
}

/// "MTIE: Pass".
QString withOutcome(const QString& title, const std::vector<std::string>& outcomes)
{
    QString worst;
    for (const char* name : clock::outcomeNames)
        if (std::ranges::count(outcomes, name) > 0)
            worst = QString(name).remove(" where tested");
    return worst.isEmpty() ? title : title + ": " + worst;
}

/// The spans of tau in which a curve exceeds its limit.
void addFailingTaus(Panel& panel, const Numbers& taus, const Numbers& margins)
{
    for (std::size_t i = 0; i < taus.size(); ++i) {
        if (margins[i] >= 0)
            continue;
        if (i == 0 || margins[i - 1] >= 0)
            panel.failing.push_back({taus[i], taus[i]});
        panel.failing.back().high = taus[i];
    }
}

Panel maskPanel(const Group& limit, const Result& result)
{
    const clock::Statistic& statistic = clock::Statistic::named(limit.id);
    const bool isOfPackets = !clock::outcomeOf(result, "dte_h").empty();
    Panel panel = panelFor(statistic.inSeconds);
    panel.title = withOutcome((isOfPackets ? typeset("dTE_{L} ") : QString()) + qText(statistic.label),
                              {clock::outcomeOf(result, limit.id)});
    panel.isTitleObvious = false;
    nameAxisBy(statistic, panel);
    panel.guides.clear();
    panel.key = qText(limit.id);
    if (statistic.inSeconds) {
        panel.x.title = "Observation interval";
        panel.y.takesPrefix = true;
    }
    double least = HUGE_VAL;
    QPointF worst;
    QStringList clocks;
    for (const Group& test : groupsOf(result.table("mask"))) {
        const int colour = placeIn(clocks, test.clock);
        if (test.id != limit.id)
            continue;
        const Numbers margins = test.column("margin");
        const Series& curve = panel.series.emplace_back(Series{
            .name = test.clock.isEmpty() ? "Measured" : test.clock,
            .style = margins.size() > 1 ? Series::Style::Line : Series::Style::Points,
            .x = test.column("tau"),
            .y = test.column("value"),
            .colour = colour,
            .detail = [margins](std::size_t i) { return QString("Margin: %1%").arg(100 * margins[i], 0, 'f', 1); },
            .key = "measured " + test.clock});
        addFailingTaus(panel, curve.x, margins);
        if (const auto i = std::size_t(std::ranges::min_element(margins) - margins.begin()); margins[i] < least) {
            least = margins[i];
            worst = {curve.x[i], curve.y[i]};
        }
    }
    const bool isAlone = clocks.size() <= 1;
    panel.series.push_back({.name = "Limit",
                            .x = limit.column("tau"),
                            .y = limit.column("limit"),
                            .colour = isAlone ? 1 : inkColour,
                            .key = "limit",
                            .look = {.dashes = Dashes::Dashed, .width = 2}});
    if (least == HUGE_VAL)
        return panel;
    panel.note = qText(clock::marginText(least) + " at " + readable(worst.x(), 4) + " s");
    const int ofVerdict = least >= 0 ? 2 : 1;
    panel.series.push_back({.style = Series::Style::Points,
                            .x = Numbers(std::vector{worst.x()}),
                            .y = Numbers(std::vector{worst.y()}),
                            .colour = isAlone ? ofVerdict : inkColour,
                            .detail = [](std::size_t) { return "The worst margin"; },
                            .key = "worst",
                            .look = {.marker = Marker::Diamond, .markerScale = 1.4}});
    return panel;
}

/// A line through the least and the most of each bin.
Series lineOfExtremes(const Group& bins, const std::string& column)
{
    const Numbers times = bins.column("time");
    const std::array extremes{bins.column(column + "_min"), bins.column(column + "_max")};
    std::vector<double> x;
    std::vector<double> y;
    for (std::size_t i = 0; i < times.size(); ++i) {
        for (std::size_t side = 0; side < (extremes[0][i] < extremes[1][i] ? 2U : 1U); ++side) {
            x.push_back(times[i]);
            y.push_back(extremes[side][i]);
        }
    }
    return {.x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .key = qText(column) + " " + bins.clock,
            .look = {.width = 1.1}};
}

/// Draws the limits of those of the requirements that the result has, and shades their failures.
void addRequirements(Panel& panel, const Result& result,
                     const std::vector<std::pair<std::string, QString>>& requirements)
{
    std::vector<std::string> outcomes;
    const Interval span = panel.x.range.value_or(Interval());
    for (const auto& [name, label] : requirements) {
        if (outcomes.emplace_back(clock::outcomeOf(result, name)).empty())
            continue;
        const Table& table = result.table("requirements");
        const double limit = table.column("limit")[table.ids.find(name).value_or(0)] / (name == "dte_h" ? 2 : 1);
        if (limit > 0)
            panel.series.push_back({.name = label,
                                    .x = Numbers(std::vector{span.low, span.high, span.high, span.low, span.high}),
                                    .y = Numbers(std::vector<double>{limit, limit, NAN, -limit, -limit}),
                                    .colour = 1,
                                    .key = "limit of " + qText(name),
                                    .look = {.dashes = name == "cte" ? Dashes::Dotted : Dashes::Dashed}});
        for (const Group& failures : result.has("failures") ? groupsOf(result.table("failures")) : std::vector<Group>())
            if (failures.id == name)
                std::ranges::transform(failures.column("from"), failures.column("to"),
                                       std::back_inserter(panel.failing), [](double from, double to) {
                                           return Interval{from, to};
                                       });
    }
    panel.title = withOutcome(panel.title, outcomes);
}

Panel blankErrorPanel(const Result& result, const QString& title, const QString& key)
{
    const auto [first, last] = std::ranges::minmax(result.table("time_error").column("time"));
    Axis time = elapsedAxis(last);
    time.range = {first, last};
    return {.title = title, .x = time, .y = {.title = "Time error", .unit = "s", .takesPrefix = true}, .key = key};
}

Panel timeErrorPanel(const Result& result)
{
    Panel panel = blankErrorPanel(result, "Time error", "time error");
    const auto add = [&](Series line, const QString& name, int colour) {
        line.name = name;
        line.colour = colour;
        if (std::ranges::any_of(line.y, [](double value) { return !std::isnan(value); }))
            panel.series.push_back(std::move(line));
    };
    for (const Group& bins : groupsOf(result.table("time_error"), true)) {
        add(lineOfExtremes(bins, "te"), bins.clock.isEmpty() ? "TE" : bins.clock, int(panel.series.size()));
        if (!bins.clock.isEmpty())
            continue;
        add(lineOfExtremes(bins, "te_l"), "Low-passed", 5);
        add({.x = bins.column("time"), .y = bins.column("cte"), .key = "cte"}, "cTE", inkColour);
    }
    addRequirements(panel, result,
                    {{"max_te", "Limit"}, {"max_te_l", "Limit, low-passed"}, {"cte", "Limit of cTE"}, {"lock", {}}});
    return panel;
}

Figure highPassFigure(const Result& result)
{
    Panel panel = blankErrorPanel(result, typeset("dTE_{H}"), "high");
    panel.y.title = "High-passed time error";
    panel.note = wordsOfField(result, "dte_h") + " peak to peak";
    for (const Group& bins : groupsOf(result.table("time_error"), true)) {
        Series& line = panel.series.emplace_back(lineOfExtremes(bins, "te_h"));
        line.name = bins.clock;
        line.colour = int(panel.series.size() - 1);
    }
    addRequirements(panel, result, {{"dte_h", "Limit, about zero"}});
    return {"High-passed", "Time error above 0.1 Hz", {panel}, {800, 480}};
}

} // namespace

std::vector<Figure> maskFigures(const Result& result)
{
    Figure figure{.name = "Time error", .title = "Time error", .cardSize = {800, 480}};
    if (clock::VerdictView::of(result.summary)) {
        const QString failed = wordsOfField(result, "mask_failed");
        figure.name = "Mask";
        figure.title = wordsOfField(result, "mask") + ", " + wordsOfField(result, "mask_verdict").toLower() +
                       (failed.isEmpty() ? "" : ": " + failed);
    }
    for (const Group& limit : result.has("mask_limits") ? groupsOf(result.table("mask_limits")) : std::vector<Group>())
        figure.panels.push_back(maskPanel(limit, result));

    // A standard that limits the wander alone leaves the time error to the data's own plot.
    const auto isAsked = [&](const char* name) { return !clock::outcomeOf(result, name).empty(); };
    const bool isLimited = std::ranges::any_of(std::array{"max_te", "max_te_l", "lock"}, isAsked);
    if (result.has("time_error") && (isLimited || figure.panels.empty())) {
        const auto others = double(figure.panels.size());
        const double share = others == 0 ? 1 : 0.44;
        for (std::size_t i = 0; i < figure.panels.size(); ++i)
            figure.panels[i].area = {share + double(i) * (1 - share) / others, 0, (1 - share) / others, 1};
        figure.panels.insert(figure.panels.begin(), timeErrorPanel(result))->area = {0, 0, share, 1};
        figure.hasLeadPanel = others > 0;
        figure.cardSize = {800 + 180 * others, 440};
    } else {
        figure.cardSize = {440, 400};
        figure.panelsInCard = 1;
    }
    std::vector<Figure> figures(figure.panels.empty() ? 0 : 1, figure);
    if (!figures.empty() && !wordsOfField(result, "dte_h").isEmpty() &&
        (isAsked("dte_h") || !result.has("requirements")))
        figures.push_back(highPassFigure(result));
    return figures;
}

} // namespace spectau::ui
