#pragma once

#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

[[nodiscard]] device::Source blocksSource();

/// The least that a device holds besides the record, for so many windows at a factor.
[[nodiscard]] std::size_t bytesBesideBlocks(std::size_t m, std::size_t windows, bool hasCpuShape);

/// The totals of a Folded or a Parabolic statistic, by kernels/clock/blocks.cl, scaled as Statistic::deviation
/// takes them. The factors are shared out among the device group.
[[nodiscard]] Totals blockTotals(const Stretch& stretch, const Phase& phase, device::DeviceGroup& devices,
                                 const OnProgress& onProgress);

} // namespace spectau::clock
