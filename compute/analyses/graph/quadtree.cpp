#include "analyses/graph/quadtree.h"

#include <algorithm>
#include <array>

namespace spectau::graph {
namespace {

constexpr std::uint32_t leafSize = 8;

/// Each node is cut at the middle of its bodies' own box, so every cut parts some, and the leaves come in Morton order.
void addNode(std::span<Body> all, std::span<Body> own, std::uint32_t mostInLeaf, std::vector<Node>& nodes)
{
    double mass = 0;
    double x = 0;
    double y = 0;
    Body low = own[0];
    Body high = own[0];
    for (const Body& body : own) {
        mass += body.mass;
        x += body.mass * body.x;
        y += body.mass * body.y;
        low.x = std::min(low.x, body.x);
        low.y = std::min(low.y, body.y);
        high.x = std::max(high.x, body.x);
        high.y = std::max(high.y, body.y);
    }
    const float side = std::max(high.x - low.x, high.y - low.y);
    const std::size_t index = nodes.size();
    nodes.push_back({float(x / mass), float(y / mass), float(mass), side * side, 0,
                     std::uint32_t(own.data() - all.data()), std::uint32_t(own.size())});
    if (own.size() > mostInLeaf) {
        const auto isLeft = [middle = low.x + side / 2](const Body& body) { return body.x < middle; };
        const auto isBelow = [middle = low.y + side / 2](const Body& body) { return body.y < middle; };
        const auto half = std::partition(own.begin(), own.end(), isBelow);
        const std::array cuts{own.begin(), std::partition(own.begin(), half, isLeft), half,
                              std::partition(half, own.end(), isLeft), own.end()};
        for (std::size_t quarter = 0; quarter < 4; ++quarter)
            if (const std::span part(cuts[quarter], cuts[quarter + 1]); !part.empty() && part.size() < own.size())
                addNode(all, part, leafSize, nodes);
    }
    nodes[index].after = std::uint32_t(nodes.size());
}

} // namespace

void addTree(std::span<Body> bodies, std::uint32_t first, std::uint32_t count, std::uint32_t mostInOneLeaf,
             std::vector<Node>& nodes)
{
    for (Body& body : bodies.subspan(first, count))
        body.root = std::uint32_t(nodes.size());
    addNode(bodies, bodies.subspan(first, count), mostInOneLeaf, nodes);
}

} // namespace spectau::graph
