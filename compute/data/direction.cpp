#include "data/direction.h"

#include "base/parallel.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

namespace spectau {
namespace {

/// Whether any edge has its reverse, and whether any has none. It stops once it has seen both.
std::pair<bool, bool> hasMutualAndSingleEdges(const Graph& graph)
{
    bool hasMutual = false;
    bool hasSingle = false;
    std::vector leadsTo(graph.vertexCount(), Labels::none);
    for (std::uint32_t v = 0; v < graph.vertexCount() && !(hasMutual && hasSingle); ++v) {
        for (const std::uint32_t u : graph.in().of(v))
            leadsTo[u] = v;
        for (const std::uint32_t u : graph.out().of(v))
            (leadsTo[u] == v ? hasMutual : hasSingle) |= u != v;
    }
    return {hasMutual, hasSingle};
}

/// Kahn's method: vertices that nothing leads to are taken away, and a cycle is what stays.
bool hasCycle(const Graph& graph)
{
    std::vector<std::uint32_t> waiting(graph.vertexCount());
    std::vector<std::uint32_t> free;
    for (std::uint32_t v = 0; v < waiting.size(); ++v)
        if ((waiting[v] = graph.in().degree(v) - std::uint32_t(std::ranges::count(graph.in().of(v), v))) == 0)
            free.push_back(v);
    for (std::size_t next = 0; next < free.size(); ++next)
        for (const std::uint32_t u : graph.out().of(free[next]))
            if (u != free[next] && --waiting[u] == 0)
                free.push_back(u);
    return free.size() < waiting.size();
}

} // namespace

std::string_view sentenceOn(DirectionEvidence evidence)
{
    constexpr std::array texts{
        "Every edge has its reverse, so the network is probably undirected.",
        "No edge has its reverse and there is no cycle: it is probably undirected, or a hierarchy.",
        "No edge has its reverse, as when an undirected network lists each pair once.",
        "Some edges have a reverse that others lack, as in a directed network."};
    return texts[std::size_t(evidence)];
}

DirectionEvidence directionEvidenceOf(const Graph& graph)
{
    const auto [hasMutual, hasSingle] = hasMutualAndSingleEdges(graph);
    if (hasMutual)
        return hasSingle || !isMirrored(graph.edges()) ? DirectionEvidence::PartlyBack : DirectionEvidence::Mirrored;
    return hasCycle(graph) ? DirectionEvidence::OneWay : DirectionEvidence::Acyclic;
}

/// Sums of hashes tell it in one pass.
bool isMirrored(const Edges& edges)
{
    const auto hashOf = [&](std::uint64_t from, std::uint64_t to, std::size_t edge) {
        std::uint64_t hash = (from << 32 | to) * 0x9E3779B97F4A7C15 +
                             (edges.weights.empty() ? 0 : std::bit_cast<std::uint64_t>(edges.weights[edge]));
        hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9;
        return hash ^ hash >> 29;
    };
    std::atomic<std::uint64_t> balance = 0;
    Pieces(edges.from.size(), 4).forEach([&](std::size_t, Range range) {
        std::uint64_t sum = 0;
        for (std::size_t e = range.begin; e < range.end; ++e)
            sum += hashOf(edges.from[e], edges.to[e], e) - hashOf(edges.to[e], edges.from[e], e);
        balance += sum;
    });
    return balance == 0 && edges.from != edges.to;
}

Edges withPairsOnce(const Edges& edges)
{
    // In this order the edges between two vertices stand together, and those that lead up come first.
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order(edges.from.size());
    for (std::uint32_t e = 0; e < order.size(); ++e) {
        const auto [low, high] = std::minmax(edges.from[e], edges.to[e]);
        order[e] = {std::uint64_t{low} << 33 | std::uint64_t{high} << 1 | (edges.from[e] > edges.to[e] ? 1U : 0U), e};
    }
    std::ranges::sort(order);
    std::vector reverses(order.size(), Labels::none);
    for (std::size_t up = 0, down = 0; down < order.size(); ++down) {
        while (order[up].first / 2 != order[down].first / 2)
            ++up;
        if (order[up].first < order[down].first) {
            reverses[order[down].second] = order[up].second;
            reverses[order[up++].second] = order[down].second;
        }
    }
    std::vector<std::uint32_t> firsts;
    for (std::uint32_t e = 0; e < reverses.size(); ++e)
        if (reverses[e] > e)
            firsts.push_back(e);
    Edges kept = edges.picked(firsts);
    for (std::size_t i = 0; i < kept.weights.size(); ++i)
        if (const std::uint32_t reverse = reverses[firsts[i]]; reverse != Labels::none)
            kept.weights[i] = std::midpoint(kept.weights[i], edges.weights[reverse]);
    return kept;
}

} // namespace spectau
