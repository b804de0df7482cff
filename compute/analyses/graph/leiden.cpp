#include "analyses/graph/leiden.h"

#include <numeric>

namespace spectau::graph {
namespace {

constexpr std::size_t arcsInTask = 16384;

/// The lists of the nodes that follow the i-th lie far apart, so they are asked for before their turn.
void prefetchArcs(const NodeGraph& graph, std::span<const std::uint32_t> nodes, std::size_t i)
{
    constexpr std::size_t ahead = 6;
    if (i + 2 * ahead >= nodes.size())
        return;
    __builtin_prefetch(&graph.starts[nodes[i + 2 * ahead]]);
    const std::uint32_t start = graph.starts[nodes[i + ahead]];
    __builtin_prefetch(graph.neighbours.data() + start);
    if (!graph.weights.empty())
        __builtin_prefetch(graph.weights.data() + start);
}

std::vector<std::uint32_t> allNodes(std::size_t count)
{
    auto nodes = largeVector<std::uint32_t>(count);
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
}

/// Numbers the keys from 0 as they first occur, and returns how many there are. Each is less than the number of nodes.
std::size_t renumber(std::vector<std::uint32_t>& keys)
{
    PooledVector<std::uint32_t> numbers(keys.size(), Labels::none);
    std::uint32_t count = 0;
    for (std::uint32_t& key : keys)
        key = numbers[key] == Labels::none ? numbers[key] = count++ : numbers[key];
    return count;
}

/// The weights are scaled to at most 1, so that floats can hold them. Arcs that weigh nothing are left out.
NodeGraph nodeGraphOf(const Graph& graph)
{
    const std::size_t n = graph.vertexCount();
    const Edges& edges = graph.edges();
    const Adjacency& out = graph.out();
    const auto strengths = SharedSpan<float>::allocate(n);
    std::atomic hasLoops = false;
    Pieces(graph.edgeCount(), 1).forEach([&](std::size_t, Range range) {
        std::uint32_t loops = 0;
        for (std::size_t e = range.begin; e < range.end; ++e)
            loops += edges.from[e] == edges.to[e] ? 1 : 0;
        if (loops > 0)
            hasLoops = true;
    });
    if (!graph.isDirected() && !graph.isWeighted() && !hasLoops) {
        for (std::size_t v = 0; v < n; ++v)
            strengths[v] = float(out.degree(v));
        return {out.offsets.slice(0, n), out.offsets.slice(1, n), out.neighbours, {}, strengths, out.neighbours.size()};
    }
    const double largest = graph.isWeighted() ? std::ranges::max(edges.weights) : 1;
    const auto starts = SharedSpan<std::uint32_t>::allocate(n);
    const auto ends = SharedSpan<std::uint32_t>::allocate(n);
    const auto neighbours = SharedSpan<std::uint32_t>::allocate(2 * graph.edgeCount());
    const auto weights = SharedSpan<float>::allocate(graph.isWeighted() ? neighbours.size() : 0);
    std::vector sides{&out};
    if (graph.isDirected())
        sides.push_back(&graph.in());
    Pieces(n, 32).forEach([&](std::size_t, Range range) {
        for (std::size_t v = range.begin; v < range.end; ++v) {
            std::uint32_t next = starts[v] = out.offsets[v] + (graph.isDirected() ? graph.in().offsets[v] : 0);
            double strength = 0;
            for (const Adjacency* arcs : sides) {
                for (std::uint32_t arc = arcs->offsets[v]; arc < arcs->offsets[v + 1]; ++arc) {
                    const float weight = largest > 0 ? float(arcs->weight(arc) / largest) : 0;
                    strength += weight;
                    if (arcs->neighbours[arc] == v || weight < std::numeric_limits<float>::min())
                        continue;
                    if (!weights.empty())
                        weights[next] = weight;
                    neighbours[next++] = arcs->neighbours[arc];
                }
            }
            ends[v] = next;
            strengths[v] = float(strength);
        }
    });
    return {starts, ends, neighbours, weights, strengths, neighbours.size()};
}

} // namespace

template <typename KeyOf>
Leiden::Grouped Leiden::Grouped::by(const Words& nodes, std::size_t groups, const KeyOf& keyOf)
{
    Grouped sorted{Words(groups + 2), largeVector<std::uint32_t>(nodes.size())};
    for (const std::uint32_t v : nodes)
        ++sorted.firsts[keyOf(v) + 2];
    std::partial_sum(sorted.firsts.begin(), sorted.firsts.end(), sorted.firsts.begin());
    for (const std::uint32_t v : nodes)
        sorted.nodes[sorted.firsts[keyOf(v) + 1]++] = v;
    sorted.firsts.pop_back();
    return sorted;
}

template <typename Task>
void Leiden::forEachRange(const NodeGraph& graph, const Grouped& groups, const Task& task)
{
    m_run.throwIfCancelled();
    std::vector<std::pair<std::size_t, std::size_t>> cuts{{0, 0}};
    for (std::size_t group = 0, arcs = 0; group < groups.size(); ++group) {
        for (const std::uint32_t v : groups[group])
            arcs += graph.degree(v);
        if (arcs - cuts.back().second >= arcsInTask || group + 1 == groups.size())
            cuts.emplace_back(group + 1, arcs);
    }
    m_team.run(cuts.size() - 1, [&](std::size_t i, std::size_t worker) {
        task(Range{cuts[i].first, cuts[i + 1].first}, cuts[i].second, worker);
    });
}

/// Moves the nodes of one level, sweep after sweep. A node is looked at again only if a neighbour has moved elsewhere.
class Leiden::Mover {
public:
    Mover(Leiden& leiden, const NodeGraph& graph, Words communities)
        : m_leiden(leiden),
          m_graph(graph), m_membership{std::move(communities), largeVector<double>(graph.size()),
                                       leiden.m_strength > 0 ? leiden.m_options.resolution / leiden.m_strength : 0},
          m_sizes(graph.size()), m_isDue(graph.size())
    {
        for (std::size_t v = 0; v < graph.size(); ++v) {
            m_membership.totals[m_membership.of[v]] += graph.strengths[v];
            ++m_sizes[m_membership.of[v]];
        }
        for (std::uint32_t community = 0; community < graph.size(); ++community)
            if (m_sizes[community] == 0)
                m_vacant.push_back(community);
        if (graph.arcs >= leiden.m_options.leastArcsForDevice && DeviceMoves::fits(graph, leiden.m_run.devices()))
            m_device.emplace(graph, m_membership, leiden.m_run.devices());
    }

    Words settled() &&
    {
        // Neighbours in one batch may swap for ever, so a large graph stops when a sweep adds little modularity.
        constexpr double leastGain = 5e-3; // For as many arcs as the whole graph has.
        constexpr std::size_t mostSweeps = 40;
        const bool isLarge = m_graph.arcs >= m_leiden.m_options.leastSharedArcs;
        Words due = allNodes(m_graph.size());
        for (std::size_t sweep = 0; !due.empty() && sweep < (isLarge ? 1 : 25) * mostSweeps; ++sweep) {
            m_leiden.m_run.throwIfCancelled();
            std::size_t work = 0;
            for (const std::uint32_t v : due)
                work += m_graph.degree(v);
            const Grouped batches = m_leiden.batchesOf(m_graph, std::move(due));
            double gain = 0;
            for (std::size_t batch = 0; batch < batches.size(); ++batch)
                gain += moveBatch(batches[batch], work / batches.size());
            if (isLarge && 2 * gain < leastGain * m_leiden.m_strength * double(work) / double(m_leiden.m_finest.arcs))
                break;
            due = nodesDue();
        }
        return std::move(m_membership.of);
    }

private:
    double moveBatch(std::span<const std::uint32_t> nodes, std::size_t work)
    {
        if (nodes.empty())
            return 0;
        if (m_device)
            m_device->start(nodes);
        m_moves.resize(nodes.size());
        const std::size_t tasks = std::min({nodes.size(), 1 + work / 4096, 8 * m_leiden.m_team.size()});
        m_leiden.m_team.run(tasks, [&](std::size_t task, std::size_t worker) {
            for (std::size_t i = nodes.size() * task / tasks, end = nodes.size() * (task + 1) / tasks; i < end; ++i) {
                prefetchArcs(m_graph, nodes, i);
                if (!m_device || m_graph.degree(nodes[i]) > DeviceMoves::mostArcs)
                    m_moves[i] = bestMoveOf(m_graph, m_membership, nodes[i], m_leiden.m_sums[worker]);
            }
        });
        const std::vector<Move> found = m_device ? m_device->moves() : std::vector<Move>();
        double gain = 0;
        for (std::size_t i = 0; i < nodes.size(); ++i)
            gain +=
                make(nodes[i], m_device && m_graph.degree(nodes[i]) <= DeviceMoves::mostArcs ? found[i] : m_moves[i]);
        return gain;
    }

    /// Returns what it gains, in weight.
    double make(std::uint32_t node, Move move)
    {
        const std::uint32_t own = m_membership.of[node];
        const bool isAlone = move.community == Move::alone;
        if (move.community == own || (isAlone && m_sizes[own] == 1))
            return 0;
        // Its partner has left in this batch, perhaps to join this very node.
        if (!isAlone && m_sizes[move.community] == 0) {
            m_isDue[node] = 1;
            return 0;
        }
        std::vector<double>& totals = m_membership.totals;
        const double strength = m_graph.strengths[node];
        const std::uint32_t other = isAlone ? m_vacant.back() : move.community;
        const double gain = move.link - m_membership.price * strength * (totals[other] - totals[own] + strength);
        if (gain <= 1e-6 * strength) // Less may be the rounding of its links.
            return 0;
        if (m_sizes[other]++ == 0)
            m_vacant.pop_back();
        if (--m_sizes[own] == 0)
            m_vacant.push_back(own);
        totals[own] -= strength;
        totals[other] += strength;
        m_membership.of[node] = other;
        m_moved.push_back(node);
        if (m_device)
            m_device->noteMove(node, own);
        return gain;
    }

    Words nodesDue()
    {
        // Where a good part has moved, nearly all are due, and finding the others costs more than it saves.
        const Words moved = std::exchange(m_moved, {});
        if (moved.size() > m_graph.size() / 4)
            return allNodes(m_graph.size());
        const std::uint32_t* const of = m_membership.of.data();
        const std::size_t tasks = divideUp(moved.size(), 256);
        m_leiden.m_team.run(tasks, [&](std::size_t task, std::size_t) {
            for (std::size_t i = 256 * task; i < std::min(256 * (task + 1), moved.size()); ++i) {
                prefetchArcs(m_graph, moved, i);
                for (const std::uint32_t u : m_graph.of(moved[i]))
                    if (std::atomic_ref isDue(m_isDue[u]);
                        (isDue.load(std::memory_order_relaxed) == 0) & (of[u] != of[moved[i]]))
                        isDue.store(1, std::memory_order_relaxed);
            }
        });
        Words due;
        for (std::uint32_t v = 0; v < m_graph.size(); ++v)
            if (std::exchange(m_isDue[v], 0) != 0)
                due.push_back(v);
        return due;
    }

    Leiden& m_leiden;
    const NodeGraph& m_graph;
    Membership m_membership;
    PooledVector<std::uint32_t> m_sizes;
    PooledVector<std::uint8_t> m_isDue;
    Words m_vacant, m_moved;
    std::vector<Move> m_moves;
    std::optional<DeviceMoves> m_device;
};

Leiden::Leiden(const Graph& graph, const Options& options, Run& run)
    : m_options(options), m_run(run), m_random(options.seed), m_finest(nodeGraphOf(graph)),
      m_strength(std::accumulate(m_finest.strengths.begin(), m_finest.strengths.end(), 0.0)),
      m_team(m_finest.arcs < options.leastSharedArcs ? 1 : options.threads),
      m_sums(m_team.size(), LinkSums(graph.vertexCount()))
{
}

Leiden::Grouped Leiden::batchesOf(const NodeGraph& graph, Words nodes)
{
    if (graph.arcs < m_options.leastSharedArcs) {
        m_random.shuffle(nodes);
        return {allNodes(nodes.size() + 1), std::move(nodes)};
    }
    constexpr int bits = 5;
    const auto salt = std::uint32_t(m_random.below(UINT32_MAX));
    return Grouped::by(nodes, 1 << bits, [salt](std::uint32_t v) {
        const std::uint32_t mixed = (v ^ salt) * 0x9E3779B1U;
        return (mixed ^ mixed >> 15) * 0x85EBCA6BU >> (32 - bits);
    });
}

/// Grows parts within each community from single nodes. Each node that is still by itself joins the part that gains
/// most.
Leiden::Words Leiden::refined(const NodeGraph& graph, const Words& communities, std::size_t count)
{
    const double price = m_strength > 0 ? m_options.resolution / m_strength : 0;
    Words parts = allNodes(graph.size());
    const Grouped members =
        Grouped::by(batchesOf(graph, parts).nodes, count, [&](std::uint32_t v) { return communities[v]; });
    PooledVector<float> totals(graph.strengths.begin(), graph.strengths.end());
    PooledVector<std::uint8_t> hasGrown(graph.size());
    forEachRange(graph, members, [&](Range some, std::size_t, std::size_t worker) {
        LinkSums& sums = m_sums[worker];
        for (std::size_t i = members.firsts[some.begin]; i < members.firsts[some.end]; ++i) {
            const std::uint32_t v = members.nodes[i];
            prefetchArcs(graph, members.nodes, i);
            if (hasGrown[v] != 0)
                continue;
            // Arcs that leave the community are put down to the node itself.
            sums.add(graph, v,
                     [v, own = communities[v], of = communities.data(), partOf = parts.data()](std::uint32_t u) {
                         return partOf[v ^ ((u ^ v) & -std::uint32_t(of[u] == own))];
                     });
            const double cost = price * totals[v];
            double most = 0;
            std::uint32_t best = v;
            sums.drain([&](std::uint32_t part, float link) {
                if (const double gain = link - cost * totals[part]; gain > most && part != v)
                    std::tie(best, most) = std::pair(part, gain);
            });
            if (best == v)
                continue;
            parts[v] = best;
            hasGrown[best] = 1;
            totals[best] += totals[v];
        }
    });
    return parts;
}

NodeGraph Leiden::merged(const NodeGraph& graph, const Words& parts, std::size_t count)
{
    const auto starts = SharedSpan<std::uint32_t>::allocate(count);
    const auto ends = SharedSpan<std::uint32_t>::allocate(count);
    const auto strengths = SharedSpan<float>::allocate(count);
    const auto neighbours = SharedSpan<std::uint32_t>::allocate(graph.arcs);
    const auto weights = SharedSpan<float>::allocate(graph.arcs);
    const Grouped members = Grouped::by(allNodes(graph.size()), count, [&](std::uint32_t v) { return parts[v]; });
    std::atomic<std::size_t> arcs = 0;
    forEachRange(graph, members, [&](Range some, std::size_t arcsBefore, std::size_t worker) {
        LinkSums& sums = m_sums[worker];
        auto next = std::uint32_t(arcsBefore);
        for (std::size_t part = some.begin; part < some.end; ++part) {
            double strength = 0;
            for (std::size_t i = members.firsts[part]; i < members.firsts[part + 1]; ++i) {
                prefetchArcs(graph, members.nodes, i);
                sums.add(graph, members.nodes[i], [of = parts.data()](std::uint32_t u) { return of[u]; });
                strength += graph.strengths[members.nodes[i]];
            }
            starts[part] = next;
            sums.drain([&](std::uint32_t other, float link) {
                if (other == part)
                    return;
                neighbours[next] = other;
                weights[next++] = link;
            });
            ends[part] = next;
            strengths[part] = float(strength);
        }
        arcs += next - arcsBefore;
    });
    return {starts, ends, neighbours, weights, strengths, arcs};
}

Leiden::Words Leiden::connectedPieces(const NodeGraph& graph, Words communities)
{
    const std::size_t count = renumber(communities);
    const Grouped members = Grouped::by(allNodes(graph.size()), count, [&](std::uint32_t v) { return communities[v]; });
    Words pieces = largeVector(graph.size(), Labels::none);
    Words reached = largeVector<std::uint32_t>(graph.size());
    std::vector<double> losses(count); // The modularity is 1 less their sum.
    forEachRange(graph, members, [&](Range some, std::size_t, std::size_t) {
        std::size_t next = members.firsts[some.begin];
        for (const std::uint32_t root : std::span(members.nodes).subspan(next, members.firsts[some.end] - next)) {
            if (pieces[root] != Labels::none)
                continue;
            const std::uint32_t own = communities[root];
            double strength = 0;
            double leaving = 0;
            pieces[reached[next] = root] = root;
            for (std::size_t end = next + 1; next < end; ++next) {
                const std::uint32_t v = reached[next];
                prefetchArcs(graph, std::span(reached).first(end), next);
                strength += graph.strengths[v];
                for (std::uint32_t arc = graph.starts[v]; arc < graph.ends[v]; ++arc) {
                    const std::uint32_t u = graph.neighbours[arc];
                    const auto isInner = std::uint32_t(communities[u] == own);
                    leaving += float(1 - isInner) * (graph.weights.empty() ? 1 : graph.weights[arc]);
                    if (pieces[v ^ ((u ^ v) & -isInner)] == Labels::none)
                        pieces[reached[end++] = u] = root;
                }
            }
            losses[own] += (leaving + m_options.resolution * strength * strength / m_strength) / m_strength;
        }
    });
    m_modularity = m_strength > 0 ? 1 - std::accumulate(losses.begin(), losses.end(), 0.0) : 0;
    return pieces;
}

Leiden::Words Leiden::improved(Words communities)
{
    std::vector levels{m_finest};
    std::vector<Words> parents; // For the nodes of each level, those of the next.
    for (;;) {
        const NodeGraph& graph = levels.back();
        communities = Mover(*this, graph, std::move(communities)).settled();
        const std::size_t count = renumber(communities);
        Words parts = refined(graph, communities, count);
        const std::size_t partCount = renumber(parts);
        if (partCount == graph.size())
            break;
        Words coarse(partCount);
        for (std::size_t v = 0; v < parts.size(); ++v)
            coarse[parts[v]] = communities[v];
        communities = std::move(coarse);
        levels.push_back(merged(graph, parts, partCount));
        parents.push_back(std::move(parts));
    }
    communities = connectedPieces(levels.back(), std::move(communities));
    m_coarseModularity = m_modularity;
    // On the way back, ever smaller parts smooth the borders. That costs far less than another pass.
    for (levels.pop_back(); !levels.empty(); levels.pop_back(), parents.pop_back()) {
        for (std::uint32_t& node : parents.back())
            node = communities[node];
        communities = Mover(*this, levels.back(), std::move(parents.back())).settled();
    }
    // Those moves may have cut off some vertices, which then join their neighbours.
    const std::size_t count = renumber(communities);
    Words pieces = connectedPieces(m_finest, std::move(communities));
    const std::size_t pieceCount = renumber(pieces);
    if (pieceCount == count)
        return pieces;
    const NodeGraph graph = merged(m_finest, pieces, pieceCount);
    communities = connectedPieces(graph, Mover(*this, graph, allNodes(pieceCount)).settled());
    for (std::uint32_t& piece : pieces)
        piece = communities[piece];
    return pieces;
}

} // namespace spectau::graph
