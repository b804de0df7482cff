#pragma once

#include "io/clock/clock_readings.h"

namespace spectau::io {

/// Reads the chosen columns of the input's grid, and the stamps. Where a header has `declared` the type, a first column
/// of several is time, however it runs. `finish` may change each column's readings before they become a record.
/// Throws InputError, with the line, for a reading that is absent or is no number.
[[nodiscard]] ClockRecord readGridAsClock(Input& input, std::optional<ClockType> declared = {},
                                          const std::function<void(ClockReadings&)>& finish = {});

} // namespace spectau::io
