#pragma once

#include "catalog/recipe.h"

namespace spectau::catalog {

/// What `spectau-cli info` reports, as an outcome with no tables.
[[nodiscard]] Outcome describeFile(const Loaded& loaded);

/// The text of result.json.
[[nodiscard]] std::string jsonOf(const Outcome& outcome);

/// Writes each table as CSV, each array as NPY, and result.json last: where that is, the rest is whole.
/// Throws OutputError.
void writeResult(const Outcome& outcome, const std::filesystem::path& folder);

} // namespace spectau::catalog
