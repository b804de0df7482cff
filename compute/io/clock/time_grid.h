#pragma once

#include "io/clock/clock_readings.h"
#include "io/clock/stamps.h"

namespace spectau::io {

/// Whether a column could be time stamps: it hardly ever falls, and it does rise; or it falls in even steps.
[[nodiscard]] bool looksLikeTime(const std::vector<double>& values);

/// Decides the sample interval, and moves the readings to their places on its grid, with NaN where readings are lost.
/// Returns a record that has all that concerns time, and no samples.
/// Throws InputError if a stamp goes back, or if gaps would dwarf the data.
[[nodiscard]] ClockRecord placeInTime(ClockReadings& readings, Input& input);

} // namespace spectau::io
