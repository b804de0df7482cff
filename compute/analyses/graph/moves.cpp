#include "analyses/graph/moves.h"

#include <numeric>

namespace spectau::graph {

Move bestMoveOf(const NodeGraph& graph, const Membership& membership, std::uint32_t node, LinkSums& sums)
{
    const std::uint32_t* const of = membership.of.data();
    const double* const totals = membership.totals.data();
    sums.add(graph, node, [of](std::uint32_t other) { return of[other]; });
    const std::uint32_t own = of[node];
    const float ownLink = sums[own];
    const double strength = graph.strengths[node];
    const double cost = membership.price * strength;
    const double staying = ownLink - cost * (totals[own] - strength);
    Move best = staying < 0 ? Move{Move::alone, 0} : Move{own, ownLink};
    double most = std::max(staying, 0.0);
    // Its own community counts its own strength here, and so cannot win.
    sums.drain([&](std::uint32_t community, float link) {
        if (const double gain = link - cost * totals[community]; gain > most) {
            most = gain;
            best = {community, link};
        }
    });
    return {best.community, best.link - ownLink};
}

device::Source DeviceMoves::source()
{
    return {{"graph/moves.cl"}, {{"MOST_ARCS", mostArcs}}};
}

bool DeviceMoves::fits(const NodeGraph& graph, const device::DeviceGroup& devices)
{
    const std::size_t tables = 2 * sizeof(Move) * graph.neighbours.size();
    const device::MemoryFootprint room = devices.room();
    return tables <= room.largestBuffer && 2 * tables + 64 * graph.size() <= room.all;
}

DeviceMoves::DeviceMoves(const NodeGraph& graph, const Membership& membership, device::DeviceGroup& devices)
    : m_membership(membership), m_blocks(devices.cut(1)), m_session(m_blocks.front().session),
      m_program(m_session.build(source())), m_starts(m_session.share(graph.starts)),
      m_ends(m_session.share(graph.ends)), m_neighbours(m_session.share(graph.neighbours)),
      m_nodes(m_session.allocate<std::uint32_t>(graph.size())), m_weights(m_session.share(graph.weights)),
      m_strengths(m_session.share(graph.strengths)), m_state(m_session.allocate<std::uint32_t>(2 * graph.size())),
      m_tables(m_session.allocate<Move>(2 * graph.neighbours.size())), m_moves(m_session.allocate<Move>(graph.size())),
      m_changes(m_session.allocate<Change>(2 * graph.size())), m_changed(2 * graph.size()),
      m_isChanged(m_changed.size(), true), m_isWeighted(!graph.weights.empty())
{
    std::iota(m_changed.begin(), m_changed.end(), 0);
}

void DeviceMoves::noteMove(std::uint32_t node, std::uint32_t left)
{
    const auto n = std::uint32_t(m_membership.of.size());
    for (const std::uint32_t place : {node, n + left, n + m_membership.of[node]}) {
        if (!m_isChanged[place])
            m_changed.push_back(place);
        m_isChanged[place] = true;
    }
}

void DeviceMoves::start(std::span<const std::uint32_t> nodes)
{
    const std::size_t n = m_membership.of.size();
    std::vector<Change> changes;
    for (const std::uint32_t place : std::exchange(m_changed, {})) {
        m_isChanged[place] = false;
        changes.push_back({place, place < n ? m_membership.of[place]
                                            : std::bit_cast<std::uint32_t>(float(m_membership.totals[place - n]))});
    }
    m_count = nodes.size();
    m_changes.write(changes);
    m_nodes.write(nodes);
    m_program.launch("applyChanges", m_session.over(changes.size()), changes.size(), m_changes, m_state);
    m_program.launch("findMoves", m_session.over(m_count, 200).doing(200.0 * double(m_count)), m_count, m_nodes,
                     m_starts, m_ends, m_neighbours, m_weights, int(m_isWeighted), m_strengths, std::uint32_t(n),
                     m_state, float(m_membership.price), m_tables, m_moves);
    m_session.flush();
}

std::vector<Move> DeviceMoves::moves() const
{
    std::vector<Move> found(m_count);
    m_moves.read(found);
    return found;
}

} // namespace spectau::graph
