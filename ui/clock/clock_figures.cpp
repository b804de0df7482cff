#include "ui/clock/clock_figures.h"

#include "base/text.h"
#include "stability/statistic.h"

#include <cmath>

namespace spectau::ui {
namespace {

Series curveOf(const Table& table, Range rows, int colour)
{
    const auto column = [&](std::string_view name) {
        return Numbers(table.column(name)).slice(rows.begin, rows.size());
    };
    const Numbers terms = column("n");
    const Numbers edfs = column("edf");
    const Labels noises = table.rowAnnotations.front().values;
    Series curve{.style = Series::Style::LineAndPoints,
                 .x = column("tau"),
                 .y = column("deviation"),
                 .lower = column("lower"),
                 .upper = column("upper"),
                 .colour = colour,
                 .isDashed = true};
    for (const double edf : edfs)
        curve.hollow.push_back(edf < 3);
    curve.detail = [=](std::size_t i) {
        const QString count = qText(counted(std::size_t(terms[i]), "term"));
        if (std::isnan(edfs[i]))
            return count;
        return QString("%1, %2 degrees of freedom\nNoise: %3")
            .arg(count, qText(readable(edfs[i], edfs[i] < 1000 ? 3 : 6)), qText(noises[rows.begin + i]));
    };
    return curve;
}

/// Names the panel and its axis after its curves, and says what the plot cannot show by itself.
void label(Panel& panel, const Result& result)
{
    std::size_t zeros = 0;
    bool hasBars = false;
    bool hasHollow = false;
    for (const Series& series : panel.series) {
        zeros += std::size_t(std::ranges::count(series.y, 0.0));
        hasBars |= std::isfinite(series.lower[0]);
        hasHollow |= series.y.size() <= 150 && std::ranges::count(series.hollow, true) > 0;
    }
    if (panel.series.size() == 1)
        panel.y.title = std::exchange(panel.series[0].name, {});
    QStringList notes;
    if (hasBars)
        notes << QString("Error bars at %1% confidence").arg(100 * numberOf(result.summary, "confidence"));
    if (hasHollow)
        notes << "hollow points have under 3 degrees of freedom";
    if (zeros > 0)
        notes << qText(counted(zeros, "zero")) + " not shown";
    panel.note = qText(capitalised(notes.join("; ").toStdString()));
}

} // namespace

Figure clockFigure(const Dataset& data)
{
    const auto& record = std::get<ClockRecord>(data);
    const Numbers& samples = record.samples;
    const bool isPhase = record.type == ClockType::Phase;
    std::vector<double> other(samples.size(), NAN);
    double integral = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (isPhase && i + 1 < samples.size()) {
            other[i] = (samples[i + 1] - samples[i]) / record.tau0;
        } else if (!isPhase && !std::isnan(samples[i])) {
            other[i] = integral;
            integral += samples[i] * record.tau0;
        }
    }

    const double span = record.start + record.tau0 * double(samples.size());
    const auto [unit, seconds] = span > 5 * 86400  ? std::pair("days", 86400)
                                 : span > 3 * 3600 ? std::pair("h", 3600)
                                                   : std::pair("s", 1);
    const Numbers times = sequence(samples.size(), record.start / seconds, record.tau0 / seconds);
    const Axis time{"Time", unit};
    const Numbers derived(std::move(other));
    return {"Data",
            "Phase and frequency",
            {{.title = "Phase",
              .x = time,
              .y = {.title = "Phase", .unit = "s", .takesPrefix = true},
              .series = {{.x = times, .y = isPhase ? samples : derived, .link = Link()}},
              .area = {0, 0, 1, 0.5}},
             {.title = "Frequency",
              .x = time,
              .y = {"Fractional frequency"},
              .series = {{.x = times, .y = isPhase ? derived : samples, .link = Link()}},
              .area = {0, 0.5, 1, 0.5}}}};
}

std::vector<Figure> stabilityFigures(const catalog::Outcome& outcome)
{
    const Table& table = outcome.result.table("deviations");
    const auto [shortest, longest] = std::ranges::minmax(table.column("tau"));
    const Axis tau{
        .title = "Averaging time τ", .unit = "s", .isLog = true, .range = Interval{shortest / 1.5, longest * 1.5}};
    std::vector<Panel> panels{{"Frequency stability", tau, {.title = "Deviation σ(τ)", .isLog = true}},
                              {"Time stability", tau, {.title = "Time error", .unit = "s", .isLog = true}}};
    int colour = 0;
    for (Range rows; rows.end < table.rows(); rows.begin = rows.end) {
        const std::string name = table.ids[rows.begin];
        while (rows.end < table.rows() && table.ids[rows.end] == name)
            ++rows.end;
        const stability::Statistic& statistic = stability::Statistic::named(name);
        Panel& panel = panels[statistic.inSeconds ? 1 : 0];
        panel.key = statistic.inSeconds ? "time" : "frequency";
        Series& curve = panel.series.emplace_back(curveOf(table, rows, colour++));
        curve.name = qText(statistic.label);
        curve.key = qText(name);
    }
    std::erase_if(panels, [](const Panel& panel) { return panel.series.empty(); });
    for (std::size_t i = 0; i < panels.size(); ++i) {
        label(panels[i], outcome.result);
        panels[i].area = {0, double(i) / double(panels.size()), 1, 1 / double(panels.size())};
    }

    return {{"Stability", "Clock stability", panels, {800, panels.size() == 1 ? 520.0 : 680.0}}};
}

} // namespace spectau::ui
