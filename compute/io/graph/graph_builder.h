#pragma once

#include "io/reader.h"
#include "io/text/fields.h"

#include <set>
#include <unordered_map>

namespace spectau::io {

/// Gathers what the reader of a graph file finds. Vertices keep the order in which they are first named.
class GraphBuilder {
public:
    /// The vertices are 1 to `count`, and so are named by their rows.
    void numberVertices(std::size_t count) { m_count = count; }
    /// Its row, which is added if it is new.
    std::uint32_t vertex(const std::string& id);
    [[nodiscard]] bool has(const std::string& id) const { return m_rows.contains(id); }
    [[nodiscard]] std::size_t vertexCount() const { return m_count; }
    [[nodiscard]] std::size_t edgeCount() const { return m_edges.from.size(); }

    void setAttribute(std::uint32_t row, const std::string& name, std::string text);

    void addEdge(std::uint32_t from, std::uint32_t to, bool isDirected);
    /// Of the last edge. One that gets none has the weight 1. Returns false unless the text is a finite number.
    [[nodiscard]] bool setWeight(std::string_view text);
    void setWeight(double weight);
    /// The same for text of a file. Throws InputError with its line.
    void setWeight(std::string_view word, const TextFile& file);
    /// Of the last edge. Text that is no number is its type, unless the edges have too many.
    void setEdgeAttribute(const std::string& name, std::string_view text);

    void setWeightKind(WeightKind kind) { m_edges.weightKind = kind; }

    /// How many edges have got no weight, though others have one.
    [[nodiscard]] std::size_t missingWeights() const { return m_weighted == 0 ? 0 : edgeCount() - m_weighted; }

    /// A graph with any directed edge is directed, and its undirected edges go both ways. Throws InputError if it has
    /// no vertex.
    [[nodiscard]] Graph build(const Input& input);

private:
    /// Each attribute takes room for every vertex or edge, however few have it.
    void checkAttributes();

    std::size_t m_values = 0;
    std::size_t m_count = 0;
    std::size_t m_weighted = 0;
    std::vector<std::string> m_ids;
    std::unordered_map<std::string, std::uint32_t> m_rows;
    std::vector<std::pair<std::string, std::vector<std::string>>> m_attributes;
    Edges m_edges;
    std::set<std::string> m_freeTexts; ///< Attributes of the edges that have too many values to be types.
    std::vector<bool> m_isDirected;
};

/// A word of a file as a whole number. Throws InputError with its line, and calls it `what`.
[[nodiscard]] std::size_t wholeNumber(std::string_view word, std::size_t least, std::size_t most, std::string_view what,
                                      const TextFile& file);

/// Memory is taken for every declared vertex, so a count far beyond what the file could use is not trusted.
[[nodiscard]] std::size_t declaredVertices(std::string_view word, const TextFile& file);

/// For a file that states no direction.
void assumeDirected(Input& input);

/// To be called on any graph that has been read. It applies --pairs-once, and where the direction was assumed it says
/// what the edges tell of that.
void settleDirection(Graph& graph, Input& input);

/// For a file in which so many edges lack the weight that the others have.
void assumeUnitWeights(std::size_t count, Input& input);

} // namespace spectau::io
