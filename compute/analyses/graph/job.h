#pragma once

#include "analyses/graph/algorithms.h"
#include "data/topology.h"

namespace spectau::graph {

using Values = std::vector<double>;

/// What an algorithm makes of a weight.
enum class Weighing : std::uint8_t { Ignored, Length, Strength, ByProgram };

/// What every algorithm is given, and the checks and tables that they share.
struct Job {
    const Graph& graph;
    const Parameters& parameters;
    Run& run;

    /// By id, else by a label that no other has. Throws InputError, which names the flag.
    [[nodiscard]] std::uint32_t vertexNamed(const std::string& name, std::string_view flag) const;
    /// With a warning if none was given.
    [[nodiscard]] std::uint32_t source() const;

    /// Throws InputError, which names the edge, for a weight below 0, or at 0 unless that is allowed.
    void refuseNegativeWeights(std::string_view algorithm, bool allowsZero = true) const;
    void warnOfLimit() const;

    [[nodiscard]] TableBuilder vertices(const std::string& heading, Values values) const;
    /// That table, and the name of the top vertex.
    [[nodiscard]] Result ranked(const std::string& heading, Values values) const;
    /// The tables of the vertices' classes and of their sizes, and their count under `key`. `noun` is "component".
    [[nodiscard]] Result classified(const Classes& classes, const std::string& noun, const std::string& key) const;
    /// Adds the vertices' labels, what a weight meant, and the steps, if the algorithm has any.
    [[nodiscard]] Result finished(Result result, Weighing weighing, std::optional<std::size_t> steps = {}) const;
};

// Vertex programs, on the devices: programs.cpp.
[[nodiscard]] Result hops(const Job& job);
[[nodiscard]] Result distances(const Job& job);
[[nodiscard]] Result pageRank(const Job& job);
[[nodiscard]] Result eigenvector(const Job& job);
[[nodiscard]] Result components(const Job& job);
[[nodiscard]] Result usersProgram(const Job& job);

// On the host: centrality.cpp, communities.cpp and triangles.cpp.
[[nodiscard]] Result betweenness(const Job& job);
[[nodiscard]] Result closeness(const Job& job);
[[nodiscard]] Result louvain(const Job& job);
[[nodiscard]] Result labelPropagation(const Job& job);
[[nodiscard]] Result triangles(const Job& job);
[[nodiscard]] Result clustering(const Job& job);

} // namespace spectau::graph
