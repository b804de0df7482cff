#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spectau::graph {

// Both are laid out as in kernels/graph/forces.cl.
struct Body {
    float x, y, mass;
    std::uint32_t vertex;
    std::uint32_t root; ///< Of the tree whose bodies repel it.
};

struct Node {
    float x, y, mass, squaredSide;
    std::uint32_t after, firstBody, bodies;
};

/// Adds to `nodes` a tree over so many bodies from `first` on, and puts those in the order of its leaves.
/// Up to `mostInOneLeaf` bodies get a single node, which makes their forces exact.
void addTree(std::span<Body> bodies, std::uint32_t first, std::uint32_t count, std::uint32_t mostInOneLeaf,
             std::vector<Node>& nodes);

} // namespace spectau::graph
