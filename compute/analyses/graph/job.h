#pragma once

#include "analyses/graph/algorithms.h"
#include "analyses/graph/traits.h"
#include "data/topology.h"

namespace spectau::graph {

using Values = std::vector<double>;
using Words = std::vector<std::uint32_t>;

/// Where an algorithm that has code for both does its heavy work.
enum class Processor : std::uint8_t { Host, Device };

/// What every algorithm is given, and the checks and tables that they share.
struct Job {
    Graph graph; ///< If it has weights and they are used, they are of the kind that the algorithm needs.
    const Parameters& parameters;
    Run& run;
    bool usesWeights = false;
    std::string useOfWeights = "none"; ///< For the summary.

    /// Settles what the algorithm makes of the graph's weights, and says so where that is a choice: weighing.cpp.
    [[nodiscard]] static Job of(const Graph& graph, const AlgorithmTraits& algorithm, const Parameters& parameters,
                                Run& run);

    /// The host's own threads are faster than a kernel on the same cores.
    [[nodiscard]] Processor processor() const
    {
        return run.devices().hasGpuShape() ? Processor::Device : Processor::Host;
    }

    /// By id, else by a label that no other has. Throws InputError, which names the flag.
    [[nodiscard]] std::uint32_t vertexNamed(const std::string& name, std::string_view flag) const;
    /// With a warning if none was given.
    [[nodiscard]] std::uint32_t source() const;

    /// Throws InputError, which names the edge, for a weight below 0, or at 0 unless that is allowed.
    void refuseNegativeWeights(std::string_view algorithm, bool allowsZero = true) const;
    void warnOfLimit() const;

    [[nodiscard]] TableBuilder vertices(const std::string& heading, Values values) const;
    /// The id of the first vertex with the highest value.
    [[nodiscard]] std::string topOf(const Values& values) const;
    /// That table, and the name of the top vertex.
    [[nodiscard]] Result ranked(const std::string& heading, Values values) const;
    /// The tables of the vertices' classes and of their sizes, and their count under `key`. `noun` is "component".
    [[nodiscard]] Result classified(const Classes& classes, const std::string& noun, const std::string& key) const;
    /// Adds the vertices' labels, what a weight meant, and the steps, if the algorithm has any.
    [[nodiscard]] Result finished(Result result, std::optional<std::size_t> steps = {}) const;
};

// Vertex programs, on the devices: programs.cpp.
[[nodiscard]] Result hops(const Job& job);
[[nodiscard]] Result distances(const Job& job);
[[nodiscard]] Result pageRank(const Job& job);
[[nodiscard]] Result eigenvector(const Job& job);
[[nodiscard]] Result hubsAndAuthorities(const Job& job);
[[nodiscard]] Result diffusion(const Job& job);
[[nodiscard]] Result components(const Job& job);
[[nodiscard]] Result usersProgram(const Job& job);

// centrality.cpp, communities.cpp, label_propagation.cpp, cohesion.cpp and statistics.cpp.
[[nodiscard]] Result betweenness(const Job& job);
[[nodiscard]] Result edgeBetweenness(const Job& job);
[[nodiscard]] Result closeness(const Job& job);
[[nodiscard]] Result louvain(const Job& job);
[[nodiscard]] Result labelPropagation(const Job& job);
[[nodiscard]] Result triangles(const Job& job);
[[nodiscard]] Result clustering(const Job& job);
[[nodiscard]] Result cores(const Job& job);
[[nodiscard]] Result statistics(const Job& job);

/// From how many vertices the statistics search: all, unless that would take more than some seconds.
[[nodiscard]] std::int64_t sourcesOfStatistics(const Graph& graph, const Parameters& parameters);

} // namespace spectau::graph
