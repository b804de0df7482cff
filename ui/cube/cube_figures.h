#pragma once

#include "catalog/recipe.h"
#include "ui/plot/figure.h"

namespace spectau::ui {

/// An image's colour picture beside its spectra; for another tensor, its mean along each axis.
[[nodiscard]] Figure tensorFigure(const Dataset& data);

/// Also for the factors of a table.
[[nodiscard]] std::vector<Figure> factorFigures(const catalog::Outcome& outcome);
[[nodiscard]] std::vector<Figure> cubePcaFigures(const catalog::Outcome& outcome);
[[nodiscard]] std::vector<Figure> cubeClusterFigures(const catalog::Outcome& outcome);

} // namespace spectau::ui
