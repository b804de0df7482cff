#pragma once

#include "analyses/cluster/assigner.h"

namespace spectau::cluster {

/// Moves single points to other clusters for as long as that lowers the sum of squares (Hartigan 1975). This goes on
/// where Lloyd's steps have settled, since it counts how both means shift. No cluster becomes empty.
/// `afterPass` is called when the labels are whole.
void applyHartiganMoves(Assigner& assigner, std::size_t k, std::vector<std::uint32_t>& labels,
                        const std::function<void()>& afterPass);

} // namespace spectau::cluster
