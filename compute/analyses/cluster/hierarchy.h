#pragma once

#include "analyses/cluster/cluster.h"

namespace spectau::cluster {

[[nodiscard]] bool ordersOptimally(const Parameters& parameters, std::size_t leaves);

[[nodiscard]] Tree treeOf(const ClusterInput& input, const Parameters& parameters, Run& run);

/// Adds the tables `merges` and `order`, with `prefix` before their names and `remark` after their titles.
void addTreeTables(Result& result, const Tree& tree, const ClusterInput& input, const std::string& prefix,
                   std::string_view remark = {});

} // namespace spectau::cluster
