#pragma once

#include "analyses/common/analysis.h"

namespace spectau::graph {

struct Parameters {
    enum class Algorithm : std::uint8_t {
        Louvain,
        LabelPropagation,
        PageRank,
        Degree,
        Betweenness,
        Closeness,
        Eigenvector,
        Bfs,
        Sssp,
        Components,
        StrongComponents,
        Cores,
        Triangles,
        Clustering,
        Layout,
        Program
    };

    Algorithm algorithm = Algorithm::PageRank;
    std::string program = {};
    std::string programText = {};
    std::string assignments = {};
    std::string source = {};
    double damping = 0.85;
    double resolution = 1;
    std::optional<std::int64_t> samples = {};
    bool isLinLog = false;
    std::optional<std::int64_t> recordedSteps = {};
    Iteration iteration{.limit = Iteration::unlimited, .tolerance = 1e-8};

    void describe(Describer& describer);
};

/// Throws InputError for an unknown source, a weight that the algorithm cannot use, or a faulty program.
[[nodiscard]] Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::graph
