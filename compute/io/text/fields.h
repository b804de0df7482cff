#pragma once

#include "io/read_options.h"

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Fields and numbers of delimited text, for every reader of it.
namespace spectau::io {

using Fields = std::vector<std::string_view>;

struct Cell {
    enum class Type : std::uint8_t { Number, Missing, Infinite, Text };

    Type type;
    double value; ///< NaN unless it is a Number.

    [[nodiscard]] bool isNumber() const { return type == Type::Number; }
    [[nodiscard]] bool isText() const { return type == Type::Text; }
};

/// How one file writes its fields and numbers.
struct Dialect {
    char separator = ' '; ///< A space stands for any run of blanks.
    bool decimalComma = false;
    bool groupsDigits = false;     ///< The mark that is not the decimal one stands between thousands.
    std::string_view missing = {}; ///< The user's words for a missing value, with commas between them.

    /// From lines of data. Tabs go before semicolons, those before commas, and those before blanks.
    /// What the options say goes before all that.
    [[nodiscard]] static Dialect of(std::span<const std::string_view> lines, const ReadOptions& options);

    /// Fields are trimmed, and lose their quotes. A quote counts only at the start of a field.
    /// Returns false if the last field opens a quote and does not close it.
    bool split(std::string_view line, Fields& fields) const;
    [[nodiscard]] Fields split(std::string_view line) const;

    /// Knows the usual spellings of a missing value, and thousands that are set apart by spaces or apostrophes.
    /// With a decimal comma, a number with a point is text, unless it `groupsDigits`.
    [[nodiscard]] Cell cell(std::string_view field) const;

    /// Annotations are kept as text. If these are all numbers or missing, they are rewritten for toNumber(): with
    /// decimal points and plain minus signs.
    [[nodiscard]] std::vector<std::string> withPlainNumbers(std::vector<std::string> texts) const;

    /// Without the marks between its thousands. Empty if it has none, or is no such number.
    [[nodiscard]] std::string ungrouped(std::string_view field) const;

    /// The quick way through the usual row: `leading` fields, and then bare finite numbers or NA that just fill
    /// `numbers`. Returns false for any other row, which is left to split() and cell().
    [[nodiscard]] bool readPlainRow(std::string_view line, std::size_t leading, Fields& fields,
                                    std::span<double> numbers) const;
};

[[nodiscard]] inline bool isNumberWithEitherMark(std::string_view field)
{
    return Dialect{' ', false}.cell(field).isNumber() || Dialect{' ', true}.cell(field).isNumber();
}

/// What counters write for an overflow, and NetCDF for a value that was never written.
[[nodiscard]] inline bool isFillValue(double value)
{
    const double size = std::abs(value);
    return size > 9.9e36 && (size < 1e37 ? size > 9.969e36 && size <= 9.97e36 : size >= 9.9e37 && size <= 1e38);
}

class Input;

/// Throws InputError, which names --decimal, if the first lines have numbers such as 1.487 among small whole ones, and
/// nothing tells whether those are fractions or counts with grouped digits.
void refuseAmbiguousNumbers(const Input& input);

/// A field as its author meant it: a doubled quote is one, and the ' that keeps a spreadsheet from taking it for a
/// formula is gone.
[[nodiscard]] std::string textOf(std::string_view field);

/// The number of fields without the empty ones at the end.
[[nodiscard]] std::size_t filledWidth(const Fields& fields);

/// Whether a line holds nothing but blanks, separators and quotes.
[[nodiscard]] bool isEmptyRow(std::string_view line);

/// The lines that are not such.
[[nodiscard]] std::vector<std::string_view> filledLines(std::string_view text);

/// Whether the first character that is not blank is one of the marks.
[[nodiscard]] bool isComment(std::string_view line, std::string_view marks);

/// The most frequent of the values; of several, the largest. 0 if there are none.
[[nodiscard]] std::size_t commonest(const std::vector<std::size_t>& values);

} // namespace spectau::io
