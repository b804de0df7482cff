#pragma once

#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// The figures of fluorescence: matrices of emission across and excitation upwards, with contours.

/// Whether it holds samples over two evenly spaced wavelengths.
[[nodiscard]] bool hasLandscapes(const Tensor& tensor);

/// One sample at a time, and of further axes the first index. What is masked is grey.
[[nodiscard]] Figure sampleLandscapes(const Tensor& tensor);

/// Each component of a CP model.
[[nodiscard]] Figure componentLandscapes(const Tensor& tensor, const Result& result);

/// A sample, its model and its residual. It starts with the sample that fits worst.
[[nodiscard]] Figure residualLandscapes(const Tensor& tensor, const Result& result);

/// Each component's profiles from the two halves of the samples, overlaid. The result has the table `split_half`.
[[nodiscard]] Figure splitHalfFigure(const Tensor& tensor, const Result& result);

/// Each component's Fmax in each sample.
[[nodiscard]] Figure fmaxFigure(const Tensor& tensor, const Result& result);

} // namespace spectau::ui
