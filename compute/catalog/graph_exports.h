#pragma once

#include "catalog/recipe.h"

namespace spectau::catalog {

/// Writes a graph after its steps, as io::writeGraph() does. Each outcome's values become an attribute of the vertices,
/// named after its algorithm. It replaces no input. Returns what the format could not keep.
/// Throws UsageError, OutputError.
Notices saveGraph(const Graph& graph, const std::vector<Outcome>& outcomes, const io::InputFiles& inputs,
                  const std::filesystem::path& path);

} // namespace spectau::catalog
