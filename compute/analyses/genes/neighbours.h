#pragma once

#include "analyses/cluster/pairs.h"
#include "data/graph.h"

namespace spectau::genes {

/// Each point's nearest others, exactly, from the nearest: `count` for each in turn, with their distances.
[[nodiscard]] std::vector<cluster::Near> nearestNeighboursOf(const Array& points, std::size_t count, Run& run);

/// UMAP's weights (McInnes, Healy and Melville 2018). Those of a point fall from 1 and sum to log2(count + 1), and the
/// two of a pair are joined as chances are.
[[nodiscard]] Graph fuzzyGraphOf(const std::vector<cluster::Near>& neighbours, std::size_t count);

} // namespace spectau::genes
