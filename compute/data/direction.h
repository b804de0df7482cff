#pragma once

#include "data/graph.h"

/// What a list of edges says of its own direction.
namespace spectau {

enum class DirectionEvidence : std::uint8_t {
    Mirrored,  ///< Every edge has its reverse, as when an undirected network is listed both ways.
    Acyclic,   ///< No edge has its reverse, and there is no cycle, as when each pair is listed once and in order.
    OneWay,    ///< No edge has its reverse, but there are cycles.
    PartlyBack ///< Some edges have their reverse and some have none, as in most directed networks.
};

/// The evidence and what follows from it, as a sentence.
[[nodiscard]] std::string_view sentenceOn(DirectionEvidence evidence);

/// Of a directed graph. Loops count for nothing.
[[nodiscard]] DirectionEvidence directionEvidenceOf(const Graph& graph);

/// Whether each edge has one of the same weight that leads back.
[[nodiscard]] bool isMirrored(const Edges& edges);

/// Each edge that has a reverse is merged with it, and takes the mean of their weights.
[[nodiscard]] Edges withPairsOnce(const Edges& edges);

} // namespace spectau
