#pragma once

#include "data/array.h"

namespace spectau::numerics {

/// The spectra with each gap filled by what the pixel's observed bands say of it, under a linear model of the whole
/// array. That model has a few more components than `components`, and is learnt when the first gap is read.
/// A pixel or a band that has no value stays missing.
[[nodiscard]] Array withGapsFilled(const Array& values, std::size_t components = 8);

} // namespace spectau::numerics
