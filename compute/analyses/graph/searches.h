#pragma once

#include "analyses/graph/job.h"

/// Sums over the shortest paths from many vertices. Arcs that have weights have positive lengths.
namespace spectau::graph {

/// What one vertex reaches of the targets.
struct Reach {
    double count = 0, distances = 0, inverses = 0;

    void add(double many, double distance)
    {
        count += many;
        distances += many * distance;
        inverses += many / distance;
    }
};

struct PathSums {
    std::vector<Reach> reaches; ///< Of each vertex. None reaches itself.
    Values pairsAtHops = {};    ///< So many pairs are 1, 2, 3... hops apart. Empty for lengths.
};

/// The shortest paths that pass through each vertex and each arc, each weighted by its share among equally short ones.
struct Betweenness {
    Values ofVertices;
    Values ofArcs; ///< Empty unless it is asked for.
};

/// Tells of a long job after its first round, and reports on each.
class SearchProgress {
public:
    explicit SearchProgress(Run& run) : m_run(run) {}
    void report(double fraction);

private:
    Run& m_run;
    Stopwatch m_watch;
    bool m_hasEstimated = false;
};

// On the host's cores: searches.cpp.
[[nodiscard]] PathSums sumPathsOnHost(const Adjacency& in, const Words& targets, Run& run);
/// The graph is simple. Values are not finite if some paths are too many to count.
[[nodiscard]] Betweenness betweennessOnHost(const Adjacency& out, const Words& sources, bool ofArcs, Run& run);

// The same in hops, on the first device: device_searches.cpp. They give nothing where that cannot hold the graph, or
// for betweenness has no float64.
[[nodiscard]] device::Source pathSumsSource();
[[nodiscard]] device::Source betweennessSource();
[[nodiscard]] std::optional<PathSums> sumPathsOnDevice(const Adjacency& out, const Words& targets, Run& run);
[[nodiscard]] std::optional<Betweenness> betweennessOnDevice(const Adjacency& out, const Adjacency& in,
                                                             const Words& sources, bool ofArcs, Run& run);

/// All vertices, or a seeded sample of so many.
[[nodiscard]] Words sampledVertices(const Job& job, std::optional<std::int64_t> count);
/// On the job's processor, by length if the job uses weights, and else in hops.
[[nodiscard]] PathSums sumPaths(const Job& job, const Words& targets);
/// From those sums, which are over these targets.
[[nodiscard]] Result closenessFrom(const Job& job, const PathSums& sums, const Words& targets);

} // namespace spectau::graph
