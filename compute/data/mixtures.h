#pragma once

#include "data/array.h"

namespace spectau {

/// Tensors that are given by their factors. Both are computed as they are read.

/// Each row is the centres plus its `amounts` times the spectra, which are components × bands.
[[nodiscard]] Array mixturesOf(const Shape& shape, const Array& amounts, const std::vector<double>& spectra,
                               const std::vector<double>& centres);

/// The amounts of a CP model: the weights times the profiles of all axes but the last, each indices × components.
[[nodiscard]] Array productsOfProfiles(const std::vector<double>& weights, const std::vector<Array>& profiles);

} // namespace spectau
