#pragma once

#include "data/graph.h"

#include <vector>

/// What follows on the host from the distances that a vertex program found. Labels::none stands for no vertex.
namespace spectau::graph {

/// For each vertex, its first in-neighbour that is one hop nearer to the source.
[[nodiscard]] std::vector<std::uint32_t> parentsByHops(const Graph& graph, const std::vector<double>& hops,
                                                       std::uint32_t source);

/// For each vertex, the one before it on a shortest path. The parents form a tree even across cycles of length 0.
[[nodiscard]] std::vector<std::uint32_t> parentsByDistance(const Graph& graph, const std::vector<double>& distances,
                                                           std::uint32_t source);

struct PathTree {
    std::vector<std::uint32_t> parents;
    std::vector<double> distances;
};

/// The same from distances that were summed in floats, with the lengths of those paths summed again in doubles.
/// If the search `isFinal`, and not cut short, paths that only doubles show to be shorter then take their place.
[[nodiscard]] PathTree treeOfFloatDistances(const Graph& graph, std::vector<double> distances, std::uint32_t source,
                                            bool isFinal);

/// A cycle of negative length among the arcs that now give each vertex its best offer, in order; or none.
/// While the distances keep falling because such a cycle can be reached, one appears there before long.
[[nodiscard]] std::vector<std::uint32_t> negativeCycle(const Graph& graph, const std::vector<double>& distances);

struct Route {
    std::vector<std::uint32_t> vertices; ///< From the start to the end; empty if there is no way.
    double length = 0;
    bool followsArcs = true;
    std::optional<double> lengthBack = {}; ///< Of the shortest path the other way, where arcs have a direction.
};

/// The shorter of the shortest paths from one vertex to the other and back. Only if there is neither is direction
/// ignored. The length of a strength is its inverse. Throws InputError if weights are to be lengths and one is
/// negative.
[[nodiscard]] Route routeBetween(const Graph& graph, std::uint32_t a, std::uint32_t b, bool byWeight);

} // namespace spectau::graph
