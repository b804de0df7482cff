#pragma once

#include "data/topology.h"

namespace spectau::graph {

struct Positions {
    std::vector<double> x, y;
};

/// Brings the few vertices that stray far from a large component nearer, so that they do not set the drawing's scale.
[[nodiscard]] Positions drawnIn(Positions places, const Classes& components);

/// Components that were each laid out about the origin, side by side: the largest first, and the others in columns
/// beside it. Each is scaled to have about a hundred square units for a vertex.
[[nodiscard]] Positions packed(Positions places, const Classes& components);

/// Room for a name, centred below its vertex.
struct Caption {
    double width, height;
};

/// With no two discs overlapping. In the given order each stays where it is if that is free, and else takes the first
/// free place on a spiral from there. The first in that order keep their `captions` free too.
[[nodiscard]] Positions separated(Positions places, std::span<const float> radii, std::span<const std::uint32_t> order,
                                  std::span<const Caption> captions = {});

} // namespace spectau::graph
