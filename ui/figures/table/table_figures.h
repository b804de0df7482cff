#pragma once

#include "pipeline/recipe.h"
#include "ui/figures/nouns.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

[[nodiscard]] std::vector<Figure> tableFigures(const Table& table, const Nouns& nouns);
/// A row for each column, with its annotations.
[[nodiscard]] ResultTable columnsTable(const Table& table, const Nouns& nouns);

/// The rows of a table of spectra as curves, or each group's mean, coloured by an annotation.
[[nodiscard]] Figure spectraFigure(const Table& table);

/// Also for the scores, the loadings and the influence of a PLS model.
[[nodiscard]] std::vector<Figure> tablePcaFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> tableClusterFigures(const pipeline::AnalysisRecord& record);
/// Of a clustering that has scores.
[[nodiscard]] Figure clusterScoresFigure(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> clusterSweepFigures(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
