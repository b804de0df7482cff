#pragma once

#include "analyses/clock/taus.h"
#include "analyses/clock/terms.h"

namespace spectau::clock {

/// The totals of a stretch, by the quickest exact method for it. TheoBR's are those of Theo1.
[[nodiscard]] Totals totalsOf(const Stretch& stretch, const Phase& phase, Run& run, const OnProgress& onProgress);

/// About how many seconds that takes on one core of a processor.
[[nodiscard]] double costOf(const Stretch& stretch, std::size_t phases, bool hasGaps);

/// Adds that work, and the host's for its noise types and intervals.
void addWorkOf(const Stretch& stretch, std::size_t phases, bool hasGaps, device::Workload& workload);

/// The terms of a stretch that each come from a few samples, with a task for each factor.
[[nodiscard]] TermWork termWorkFor(const Stretch& stretch, const Phase& phase);

} // namespace spectau::clock
