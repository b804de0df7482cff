#pragma once

#include "io/grid/grid.h"
#include "io/reader.h"

#include <map>

namespace spectau::io {

/// Which columns of a grid are what, if it lists edges, and what its comments say.
struct EdgeRoles {
    enum class Form : std::uint8_t {
        Columns,
        Dictionaries, ///< The ends are followed by NetworkX's {'weight': 5}.
        Lists,        ///< A vertex is followed by all its neighbours.
        Unclear,      ///< It could be lists, or edges with more words.
    };

    Match match = Match::No;
    Form form = Form::Columns;
    bool hasHeader = false;
    bool areEndsKnown = false; ///< An option or the headings name them.
    std::size_t from = 0;
    std::size_t to = 1;
    std::size_t width = 2; ///< The most fields that a line may have.
    std::optional<std::size_t> weight;
    std::optional<std::size_t> time;               ///< A third column with no heading that holds Unix times.
    std::optional<std::size_t> direction;          ///< The column that says Directed or Undirected.
    std::map<std::string, std::size_t> attributes; ///< Other numeric columns.
    std::map<std::string, std::size_t> types;      ///< Columns of text that have few values.
    bool isDirected = true;
    bool statesDirection = false;
    std::optional<std::size_t> declaredEdges;
    /// In a bipartite KONECT file, both columns count from 1. This is the size of the first side, or 0 if it is not
    /// given.
    std::optional<std::uint64_t> firstSide;

    /// Throws InputError for an option that names no columns of this grid.
    [[nodiscard]] static EdgeRoles of(const Grid& grid, const Input& input);

    /// Records the roles, and says what was guessed or passed over.
    void report(const Grid& grid, Input& input) const;
};

/// Whether the rows and columns of a grid name the same vertices, or it is a bare square of numbers.
[[nodiscard]] bool isAdjacencyMatrix(const Grid& grid, const ReadOptions& options);

} // namespace spectau::io
