#include "analyses/graph/paths.h"

#include "base/error.h"
#include "base/large_arrays.h"
#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <queue>

namespace spectau::graph {
namespace {

/// A search for a parent reads only the start of most lists, so those are asked for this many vertices ahead.
constexpr std::size_t lookahead = 24;

/// The first in-neighbour that is strictly nearer, and gives the vertex its distance.
template <typename Real>
std::uint32_t nearerParentOf(const Adjacency& in, const double* distances, std::size_t v)
{
    const double own = distances[v];
    const std::uint32_t end = in.offsets[v + 1];
    // Most of a hub's arcs are longer than its distance, and can be passed over without a look at their tails.
    const bool isHub = in.degree(v) > 256;
    for (std::uint32_t arc = in.offsets[v]; arc < end; ++arc) {
        const auto weight = Real(in.weight(arc));
        if (isHub && weight > own)
            continue;
        if (const std::uint32_t u = in.neighbours[arc]; Real(distances[u]) + weight == own && distances[u] < own)
            return u;
    }
    return Labels::none;
}

/// `Real` is the type in which the distances were summed.
template <typename Real>
std::vector<std::uint32_t> parentsIn(const Graph& graph, const std::vector<double>& distances, std::uint32_t source)
{
    const Adjacency& out = graph.out();
    std::vector<std::uint32_t> parents = largeVector(distances.size(), Labels::none);
    // An in-neighbour that is strictly nearer can close no cycle. Only if some vertex has none is a search needed.
    const Adjacency& in = graph.in();
    std::atomic isComplete = true;
    Pieces(distances.size(), 8).forEach([&](std::size_t, Range range) {
        for (std::size_t v = range.begin; v < range.end && isComplete; ++v) {
            if (v == source || std::isinf(distances[v]))
                continue;
            if (v + lookahead < range.end) {
                __builtin_prefetch(in.neighbours.data() + in.offsets[v + lookahead]);
                __builtin_prefetch(in.weights.empty() ? nullptr : in.weights.data() + in.offsets[v + lookahead]);
            }
            parents[v] = nearerParentOf<Real>(in, distances.data(), v);
            if (parents[v] == Labels::none)
                isComplete = false;
        }
    });
    if (isComplete)
        return parents;
    std::ranges::fill(parents, Labels::none);
    std::vector<std::uint32_t> reached{source};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const std::uint32_t u = reached[next];
        for (std::uint32_t arc = out.offsets[u]; arc < out.offsets[u + 1]; ++arc) {
            const std::uint32_t v = out.neighbours[arc];
            if (Real(distances[u]) + Real(out.weight(arc)) == distances[v] && parents[v] == Labels::none &&
                v != source) {
                parents[v] = u;
                reached.push_back(v);
            }
        }
    }
    return parents;
}

/// Dijkstra's search, from the few arcs that floats could not tell to be shorter. No weight may be negative.
void takeShortcuts(const Graph& graph, PathTree& tree)
{
    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> improved;
    const Adjacency& out = graph.out();
    const auto relax = [&](std::uint32_t u) {
        for (std::uint32_t arc = out.offsets[u]; arc < out.offsets[u + 1]; ++arc) {
            const std::uint32_t v = out.neighbours[arc];
            if (const double offer = tree.distances[u] + out.weight(arc); offer < tree.distances[v]) {
                tree.distances[v] = offer;
                tree.parents[v] = u;
                improved.emplace(offer, v);
            }
        }
    };
    for (std::uint32_t u = 0; u < graph.vertexCount(); ++u)
        relax(u);
    while (!improved.empty()) {
        const auto [distance, u] = improved.top();
        improved.pop();
        if (distance == tree.distances[u])
            relax(u);
    }
}

} // namespace

std::vector<std::uint32_t> parentsByHops(const Graph& graph, const std::vector<double>& hops, std::uint32_t source)
{
    const Adjacency& in = graph.in();
    std::vector<std::uint32_t> parents = largeVector(hops.size(), Labels::none);
    Pieces(hops.size(), 8).forEach([&](std::size_t, Range range) {
        for (std::size_t v = range.begin; v < range.end; ++v) {
            if (v + lookahead < range.end && hops[v + lookahead] > 1)
                __builtin_prefetch(in.neighbours.data() + in.offsets[v + lookahead]);
            if (hops[v] == 1) { // These are often hubs, with long lists.
                parents[v] = source;
                continue;
            }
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
    return parentsIn<double>(graph, distances, source);
}

PathTree treeOfFloatDistances(const Graph& graph, std::vector<double> distances, std::uint32_t source, bool isFinal)
{
    std::vector<std::uint32_t> parents = parentsIn<float>(graph, distances, source);
    const Adjacency& in = graph.in();
    Pieces(parents.size(), 8).forEach([&](std::size_t, Range range) {
        for (std::size_t v = range.begin; v < range.end; ++v) {
            if (parents[v] == Labels::none)
                continue;
            distances[v] = HUGE_VAL; // For now it holds the last step alone.
            for (std::uint32_t arc = in.offsets[v]; arc < in.offsets[v + 1]; ++arc)
                if (in.neighbours[arc] == parents[v])
                    distances[v] = std::min(distances[v], in.weight(arc));
        }
    });
    std::vector<bool> isSummed(parents.size());
    std::vector<std::uint32_t> path;
    for (std::uint32_t end = 0; end < parents.size(); ++end) {
        for (std::uint32_t v = end; parents[v] != Labels::none && !isSummed[v]; v = parents[v])
            path.push_back(v);
        for (; !path.empty(); path.pop_back()) {
            distances[path.back()] += distances[parents[path.back()]];
            isSummed[path.back()] = true;
        }
    }
    PathTree tree{std::move(parents), std::move(distances)};
    if (isFinal)
        takeShortcuts(graph, tree);
    return tree;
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

Route routeBetween(const Graph& graph, std::uint32_t a, std::uint32_t b, bool byWeight)
{
    if (byWeight && graph.leastWeight() < 0)
        throw InputError("some weights are negative, so they cannot be lengths here")
            .withRemedy("take the path by hops");
    const auto lengthOf = [&, inverts = graph.edges().weightKind == WeightKind::Strength](double weight) {
        const double length = inverts ? 1 / weight : weight;
        return byWeight ? length : 1;
    };
    const auto search = [&](std::uint32_t from, std::uint32_t to, bool followsArcs) {
        std::vector lengths(graph.vertexCount(), HUGE_VAL);
        std::vector parents(lengths.size(), Labels::none);
        using Item = std::pair<double, std::uint32_t>;
        std::priority_queue<Item, std::vector<Item>, std::greater<>> queue;
        const auto relax = [&](std::uint32_t v, const Adjacency& arcs) {
            for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc) {
                const std::uint32_t u = arcs.neighbours[arc];
                if (const double length = lengths[v] + lengthOf(arcs.weight(arc)); length < lengths[u]) {
                    parents[u] = v;
                    queue.emplace(lengths[u] = length, u);
                }
            }
        };
        for (queue.emplace(lengths[from] = 0, from); !queue.empty() && queue.top().second != to;) {
            const Item nearest = queue.top();
            queue.pop();
            if (nearest.first > lengths[nearest.second])
                continue;
            relax(nearest.second, graph.out());
            if (!followsArcs)
                relax(nearest.second, graph.in());
        }
        Route route{{}, lengths[to], followsArcs};
        for (std::uint32_t v = to; v != Labels::none && !std::isinf(route.length); v = parents[v])
            route.vertices.push_back(v);
        std::ranges::reverse(route.vertices);
        return route;
    };
    Route route = search(a, b, true);
    if (graph.isDirected()) {
        Route back = search(b, a, true);
        if (back.length < route.length)
            std::swap(route, back);
        route.lengthBack = back.length;
    }
    return route.vertices.empty() && graph.isDirected() ? search(a, b, false) : route;
}

} // namespace spectau::graph
