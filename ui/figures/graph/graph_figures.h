#pragma once

#include "ui/figures/graph/vertices.h"

namespace spectau::ui {

/// The best connected vertices, and the distribution of degrees.
[[nodiscard]] Figure degreeFigure(const Vertices& vertices);

/// The vertices at the top and the distribution of the value; and for a vertex program, its steps.
[[nodiscard]] std::vector<Figure> vertexValueFigures(const pipeline::AnalysisRecord& record);

/// What a co-expression network comes to at each threshold.
[[nodiscard]] std::vector<Figure> thresholdFigures(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
