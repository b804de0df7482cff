#pragma once

#include "analyses/clock/terms.h"

namespace spectau::clock {

/// The totals of work whose record does not fit the devices, from parts of at most `room` samples, which `totalsOfPart`
/// sums. Terms that span little come from windows of the record. For the others the shifted spans that some terms read
/// are packed side by side.
[[nodiscard]] Totals streamedTotals(const TermWork& work, std::size_t room,
                                    const std::function<Totals(const TermWork&)>& totalsOfPart,
                                    const OnProgress& onProgress);

} // namespace spectau::clock
