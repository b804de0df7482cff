#pragma once

#include "data/dataset.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// One axis of a tensor in a plot: its coordinates if it has them, else its indices from 1.
struct ModeAxis {
    Axis axis;
    Numbers positions;

    [[nodiscard]] static ModeAxis of(const TensorAxis& axis, std::size_t size);
    [[nodiscard]] static ModeAxis of(const Tensor& tensor, std::size_t mode);
    /// The last axis of a cube, or the columns of a table.
    [[nodiscard]] static ModeAxis ofBands(const Dataset& data);
};

/// A panel that shows an image of the tensor's first two axes.
[[nodiscard]] Panel mapPanel(const Tensor& tensor, const QString& title, Image image);

/// Lets the figure's maps be as large as they can, zoom together, and share the first one's scale bar.
void fitMaps(Figure& figure);

} // namespace spectau::ui
