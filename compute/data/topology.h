#pragma once

#include "base/summary.h"
#include "data/graph.h"

/// What follows from a graph's edges alone, for steps, summaries and algorithms alike.
namespace spectau {

/// Disjoint sets of vertices. The root of each is its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count);

    [[nodiscard]] std::uint32_t rootOf(std::uint32_t vertex);
    /// Returns whether they were apart.
    bool unite(std::uint32_t a, std::uint32_t b);
    /// Joins a root's set to another root, which stays one.
    void attach(std::uint32_t root, std::uint32_t to) { m_parents[root] = to; }
    [[nodiscard]] std::vector<std::uint32_t> roots();

private:
    std::vector<std::uint32_t> m_parents;
};

/// Vertices in classes that count from 0, largest first; of equal ones, that with the earliest vertex.
struct Classes {
    std::vector<std::uint32_t> of;
    std::vector<std::uint32_t> sizes;

    /// Vertices with the same key are one class. Keys are less than the number of vertices.
    [[nodiscard]] static Classes byKey(std::vector<std::uint32_t> keys);

    /// The vertices, class after class.
    [[nodiscard]] std::vector<std::uint32_t> members() const;
    [[nodiscard]] std::vector<double> sumsOf(const std::vector<double>& values) const;
};

enum class Sense : std::uint8_t { Out, In, Both };
/// What becomes of the weights of repeated edges. For a sum, an edge without a weight counts 1.
enum class Merging : std::uint8_t { NoWeights, Least, Sum };

/// Without loops and repeats, and with each vertex's neighbours rising.
[[nodiscard]] Adjacency simpleArcs(const Graph& graph, Sense sense, Merging merging = Merging::NoWeights);

[[nodiscard]] Classes weakComponents(const Graph& graph);
[[nodiscard]] Classes strongComponents(const Graph& graph);

/// In the simple undirected graph.
[[nodiscard]] std::vector<std::uint32_t> coreNumbers(const Graph& graph);

/// Loops, repeats, density, reciprocity and components. The two shares are of the simple graph.
[[nodiscard]] Summary overviewOf(const Graph& graph);

/// Each vertex's degree, strength and the like: a name, a heading and the values.
struct VertexColumn {
    std::string name, heading;
    std::vector<double> values;
};
[[nodiscard]] std::vector<VertexColumn> degreesOf(const Graph& graph);

} // namespace spectau
