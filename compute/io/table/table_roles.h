#pragma once

#include "io/grid/grid.h"
#include "io/reader.h"

namespace spectau::io {

/// Which lines and columns of a delimited table are what.
struct TableRoles {
    Dialect dialect;
    std::vector<std::string> names; ///< One for each column, whether or not the file has a header.
    std::vector<Role> roles;
    Lines annotationRows;            ///< Those that describe the columns.
    Lines rows;                      ///< The data. A row may span lines within quotes.
    std::vector<Grid::Line> leftOut; ///< The other lines of the body.
    bool isDeclared = false;         ///< The format says all this, so none of it is a guess.
    bool zeroIsMissing = false;

    /// Throws InputError if there is no row of data.
    [[nodiscard]] static TableRoles of(const Grid& grid, Input& input);

    /// With values in every column, and in every row of the body that is no comment.
    [[nodiscard]] static TableRoles declared(const Grid& grid, Input& input);

    /// The declared roles of a header and rows, with ids first, and then numbers.
    [[nodiscard]] static TableRoles plain(std::string_view header, Lines rows, const ReadOptions& options);

    [[nodiscard]] std::size_t width() const { return roles.size(); }
    [[nodiscard]] std::optional<std::size_t> columnOf(Role role) const;
};

/// How much a grid looks like a table.
[[nodiscard]] Match matchAsTable(const Grid& grid);

} // namespace spectau::io
