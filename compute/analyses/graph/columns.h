#pragma once

#include "data/graph.h"

/// The numeric columns that a vertex program reads. A heading is found by its exact name, or else in any case and with
/// _ for all but letters and digits. Both throw InputError, which names the column, for one that is unknown or not
/// numeric.
namespace spectau::graph {

struct NamedColumn {
    std::string heading;
    std::vector<double> values; ///< NaN where a cell is empty.
};

/// An annotation, or a degree or strength.
[[nodiscard]] NamedColumn vertexColumn(const Graph& graph, std::string_view name);
[[nodiscard]] NamedColumn edgeColumn(const Graph& graph, std::string_view name);

} // namespace spectau::graph
