// What each block of the engine holds.

#include "analyses/graph/engine.h"
#include "base/text.h"

#include <numeric>

namespace spectau::graph {
namespace {

using SharedWords = SharedSpan<const std::uint32_t>;

SharedSpan<const double> outWeightSumsOf(const Graph& graph)
{
    const Adjacency& out = graph.out();
    std::vector<double> sums(graph.vertexCount());
    for (std::size_t v = 0; v < sums.size(); ++v)
        sums[v] = out.strength(v);
    return SharedSpan<const double>(std::move(sums));
}

/// For each arc of a list: twice its edge, and one more if it is listed at the edge's second vertex.
SharedWords slotsOf(const Graph& graph, bool isOut)
{
    const Adjacency& arcs = isOut ? graph.out() : graph.in();
    std::vector<std::uint32_t> next(arcs.offsets.begin(), arcs.offsets.end());
    std::vector<std::uint32_t> slots(arcs.neighbours.size());
    for (std::uint32_t e = 0; e < graph.edgeCount(); ++e) {
        if (isOut || !graph.isDirected())
            slots[next[graph.edges().from[e]]++] = 2 * e;
        if (!isOut || !graph.isDirected())
            slots[next[graph.edges().to[e]]++] = 2 * e + 1;
    }
    return SharedWords(std::move(slots));
}

/// Only the arcs that have an end among some vertices, and their slots.
std::pair<Adjacency, SharedWords> restricted(const Adjacency& arcs, const SharedWords& slots, Range vertices)
{
    const auto isOwn = [&](std::size_t v) { return v >= vertices.begin && v < vertices.end; };
    std::vector<std::uint32_t> offsets{0};
    std::vector<std::uint32_t> neighbours;
    std::vector<std::uint32_t> ownSlots;
    std::vector<double> weights;
    for (std::size_t v = 0; v + 1 < arcs.offsets.size(); ++v) {
        for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc) {
            if (!isOwn(v) && !isOwn(arcs.neighbours[arc]))
                continue;
            neighbours.push_back(arcs.neighbours[arc]);
            if (!arcs.weights.empty())
                weights.push_back(arcs.weights[arc]);
            if (!slots.empty())
                ownSlots.push_back(slots[arc]);
        }
        offsets.push_back(std::uint32_t(neighbours.size()));
    }
    return {{SharedWords(std::move(offsets)), SharedWords(std::move(neighbours)),
             SharedSpan<const double>(std::move(weights))},
            SharedWords(std::move(ownSlots))};
}

} // namespace

device::MemoryFootprint Engine::footprintOf(const device::DeviceSession& session, std::size_t arcsInList) const
{
    const std::size_t n = m_graph.vertexCount();
    const std::size_t lists = m_graph.isDirected() ? 2 : 1;
    const std::size_t ofArc = 4 + (m_graph.isWeighted() ? 8 : 0) + (m_program.readsEdges() ? 4 : 0);
    const std::size_t ofVertex =
        2 * m_sizes.vertex + m_sizes.gather + m_sizes.update + 8 * (lists + m_program.columns.size()) + 34;
    const std::size_t ofEdges =
        ((m_program.hasEdgeState ? 16 : 0) + 8 * m_program.edgeColumns.size()) * m_graph.edgeCount();
    const std::size_t ofLargeHubs =
        (16 + 8 * m_sizes.gather) * (2 * m_graph.in().neighbours.size() / m_tuning.largeHub + 1);
    return {lists * arcsInList * ofArc + (n + 1) * ofVertex + ofEdges + ofLargeHubs + 4 * mostSmallSteps +
                8 * totalLength * session.parts(n, 1) + 1024,
            arcsInList * (m_graph.isWeighted() ? 8 : 4)};
}

bool Engine::cutToFit(const device::DeviceGroup& devices)
{
    const std::size_t arcs = m_graph.in().neighbours.size();
    if (std::ranges::all_of(m_blocks, [&](const Block& block) {
            const device::MemoryFootprint need = footprintOf(block.session, arcs);
            return need.all <= block.session.capacity() && need.largestBuffer <= block.session.device().largestBuffer;
        }))
        return false;
    const auto arcsBefore = [&](std::size_t v) {
        return std::size_t(m_graph.in().offsets[v]) + m_graph.out().offsets[v];
    };
    m_blocks = devices.cutToFit(
        m_graph.vertexCount(),
        [&](const device::DeviceSession& session, Range some) {
            return footprintOf(session, std::min(arcs, arcsBefore(some.end) - arcsBefore(some.begin)));
        },
        [&](std::size_t v) { return double(arcsBefore(v) + v); });
    build();
    return true;
}

void Engine::makeMirrors(bool restricts)
{
    const std::size_t n = m_cursor.n;
    const Adjacency& along = m_program.gather == "out" ? m_graph.out() : m_graph.in();
    const Adjacency& against = m_program.gather == "out" ? m_graph.in() : m_graph.out();
    std::vector<std::uint32_t> largeHubs;
    std::vector<std::uint32_t> firstChunks{0};
    const bool hasLargeHubs = std::size_t(m_graph.largestDegree()) * (1 + m_cursor.bothWays) >= m_tuning.largeHub;
    for (std::uint32_t v = 0; hasLargeHubs && v < n; ++v) {
        if (const std::size_t end = std::min<std::size_t>(v + 16, n);
            along.offsets[end] - along.offsets[v] < m_tuning.largeHub / 2 &&
            against.offsets[end] - against.offsets[v] < m_tuning.largeHub / 2) {
            v += 15;
            continue;
        }
        const std::uint32_t both = m_cursor.bothWays * (along.degree(v) + against.degree(v));
        m_hasLargeHubsOut |= std::max(both, against.degree(v)) >= m_tuning.largeHub;
        if (const std::uint32_t degree = std::max(both, along.degree(v)); degree >= m_tuning.largeHub) {
            largeHubs.push_back(v);
            firstChunks.push_back(firstChunks.back() + std::uint32_t(divideUp(degree, m_tuning.largeHub / 4)));
        }
    }
    // Where one value is enough, a CPU item seldom reads far into a large hub's list.
    m_largeHubCount = m_program.reduce == "any" && m_relaxes ? 0 : largeHubs.size();

    const bool sumsWeights = m_graph.isWeighted() && contains(m_program.text, "out_weight");
    const SharedSpan<const double> outWeightSums = sumsWeights ? outWeightSumsOf(m_graph) : SharedSpan<const double>();
    const std::array slots{m_program.readsEdges() ? slotsOf(m_graph, false) : SharedWords(),
                           m_program.readsEdges() ? slotsOf(m_graph, true) : SharedWords()};
    m_mirrors = m_blocks.make([&](const Block& block) {
        const device::DeviceSession& session = block.session;
        const auto share = [&](const Adjacency& all, const SharedWords& allSlots) {
            const auto offsets = session.share(all.offsets);
            if (!restricts)
                return Arcs{offsets, offsets, session.share(all.neighbours), session.share(allSlots),
                            session.share(all.weights)};
            const auto [own, ownSlots] = session.isHere() ? restricted(all, allSlots, {block.begin, block.end})
                                                          : std::pair<Adjacency, SharedWords>();
            return Arcs{offsets, session.share(own.offsets), session.share(own.neighbours), session.share(ownSlots),
                        session.share(own.weights)};
        };
        const auto bytes = [&](std::size_t count) { return session.allocate<std::byte>(count); };
        const auto words = [&](std::size_t count) { return session.allocate<std::uint32_t>(count); };
        const Arcs in = share(m_graph.in(), slots[0]);
        Mirror mirror{.in = in,
                      .out = m_graph.isDirected() ? share(m_graph.out(), slots[1]) : in,
                      .outWeightSums = session.share(outWeightSums),
                      .partial = session.allocate<double>(totalLength * session.parts(n, 1)),
                      .edgeStates = session.allocate<double>(m_program.hasEdgeState ? 2 * m_graph.edgeCount() : 0),
                      .states = bytes(n * m_sizes.vertex),
                      .next = bytes(n * m_sizes.vertex),
                      .inbox = bytes(m_program.isFreeToReorder() || m_program.isLinear ? n * m_sizes.gather : 0),
                      .flags = bytes(n),
                      .waits = bytes(n),
                      .packed = bytes(m_blocks.size() > 1 ? n * m_sizes.update : 0),
                      .chunkSums = bytes(firstChunks.back() * m_sizes.gather),
                      .updates = words(n),
                      .active = words(block.size()),
                      .stamps = words(n),
                      .far = words(m_cursor.delta >= 0 ? 2 * n : 0),
                      .largeHubs = words(m_arcs / m_tuning.largeHub + 1),
                      .largeHubVertices = session.share(SharedWords(largeHubs)),
                      .firstChunks = session.share(SharedWords(firstChunks)),
                      .log = words(mostSmallSteps),
                      .counters = session.allocate<Counters>(1),
                      .moved = session.allocate<Cursor>(1)};
        if (mirror.edgeStates.size() > 0)
            mirror.edgeStates.clear();
        return mirror;
    });
}

} // namespace spectau::graph
