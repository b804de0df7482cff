#pragma once

#include "data/groups.h"
#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

class Placements;

/// Something that each vertex has: an attribute from the file, a degree, or a result.
struct VertexValues {
    std::string name; ///< Unique, and the same from one run to the next.
    std::string heading;
    Numbers numbers = {};                       ///< Empty for text.
    Labels texts = {};                          ///< Empty for numbers that were computed.
    std::shared_ptr<const Groups> classes = {}; ///< If it sorts the vertices into a few kinds, or into communities.
    bool isResult = false;
    bool isCentrality = false; ///< It suits the sizes of vertices, and not their colours.
    std::string rankedBy = {}; ///< The column to rank the vertices by, if this one would mislead.

    [[nodiscard]] bool isMeasure() const { return !numbers.empty() && !(isResult && classes); }
    [[nodiscard]] std::string textAt(std::size_t vertex) const;
};

/// A number that each edge has.
struct EdgeValues {
    std::string name, heading;
    Numbers numbers;
};

/// A result that may go with a graph.
struct GraphResult {
    const pipeline::AnalysisRecord* record;
    bool isCurrent = true; ///< Else it was computed before the steps changed, and its vertices are found by their ids.
};

/// A graph with all that is known of its vertices. Copies share all that is large.
struct Vertices {
    Graph graph;
    std::vector<VertexValues> columns;
    std::shared_ptr<Placements> placements;
    std::vector<EdgeValues> edgeColumns = {}; ///< The results' first, then the weights and the file's others.

    /// With the degrees and the file's attributes.
    [[nodiscard]] static Vertices of(const Graph& graph);

    /// With the columns of these results first, in their order. One that lacks some of the vertices is passed over.
    [[nodiscard]] Vertices with(const std::vector<GraphResult>& results) const;

    /// Null if there is none.
    [[nodiscard]] const VertexValues* column(std::string_view name) const;
    /// The annotation that the graph features; null if there is none.
    [[nodiscard]] const VertexValues* featured() const;
    /// The labels, and the ids where those are blank.
    [[nodiscard]] std::string nameOf(std::size_t vertex) const;
    [[nodiscard]] ResultTable table() const;
};

/// The column of a result's table `vertices` by which they rank: "value", or where closeness would mislead "harmonic".
[[nodiscard]] std::string rankingColumnOf(const Result& result);

/// Whether a result gives each vertex a value, and so can join the columns of its graph.
[[nodiscard]] bool isOfVertices(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
