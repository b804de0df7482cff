#include "data/topology.h"

#include "base/large_arrays.h"
#include "base/parallel.h"

#include <algorithm>
#include <numeric>

namespace spectau {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t none = Labels::none;

DisjointSets::DisjointSets(std::size_t count) : m_parents(count)
{
    std::iota(m_parents.begin(), m_parents.end(), 0);
}

std::uint32_t DisjointSets::rootOf(std::uint32_t vertex)
{
    while (m_parents[vertex] != vertex)
        vertex = m_parents[vertex] = m_parents[m_parents[vertex]];
    return vertex;
}

bool DisjointSets::unite(std::uint32_t a, std::uint32_t b)
{
    const auto [low, high] = std::minmax({rootOf(a), rootOf(b)});
    m_parents[high] = low;
    return low != high;
}

Words DisjointSets::roots()
{
    for (std::uint32_t& parent : m_parents)
        parent = m_parents[parent];
    return m_parents;
}

Classes Classes::byKey(Words keys)
{
    PooledVector<std::uint32_t> counts(keys.size());
    Words used;
    for (auto run = keys.begin(); run != keys.end();) { // Counting one by one would wait on the last count.
        const auto end = std::find_if(run, keys.end(), [key = *run](std::uint32_t other) { return other != key; });
        if (counts[*run] == 0)
            used.push_back(*run);
        counts[*run] += std::uint32_t(end - run);
        run = end;
    }
    std::ranges::stable_sort(used, std::greater(), [&](std::uint32_t key) { return counts[key]; });
    Words sizes(used.size());
    for (std::uint32_t place = 0; place < used.size(); ++place)
        sizes[place] = std::exchange(counts[used[place]], place);
    for (std::uint32_t& key : keys)
        key = counts[key];
    return {std::move(keys), std::move(sizes)};
}

Words Classes::members() const
{
    Words next(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), 0U);
    Words vertices(of.size());
    for (std::uint32_t v = 0; v < of.size(); ++v)
        vertices[next[of[v]]++] = v;
    return vertices;
}

std::vector<double> Classes::sumsOf(const std::vector<double>& values) const
{
    std::vector<double> sums(sizes.size());
    for (std::size_t v = 0; v < of.size(); ++v)
        sums[of[v]] += values[v];
    return sums;
}

Adjacency simpleArcs(const Graph& graph, Sense sense, Merging merging)
{
    const std::size_t n = graph.vertexCount();
    std::vector sides{sense == Sense::In ? &graph.in() : &graph.out()};
    if (sense == Sense::Both && graph.isDirected())
        sides.push_back(&graph.in());
    const auto roomBefore = [&](std::size_t v) {
        return std::size_t(sides[0]->offsets[v]) + (sides.size() > 1 ? sides[1]->offsets[v] : 0);
    };
    Words neighbours = largeVector<std::uint32_t>(roomBefore(n));
    auto weights = largeVector<double>(merging == Merging::NoWeights ? 0 : neighbours.size());
    Words offsets(n + 1);
    Pieces(n, 32).forEach([&](std::size_t, Range range) {
        std::vector<std::pair<std::uint32_t, double>> own;
        for (std::size_t v = range.begin; v < range.end; ++v) {
            own.clear();
            for (const Adjacency* arcs : sides)
                for (std::uint32_t arc = arcs->offsets[v]; arc < arcs->offsets[v + 1]; ++arc)
                    if (arcs->neighbours[arc] != v)
                        own.emplace_back(arcs->neighbours[arc], weights.empty() ? 0 : arcs->weight(arc));
            std::ranges::sort(own);
            for (std::size_t i = 0; i < own.size(); ++i) {
                const bool isNew = i == 0 || own[i].first != own[i - 1].first;
                const std::size_t at = roomBefore(v) + (offsets[v + 1] += isNew ? 1 : 0) - 1;
                neighbours[at] = own[i].first;
                if (merging == Merging::Sum || (merging == Merging::Least && isNew))
                    weights[at] += own[i].second;
            }
        }
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const auto closeUp = [&]<typename T>(std::vector<T>& values) {
        for (std::size_t v = 0; v < n && !values.empty(); ++v)
            for (std::size_t to = offsets[v], from = roomBefore(v); to < offsets[v + 1];)
                values[to++] = values[from++];
        values.resize(std::min<std::size_t>(values.size(), offsets[n]));
        return SharedSpan<const T>(std::move(values));
    };
    Adjacency simple{{}, closeUp(neighbours), closeUp(weights)};
    simple.offsets = SharedSpan<const std::uint32_t>(std::move(offsets));
    return simple;
}

Classes weakComponents(const Graph& graph)
{
    DisjointSets sets(graph.vertexCount());
    for (std::size_t e = 0; e < graph.edgeCount(); ++e)
        sets.unite(graph.edges().from[e], graph.edges().to[e]);
    return Classes::byKey(sets.roots());
}

/// Tarjan's search, with a stack of its own.
Classes strongComponents(const Graph& graph)
{
    const Adjacency& out = graph.out();
    Words keys(graph.vertexCount(), none);
    Words lows(keys.size(), none); // A place in `open`, once the vertex has been seen.
    Words open;
    struct Visit {
        std::uint32_t vertex, place, arc;
    };
    std::vector<Visit> path;
    const auto enter = [&](std::uint32_t v) {
        lows[v] = std::uint32_t(open.size());
        open.push_back(v);
        path.push_back({v, lows[v], out.offsets[v]});
    };
    for (std::uint32_t start = 0; start < keys.size(); ++start) {
        if (lows[start] == none)
            enter(start);
        while (!path.empty()) {
            auto& [v, place, arc] = path.back();
            if (arc == out.offsets[v + 1]) {
                for (; lows[v] == place && open.size() > place; open.pop_back())
                    keys[open.back()] = v;
                path.pop_back();
            } else if (const std::uint32_t head = out.neighbours[arc]; lows[head] == none) {
                enter(head);
            } else {
                lows[v] = std::min(lows[v], keys[head] == none ? lows[head] : none);
                ++arc;
            }
        }
    }
    return Classes::byKey(std::move(keys));
}

Words coreNumbers(const Graph& graph)
{
    const Adjacency arcs = simpleArcs(graph, Sense::Both);
    Words cores(graph.vertexCount());
    Words left(cores.size());
    for (std::uint32_t v = 0; v < cores.size(); ++v) {
        cores[v] = arcs.degree(v);
        left[v] = v;
    }
    // A vertex stays in `left` for no more rounds than its degree, so all rounds together cost as the arcs do.
    for (std::uint32_t core = 0; !left.empty(); ++core) {
        Words frontier;
        std::ranges::copy_if(left, std::back_inserter(frontier), [&](std::uint32_t v) { return cores[v] == core; });
        for (std::size_t next = 0; next < frontier.size(); ++next)
            for (const std::uint32_t u : arcs.of(frontier[next]))
                if (cores[u] > core && --cores[u] == core)
                    frontier.push_back(u);
        std::erase_if(left, [&](std::uint32_t v) { return cores[v] == core; });
    }
    return cores;
}

Summary overviewOf(const Graph& graph)
{
    const std::size_t n = graph.vertexCount();
    std::int64_t loops = 0;
    std::int64_t distinctLoops = 0;
    std::int64_t distinct = 0;
    std::int64_t mutual = 0;
    Words lastTail(n, none);
    for (std::uint32_t v = 0; v < n; ++v) {
        for (const std::uint32_t u : graph.out().of(v)) {
            loops += u == v ? 1 : 0;
            (u == v ? distinctLoops : distinct) += std::exchange(lastTail[u], v) != v ? 1 : 0;
        }
        for (const std::uint32_t u : graph.isDirected() ? graph.in().of(v) : std::span<const std::uint32_t>())
            mutual += u != v && std::exchange(lastTail[u], none) == v ? 1 : 0;
    }
    const std::int64_t arcsAnEdge = graph.isDirected() ? 1 : 2;
    const Classes components = weakComponents(graph);
    Summary fields{{"loops", "Loops", loops / arcsAnEdge},
                   {"repeats", "Repeats", std::int64_t(graph.edgeCount()) - distinct / arcsAnEdge - distinctLoops},
                   {"density", "Density", n > 1 ? double(distinct) / (double(n) * double(n - 1)) : 0.0}};
    if (graph.isDirected())
        fields.push_back({"reciprocity", "Reciprocity", double(mutual) / double(std::max<std::int64_t>(distinct, 1))});
    fields.push_back({"components", "Components", std::int64_t(components.sizes.size())});
    fields.push_back({"largest", components.sizes.size() > 1 ? "In the largest" : "",
                      std::int64_t(n > 0 ? components.sizes[0] : 0)});
    return fields;
}

std::vector<VertexColumn> degreesOf(const Graph& graph)
{
    std::vector<VertexColumn> columns;
    for (const bool weighs : {false, true}) {
        if (weighs && !graph.isWeighted())
            break;
        const auto sumsOf = [&](const Adjacency& arcs) {
            std::vector<double> sums(graph.vertexCount());
            for (std::size_t v = 0; v < sums.size(); ++v)
                sums[v] = weighs ? arcs.strength(v) : arcs.degree(v);
            return sums;
        };
        const std::string name = weighs ? "strength" : "degree";
        columns.push_back({name, weighs ? "Strength" : "Degree", sumsOf(graph.out())});
        if (!graph.isDirected())
            continue;
        VertexColumn in{"in_" + name, "In-" + name, sumsOf(graph.in())};
        VertexColumn out{"out_" + name, "Out-" + name, columns.back().values};
        std::ranges::transform(in.values, out.values, columns.back().values.begin(), std::plus());
        columns.push_back(std::move(in));
        columns.push_back(std::move(out));
    }
    return columns;
}

} // namespace spectau
