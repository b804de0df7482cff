#pragma once

#include "analyses/cluster/pairs.h"
#include "analyses/cluster/tree.h"

namespace spectau::cluster {

enum class Linkage : std::uint8_t { Average, Complete, Single, Ward };

/// Agglomerative clustering. Warns of pairs that share too few cells, which it calls by `noun`.
/// Throws InputError if the linkage needs a matrix of distances that the memory cannot hold.
[[nodiscard]] Tree agglomerate(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run);

/// Throws InputError if the memory cannot hold what that needs.
void orderOptimally(Tree& tree, const DistanceInput& input, Run& run);

} // namespace spectau::cluster
