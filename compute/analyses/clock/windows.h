#pragma once

#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

/// The totals of a statistic whose terms are whole windows of the record: MTIE, PDEV and the folded totals.
/// A record that does not fit the devices goes through them in overlapping parts. Throws DeviceError.
[[nodiscard]] Totals windowTotals(const Stretch& stretch, const Phase& phase, device::DeviceGroup& devices,
                                  const OnProgress& onProgress);

} // namespace spectau::clock
