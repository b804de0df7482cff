#pragma once

#include "stability/taus.h"
#include "stability/terms.h"

namespace spectau::stability {

/// What a device holds besides the record and its table.
inline constexpr std::size_t bytesBesideRanges = 100'000;

/// MTIE at each factor, by kernels/stability/ranges.cl. The factors are shared out among the team.
[[nodiscard]] Totals rangeTotals(const Factors& factors, const Phase& phase, device::Team& team,
                                 const OnProgress& onProgress);

} // namespace spectau::stability
