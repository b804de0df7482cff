#pragma once

#include "analysis/analysis.h"

namespace spectau::graph {

struct Parameters {
    enum class Algorithm : std::uint8_t { Bfs, Sssp, PageRank, Components };

    Algorithm algorithm = Algorithm::PageRank;
    std::string source = {};
    double damping = 0.85;
    Iteration iteration{.limit = Iteration::unlimited, .tolerance = 1e-8};

    void describe(Describer& describer);
};

/// Runs one of the built-in vertex programs.
/// Throws InputError for an unknown source, a negative cycle, or a negative weight in PageRank.
[[nodiscard]] Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary);

} // namespace spectau::graph
