#pragma once

#include "data/groups.h"
#include "ui/figures/presentation.h"

namespace spectau::ui {

[[nodiscard]] std::vector<Figure> qualityFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> differentialFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> cellFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> markerFigures(const pipeline::AnalysisRecord& record);

void describeQuality(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeDifferential(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeCells(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeMarkers(Presentation& presentation, const pipeline::AnalysisRecord& record);

/// Of any result that has the table `enrichment`.
[[nodiscard]] Figure enrichmentFigure(const Result& result);

/// A result's map, coloured by any gene of its data.
[[nodiscard]] Figure geneOnMapFigure(const pipeline::AnalysisRecord& record, const Table& data);

/// The map that came with a table's file, if one did.
[[nodiscard]] std::optional<Figure> ownMapFigure(const Table& table);

/// The correlations of some of a table's columns, which are its `items`, in the order of their tree.
[[nodiscard]] Panel clusteredCorrelations(const std::vector<double>& correlations, const Table& table,
                                          const std::vector<std::uint32_t>& items);

/// A list of a result by the name that the user has given it, or else as it is.
[[nodiscard]] QString listNameOf(const Result& result, const std::string& id);

} // namespace spectau::ui
