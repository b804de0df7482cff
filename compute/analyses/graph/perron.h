#pragma once

#include "analyses/common/run.h"
#include "data/graph.h"

namespace spectau::graph {

struct PerronVector {
    std::vector<double> scores; ///< Not negative, and of any scale.
    std::string method;
};

/// A lower bound on the largest eigenvalue of an undirected graph, by how much one step lengthens the strengths.
[[nodiscard]] double eigenvalueBound(const Graph& graph, Run& run);

/// The limit of the power iteration over in-arcs from `start`, for graphs on which that iteration is slow. No weight
/// may be negative. Throws InputError if even this does not converge.
[[nodiscard]] PerronVector perronVector(const Graph& graph, const std::vector<double>& start, double tolerance,
                                        Run& run);

} // namespace spectau::graph
