// The figures that have tau across: deviations, the test against a mask, and the three-cornered hat.

#include "analyses/clock/verdict.h"
#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

#include <cmath>

namespace spectau::ui {
namespace {

using clock::Statistic;

/// Adjacent rows of a table with one id, and for several clocks one clock.
struct Group {
    const Table& table;
    Range rows;
    std::string id;
    QString clock;

    [[nodiscard]] Numbers column(std::string_view name) const
    {
        std::vector<double> values(rows.size() * table.columns());
        table.values.readRows(rows, values.data());
        const std::size_t place = table.names.find(name).value();
        for (std::size_t i = 0; i < rows.size(); ++i)
            values[i] = values[i * table.columns() + place];
        return Numbers(std::vector(values.begin(), values.begin() + std::ptrdiff_t(rows.size())));
    }
};

std::vector<Group> groupsOf(const Table& table)
{
    const auto clocks = std::ranges::find(table.rowAnnotations, "clock", &Annotation::name);
    const auto clockOf = [&](std::size_t row) {
        return clocks == table.rowAnnotations.end() ? "" : clocks->values[row];
    };
    std::vector<Group> groups;
    for (Range rows; rows.end < table.rows(); rows.begin = rows.end) {
        const std::string id = table.ids[rows.begin];
        const std::string clock = clockOf(rows.begin);
        while (rows.end < table.rows() && table.ids[rows.end] == id && clockOf(rows.end) == clock)
            ++rows.end;
        groups.push_back({table, rows, id, qText(clock)});
    }
    return groups;
}

const Table* tableOf(const Result& result, std::string_view name)
{
    return std::ranges::count(result.tables, name, &ResultTable::name) > 0 ? &result.table(name) : nullptr;
}

/// The place of a name in a list, to which it is added if it is new.
int placeIn(QStringList& names, const QString& name)
{
    if (!names.contains(name))
        names << name;
    return int(names.indexOf(name));
}

Series curveOf(const Group& group, int colour)
{
    const Numbers terms = group.column("n");
    const Numbers edfs = group.column("edf");
    const Annotation metadata = group.table.rowAnnotations.front();
    Series curve{.style = Series::Style::LineAndPoints,
                 .x = group.column("tau"),
                 .y = group.column("deviation"),
                 .lower = group.column("lower"),
                 .upper = group.column("upper"),
                 .colour = colour,
                 .isDashed = true};
    for (const double edf : edfs)
        curve.hollow.push_back(edf < 3);
    curve.detail = [=, first = group.rows.begin](std::size_t i) {
        QString text = qText(pluralise(std::size_t(terms[i]), "term"));
        if (!std::isnan(edfs[i]))
            text += ", " + qText(readable(edfs[i], edfs[i] < 1000 ? 3 : 6)) + " degrees of freedom";
        if (const std::string noise = metadata.values[first + i]; !noise.empty())
            text += "\nNoise: " + qText(noise);
        return text;
    };
    return curve;
}

Panel panelFor(bool inSeconds)
{
    const Axis tau{.title = "Averaging time", .unit = "s", .isLog = true, .symbol = "τ"};
    if (inSeconds)
        return {.title = "Time stability",
                .x = tau,
                .y = {.title = "Time error", .unit = "s", .isLog = true},
                .key = "time",
                .isTitleObvious = true};
    return {.title = "Frequency stability",
            .x = tau,
            .y = {.title = "Deviation", .isLog = true, .symbol = typeset("σ_y(τ)")},
            .key = "frequency",
            .guides = {{0.5, "random-walk FM"}, {0, "flicker FM"}, {-0.5, "white FM"}, {-1, "white or flicker PM"}},
            .isTitleObvious = true};
}

/// A lone statistic is named by its axis. Only the Allan deviations proper have σ_y for their symbol.
void nameAxisBy(const Statistic& statistic, Panel& panel)
{
    panel.y.title = qText(statistic.label);
    if (!isOneOf(statistic.name, {"adev", "oadev"}))
        panel.y.symbol.clear();
}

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

/// Says what the plot cannot show by itself.
void addNote(Panel& panel, const Result& result)
{
    std::size_t zeros = 0;
    bool hasBars = false;
    bool hasHollow = false;
    for (const Series& series : panel.series) {
        zeros += std::size_t(std::ranges::count(series.y, 0.0));
        hasBars |= std::ranges::any_of(series.lower, [](double value) { return std::isfinite(value); });
        hasHollow |= series.y.size() <= 150 && std::ranges::count(series.hollow, true) > 0;
    }
    QStringList notes;
    if (hasBars)
        notes << QString("Error bars at %1% confidence").arg(100 * numberOf(result.summary, "confidence"));
    if (hasHollow)
        notes << "hollow points have under 3 degrees of freedom";
    if (zeros > 0) {
        notes << qText(pluralise(zeros, "zero")) + " not shown";
        panel.isTitleObvious = false;
    }
    panel.note = qText(capitalised(notes.join("; ").toStdString()));
}

void addFit(Panel& panel, const Result& result)
{
    const Table* fit = tableOf(result, "fit");
    for (const Group& group : fit ? groupsOf(*fit) : std::vector<Group>())
        panel.series.push_back({.name = group.rows.begin == 0 ? "Fitted noise, as OADEV" : "",
                                .x = group.column("tau"),
                                .y = group.column("deviation"),
                                .colour = Series::grey,
                                .key = "fit " + group.clock});
}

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
        if (curve.colour >= distinctColours) {
            // The clocks that have no colour are a backdrop for those that have.
            curve.style = Series::Style::Line;
            curve.lower = curve.upper = {};
            curve.look = {.dashes = Dashes::Solid, .width = 0.6};
        }
        addGuidesFor(statistic, panels[place]);
        lastInPanel[place] = &statistic;
    }
    for (std::size_t place = 0; place < panels.size(); ++place) {
        addNote(panels[place], result);
        if (labelsInPanel[place].size() != 1)
            continue;
        nameAxisBy(*lastInPanel[place], panels[place]);
        for (Series& curve : panels[place].series)
            if (place == 1 || !tableOf(result, "fit") || !clocks.isEmpty())
                curve.name = curve.name.chopped(labelsInPanel[place][0].size()).trimmed();
    }
    addFit(panels[0], result);
    std::erase_if(panels, [](const Panel& panel) { return panel.series.empty(); });
    return {"Stability", "Clock stability", panels, panels.size() == 1 ? QSizeF(800, 520) : QSizeF(500, 440), 1};
}

Panel maskPanel(const Group& limit, const std::vector<Group>& tests, const QString& mask, bool lacksTaus)
{
    const Statistic& statistic = Statistic::named(limit.id);
    Panel panel = panelFor(statistic.inSeconds);
    panel.title = qText(statistic.label) + ": not tested";
    panel.isTitleObvious = false;
    nameAxisBy(statistic, panel);
    panel.guides.clear();
    panel.key = qText(limit.id);
    double least = HUGE_VAL;
    QPointF worst;
    for (const Group& test : tests) {
        if (test.id != limit.id)
            continue;
        const Numbers margins = test.column("margin");
        const int count = int(panel.series.size());
        const Series& curve = panel.series.emplace_back(Series{
            .name = test.clock.isEmpty() ? "Measured" : test.clock,
            .style = margins.size() > 1 ? Series::Style::Line : Series::Style::Points,
            .x = test.column("tau"),
            .y = test.column("value"),
            .colour = count == 0 ? 0 : count + 1,
            .detail = [margins](std::size_t i) { return QString("Margin: %1%").arg(100 * margins[i], 0, 'f', 1); },
            .key = "measured " + test.clock});
        if (const auto i = std::size_t(std::ranges::min_element(margins) - margins.begin()); margins[i] < least) {
            least = margins[i];
            worst = {curve.x[i], curve.y[i]};
        }
    }
    panel.series.push_back({.name = mask,
                            .x = limit.column("tau"),
                            .y = limit.column("limit"),
                            .colour = 1,
                            .key = "limit",
                            .look = {.dashes = Dashes::Dashed, .width = 2}});
    if (least == HUGE_VAL)
        return panel;
    const char* unlessFailed = lacksTaus ? ": Inconclusive" : ": Pass";
    panel.title = qText(statistic.label) + (least >= 0 ? unlessFailed : ": Fail");
    panel.note = qText(clock::marginText(least) + " at " + readable(worst.x(), 4) + " s");
    panel.series.push_back({.name = "Worst margin",
                            .style = Series::Style::Points,
                            .x = Numbers(std::vector{worst.x()}),
                            .y = Numbers(std::vector{worst.y()}),
                            .colour = least >= 0 ? 2 : 1,
                            .key = "worst",
                            .look = {.marker = Marker::Diamond, .markerScale = 1.4}});
    return panel;
}

Figure maskFigure(const Result& result)
{
    const auto field = [&](std::string_view key) {
        return qText(std::ranges::find(result.summary, key, &SummaryField::key)->shown());
    };
    Figure figure{.name = "Mask",
                  .title = field("mask") + ", " + field("mask_verdict").toLower(),
                  .cardSize = {440, 400},
                  .panelsInCard = 1};
    // The panels show wander alone, so the title must say what else has failed.
    if (std::ranges::count(result.summary, "mask_failed", &SummaryField::key) > 0)
        figure.title += ": " + field("mask_failed");
    const std::vector<Group> tests = groupsOf(result.table("mask"));
    for (const Group& limit : groupsOf(result.table("mask_limits")))
        figure.panels.push_back(maskPanel(limit, tests, field("mask"), clock::isInconclusive(result, limit.id)));
    return figure;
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

std::vector<Figure> stabilityFigures(const pipeline::AnalysisRecord& record)
{
    if (!tableOf(record.result, "mask"))
        return {sigmaTauFigure(record.result)};
    return {maskFigure(record.result), sigmaTauFigure(record.result)};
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
    }
    addNote(panel, record.result);
    if (!limits.empty())
        panel.note += (panel.note.isEmpty() ? "Arrows" : "; arrows") + QString(" are upper limits");
    panel.series.insert(panel.series.end(), limits.begin(), limits.end());
    return {{"Clocks",
             record.recipe.parameters.at("method") == "hat" ? "Three-cornered hat" : "Groslambert covariance",
             {panel},
             {800, 520}}};
}

} // namespace spectau::ui
