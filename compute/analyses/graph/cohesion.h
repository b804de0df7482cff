#pragma once

#include "analyses/graph/job.h"

/// Triangles and cores. The arcs are those of a simple undirected graph, and each list rises.
namespace spectau::graph {

[[nodiscard]] device::Source cohesionSource();

/// Of each vertex.
[[nodiscard]] Values trianglesIn(const Adjacency& arcs, Processor processor, Run& run);
/// On the first device.
[[nodiscard]] Words coresIn(const Adjacency& arcs, Run& run);

} // namespace spectau::graph
