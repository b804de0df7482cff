// Gyros and accelerometers: their readings, and their Allan deviations with the coefficients of IEEE 952.

#include "analyses/clock/sensors.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/clock/curves.h"
#include "ui/plot/model/colours.h"

#include <cmath>

namespace spectau::ui {
namespace {

/// The panel for sensors of one kind and unit, which is added if it is new.
Panel& panelOfSensor(const Sensor& sensor, std::vector<Panel>& panels, const Panel& blank)
{
    const QString title = std::array{"Gyros", "Accelerometers", "Sensors"}[std::size_t(sensor.kind)];
    const QString key = (title + " " + qText(sensor.unit).replace('/', ' ')).trimmed();
    if (const auto found = std::ranges::find(panels, key, &Panel::key); found != panels.end())
        return *found;
    Panel& panel = panels.emplace_back(blank);
    panel.title = title;
    panel.key = key;
    panel.y.unit = sensor.unit.empty() ? "unit of the log" : qText(sensor.unit);
    return panel;
}

/// Each line is drawn where it comes near the curves.
void addCoefficientLines(Panel& panel, const std::vector<clock::SensorAxis>& axes)
{
    Interval taus{HUGE_VAL, 0};
    double least = HUGE_VAL;
    for (const Series& curve : panel.series) {
        taus = {std::min(taus.low, curve.x.front()), std::max(taus.high, curve.x.back())};
        least = std::min(least, std::ranges::min(curve.y));
    }
    for (const clock::Coefficient which : clock::coefficients) {
        const clock::SensorAxis& axis = clock::noisiestOf(axes, which);
        std::vector<double> x;
        std::vector<double> y;
        for (int step = 0; step <= 100 && !axis.level(which).isLimit; ++step) {
            const double tau = taus.low * std::pow(taus.high / taus.low, step / 100.0);
            if (axis.deviation(which, tau) < 0.5 * least && which != clock::Coefficient::BiasInstability)
                continue;
            x.push_back(tau);
            y.push_back(axis.deviation(which, tau));
        }
        const QString symbol = QString("NBK")[qsizetype(which)];
        if (!x.empty())
            panel.series.push_back({.name = symbol + " = " + qText(axis.text(which)),
                                    .x = Numbers(std::move(x)),
                                    .y = Numbers(std::move(y)),
                                    .colour = inkColour,
                                    .key = "line " + symbol,
                                    .look = {.dashes = Dashes(1 + int(which)), .width = 1.1},
                                    .heading = axes.size() > 1 ? "Noisiest axis" : ""});
    }
}

} // namespace

std::vector<Figure> signalFigures(const ClockRecord& record)
{
    Axis time = elapsedAxis(record.timeOf(record.samples.size() - 1));
    time.range = {record.start, record.timeOf(record.samples.size() - 1)};
    const Numbers times = sequence(record.samples.size(), record.start, record.tau0);
    Figure figure{.name = "Signals", .title = "Readings", .key = "Signals", .sharesX = true};
    for (const ClockRecord& axis : record.clocks()) {
        Panel& panel = panelOfSensor(axis.sensor.value_or(Sensor()), figure.panels, {.x = time, .y = {"Reading"}});
        const bool isLikeFirst =
            axis.start == record.start && axis.samples.size() == times.size() && axis.tau0 == record.tau0;
        panel.series.push_back({.name = record.partners ? qText(axis.name) : "",
                                .x = isLikeFirst ? times : sequence(axis.samples.size(), axis.start, axis.tau0),
                                .y = axis.samples,
                                .colour = int(panel.series.size()),
                                .link = isLikeFirst && panel.series.empty() ? std::optional(Link()) : std::nullopt});
    }
    const auto count = double(figure.panels.size());
    for (std::size_t i = 0; i < figure.panels.size(); ++i)
        figure.panels[i].area = {0, double(i) / count, 1, 1 / count};
    return {figure};
}

Figure sensorFigure(const Result& result)
{
    const std::vector<clock::SensorAxis> axes = clock::sensorAxesOf(result);
    const std::vector<Group> groups = groupsOf(result.table("deviations"));
    const bool isOneStatistic = std::ranges::count(groups, groups[0].id, &Group::id) == std::ssize(groups);
    Panel blank = panelFor(false);
    blank.y = {.title = isOneStatistic ? qText(clock::Statistic::named(groups[0].id).label) : "Deviation",
               .isLog = true};
    blank.guides.clear();
    blank.isTitleObvious = false;

    std::vector<Panel> panels;
    std::map<QString, std::vector<clock::SensorAxis>> axesOfPanel;
    for (const Group& group : groups) {
        const auto axis = group.clock.isEmpty()
                              ? axes.begin()
                              : std::ranges::find(axes, group.clock.toStdString(), &clock::SensorAxis::name);
        Panel& panel = panelOfSensor(axis == axes.end() ? Sensor() : axis->sensor, panels, blank);
        Series& curve = panel.series.emplace_back(curveOf(group, int(panel.series.size())));
        curve.name =
            (group.clock + " " + (isOneStatistic ? "" : qText(clock::Statistic::named(group.id).label))).trimmed();
        curve.key = (qText(group.id) + " " + group.clock).trimmed();
        curve.isDashed = false;
        if (std::vector<clock::SensorAxis>& own = axesOfPanel[panel.key];
            axis != axes.end() && (own.empty() || own.back().name != axis->name))
            own.push_back(*axis);
    }
    for (Panel& panel : panels)
        if (!axesOfPanel[panel.key].empty())
            addCoefficientLines(panel, axesOfPanel[panel.key]);
    return {"Stability", "Sensor noise", panels, panels.size() == 1 ? QSizeF(800, 520) : QSizeF(500, 440), 1};
}

} // namespace spectau::ui
