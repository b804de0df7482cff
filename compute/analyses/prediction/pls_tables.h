#pragma once

#include "analyses/prediction/pls_model.h"
#include "analyses/prediction/training.h"

namespace spectau::prediction {

/// Of predictions, over the rows that have both a prediction and a measurement.
struct Errors {
    double count, rmse, r2;
    double bias; ///< The mean of the prediction less the measurement.

    [[nodiscard]] static Errors of(std::span<const double> measured, std::span<const double> predicted);
};

/// Adds the tables `scores`, `loadings`, `rotations`, `variance` and `influence` of a model, for all spectra of a
/// table. The limits of T² and Q are those of the `learnt` rows.
void addComponents(Result& result, const Table& table, const TrainingSpectra& all, const PlsModel& model,
                   std::span<const std::uint32_t> learnt);

/// Adds `scores` and `influence` for a table's rows under a saved PLS model.
void addSavedComponents(Result& result, const Table& table, const cube::SavedModel& saved);

} // namespace spectau::prediction
