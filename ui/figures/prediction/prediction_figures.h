#pragma once

#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// The mean spectrum of each region, within its standard deviation.
[[nodiscard]] std::vector<Figure> regionFigures(const pipeline::AnalysisRecord& record);

/// Of any result that has classes: a classification, a PLS-DA, or one of those applied to other data.
[[nodiscard]] std::vector<Figure> classFigures(const pipeline::AnalysisRecord& record);

[[nodiscard]] std::vector<Figure> plsFigures(const pipeline::AnalysisRecord& record);

/// Those of the kind of model that was applied.
[[nodiscard]] std::vector<Figure> appliedModelFigures(const pipeline::AnalysisRecord& record);

/// Hotelling's T² against Q, with their limits. The result has the table `influence`.
[[nodiscard]] Figure influenceFigure(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
