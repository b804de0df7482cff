#pragma once

#include "base/parallel.h"

#include <cstdint>
#include <numeric>
#include <vector>

namespace spectau::cluster {

/// Two clusters that are joined. In a Tree they are nodes; before that, any point of each.
struct Merge {
    std::uint32_t left;
    std::uint32_t right;
    double height;
};

/// The points are the nodes 0 to n - 1, and merge s makes the node n + s. Heights rise. Nothing here recurses.
struct Tree {
    std::vector<Merge> merges;

    /// From merges in any order in which each comes after those of its parts. The tighter branch goes left.
    [[nodiscard]] static Tree of(std::vector<Merge> merges);

    [[nodiscard]] std::size_t leaves() const { return merges.size() + 1; }
    /// For each node, the places of its leaves from left to right.
    [[nodiscard]] std::vector<Range> spans() const;
    /// The leaves from left to right.
    [[nodiscard]] std::vector<std::uint32_t> order() const;
    /// Each leaf's cluster, below k, when the last k - 1 merges are undone.
    [[nodiscard]] std::vector<std::uint32_t> cut(std::size_t k) const;

    /// Turns branches so that the sum of the distances between adjacent leaves is the least (Bar-Joseph, Gifford and
    /// Jaakkola 2001). `distances` is the full matrix between the leaves as order() now gives them. It takes as much
    /// memory again, and about n³ / 3 steps, between which it calls `progress`.
    void orderOptimally(const std::vector<float>& distances, const std::function<void(double)>& progress);
};

} // namespace spectau::cluster
