#pragma once

#include "io/table/table_layout.h"

namespace spectau::io {

/// Reads the cells of a table whose layout is known. Throws InputError, with the line and the column, for a bad one.
[[nodiscard]] Table readCells(TableLayout layout, Input& input);

/// Reads the text as a table, whatever its layout.
[[nodiscard]] Table readDelimited(Input& input);

/// Warns of ids that are repeated, are absent, or look like dates.
void checkIds(const std::vector<std::string>& ids, Input& input);

} // namespace spectau::io
