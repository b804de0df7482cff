#pragma once

#include "base/shared_span.h"
#include "data/table.h"

#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace spectau {

/// A strength grows with the tie between two vertices, and a length with their distance.
enum class WeightKind : std::uint8_t { Unstated, Strength, Length };

/// What a column's heading says of its values: "distance" and "cost" are lengths, "score" and "count" strengths.
[[nodiscard]] WeightKind weightKindOf(std::string_view heading);

/// A column of text that sorts the edges into a few types, such as "activates" and "inhibits".
struct EdgeTypes {
    static constexpr std::size_t most = 60;

    std::vector<std::string> names{""}; ///< The first is that of the edges with no type.
    std::vector<std::uint8_t> of = {};

    /// Gives the next edge its type. Returns false, with nothing added, if that would make too many types.
    [[nodiscard]] bool add(std::string_view name);
    [[nodiscard]] Labels labels() const { return Labels(names).picked({of.begin(), of.end()}); }
};

/// Edges in the order of the file. Vertices are rows, from 0.
struct Edges {
    std::vector<std::uint32_t> from;
    std::vector<std::uint32_t> to;
    std::vector<double> weights;                                ///< Empty if the graph has none.
    std::map<std::string, std::vector<double>> attributes = {}; ///< Other numeric columns. NaN where an edge has none.
    std::map<std::string, EdgeTypes> types = {};
    WeightKind weightKind = WeightKind::Unstated;
    bool areWeightsChosen = false; ///< By --weights, and not just found in the file.

    /// Adds an edge the other way, with the same values.
    void addReverseOf(std::size_t edge);
    /// These edges, in this order, with all their values.
    [[nodiscard]] Edges picked(const std::vector<std::uint32_t>& edges) const;
    /// The one numeric column that is headed as this kind of weight and has such a value for every edge; else nothing.
    [[nodiscard]] std::optional<std::string> onlyColumnOf(WeightKind kind) const;
};

/// Compressed rows: the arcs of vertex v are those from offsets[v] up to offsets[v + 1], in the order of the edges.
struct Adjacency {
    SharedSpan<const std::uint32_t> offsets;
    SharedSpan<const std::uint32_t> neighbours;
    SharedSpan<const double> weights; ///< Empty if the graph has none.

    [[nodiscard]] std::uint32_t degree(std::size_t vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
    [[nodiscard]] std::span<const std::uint32_t> of(std::size_t vertex) const
    {
        return neighbours.subspan(offsets[vertex], degree(vertex));
    }
    [[nodiscard]] double weight(std::size_t arc) const { return weights.empty() ? 1.0 : weights[arc]; }
    /// For each arc, the vertex in whose list it stands.
    [[nodiscard]] std::vector<std::uint32_t> tails() const;
    /// The sum of the weights of its arcs.
    [[nodiscard]] double strength(std::size_t vertex) const
    {
        return weights.empty() ? degree(vertex)
                               : std::reduce(weights.begin() + offsets[vertex], weights.begin() + offsets[vertex + 1]);
    }
};

/// Loops and repeated edges are kept. An undirected edge is two arcs, and so is an undirected loop.
class Graph {
public:
    /// Throws InputError if the arcs do not fit 32-bit offsets.
    Graph(Labels ids, Edges edges, bool directed, std::vector<Annotation> annotations = {});

    [[nodiscard]] Graph withAnnotations(std::vector<Annotation> annotations) const;
    /// The same vertices, with other edges among them.
    [[nodiscard]] Graph withEdges(Edges edges) const;
    /// These vertices, whose rows rise, and the edges among them that weigh at least so much.
    [[nodiscard]] Graph subgraph(const std::vector<std::uint32_t>& rows, double leastWeight = -HUGE_VAL) const;

    /// The annotation that the user has brought to the graph to see it there. Empty if there is none.
    [[nodiscard]] const std::string& featured() const { return m_featured; }
    [[nodiscard]] Graph featuring(std::string annotation) const;

    /// Where a subgraph comes from, so that it can be drawn where it stood.
    struct Origin;
    /// Null for a graph that is no part of another.
    [[nodiscard]] const Origin* origin() const { return m_origin.get(); }

    [[nodiscard]] std::size_t vertexCount() const { return m_ids.size(); }
    [[nodiscard]] std::size_t edgeCount() const { return m_edges->from.size(); }
    [[nodiscard]] bool isDirected() const { return m_directed; }
    [[nodiscard]] bool isWeighted() const { return !m_edges->weights.empty(); }
    /// Of the arcs out of a vertex, or into it.
    [[nodiscard]] std::uint32_t largestDegree() const { return m_largestDegree; }
    /// 1 if it has no weights.
    [[nodiscard]] double leastWeight() const { return m_leastWeight; }
    [[nodiscard]] const Labels& ids() const { return m_ids; }
    /// Of the vertices. One that is called label holds their names.
    [[nodiscard]] const std::vector<Annotation>& annotations() const { return m_annotations; }
    /// Null if it has none of that name.
    [[nodiscard]] const Labels* annotation(std::string_view name) const;
    [[nodiscard]] const Edges& edges() const { return *m_edges; }
    [[nodiscard]] const Adjacency& out() const { return m_out; }
    [[nodiscard]] const Adjacency& in() const { return m_in; }

private:
    Labels m_ids;
    std::vector<Annotation> m_annotations;
    std::string m_featured;
    std::shared_ptr<const Edges> m_edges;
    bool m_directed;
    Adjacency m_out;
    Adjacency m_in;
    std::uint32_t m_largestDegree = 0;
    double m_leastWeight = 1;
    std::shared_ptr<const Origin> m_origin;
};

struct Graph::Origin {
    Graph whole;
    std::vector<std::uint32_t> rows;
};

} // namespace spectau
