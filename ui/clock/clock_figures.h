#pragma once

#include "catalog/recipe.h"
#include "ui/plot/figure.h"

namespace spectau::ui {

/// Phase and frequency against time.
[[nodiscard]] Figure clockFigure(const Dataset& data);

/// The sigma-tau plot.
[[nodiscard]] std::vector<Figure> stabilityFigures(const catalog::Outcome& outcome);

} // namespace spectau::ui
