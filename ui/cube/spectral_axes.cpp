#include "ui/cube/spectral_axes.h"

namespace spectau::ui {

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

} // namespace spectau::ui
