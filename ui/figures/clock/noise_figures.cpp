// How a clock's noise is spread over time, and over frequency.

#include "base/text.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/plot/model/typeset.h"

#include <cmath>

namespace spectau::ui {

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
    const Table& table = record.result.table("spectrum");
    const Numbers frequencies(table.column("frequency"));
    const auto figure = [&](const QString& name, const QString& title, std::string_view column, const Axis& y) {
        return Figure{name,
                      "Noise spectrum",
                      {{.title = title,
                        .x = {.title = "Fourier frequency f", .unit = "Hz", .isLog = true},
                        .y = y,
                        .series = {{.x = frequencies, .y = Numbers(table.column(column))}},
                        .note = "Welch, " +
                                qText(pluralise(std::size_t(numberOf(record.result.summary, "segments")), "segment"))}},
                      {800, 520}};
    };
    return {figure("L(f)", "Phase noise at " + qText(withUnit(numberOf(record.result.summary, "carrier"), "Hz")), "l",
                   {.title = "L(f)", .unit = "dBc/Hz"}),
            figure("Frequency", "Spectral density of fractional frequency", "sy",
                   {.title = typeset("S_y(f)"), .unit = "1/Hz", .isLog = true}),
            figure("Phase", "Spectral density of phase", "sx",
                   {.title = typeset("S_x(f)"), .unit = "s²/Hz", .isLog = true})};
}

} // namespace spectau::ui
