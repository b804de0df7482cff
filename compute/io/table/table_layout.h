#pragma once

#include "io/reader.h"
#include "io/text/fields.h"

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
    bool isDeclared = false;                      ///< The format says all this, so none of it is a guess.

    /// Throws InputError if there is no row of data.
    [[nodiscard]] static TableLayout of(Input& input);

    /// The declared layout of a header and rows, with ids first, and then numbers.
    [[nodiscard]] static TableLayout plain(std::string_view header, std::vector<std::string_view> rows,
                                           ReadOptions options);
};

/// Joins the lines of a row that has a line break within quotes. Throws InputError if a quote is not closed.
[[nodiscard]] std::vector<std::string_view> joinedRows(const std::vector<std::string_view>& lines,
                                                       const Dialect& dialect, const TextFile& text);

/// Whether text looks like a number that is grouped, bracketed, or followed by a unit.
[[nodiscard]] bool isNumberLike(std::string_view field);

/// Whether a column's heading says that it holds ids, even if they are numbers.
[[nodiscard]] bool isIdHeading(std::string_view heading);

} // namespace spectau::io
