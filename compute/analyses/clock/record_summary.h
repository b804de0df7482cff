#pragma once

#include "analyses/common/result.h"

namespace spectau::clock {

/// The fields mean, rms, standard_deviation and peak_to_peak of one clock's samples, and its mean_frequency. Those that
/// would mislead a reader, as after a trend was removed, have no label.
[[nodiscard]] Summary statisticsOf(const ClockRecord& record);

/// The tables drift_frequency and drift_phase, which serve to draw a trend over its record.
void addTrendTables(const TrendPicture& picture, Result& result);
[[nodiscard]] std::optional<TrendPicture> trendPictureOf(const Result& result);

} // namespace spectau::clock
