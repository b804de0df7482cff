#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Whether a column could be time stamps: it hardly ever falls, and it does rise.
[[nodiscard]] bool looksLikeTime(const std::vector<double>& values);

/// The sample interval that stamps in seconds imply, snapped to the simplest number within 0.2%. 0 if they imply none.
[[nodiscard]] double intervalOf(const std::vector<double>& stamps);

/// The values at their places on a grid of `step` seconds, with NaN at the places that the stamps skip. If the stamps
/// are too uneven for that, the values as they are, with a notice. Throws InputError if gaps would dwarf the data.
[[nodiscard]] std::vector<double> placedOnGrid(std::vector<double> values, const std::vector<double>& stamps,
                                               double step, Input& input);

} // namespace spectau::io
