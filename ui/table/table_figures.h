#pragma once

#include "catalog/recipe.h"
#include "ui/plot/figure.h"

namespace spectau::ui {

[[nodiscard]] Figure tableFigure(const Dataset& data);
[[nodiscard]] std::vector<Figure> tablePcaFigures(const catalog::Outcome& outcome);
[[nodiscard]] std::vector<Figure> tableClusterFigures(const catalog::Outcome& outcome);

/// Whether the values look like counts or raw intensities, whose logarithm is what people analyse.
[[nodiscard]] bool wantsLogarithm(const Table& table);

} // namespace spectau::ui
