#pragma once

#include "io/clock/clock_readings.h"

/// What the heading of a clock log's column says. A `remark` is a unit that stands apart: below the heading, or after
/// each reading.
namespace spectau::io {

[[nodiscard]] std::optional<ReadOptions::Unit> unitNamed(std::string_view word);

/// Whether the field could stand in a line of units.
[[nodiscard]] bool isUnit(std::string_view field);

/// Whether it is the heading of time stamps.
[[nodiscard]] bool namesTime(std::string_view heading);

/// Whether it is that of something measured beside the clock, such as a temperature.
[[nodiscard]] bool namesSurroundings(std::string_view heading);

/// The seconds in a unit of the stamps, if they have one.
[[nodiscard]] std::optional<double> secondsInStamp(std::string_view heading, std::string_view remark);

/// Gives the readings their type and unit, and scales them where it is none of --unit's. It says what it has done.
void applyHeading(std::string_view heading, std::string_view remark, ClockReadings& readings, Input& input);

} // namespace spectau::io
