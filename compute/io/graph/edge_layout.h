#pragma once

#include "io/reader.h"
#include "io/text/fields.h"

#include <map>

namespace spectau::io {

/// What the first lines of an edge list say about it.
struct EdgeLayout {
    static constexpr std::string_view commentMarks = "#%";

    Match match = Match::No;
    Dialect dialect;
    std::string_view body;  ///< From the first edge on.
    std::string_view stray; ///< A line before the data that was skipped.
    std::string_view guessedHeader;
    std::string_view unused; ///< A word after the two ends, in a file with no header and blanks for a separator.
    std::size_t from = 0;
    std::size_t to = 1;
    std::size_t width = 2; ///< The most fields that a line may have.
    std::optional<std::size_t> weight;
    std::optional<std::size_t> type;               ///< The column that says Directed or Undirected.
    std::map<std::string, std::size_t> attributes; ///< Other numeric columns.
    bool isDirected = true;
    bool statesDirection = false;
    std::optional<std::size_t> declaredEdges;
    bool isKonect = false;
    /// In a bipartite KONECT file, both columns count from 1. This is the size of the first side, or 0 if it is not
    /// given.
    std::optional<std::uint64_t> firstSide;

    [[nodiscard]] static EdgeLayout of(const Input& input);
};

} // namespace spectau::io
