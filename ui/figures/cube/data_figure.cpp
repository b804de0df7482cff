#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/landscapes.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"

#include <algorithm>

#include <cmath>

namespace spectau::ui {
namespace {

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

    Figure figure{"Means", "Mean along each axis", {}, {440, 250}, 1, "Data"};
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

/// One named spectrum over the range of them all.
Figure libraryFigure(const Tensor& tensor)
{
    std::vector<Choice> choices;
    for (const std::string& name : tensor.axes[0].labels)
        choices.push_back({std::to_string(choices.size() + 1), name});
    const std::vector<Moments> moments =
        Moments::ofRows(tensor.values.reshaped({choices.size(), tensor.values.columns()}).reversedAxes());
    std::vector<double> lows(moments.size());
    std::vector<double> highs(moments.size());
    std::ranges::transform(moments, lows.begin(),
                           [](const Moments& band) { return band.count > 0 ? band.low : missingValue; });
    std::ranges::transform(moments, highs.begin(),
                           [](const Moments& band) { return band.count > 0 ? band.high : missingValue; });
    const ModeAxis bands = ModeAxis::of(tensor, 2);
    const Series all{qText("All " + pluralise(choices.size(), "spectrum", "spectra")),
                     Series::Style::Band,
                     bands.positions,
                     Numbers(lows),
                     Numbers(lows),
                     Numbers(highs),
                     Series::grey};
    const auto make = [=](const Settings& settings, const Settings&) {
        const std::size_t chosen = chosenIn(settings, "spectrum");
        const Series own{.name = qText(tensor.axes[0].labels[chosen]),
                         .x = bands.positions,
                         .y = Numbers(tensor.values.row(chosen))};
        return Figure{
            "Library", "A spectral library", {{{}, bands.axis, {qText(nameOf(tensor.valueKind))}, {own, all}}}};
    };
    return figureOf({{groupControl("spectrum", "Spectrum", choices)}, make});
}

} // namespace

std::vector<Figure> tensorFigures(const Tensor& tensor)
{
    if (tensor.isImage && tensor.values.shape()[1] == 1 && !tensor.axes[0].labels.empty())
        return {libraryFigure(tensor), imageFigure(tensor)};
    if (tensor.isImage)
        return {imageFigure(tensor), indexFigure(tensor)};
    return hasLandscapes(tensor) ? std::vector{sampleLandscapes(tensor), marginsFigure(tensor)}
                                 : std::vector{marginsFigure(tensor)};
}

} // namespace spectau::ui
