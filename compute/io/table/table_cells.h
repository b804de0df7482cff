#pragma once

#include "io/table/table_roles.h"

namespace spectau::io {

/// Reads the cells of a table whose roles are known, and corrects those where all the rows show more than a sample
/// did. Throws InputError, with the line and the column, for a bad cell.
[[nodiscard]] Table readCells(TableRoles& roles, Input& input);

/// Reads the input's grid as a table, whatever its layout.
[[nodiscard]] Table readGridAsTable(Input& input);

/// Warns of ids that are repeated, are absent, or look like dates.
void checkIds(const std::vector<std::string>& ids, Input& input);

} // namespace spectau::io
