#pragma once

#include "analyses/common/analysis.h"

/// Models that learn from labelled spectra, and the use of any saved model on other data.
namespace spectau::prediction {

/// The size and the spectrum of each region.
[[nodiscard]] Analysis regionStatistics();

/// Classes of pixels or of rows, by linear discriminant analysis or by spectral angle.
[[nodiscard]] Analysis classification();

/// PLS regression, and PLS-DA.
[[nodiscard]] Analysis partialLeastSquares();

/// Applies saved materials, components, classes or a PLS model.
[[nodiscard]] Analysis application();

} // namespace spectau::prediction
