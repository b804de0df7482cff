#pragma once

#include "base/summary.h"
#include "data/clock_record.h"

/// Clock records brought onto one grid of time. These take clocks without partners, and throw InputError for records
/// that do not fit together.
namespace spectau {

/// Every n-th phase, or the means of n frequencies, from index `first` on. A mean that lacks a reading is a gap.
[[nodiscard]] ClockRecord averagedDown(const ClockRecord& record, std::size_t n, std::size_t first = 0);

/// The clocks at the epochs that all of them have: with one type, interval, start and length, and the same gaps.
[[nodiscard]] std::vector<ClockRecord> onSharedEpochs(std::vector<ClockRecord> clocks, Messages& warnings);

/// a + weight × b, of two clocks on shared epochs.
[[nodiscard]] ClockRecord combined(const ClockRecord& a, double weight, const ClockRecord& b);

/// Pieces of one clock's record, put in order by their stamps, with gaps between them where time has passed.
/// `names` are what messages call them.
[[nodiscard]] ClockRecord joinedInTime(std::vector<ClockRecord> pieces, const std::vector<std::string>& names,
                                       Messages& warnings);

} // namespace spectau
