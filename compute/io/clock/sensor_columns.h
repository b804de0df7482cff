#pragma once

#include "data/clock_record.h"
#include "io/grid/headings.h"
#include "io/reader.h"

/// The columns of a log that are a sensor's signal, and not a clock's.
namespace spectau::io {

/// What its heading says of a column; nothing if that is no sensor. `name` is the heading as it is written.
[[nodiscard]] std::optional<Sensor> sensorOf(const Heading& heading, std::string_view name);

/// The sensor with the unit that an option gives it. If it is left with none, that is told. Throws UsageError if the
/// option is no unit of such a sensor.
[[nodiscard]] Sensor withUnitSettled(Sensor sensor, Input& input);

} // namespace spectau::io
