#pragma once

#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

[[nodiscard]] device::Source theoSource();

/// Theo1's double sums at rising, even factors. A few factors are summed as they are defined, each in a time of order
/// N m. For many, one pass over the lags gives them all; where too much cancels in it, the definition is used again.
/// With gaps only the definition works: each k then counts with the mean of its terms that touch no gap.
[[nodiscard]] Totals theoTotals(const Factors& factors, const Phase& phase, device::DeviceGroup& devices,
                                const OnProgress& onProgress);

/// The seconds that this takes on one core.
[[nodiscard]] double theoCost(const Factors& factors, std::size_t phases, bool hasGaps);

} // namespace spectau::clock
