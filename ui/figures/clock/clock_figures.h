#pragma once

#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// Phase and frequency against elapsed time, and for a dated record against MJD and the date; then a histogram.
[[nodiscard]] std::vector<Figure> recordFigures(const ClockRecord& clockRecord, const std::stop_token& stop);

/// The test against a mask, if there was one, and the sigma-tau plot.
[[nodiscard]] std::vector<Figure> stabilityFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> hatFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> dynamicFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> spectrumFigures(const pipeline::AnalysisRecord& record);

/// An axis for times in seconds, written in the unit that suits a record that ends at `end`.
[[nodiscard]] Axis elapsedAxis(double end);

} // namespace spectau::ui
