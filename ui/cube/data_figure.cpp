#include "ui/cube/cube_figures.h"
#include "ui/cube/spectral_axes.h"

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
