#pragma once

#include "io/clock/clock_readings.h"

/// What a log's time stamps mean: their zone, their unit and their origin.
namespace spectau::io {

/// From one stamp on, the stamps end in this word, which may name a time zone. It is a part of the file's text.
struct ZoneChange {
    std::size_t stamp;
    std::string_view word;
};

/// Brings stamps from the time zones that they name to UTC, and returns nothing; or, where a name has several meanings,
/// to the time of the first, and returns its name. Throws InputError if the zones cannot be related.
std::string applyZones(std::vector<double>& stamps, const std::vector<ZoneChange>& changes, Input& input);

/// The seconds in a time of day that is written as hhmmss; nothing if it is none.
[[nodiscard]] std::optional<double> unpackedTime(double digits);

/// Turns the stamps into seconds from the first, which becomes the record's origin, and says which unit it has taken.
/// Throws InputError, which names --time-unit, if two units are as likely.
void countFromOrigin(ClockReadings& readings, ClockRecord& record, Input& input);

} // namespace spectau::io
