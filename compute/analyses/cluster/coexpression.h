#pragma once

#include "analyses/common/analysis.h"

namespace spectau::cluster {

/// Links the rows of a table that correlate. Its tables are `edges` and `thresholds`.
[[nodiscard]] Analysis coexpression();

/// The graph of such a table of edges. Its vertices are the linked rows, with their numbers in the attribute `row`.
[[nodiscard]] Graph networkOf(const Table& edges);

} // namespace spectau::cluster
