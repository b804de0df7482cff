// Folders with a text table for each sample.
#pragma once

#include "io/table/table_cells.h"

namespace spectau::io {

/// The files of a folder whose first lines pass the test, in the order of their names. None unless there are several.
[[nodiscard]] std::vector<std::filesystem::path> tablesIn(const std::filesystem::path& folder,
                                                          bool (*isWanted)(const Grid& grid));

/// Reads one of them, and lists it among the files of `first`. An error names it.
[[nodiscard]] Table tableBeside(Input& first, const std::filesystem::path& path, const ReadOptions& options);

} // namespace spectau::io
