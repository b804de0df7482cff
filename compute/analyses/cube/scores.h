#pragma once

#include "analyses/common/analysis.h"

namespace spectau::cube {

/// The minimum noise fraction transform. Its tables are those of PCA, and `patterns`.
[[nodiscard]] Analysis minimumNoise();

/// The scores of a cube on the components of a saved PCA or MNF.
[[nodiscard]] Analysis projection();

/// The table `centres`: what each variable was less, and then divided by.
[[nodiscard]] ResultTable centresOf(const Labels& variables, std::vector<double> means, std::vector<double> scales);

} // namespace spectau::cube
