#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

/// Each record's values become an attribute of the vertices, named after its algorithm. A layout's replace x and y.
[[nodiscard]] Graph withResults(const Graph& graph, const std::vector<AnalysisRecord>& records);

/// Writes that graph as io::writeGraph() does. It replaces no input. Returns what the format could not keep.
/// Throws UsageError, OutputError.
Notices saveGraph(const Graph& graph, const std::vector<AnalysisRecord>& records, const io::InputFiles& inputs,
                  const std::filesystem::path& path);

} // namespace spectau::pipeline
