#include "ui/cube/cube_figures.h"
#include "ui/cube/spectral_axes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spectau::ui {
namespace {

/// Each band's values at a thousand or two pixels that are spread over the image.
std::vector<std::vector<double>> sampleOfBands(const Array& values)
{
    const std::size_t count = std::min<std::size_t>(values.rows(), 1999);
    std::vector<std::vector<double>> bands(values.columns());
    for (std::size_t i = 0; i < count; ++i) {
        const std::vector<double> spectrum = values.row(i * values.rows() / count);
        for (std::size_t k = 0; k < spectrum.size(); ++k)
            bands[k].push_back(spectrum[k]);
    }
    return bands;
}

Numbers percentiles(const std::vector<std::vector<double>>& bands, double share)
{
    std::vector<double> values(bands.size());
    std::ranges::transform(bands, values.begin(), [&](const auto& band) { return percentile(band, share); });
    return Numbers(std::move(values));
}

struct Composite {
    std::array<std::size_t, 3> bands; ///< Red, green, blue.
    bool isNatural;
};

/// The bands nearest to red, green and blue if the cube has those; else the file's choice, or three spread bands.
Composite compositeOf(const Tensor& tensor, const Numbers& medians)
{
    std::vector<std::size_t> good;
    for (std::size_t k = 0; k < medians.size(); ++k)
        if (std::isfinite(medians[k]))
            good.push_back(k);
    if (good.empty())
        return {{0, 0, 0}, false};

    const TensorAxis& axis = tensor.axes[2];
    Composite composite{{}, axis.unit == "nm" && !axis.coordinates.empty()};
    for (std::size_t c = 0; c < 3 && composite.isNatural; ++c) {
        const auto offset = [&](std::size_t k) { return std::abs(axis.coordinates[k] - std::array{640, 550, 465}[c]); };
        composite.bands[c] = std::ranges::min(good, {}, offset);
        composite.isNatural = offset(composite.bands[c]) < 40;
    }
    for (std::size_t c = 0; c < 3 && !composite.isNatural; ++c)
        composite.bands[c] =
            tensor.defaultBands.size() == 3 ? tensor.defaultBands[c] : good[good.size() * (5 - 2 * c) / 6];
    return composite;
}

Panel picturePanel(const Tensor& tensor, const Composite& composite, const std::vector<std::vector<double>>& sample)
{
    std::array<Interval, 3> stretches{};
    QStringList names;
    const ModeAxis axis = ModeAxis::of(tensor, 2);
    for (std::size_t c = 0; c < 3; ++c) {
        stretches[c] = {percentile(sample[composite.bands[c]], 0.02), percentile(sample[composite.bands[c]], 0.98)};
        names << QString::number(axis.positions[composite.bands[c]], 'g',
                                 axis.positions[composite.bands[c]] < 1000 ? 3 : 4);
    }
    // One stretch for all three keeps natural colours in balance.
    if (composite.isNatural)
        stretches.fill({std::ranges::min(stretches, {}, &Interval::low).low,
                        std::ranges::max(stretches, {}, &Interval::high).high});

    const auto pixels = SharedSpan<QRgb>::allocate(tensor.values.rows());
    Pieces(pixels.size(), tensor.values.columns()).forEach([&](std::size_t, Range range) {
        tensor.values.forEachRow(range, [&](std::size_t i, std::span<double> spectrum) {
            std::array<int, 3> levels{};
            for (std::size_t c = 0; c < 3; ++c) {
                const double share = (spectrum[composite.bands[c]] - stretches[c].low) / stretches[c].width();
                levels[c] = std::isnan(share)
                                ? 150
                                : int(255 * std::pow(std::clamp(share, 0.0, 1.0), composite.isNatural ? 0.6 : 1));
            }
            pixels[i] = qRgb(levels[0], levels[1], levels[2]);
        });
    });
    const QString bands =
        axis.axis.unit.isEmpty() ? "bands " + names.join(", ") : names.join(", ") + " " + axis.axis.unit;
    return mapPanel(tensor, (composite.isNatural ? "Colour: " : "False colour: ") + bands,
                    {.colours = Image::Colours::Given, .given = pixels});
}

/// Of many pixels it takes an even sample, since the GUI thread waits for it.
Series meanSpectrum(const Array& values, const Numbers& positions, const Marks& pixels)
{
    const std::size_t stride = divideUp(pixels.count(), 2000);
    std::vector<double> sums(values.columns());
    std::vector<double> counts(values.columns());
    std::size_t skipped = 0;
    for (const Range range : pixels.ranges()) {
        std::size_t pixel = range.begin + skipped;
        for (; pixel < range.end; pixel += stride) {
            const std::vector<double> spectrum = values.row(pixel);
            for (std::size_t k = 0; k < spectrum.size(); ++k) {
                sums[k] += std::isfinite(spectrum[k]) ? spectrum[k] : 0;
                counts[k] += std::isfinite(spectrum[k]) ? 1 : 0;
            }
        }
        skipped = pixel - range.end;
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides());
    return {.name = stride > 1 ? "Mean of the selection, sampled" : "Mean of the selection",
            .x = positions,
            .y = Numbers(std::move(sums)),
            .colour = 2};
}

Figure imageFigure(const Tensor& tensor)
{
    const auto sample = sampleOfBands(tensor.values);
    const Numbers medians = percentiles(sample, 0.5);
    const ModeAxis bands = ModeAxis::of(tensor, 2);
    Panel picture = picturePanel(tensor, compositeOf(tensor, medians), sample);
    picture.area = {0, 0, 0.6, 1};
    // The range leaves room for any pixel's spectrum, so that the plot stands still while the pointer moves.
    const double lowest = percentile(percentiles(sample, 0.001), 0);
    const double highest = percentile(percentiles(sample, 0.999), 1);
    const double margin = 0.04 * (highest - lowest);
    const Panel spectra{
        .title = "Spectra",
        .x = bands.axis,
        .y = {.title = qText(tensor.valueName), .range = Interval{lowest - margin, highest + margin}},
        .series = {{.name = "Median", .x = bands.positions, .y = medians, .link = Link{Domain::Columns}},
                   {.name = "5 to 95% of pixels",
                    .style = Series::Style::Band,
                    .x = bands.positions,
                    .y = medians,
                    .lower = percentiles(sample, 0.05),
                    .upper = percentiles(sample, 0.95)}},
        .area = {0.6, 0, 0.4, 1},
        .note = "point at a pixel to add its own",
        .atCursor =
            [values = tensor.values, positions = bands.positions](std::size_t row, std::size_t column) {
                return Series{.x = positions, .y = Numbers(values.row(row * values.shape()[1] + column)), .colour = 1};
            },
        .ofSelection = [values = tensor.values, positions = bands.positions](
                           const Marks& pixels) { return meanSpectrum(values, positions, pixels); }};
    return {"Data", "Image and spectra", {picture, spectra}, {960, 480}};
}

Figure marginsFigure(const Tensor& tensor)
{
    const Shape& shape = tensor.values.shape();
    std::vector<std::vector<double>> sums;
    for (const std::size_t size : shape)
        sums.emplace_back(size);
    auto counts = sums;
    tensor.values.forEachRow({0, tensor.values.rows()}, [&](std::size_t row, std::span<double> values) {
        double sum = 0;
        double count = 0;
        for (std::size_t k = 0; k < values.size(); ++k) {
            if (!std::isfinite(values[k]))
                continue;
            sums.back()[k] += values[k];
            ++counts.back()[k];
            sum += values[k];
            ++count;
        }
        for (std::size_t mode = shape.size() - 1; mode-- > 0; row /= shape[mode]) {
            sums[mode][row % shape[mode]] += sum;
            counts[mode][row % shape[mode]] += count;
        }
    });

    Figure figure{"Data", "Mean along each axis", {}, {440, 250}, 1};
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        std::ranges::transform(sums[mode], counts[mode], sums[mode].begin(), std::divides());
        const ModeAxis axis = ModeAxis::of(tensor, mode);
        figure.panels.push_back({qText(tensor.axes[mode].name),
                                 axis.axis,
                                 {"Mean value"},
                                 {{.style = shape[mode] <= 30 ? Series::Style::LineAndPoints : Series::Style::Line,
                                   .x = axis.positions,
                                   .y = Numbers(sums[mode])}}});
    }
    return figure;
}

} // namespace

Figure tensorFigure(const Dataset& data)
{
    const auto& tensor = std::get<Tensor>(data);
    return tensor.isImage ? imageFigure(tensor) : marginsFigure(tensor);
}

} // namespace spectau::ui
