#pragma once

#include "data/graph.h"
#include "reference/reference.h"

namespace spectau::test {

using Arcs = std::vector<reference::Arc>;

/// Its ids count from 1.
[[nodiscard]] Graph graphOf(std::size_t vertices, const Arcs& edges, bool directed);

/// With two hubs, loops and repeats, and whole weights from `least` to 8 above that.
[[nodiscard]] Arcs randomEdges(std::size_t vertices, std::size_t edges, std::uint64_t seed, double least = 0);

/// Those of an undirected graph go both ways.
[[nodiscard]] Arcs arcsOf(Arcs edges, bool directed);

/// Groups of equal size, one after another, in which each vertex has five edges within its group; and `bridges` others.
[[nodiscard]] Arcs plantedEdges(std::size_t groups, std::size_t size, std::size_t bridges);

} // namespace spectau::test
