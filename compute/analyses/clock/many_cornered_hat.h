#pragma once

#include "analyses/clock/curves.h"

namespace spectau::clock {

/// What a hat finds of one clock at one tau. A variance that is not positive has no deviation.
struct HatRow {
    double tau, m, n, variance;
    double deviation = missingValue, lower = missingValue, upper = missingValue, edf = missingValue;
};

/// The rows of each of more than three independent clocks, which are on shared epochs against one reference.
[[nodiscard]] std::vector<std::vector<HatRow>> hatOfMany(const std::vector<ClockRecord>& clocks, const Stretch& stretch,
                                                         double confidence, Run& run);

} // namespace spectau::clock
