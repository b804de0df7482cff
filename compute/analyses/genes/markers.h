#pragma once

#include "analyses/genes/cell_counts.h"
#include "data/groups.h"

namespace spectau::genes {

/// Wilcoxon's test of each gene in each group of cells against all the other groups. Adds the tables `markers`,
/// `genes`, and for the best few, `marker_means` and `marker_shares`.
void addMarkers(Result& result, const CellCounts& counts, const Groups& groups, Run& run);

void writeMarkerMethods(Methods& methods);

} // namespace spectau::genes
