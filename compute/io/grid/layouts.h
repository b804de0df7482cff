#pragma once

#include "data/dataset.h"
#include "io/grid/roles.h"

namespace spectau::io {

struct Grid;

/// The columns that one program writes. A pattern is a heading's key, or with a * at its end the start of one.
struct KnownLayout {
    std::string_view title;
    Kind kind;
    std::string_view signature; ///< Patterns with blanks between them, which must all be there.
    /// For each role, patterns of which the first that is there counts. Other columns annotate.
    std::vector<std::pair<Role, std::string_view>> roles;
    bool isUndirected = false; ///< An edge that it lists both ways is one.
    bool zeroIsMissing = false;
    std::string_view rejectedBy = {}; ///< A + in a column of these patterns says that the row is not to be used.
};

/// Null if the grid's headings are of no layout that is known.
[[nodiscard]] const KnownLayout* knownLayoutOf(const Grid& grid);

/// One for each column.
[[nodiscard]] std::vector<Role> rolesBy(const KnownLayout& layout, const Grid& grid);

[[nodiscard]] std::vector<std::size_t> columnsMatching(std::string_view pattern, const Grid& grid);

} // namespace spectau::io
