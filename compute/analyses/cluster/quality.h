#pragma once

#include "analyses/cluster/points.h"

namespace spectau::cluster {

/// 1 if two sets of labels give the same partition, and about 0 if they agree only by chance.
[[nodiscard]] double adjustedRandIndex(const std::vector<std::uint32_t>& some,
                                       const std::vector<std::uint32_t>& others);

/// How well a partition fits.
struct Quality {
    /// The mean of (b - a) / max(a, b), where a is a point's mean distance within its cluster, and b that to the
    /// nearest other one. A lone point counts as 0.
    double silhouette;
    /// How far the two least distinct clusters stand apart, over what cutting an even spread of points in two would
    /// give. Above 1 there is a valley between every two clusters. NaN if all are lone points.
    double separation;
};

/// Judges partitions by the distances within a random sample of at most 5,000 points.
class PartitionJudge {
public:
    PartitionJudge(const ClusterInput& input, Distance distance, std::uint64_t seed, Run& run);

    /// `labels` has one for each surveyed point.
    [[nodiscard]] Quality of(const std::vector<std::uint32_t>& labels, std::size_t k) const;

private:
    Distance m_distance;
    std::vector<std::uint32_t> m_sample;
    std::vector<std::vector<float>> m_toLater;
};

} // namespace spectau::cluster
