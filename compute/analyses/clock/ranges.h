#pragma once

#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

/// What a device holds besides the record and its table.
inline constexpr std::size_t bytesBesideRanges = 100'000;

[[nodiscard]] device::Source rangesSource();

/// MTIE at each factor, by kernels/clock/ranges.cl. The factors are shared out among the device group.
[[nodiscard]] Totals rangeTotals(const Factors& factors, const Phase& phase, device::DeviceGroup& devices,
                                 const OnProgress& onProgress);

} // namespace spectau::clock
