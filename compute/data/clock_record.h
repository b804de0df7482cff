#pragma once

#include "base/shared_span.h"

#include <cstdint>
#include <string>
#include <vector>

namespace spectau {

enum class ClockType : std::uint8_t { Phase, Frequency };

/// Evenly spaced readings of one clock. NaN marks a gap; the first and last samples are never gaps.
struct ClockRecord {
    SharedSpan<const double> samples; ///< Phase in seconds, or fractional frequency.
    ClockType type = ClockType::Phase;
    double tau0 = 1;                        ///< Seconds between samples.
    std::vector<std::string> channels = {}; ///< The data columns of the file, of which this is one.
    double start = 0;                       ///< Seconds from the first sample of the file to the first of these.
};

} // namespace spectau
