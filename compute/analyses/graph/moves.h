#pragma once

#include "analyses/common/run.h"
#include "base/large_arrays.h"

#include <bit>

/// The inner loop of Louvain's method: the best community for each node of a batch.
namespace spectau::graph {

/// An undirected graph of the vertices, or of ever larger parts of communities. Loops count in the strengths alone, and
/// repeated arcs add up. The lists may have gaps between them.
struct NodeGraph {
    SharedSpan<const std::uint32_t> starts, ends, neighbours;
    SharedSpan<const float> weights; ///< Empty if all are 1.
    SharedSpan<const float> strengths;
    std::size_t arcs;

    [[nodiscard]] std::size_t size() const { return starts.size(); }
    [[nodiscard]] std::uint32_t degree(std::size_t node) const { return ends[node] - starts[node]; }
    [[nodiscard]] std::span<const std::uint32_t> of(std::size_t node) const
    {
        return neighbours.subspan(starts[node], degree(node));
    }
};

/// The weights of one thread's arcs, summed under a key for each arc's head.
class LinkSums {
public:
    explicit LinkSums(std::size_t keys) : m_sums(keys), m_used(keys + 1) {}

    /// No weight is 0. It has no branch, since none could foresee which keys are new.
    template <typename KeyOf>
    void add(const NodeGraph& graph, std::uint32_t node, const KeyOf& keyOf)
    {
        float* const sums = m_sums.data();
        std::uint32_t* used = m_used.data() + m_count;
        const auto addArcs = [&](const auto& weightOf) {
            for (std::uint32_t arc = graph.starts[node], end = graph.ends[node]; arc < end; ++arc) {
                const std::uint32_t key = *used = keyOf(graph.neighbours[arc]);
                used += std::bit_cast<std::uint32_t>(sums[key]) == 0 ? 1 : 0;
                sums[key] += weightOf(arc);
            }
        };
        if (graph.weights.empty())
            addArcs([](std::uint32_t) { return 1.0F; });
        else
            addArcs([&](std::uint32_t arc) { return graph.weights[arc]; });
        m_count = std::size_t(used - m_used.data());
    }

    [[nodiscard]] float operator[](std::uint32_t key) const { return m_sums[key]; }

    /// Shows `visit` each key with its sum, and forgets them.
    template <typename Visit>
    void drain(const Visit& visit)
    {
        for (const std::uint32_t key : std::span(m_used).first(std::exchange(m_count, 0)))
            visit(key, std::exchange(m_sums[key], 0.0F));
    }

private:
    PooledVector<float> m_sums;
    PooledVector<std::uint32_t> m_used;
    alignas(64) std::size_t m_count = 0; ///< Apart from that of another thread.
};

/// The communities as they stand while a batch is looked at.
struct Membership {
    std::vector<std::uint32_t> of;
    std::vector<double> totals; ///< The strength of each community.
    double price;               ///< The resolution over the strength of all.
};

/// As in kernels/graph/moves.cl.
struct Move {
    static constexpr std::uint32_t alone = Labels::none;

    std::uint32_t community; ///< The node's own if no other is better, or `alone` for a new one.
    float link;              ///< The weight of its arcs to that community, less that to its own.
};

/// The graph has no loops among its arcs.
[[nodiscard]] Move bestMoveOf(const NodeGraph& graph, const Membership& membership, std::uint32_t node, LinkSums& sums);

/// The same for a batch of nodes, on a device.
class DeviceMoves {
public:
    /// One item sums the arcs of a node, so a node with more is left to the host.
    static constexpr std::uint32_t mostArcs = 512;

    [[nodiscard]] static device::Source source();
    [[nodiscard]] static bool fits(const NodeGraph& graph, const device::DeviceGroup& devices);

    DeviceMoves(const NodeGraph& graph, const Membership& membership, device::DeviceGroup& devices);

    /// Notes that a node has left a community, so that the next batch tells the device.
    void noteMove(std::uint32_t node, std::uint32_t left);
    /// Starts on a batch, and returns at once.
    void start(std::span<const std::uint32_t> nodes);
    /// Waits for its moves. Those of nodes with over mostArcs arcs mean nothing.
    [[nodiscard]] std::vector<Move> moves() const;

private:
    struct Change {
        std::uint32_t place, bits; ///< In m_state.
    };

    const Membership& m_membership;
    device::Partition m_blocks;
    device::DeviceSession& m_session;
    device::Program m_program;
    device::Buffer<std::uint32_t> m_starts, m_ends, m_neighbours, m_nodes;
    device::Buffer<float> m_weights, m_strengths;
    device::Buffer<std::uint32_t> m_state; ///< Each node's community, and then the bits of each community's total.
    device::Buffer<Move> m_tables, m_moves;
    device::Buffer<Change> m_changes;
    std::vector<std::uint32_t> m_changed; ///< Places in m_state.
    std::vector<bool> m_isChanged;
    bool m_isWeighted;
    std::size_t m_count = 0;
};

} // namespace spectau::graph
