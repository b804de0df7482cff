#pragma once

#include "analyses/common/run.h"
#include "data/graph.h"

namespace spectau::genes {

/// UMAP's layout of a graph whose weights are at most 1. All points move at once, so a seed repeats its map.
struct Umap {
    std::uint32_t epochs;
    std::uint32_t seed;

    /// `places` has x and y for each point in turn, within about 10 of each other.
    [[nodiscard]] std::vector<float> layOut(const Adjacency& arcs, std::vector<float> places, Run& run) const;

    [[nodiscard]] static device::Source source() { return {{"genes/umap.cl"}}; }
};

} // namespace spectau::genes
