#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// A model holds only for spectra that were prepared as its own were, so it takes its steps to other data.

/// If a recipe applies a saved model, applies those of the model's steps that the recipe does not have already. The
/// summary field `model_steps` then says what was done. Throws UsageError if the recipe has some of them in another
/// order.
[[nodiscard]] Prepared withStepsOfModel(const Loaded& input, Prepared prepared, const Recipe& recipe,
                                        const JobControl& control);

/// Whether a result is of its dataset after such further steps.
[[nodiscard]] bool hasStepsOfModel(const Result& result);

/// The steps of a result that suit other data: without what names pixels or samples of its own, with what a step has
/// learnt from those, and with the references that lie beside the other capture.
[[nodiscard]] Steps stepsForOtherData(const AnalysisRecord& record, const Loaded& other);

/// Writes what applying a result's model needs: all of it but the tables and arrays with a row for each pixel.
void writeModel(AnalysisRecord record, const std::filesystem::path& folder);

} // namespace spectau::pipeline
