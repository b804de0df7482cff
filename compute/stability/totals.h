#pragma once

#include "analysis/run.h"
#include "stability/phase.h"
#include "stability/statistic.h"

namespace spectau::stability {

struct Total {
    double value = 0; ///< The sum of squared terms; for MTIE, the largest range.
    double count = 0; ///< The terms that touch no gap.
};

/// The totals of one statistic at rising factors m, each of which must have a term. The factors are shared out among
/// the team by their number of terms. `onProgress` is given the share done, between launches of about 0.1 s.
[[nodiscard]] std::vector<Total> totalsOf(const Statistic& statistic, const Phase& phase,
                                          const std::vector<std::size_t>& factors, device::Team& team,
                                          const std::function<void(double)>& onProgress);

} // namespace spectau::stability
