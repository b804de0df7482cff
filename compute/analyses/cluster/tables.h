#pragma once

#include "analyses/common/observations.h"

namespace spectau::cluster {

/// The result for a label of each surveyed row, from 0 to k - 1. Clusters are numbered by falling size.
/// Centroids and the error are computed anew, in float64, from the observations and these labels.
[[nodiscard]] Result tabulate(const Observations& observations, const Survey& survey,
                              const std::vector<std::uint32_t>& labels, std::size_t k, std::int64_t steps,
                              const device::DeviceGroup& devices);

} // namespace spectau::cluster
