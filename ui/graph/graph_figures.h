#pragma once

#include "catalog/recipe.h"
#include "ui/plot/figure.h"

namespace spectau::ui {

/// The best connected vertices, and the distribution of degrees, from degreeTable().
[[nodiscard]] Figure degreeFigure(const Table& table);

/// The vertices at the top, and the distribution of the value.
[[nodiscard]] std::vector<Figure> vertexValueFigures(const catalog::Outcome& outcome);

/// The graph's vertices with their degrees.
[[nodiscard]] ResultTable degreeTable(const Graph& graph);

} // namespace spectau::ui
