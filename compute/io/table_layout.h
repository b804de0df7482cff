#pragma once

#include "io/fields.h"
#include "io/reader.h"

namespace spectau::io {

/// Which lines and columns of a delimited table are what.
struct TableLayout {
    enum class Role : std::uint8_t { Id, Number, Text };

    Dialect dialect;
    std::vector<std::string> names; ///< One for each column, whether or not the file has a header.
    std::vector<Role> roles;
    std::size_t width = 0;                        ///< Columns, without empty ones at the end.
    std::vector<std::string_view> annotationRows; ///< Leading rows that describe the columns.
    std::vector<std::string_view> rows;           ///< The data. A row may span lines within quotes.

    /// Throws InputError if there is no row of data.
    [[nodiscard]] static TableLayout of(Input& input);
};

/// Whether text looks like a number that is grouped, bracketed, or followed by a unit.
[[nodiscard]] bool isNumberLike(std::string_view field);

/// Whether a column's heading says that it holds ids, even if they are numbers.
[[nodiscard]] bool isIdHeading(std::string_view heading);

} // namespace spectau::io
