#pragma once

#include "io/clock/clock_readings.h"
#include "io/grid/headings.h"

/// What the heading of a clock log's column says.
namespace spectau::io {

/// Whether it is that of something measured. A time error or a time interval is.
[[nodiscard]] bool namesReadings(const Heading& heading);

/// Whether it is the heading of time stamps.
[[nodiscard]] bool namesTime(const Heading& heading);

[[nodiscard]] std::optional<ReadOptions::TimeUnit> timeUnitOf(const Heading& heading);

/// Gives the readings their type and unit, and scales them where it is none of --unit's. It says what it has done,
/// and calls the column `label`.
void applyHeading(const Heading& heading, std::string_view label, ClockReadings& readings, Input& input);

/// The same for the lines above the data, where the heading has said nothing: "Unit: ns", "gate time 10 s".
void applyComments(const std::vector<std::string_view>& lines, ClockReadings& readings, Input& input);

} // namespace spectau::io
