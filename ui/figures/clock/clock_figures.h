#pragma once

#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// Phase and frequency against elapsed time, and for a dated record against MJD and the date; then what a servo has
/// logged beside them, the drift, and a histogram.
[[nodiscard]] std::vector<Figure> recordFigures(const ClockRecord& clockRecord, const std::stop_token& stop);
/// The readings of sensors against time, with a panel for each kind and unit.
[[nodiscard]] std::vector<Figure> signalFigures(const ClockRecord& record);

/// Those of the time error and of a mask, the sigma-tau plot, and any ranking and drift.
[[nodiscard]] std::vector<Figure> stabilityFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> dataSheetFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> hatFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> dynamicFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> spectrumFigures(const pipeline::AnalysisRecord& record);

/// With one clock a statistic has its colour; with several, a clock has its colour and a statistic its marker.
[[nodiscard]] Figure sigmaTauFigure(const Result& result);
/// None if the result has neither a verdict nor a time error.
[[nodiscard]] std::vector<Figure> maskFigures(const Result& result);
/// The sigma-tau plots of sensors, with the lines of their coefficients.
[[nodiscard]] Figure sensorFigure(const Result& result);
[[nodiscard]] Figure rankingFigure(const Result& result);

/// Replaces the curves of too many clocks by thin lines, with a colour for each family of names. The best and the worst
/// clock of the result's ranking stay as they are. The label of each curve is its clock's name.
void gatherClocks(Panel& panel, const Result& result);

/// Its panels are the frequency and the phase under their fits, and then the residuals of both.
[[nodiscard]] Figure driftFigure(const TrendPicture& picture, const QString& note);
[[nodiscard]] QString driftNoteOf(const Result& result);
/// The same of a trend that the user chooses. It changes no data, and is fitted only once it is looked at.
[[nodiscard]] Figure driftView(const ClockRecord& record);

/// An axis for times in seconds, written in the unit that suits a record that ends at `end`.
[[nodiscard]] Axis elapsedAxis(double end);

} // namespace spectau::ui
