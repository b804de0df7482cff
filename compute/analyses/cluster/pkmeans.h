#pragma once

#include "analyses/cluster/lloyd.h"
#include "analyses/common/analysis.h"

namespace spectau::cluster {

/// How many centres beyond k the search may use for a while.
inline constexpr std::size_t deepestBreath = 5;

/// One search by PK-means. Its best particle stays with `lloyd`. `stage` spans its share of the job's progress.
/// Returns false if the last run of Lloyd steps met the iteration limit.
bool searchByPkMeans(Lloyd& lloyd, std::size_t k, bool isPlain, const Iteration& iteration, Random& random,
                     const Run& run, const std::function<void(double fraction, const std::string& name)>& stage);

} // namespace spectau::cluster
