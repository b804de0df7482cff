#pragma once

#include "cluster/points.h"

namespace spectau::cluster {

/// 1 if two sets of labels give the same partition, and about 0 if they agree only by chance.
[[nodiscard]] double adjustedRandIndex(const std::vector<std::uint32_t>& some,
                                       const std::vector<std::uint32_t>& others);

/// The distances within a random sample of at most 5,000 points.
class Silhouettes {
public:
    Silhouettes(const Subjects& subjects, Distance distance, std::uint64_t seed, Run& run);

    /// The mean of (b - a) / max(a, b), where a is a point's mean distance within its cluster, and b that to the
    /// nearest other one. A lone point counts as 0. `labels` has one for each surveyed point.
    [[nodiscard]] double meanOf(const std::vector<std::uint32_t>& labels, std::size_t k) const;

private:
    std::vector<std::uint32_t> m_sample;
    std::vector<std::vector<float>> m_toLater;
};

} // namespace spectau::cluster
