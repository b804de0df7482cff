#pragma once

#include "analyses/graph/job.h"

namespace spectau::graph {

/// The tables of the vertices, of the communities and of the links between those. Vertices with one key are one
/// community.
[[nodiscard]] Result communityResult(const Job& job, const Words& keys, double resolution, std::size_t steps);

/// The graph of communities, from the table `links`.
[[nodiscard]] Dataset graphOfLinks(const Table& links);
/// Whether it is such a graph, or a part of one. Its ids are the numbers of the communities, and it features their
/// sizes.
[[nodiscard]] bool isOfCommunities(const Graph& graph);

} // namespace spectau::graph
