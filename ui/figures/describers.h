#pragma once

#include "ui/figures/presentation.h"

/// What a result's page has besides its figures: its answer, which tables are linked to the data, what can be named,
/// and remarks.
namespace spectau::ui {

void describeFactors(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeComponents(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeClusters(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeRegions(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describePredictions(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeAppliedModel(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeVertices(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeNetwork(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeRanks(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeClusterSweep(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeDataSheet(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeHat(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeDynamic(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeSpectrum(Presentation& presentation, const pipeline::AnalysisRecord& record);
void describeStability(Presentation& presentation, const pipeline::AnalysisRecord& record);

/// Adds those of these fields that the summary has to the answer, in this order.
void answerWith(Presentation& presentation, const Summary& summary, std::initializer_list<std::string_view> keys);
/// Says that the rows of a table are these items of the data.
void linkTable(Presentation& presentation, std::string_view table, Domain domain);

void markAsDrawn(Presentation& presentation, std::initializer_list<std::string_view> tables);
/// Makes a table the main one, if there is one of that name.
void putFirst(Presentation& presentation, std::string_view table);

} // namespace spectau::ui
