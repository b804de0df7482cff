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
        Hits,
        EdgeBetweenness,
        Statistics,
        Diffusion,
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

    enum class Arrangement : std::uint8_t { Forces, Circle, Layers };

    Algorithm algorithm = Algorithm::PageRank;
    std::string program = {};
    std::string programText = {};
    std::string assignments = {};
    std::string source = {};
    double damping = 0.85;
    double resolution = 1;
    std::optional<std::int64_t> samples = {};
    std::string column = {};
    double restart = 0.5;
    bool invertsWeights = false;
    Arrangement arrangement = Arrangement::Forces;
    bool isLinLog = false;
    double gravity = 1;
    double scale = 1;
    double rotation = 0;
    std::optional<std::int64_t> recordedSteps = {};
    Iteration iteration{.limit = Iteration::unlimited, .tolerance = 1e-8};

    void describe(Describer& describer);
};

/// Throws InputError for an unknown source, a weight that the algorithm cannot use, or a faulty program.
[[nodiscard]] Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::graph
