#pragma once

#include "analyses/cluster/linkage.h"
#include "analyses/common/analysis.h"

namespace spectau::cluster {

struct Parameters {
    enum class Method : std::uint8_t { PkMeans, KMeans, Hierarchical, PlainPkMeans };
    enum class LeafOrder : std::uint8_t { Optimal, Tree };
    enum class Answer : std::uint8_t { Yes, No };

    std::int64_t clusters = 0;
    Method method = Method::PkMeans;
    Distance distance = Distance::Euclidean;
    Linkage linkage = Linkage::Average;
    Orientation orientation = Orientation::Rows;
    std::optional<LeafOrder> leafOrder = {};
    std::optional<Answer> secondTree = {};
    std::optional<std::int64_t> restarts = {};
    Iteration iteration{.limit = Iteration::unlimited, .tolerance = 0};

    void describe(Describer& describer);
};

/// Clusters a table's rows or columns, or a cube's pixels. Distances run over each point's observed cells.
/// Throws InputError if there are fewer distinct points than clusters.
[[nodiscard]] Result findClusters(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

/// Tries a range of numbers of clusters.
[[nodiscard]] Analysis clusterSweep();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::cluster
