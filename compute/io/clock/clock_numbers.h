#pragma once

#include "io/text/fields.h"

/// The numbers of clock logs.
namespace spectau::io {

/// As Dialect::cell, but it also takes Fortran's D exponent, and a counter's 9.9E37 is missing.
[[nodiscard]] Cell readingOf(std::string_view field, const Dialect& dialect);

/// A double near 10 MHz resolves only 2e-16 of it, and one near 1e6 s only 0.1 ns. These two keep every digit that a
/// file has, until what is common to all readings has been taken out.
struct SplitNumber {
    double whole, fraction;
};

/// Of a valid number's text, times ten to the power of `exponent`.
[[nodiscard]] SplitNumber splitNumber(std::string_view number, int exponent = 0);

/// Whether a number's text is at least 1, and has more digits than a double keeps.
[[nodiscard]] bool outgrowsDouble(std::string_view number);

/// Reads a line of exactly `values.size()` plain, finite numbers, with one separator or with blanks between them.
/// Returns false for any other line. Most lines of a long log are such, and this is the quick way through them.
[[nodiscard]] bool readPlainRow(std::string_view line, char separator, std::span<double> values);

} // namespace spectau::io
