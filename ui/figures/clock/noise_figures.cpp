// How a clock's noise is spread over time, and over frequency.

#include "analyses/clock/phase_noise.h"
#include "analyses/clock/record_summary.h"
#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/plot/model/typeset.h"

#include <cmath>

namespace spectau::ui {
namespace {

/// Spurs are in dBc, and so stand apart from the density, as stems that rise from it.
void addSpurStems(Panel& panel, const Table& spurs)
{
    const Series noise = panel.series[0];
    const std::vector<double> frequencies = spurs.column("frequency");
    const std::vector<double> levels = spurs.column("dbc");
    std::vector<double> x;
    std::vector<double> y;
    for (std::size_t i = 0; i < frequencies.size(); ++i) {
        const auto bin =
            std::size_t(std::lower_bound(noise.x.begin(), noise.x.end() - 1, frequencies[i]) - noise.x.begin());
        x.insert(x.end(), 3, frequencies[i]);
        y.insert(y.end(), {noise.y[bin], levels[i], NAN});
    }
    panel.series.push_back(
        {.x = Numbers(std::move(x)), .y = Numbers(std::move(y)), .colour = 3, .key = "stems", .look = {.width = 1}});
    panel.series.push_back({.name = "Spurs (dBc)",
                            .style = Series::Style::Points,
                            .x = Numbers(frequencies),
                            .y = Numbers(levels),
                            .colour = 3,
                            .label = [levels](std::size_t i) { return QString("%1 dBc").arg(levels[i], 0, 'f', 1); },
                            .key = "spurs",
                            .look = {.marker = Marker::Diamond}});
}

void addLimitLine(Panel& panel, const Table& corners)
{
    const clock::LimitLine limit{corners.column("frequency"), corners.column("l")};
    const Series noise = panel.series[0];
    bool wasAbove = false;
    for (std::size_t i = 0; i < noise.x.size(); ++i) {
        const double frequency = noise.x[i];
        const bool isAbove = frequency >= limit.frequencies.front() && frequency <= limit.frequencies.back() &&
                             noise.y[i] > limit.at(frequency);
        if (!std::exchange(wasAbove, isAbove) && isAbove)
            panel.failing.push_back({frequency, frequency});
        if (isAbove)
            panel.failing.back().high = frequency;
    }
    panel.series.push_back({.name = "Limit",
                            .x = Numbers(limit.frequencies),
                            .y = Numbers(limit.levels),
                            .colour = 1,
                            .key = "limit",
                            .look = {.dashes = Dashes::Dashed, .width = 2}});
}

Panel densityPanel(const Result& result, const QString& title, std::string_view column, const Axis& y)
{
    const Table& table = result.table("spectrum");
    return {.title = title,
            .x = {.title = "Fourier frequency f", .unit = "Hz", .isLog = true},
            .y = y,
            .series = {{.x = Numbers(table.column("frequency")), .y = Numbers(table.column(column))}},
            .note = "Welch, " + qText(pluralise(std::size_t(numberOf(result.summary, "segments")), "segment"))};
}

Panel phaseNoisePanel(const Result& result)
{
    // A result of the first release has its spurs in its density.
    Panel panel = densityPanel(result, "Phase noise at " + qText(withUnit(numberOf(result.summary, "carrier"), "Hz")),
                               result.has("spurs") ? "l_noise" : "l", {.title = "L(f)", .unit = "dBc/Hz"});
    if (const auto jitter = std::ranges::find(result.summary, "jitter", &SummaryField::key);
        jitter != result.summary.end())
        panel.note = qText(jitter->label + ": " + withUnit(numberOf(result.summary, "jitter"), "s", 3));
    if (result.has("limit"))
        addLimitLine(panel, result.table("limit"));
    if (result.has("spurs") && result.table("spurs").rows() > 0)
        addSpurStems(panel, result.table("spurs"));
    panel.series[0].name = panel.series.size() > 1 ? "Noise" : "";
    return panel;
}

} // namespace

std::vector<Figure> dynamicFigures(const pipeline::AnalysisRecord& record)
{
    const Table& table = record.result.table("dynamic");
    const auto places = std::size_t(numberOf(record.result.summary, "places"));
    const std::size_t count = table.rows() / places;
    const std::vector<double> times = table.column("time");
    const std::vector<double> deviations = table.column("deviation");
    std::vector<double> taus = table.column("tau");
    taus.resize(count);

    // Rows are evenly spaced in log tau, and each shows the nearest tau that there is.
    constexpr double rowHeight = 0.05;
    const auto rows = std::size_t(std::round(std::log10(taus.back() / taus[0]) / rowHeight)) + 1;
    std::vector<double> levels;
    std::vector<double> changes;
    for (std::size_t row = 0; row < rows; ++row) {
        const auto distance = [&](double tau) { return std::abs(std::log10(tau / taus[0]) - double(row) * rowHeight); };
        const auto nearest = std::size_t(std::ranges::min_element(taus, {}, distance) - taus.begin());
        for (std::size_t place = 0; place < places; ++place)
            levels.push_back(deviations[place * count + nearest] > 0 ? std::log10(deviations[place * count + nearest])
                                                                     : NAN);
        const double usual = percentile(std::span(levels).last(places), 0.5);
        for (const double level : std::span(levels).last(places))
            changes.push_back(20 * (level - usual));
    }

    Axis time = elapsedAxis(times.back());
    const double step = (times.back() - times[0]) / double(places - 1);
    time.reading = {(times[0] - step) * time.reading->step, step * time.reading->step};
    time.digits = 4;
    const Axis tau{.title = "Averaging time τ",
                   .unit = "s",
                   .digits = 2,
                   .reading =
                       Axis::Reading{std::log10(taus[0]) - rowHeight, rowHeight, Axis::Reading::Form::Logarithm}};
    const QString window = "in a window of " + qText(readable(numberOf(record.result.summary, "window"))) + " s";
    const auto figure = [&](const QString& name, const QString& title, Image image) {
        image.rows = rows;
        image.columns = places;
        image.hasSquareCells = false;
        if (!(image.range.width() > 0))
            image.range = {-1, 1};
        return Figure{
            name, "Dynamic Allan deviation", {{.title = title, .x = time, .y = tau, .image = image, .note = window}}};
    };
    const double reach = std::max({3.0, percentile(changes, 0.99), -percentile(changes, 0.01)});
    return {figure("Level", "OADEV",
                   {.values = Numbers(levels),
                    .range = {percentile(levels, 0), percentile(levels, 1)},
                    .quantity = "log₁₀ σ(τ)"}),
            figure("Change", "OADEV against its median at each τ",
                   {.colours = Image::Colours::Signed,
                    .values = Numbers(changes),
                    .range = {-reach, reach},
                    .quantity = "Change (dB)"})};
}

std::vector<Figure> spectrumFigures(const pipeline::AnalysisRecord& record)
{
    const auto figure = [](const QString& name, Panel panel) {
        return Figure{name, "Noise spectrum", {std::move(panel)}, {800, 520}};
    };
    return {figure("L(f)", phaseNoisePanel(record.result)),
            figure("Frequency", densityPanel(record.result, "Spectral density of fractional frequency", "sy",
                                             {.title = typeset("S_y(f)"), .unit = "1/Hz", .isLog = true})),
            figure("Phase", densityPanel(record.result, "Spectral density of phase", "sx",
                                         {.title = typeset("S_x(f)"), .unit = "s²/Hz", .isLog = true}))};
}

std::vector<Figure> dataSheetFigures(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    Figure stability = sigmaTauFigure(result);
    stability.panels[0].listsValues = true;
    const std::optional<TrendPicture> picture = clock::trendPictureOf(result);
    if (!picture || !result.has("spectrum")) // It was stopped early.
        return {stability};
    const Figure drift = driftFigure(*picture, driftNoteOf(result));
    Figure sheet{.name = "Sheet",
                 .title = "Data sheet",
                 .panels = {stability.panels[0], phaseNoisePanel(result), drift.panels[0]},
                 .cardSize = {1040, 560},
                 .hasLeadPanel = true};
    sheet.panels[0].area = {0, 0, 0.56, 1};
    sheet.panels[0].isTitleObvious = false;
    sheet.panels[1].area = {0.56, 0, 0.44, 0.5};
    sheet.panels[2].area = {0.56, 0.5, 0.44, 0.5};
    return {sheet, stability, spectrumFigures(record)[0], drift};
}

} // namespace spectau::ui
