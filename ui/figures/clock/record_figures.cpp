#include "base/calendar.h"
#include "base/cancellation.h"
#include "base/text.h"
#include "data/clock_outliers.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/plot/model/series_index.h"

#include <cmath>

namespace spectau::ui {
namespace {

constexpr std::size_t mostClocks = 8;
constexpr double outlierLimit = 5;

/// The other of phase and frequency, with a value for each sample, so that a selection means the same in both.
Numbers counterpartOf(const ClockRecord& record)
{
    const Numbers& samples = record.samples;
    if (record.type == ClockType::Frequency)
        return asPhase(record).samples.slice(0, samples.size());
    const auto values = SharedSpan<double>::allocate(samples.size());
    for (std::size_t i = 0; i + 1 < samples.size(); ++i)
        values[i] = (samples[i + 1] - samples[i]) / record.tau0;
    values.back() = NAN;
    return values;
}

void markOutliers(Panel& panel, const Outliers& outliers)
{
    const Series& line = panel.series[0];
    std::vector<std::uint32_t> items;
    std::vector<double> times;
    std::vector<double> values;
    for (std::size_t i = 0; i < line.y.size(); ++i) {
        if (outliers.has(i)) {
            items.push_back(std::uint32_t(i));
            times.push_back(line.x[i]);
            values.push_back(line.y[i]);
        }
    }
    if (items.empty())
        return;
    panel.note = qText(pluralise(items.size(), "outlier")) + QString(" beyond %1σ").arg(outlierLimit);
    if (items.size() <= 1000 && panel.series.size() == 1)
        panel.series.push_back({.style = Series::Style::Points,
                                .x = Numbers(std::move(times)),
                                .y = Numbers(std::move(values)),
                                .colour = 1,
                                .link = Link{Domain::Rows, SharedSpan<const std::uint32_t>(std::move(items))},
                                .key = "outliers",
                                .look = {.marker = Marker::Circle}});
}

/// With the normal distribution that has the same median and MAD. What lies far out is counted, and not drawn.
Panel histogramOf(const Panel& ofTime, bool isPhase)
{
    const Numbers& values = ofTime.series[0].y;
    const RobustSpread spread(values);
    const Interval all = ofTime.series[0].index->y.all;
    // In a coarsely quantised log most readings are equal, and MAD says nothing.
    const double reach = 6 * std::max({spread.sigma, (percentile(values, 0.99) - spread.median) / 3,
                                       (spread.median - percentile(values, 0.01)) / 3});
    Interval range{std::max(all.low, spread.median - reach), std::min(all.high, spread.median + reach)};
    if (!(range.width() > 0))
        range = {spread.median - 1e-15 - std::abs(spread.median) * 1e-6,
                 spread.median + 1e-15 + std::abs(spread.median) * 1e-6};
    const auto bins = std::size_t(std::clamp(2 * std::cbrt(double(values.size())), 5.0, 80.0));
    const double width = range.width() / double(bins);
    std::vector<double> counts(bins);
    std::size_t present = 0;
    std::size_t beyond = 0;
    for (const double value : values) {
        present += std::isnan(value) ? 0 : 1;
        if (value >= range.low && value <= range.high)
            ++counts[std::min(std::size_t((value - range.low) / width), bins - 1)];
        else
            beyond += std::isnan(value) ? 0 : 1;
    }
    Panel panel{.title = ofTime.title,
                .x = ofTime.y,
                .y = {.title = "Samples", .isWhole = true},
                .series = {{.name = "Samples",
                            .style = Series::Style::Bars,
                            .x = sequence(bins, range.low + width / 2, width),
                            .y = Numbers(std::move(counts))}},
                .area = {isPhase ? 0 : 0.5, 0, 0.5, 1},
                .note = beyond > 0 ? qText(grouped(beyond)) + " further out" : ""};
    if (spread.sigma > width / 2) {
        const Numbers places = sequence(121, range.low, range.width() / 120);
        std::vector<double> normal;
        for (const double place : places)
            normal.push_back(double(present) * width / spread.sigma * 0.39894 *
                             std::exp(-0.5 * std::pow((place - spread.median) / spread.sigma, 2)));
        panel.series.push_back({.name = "Normal, same median and MAD", .x = places, .y = Numbers(normal), .colour = 1});
    }
    return panel;
}

/// The time error over the path delay and the frequency by which the servo steers.
Figure servoFigure(const ClockRecord& record, const Panel& phase)
{
    Figure figure{.name = "Servo", .title = "The servo's log", .panels = {phase}, .sharesX = true};
    figure.panels[0].title = figure.panels[0].y.title = "Time error";
    for (const ClockRecord& each : *record.companions) {
        const QString name = qText(capitalised(each.name));
        const bool isDelay = each.type == ClockType::Phase;
        figure.panels.push_back({.title = name,
                                 .x = phase.x,
                                 .y = isDelay
                                          ? Axis{.title = "Delay", .unit = "s", .takesPrefix = true}
                                          : Axis{.title = "Frequency", .unit = "ppb", .reading = Axis::Reading{0, 1e9}},
                                 .series = {{.x = sequence(each.samples.size(), each.start, each.tau0),
                                             .y = each.samples,
                                             .colour = int(figure.panels.size())}}});
    }
    const auto count = double(figure.panels.size());
    for (std::size_t i = 0; i < figure.panels.size(); ++i)
        figure.panels[i].area = {0, double(i) / count, 1, 1 / count};
    return figure;
}

} // namespace

Axis elapsedAxis(double end)
{
    const auto [unit, seconds] = end > 5 * 86400  ? std::pair("days", 86400.0)
                                 : end > 3 * 3600 ? std::pair("h", 3600.0)
                                                  : std::pair("s", 1.0);
    return {.title = "Time", .unit = unit, .digits = 8, .reading = Axis::Reading{0, 1 / seconds}};
}

std::vector<Figure> recordFigures(const ClockRecord& record, const std::stop_token& stop)
{
    std::vector<ClockRecord> clocks = record.clocks();
    clocks.resize(std::min(clocks.size(), mostClocks));
    Interval span{HUGE_VAL, -HUGE_VAL};
    for (const ClockRecord& clock : clocks)
        span = {std::min(span.low, clock.start), std::max(span.high, clock.timeOf(clock.samples.size() - 1))};
    Axis time = elapsedAxis(span.high);
    time.range = span;
    Panel phase{.title = "Phase",
                .x = time,
                .y = {.title = "Phase", .unit = "s", .takesPrefix = true},
                .area = {0, 0, 1, 0.5},
                .note = record.partners && record.partners->size() >= mostClocks
                            ? QString("the first %1 of %2 clocks").arg(mostClocks).arg(record.partners->size() + 1)
                            : ""};
    Panel frequency{.title = "Frequency", .x = time, .y = {"Fractional frequency"}, .area = {0, 0.5, 1, 0.5}};
    for (const ClockRecord& clock : clocks) {
        const bool isPhase = clock.type == ClockType::Phase;
        const Numbers other = counterpartOf(clock);
        Series line{.name = record.partners ? qText(clock.name) : "",
                    .x = sequence(clock.samples.size(), clock.start, clock.tau0),
                    .y = isPhase ? clock.samples : other,
                    .colour = int(phase.series.size()),
                    .link = phase.series.empty() ? std::optional(Link()) : std::nullopt};
        if (record.partners) {
            // Their offsets would dwarf all else.
            std::vector<double> fromStart(line.y.begin(), line.y.end());
            std::ranges::transform(fromStart, fromStart.begin(), [&](double value) { return value - line.y[0]; });
            line.y = Numbers(std::move(fromStart));
            phase.title = "Phase, each from its own start";
        }
        throwIfStopped(stop);
        phase.series.push_back(line);
        line.y = isPhase ? other : clock.samples;
        frequency.series.push_back(line);
    }
    frequency.legend = Legend::None;
    if (!record.partners)
        markOutliers(frequency, Outliers(frequency.series[0].y, outlierLimit));

    // The figures against time differ only in how that is written, so they share their numbers and indices.
    for (Panel* panel : {&phase, &frequency}) {
        for (Series& series : panel->series) {
            throwIfStopped(stop);
            addIndex(series);
        }
    }
    Figure elapsed{.name = "Elapsed",
                   .title = "Phase and frequency",
                   .panels = {phase, frequency},
                   .key = "Data",
                   .sharesX = true};
    std::vector<Figure> figures{elapsed};
    const auto against = [&](const QString& name, Axis axis) {
        axis.range = span;
        Figure& figure = figures.emplace_back(elapsed);
        figure.name = figure.key = name;
        figure.panels[0].x = figure.panels[1].x = axis;
    };
    if (record.stamps == ClockRecord::Stamps::Dates) {
        const QString scale = record.timescale.empty() ? "UTC" : qText(record.timescale) + " time";
        against("MJD", {.title = "MJD",
                        .digits = 11,
                        .reading = Axis::Reading{calendar::toMjd(record.origin), 1 / calendar::secondsInDay}});
        against(scale, {.title = scale, .reading = Axis::Reading{record.origin, 1, Axis::Reading::Form::Date}});
    }
    if (record.companions && !record.partners)
        figures.push_back(servoFigure(record, phase));
    if (!record.partners)
        figures.push_back(record.removedDrift
                              ? driftFigure(*record.removedDrift, "with the drift that a step has removed")
                              : driftView(record));
    Figure& histograms = figures.emplace_back(Figure{"Histogram", "Distribution of the samples", {}, {880, 420}});
    for (const Panel& ofTime : elapsed.panels) {
        throwIfStopped(stop);
        histograms.panels.push_back(histogramOf(ofTime, histograms.panels.empty()));
    }
    return figures;
}

} // namespace spectau::ui
