#pragma once

#include "base/parallel.h"

namespace spectau::numerics {

/// Is told the share of a long job that is done, on the thread that started the job. It may throw to end the work.
using Watch = std::function<void(double done)>;

/// Reports the progress of one part of a job, which runs from the share `from` to the share `to` of it.
[[nodiscard]] Watch partOf(const Watch& watch, double from, double to);

/// The most tasks of forEachBatch that run side by side.
inline constexpr std::size_t laneCount = 16;

/// Calls `task` for batches of adjacent rows, on all cores, and reports to `watch` several times a second. `cost` is
/// the number of operations for one row. The batches of one lane come one after another, and do not depend on the
/// number of cores. So sums that are kept for each lane have the same bits on every machine.
void forEachBatch(Range rows, std::size_t cost, const Watch& watch,
                  const std::function<void(std::size_t lane, Range batch)>& task);

} // namespace spectau::numerics
