#pragma once

#include "analyses/graph/packing.h"

/// Layouts that follow a rule, and need no forces. Each vertex gets at least its `widths` of room, or else 10.
namespace spectau::graph {

/// Neighbours stand near each other. With `classes`, a number for each vertex, those of one class stand together.
[[nodiscard]] Positions onCircle(const Graph& graph, std::span<const double> widths = {},
                                 std::span<const std::uint32_t> classes = {});

/// From the top down. In a directed graph every arc leads down, but for some of those on cycles. An undirected one is
/// layered by the hops from the best connected vertex of each component. Each layer is ordered so that few edges cross.
[[nodiscard]] Positions inLayers(const Graph& graph, std::span<const double> widths = {});

/// Stretched from the origin, and turned anticlockwise about it.
[[nodiscard]] Positions transformed(Positions places, double scale, double degrees);

} // namespace spectau::graph
