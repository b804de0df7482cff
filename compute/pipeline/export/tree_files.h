#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// Whether a result has a tree, and the values that it orders.
[[nodiscard]] bool hasTreeFiles(const Result& result);

/// Writes Cluster 3.0's files for TreeView and Morpheus: the .cdt at this path, and beside it a .gtr for a tree of rows
/// and an .atr for one of columns. It replaces no input. Returns what they leave out. Throws UsageError, OutputError.
Notices saveTreeFiles(const AnalysisRecord& record, const std::filesystem::path& path);

} // namespace spectau::pipeline
