#pragma once

#include "data/tensor.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// One axis of a tensor in a plot: its coordinates if it has them, else its indices from 1.
struct ModeAxis {
    Axis axis;
    Numbers positions;

    [[nodiscard]] static ModeAxis of(const Tensor& tensor, std::size_t mode);
};

/// A panel that shows an image of the tensor's first two axes.
[[nodiscard]] Panel mapPanel(const Tensor& tensor, const QString& title, Image image);

/// Lets the figure's maps be as large as they can, zoom together, and share the first one's scale bar.
void fitMaps(Figure& figure);

/// Whether it holds samples over two evenly spaced wavelengths, as fluorescence data do.
[[nodiscard]] bool hasLandscapes(const Tensor& tensor);

/// A panel that shows an image with the tensor's second axis across, and its third upwards.
[[nodiscard]] Panel landscapePanel(const Tensor& tensor, const QString& title, Image image);

} // namespace spectau::ui
