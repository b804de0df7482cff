#pragma once

#include "ui/plot/render/geometry.h"

/// Finding the parts of a plot that its data leave free, for a legend or a table.
namespace spectau::ui {

/// Whether no point, line, bar or band of the series comes into the box. Of very many points it tries a sample.
[[nodiscard]] bool isFree(const QRectF& box, const std::vector<Series>& all, const Projection& projection);

/// A box of that size just inside one of the four corners.
[[nodiscard]] QRectF boxIn(Legend corner, QSizeF size, const QRectF& area);

/// The first corner in which such a box covers neither data nor what is `taken`.
[[nodiscard]] std::optional<Legend> freeCorner(QSizeF size, const std::vector<Series>& all,
                                               const Projection& projection, const QRectF& taken = {});

} // namespace spectau::ui
