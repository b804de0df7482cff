#include "graph/paths.h"

#include "base/parallel.h"

#include <algorithm>
#include <cmath>

namespace spectau::graph {

std::vector<std::uint32_t> parentsByHops(const Graph& graph, const std::vector<double>& hops)
{
    const Adjacency& in = graph.in();
    std::vector<std::uint32_t> parents(hops.size(), Labels::none);
    Pieces(hops.size(), 8).forEach([&](std::size_t, Range range) {
        for (std::size_t v = range.begin; v < range.end; ++v) {
            const auto tails = in.neighbours.subspan(in.offsets[v], std::isinf(hops[v]) ? 0 : in.degree(v));
            const auto found = std::ranges::find_if(tails, [&](std::uint32_t u) { return hops[u] + 1 == hops[v]; });
            if (found != tails.end())
                parents[v] = *found;
        }
    });
    return parents;
}

std::vector<std::uint32_t> parentsByDistance(const Graph& graph, const std::vector<double>& distances,
                                             std::uint32_t source)
{
    const Adjacency& out = graph.out();
    std::vector<std::uint32_t> parents(distances.size(), Labels::none);
    std::vector<std::uint32_t> reached{source};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const std::uint32_t u = reached[next];
        for (std::uint32_t arc = out.offsets[u]; arc < out.offsets[u + 1]; ++arc) {
            const std::uint32_t v = out.neighbours[arc];
            if (distances[u] + out.weight(arc) == distances[v] && parents[v] == Labels::none && v != source) {
                parents[v] = u;
                reached.push_back(v);
            }
        }
    }
    return parents;
}

std::vector<std::uint32_t> negativeCycle(const Graph& graph, const std::vector<double>& distances)
{
    const Adjacency& in = graph.in();
    std::vector<std::uint32_t> bestArcs(distances.size(), Labels::none);
    for (std::size_t v = 0; v < distances.size(); ++v) {
        double best = HUGE_VAL;
        for (std::uint32_t arc = in.offsets[v]; arc < in.offsets[v + 1]; ++arc) {
            if (const double offer = distances[in.neighbours[arc]] + in.weight(arc); offer < best) {
                best = offer;
                bestArcs[v] = arc;
            }
        }
    }

    // Walk back from each vertex. A walk that meets its own trail has closed a cycle.
    std::vector<std::uint32_t> walkOf(distances.size(), Labels::none);
    for (std::uint32_t start = 0; start < distances.size(); ++start) {
        std::uint32_t v = start;
        for (; bestArcs[v] != Labels::none && walkOf[v] == Labels::none; v = in.neighbours[bestArcs[v]])
            walkOf[v] = start;
        if (walkOf[v] != start)
            continue;
        std::vector<std::uint32_t> cycle;
        double length = 0;
        for (std::uint32_t u = v; cycle.empty() || u != v; u = in.neighbours[bestArcs[u]]) {
            cycle.push_back(u);
            length += in.weight(bestArcs[u]);
        }
        if (length < 0) {
            std::ranges::reverse(cycle);
            return cycle;
        }
    }
    return {};
}

} // namespace spectau::graph
