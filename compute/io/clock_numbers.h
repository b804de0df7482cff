#pragma once

#include "io/fields.h"

#include <optional>

/// The numbers and time stamps of clock logs.
namespace spectau::io {

/// As Dialect::cell, but it also takes Fortran's D exponent, and a counter's 9.91E37 is missing.
[[nodiscard]] Cell readingOf(std::string_view field, const Dialect& dialect);

/// A number's text less `origin`, with its whole and its fractional part read apart. A double near 10 MHz resolves only
/// 2e-16 of it; the difference keeps every digit that the file has.
[[nodiscard]] double differenceFrom(std::string_view number, double origin);

/// Seconds since 2000 of an ISO 8601 date and time, such as 2024-03-01T12:00:00.25+01:00, with a T or a space.
[[nodiscard]] std::optional<double> secondsOfIsoTime(std::string_view text);

} // namespace spectau::io
