#include "ui/figures/cube/spectral_axes.h"

#include <cmath>

namespace spectau::ui {

namespace {

bool risesEvenly(const std::vector<double>& places)
{
    for (std::size_t i = 2; i < places.size(); ++i)
        if (std::abs((places[i] - places[i - 1]) / (places[1] - places[0]) - 1) > 0.05)
            return false;
    return places.size() > 1 && places[1] > places[0];
}

} // namespace

ModeAxis ModeAxis::of(const Tensor& tensor, std::size_t mode)
{
    const TensorAxis& axis = tensor.axes[mode];
    if (axis.coordinates.empty())
        return {{.title = qText(axis.name), .isWhole = true}, sequence(tensor.values.shape()[mode])};
    return {{qText(axis.quantity), qText(axis.unit)}, Numbers(axis.coordinates)};
}

Panel mapPanel(const Tensor& tensor, const QString& title, Image image)
{
    image.rows = tensor.values.shape()[0];
    image.columns = tensor.values.shape()[1];
    image.cellLink = Link();
    image.hasSquareCells = image.rows <= 4 * image.columns && image.columns <= 4 * image.rows;
    return {.title = title,
            .x = {.title = qText(tensor.axes[1].name), .isWhole = true},
            .y = {.title = qText(tensor.axes[0].name), .isWhole = true, .isReversed = true},
            .image = std::move(image)};
}

bool hasLandscapes(const Tensor& tensor)
{
    return !tensor.isImage && risesEvenly(tensor.axes[1].coordinates) && risesEvenly(tensor.axes[2].coordinates);
}

Panel landscapePanel(const Tensor& tensor, const QString& title, Image image)
{
    const auto axisFor = [&](std::size_t mode) {
        const std::vector<double>& places = tensor.axes[mode].coordinates;
        const double step = (places.back() - places.front()) / double(places.size() - 1);
        Axis axis = ModeAxis::of(tensor, mode).axis;
        axis.reading = Axis::Reading{places.front() - step, step};
        return axis;
    };
    image.columns = tensor.values.shape()[1];
    image.rows = tensor.values.shape()[2];
    image.hasSquareCells = false;
    return {.title = title, .x = axisFor(1), .y = axisFor(2), .image = std::move(image)};
}

} // namespace spectau::ui
