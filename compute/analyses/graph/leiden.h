#pragma once

#include "analyses/graph/moves.h"
#include "base/random.h"
#include "base/thread_team.h"
#include "data/topology.h"

namespace spectau::graph {

/// Louvain's method with the refinement of Leiden (Traag, Waltman and van Eck 2019), on all cores.
///
/// Nodes move in batches. All of a batch look for their best community at once, on the host's threads or on a GPU, and
/// see the same state. Then they move in order, each only if it still gains. Communities are refined each by itself,
/// and merged part by part. No batch or order depends on the threads, so neither does the result.
class Leiden {
public:
    struct Options {
        double resolution = 1;
        std::uint64_t seed = 1;
        std::size_t threads = system::coreCount();
        /// A graph with fewer arcs is not worth sharing out. Its nodes move one at a time, until none would.
        std::size_t leastSharedArcs = 100'000;
        std::size_t leastArcsForDevice = SIZE_MAX;
    };

    /// The graph is taken as undirected. No weight is negative.
    Leiden(const Graph& graph, const Options& options, Run& run);

    /// One pass to the coarsest level and back, from these communities. Returns a key for each vertex; each community
    /// is connected.
    [[nodiscard]] std::vector<std::uint32_t> improved(std::vector<std::uint32_t> communities);

    /// Of the communities that improved() gave last, to about six digits.
    [[nodiscard]] double modularity() const { return m_modularity; }
    /// What it was at the coarsest level of that pass, before the borders were smoothed.
    [[nodiscard]] double coarseModularity() const { return m_coarseModularity; }

private:
    using Words = std::vector<std::uint32_t>;
    class Mover;

    /// Nodes in groups: those of group g stand from firsts[g] up to firsts[g + 1].
    struct Grouped {
        Words firsts, nodes;

        /// Of these nodes, in their order, by keys that are less than `groups`.
        template <typename KeyOf>
        [[nodiscard]] static Grouped by(const Words& nodes, std::size_t groups, const KeyOf& keyOf);
        [[nodiscard]] std::size_t size() const { return firsts.size() - 1; }
        [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t group) const
        {
            return std::span(nodes).subspan(firsts[group], firsts[group + 1] - firsts[group]);
        }
    };

    /// Calls task(groups, arcs before them, worker) for ranges of groups with about equally many arcs.
    template <typename Task>
    void forEachRange(const NodeGraph& graph, const Grouped& groups, const Task& task);

    /// In a random order. The batches of a large graph each keep their nodes rising, for the caches.
    [[nodiscard]] Grouped batchesOf(const NodeGraph& graph, Words nodes);
    [[nodiscard]] Words refined(const NodeGraph& graph, const Words& communities, std::size_t count);
    [[nodiscard]] NodeGraph merged(const NodeGraph& graph, const Words& parts, std::size_t count);
    /// Splits communities into their connected pieces, and finds the modularity of those.
    [[nodiscard]] Words connectedPieces(const NodeGraph& graph, Words communities);

    Options m_options;
    Run& m_run;
    Random m_random;
    NodeGraph m_finest;
    double m_strength; ///< Of all nodes.
    ThreadTeam m_team;
    std::vector<LinkSums> m_sums; ///< For each thread.
    double m_modularity = 0;
    double m_coarseModularity = 0;
};

} // namespace spectau::graph
