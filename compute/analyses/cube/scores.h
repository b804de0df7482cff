#pragma once

#include "analyses/common/analysis.h"
#include "analyses/cube/saved_model.h"

namespace spectau::cube {

/// The minimum noise fraction transform. Its tables are those of PCA, and `patterns`.
[[nodiscard]] Analysis minimumNoise();

/// The scores of a cube on the components of a saved PCA or MNF.
[[nodiscard]] Result scoresOnSaved(const Tensor& tensor, const SavedModel& saved, Run& run);

/// The table `centres`: what each variable was less, and then divided by; and with `bands`, its wavelength.
[[nodiscard]] ResultTable centresOf(const Labels& variables, std::vector<double> means, std::vector<double> scales,
                                    const TensorAxis* bands = nullptr);

} // namespace spectau::cube
