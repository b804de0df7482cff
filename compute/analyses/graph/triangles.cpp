// Triangles and clustering coefficients, in the simple undirected graph.

#include "analyses/graph/job.h"

#include <atomic>
#include <numeric>

namespace spectau::graph {
namespace {

/// Each edge points to its end of higher degree, so no list is longer than the root of twice the edges.
Values trianglesIn(const Adjacency& arcs, const Run& run)
{
    const std::size_t n = arcs.offsets.size() - 1;
    std::vector<std::uint32_t> offsets{0};
    std::vector<std::uint32_t> heads;
    heads.reserve(arcs.neighbours.size() / 2);
    for (std::uint32_t v = 0; v < n; ++v) {
        std::ranges::copy_if(arcs.of(v), std::back_inserter(heads), [&](std::uint32_t u) {
            return std::pair(arcs.degree(u), u) > std::pair(arcs.degree(v), v);
        });
        offsets.push_back(std::uint32_t(heads.size()));
    }
    const auto above = [&](std::size_t v) { return std::span(heads).subspan(offsets[v], offsets[v + 1] - offsets[v]); };

    std::vector<std::atomic<std::uint64_t>> counts(n);
    const std::size_t lanes = std::min(n, 4 * system::coreCount());
    parallelFor(lanes, [&](std::size_t lane) {
        std::vector<std::uint32_t> marks(n); // 1 for those above v, and one more for each triangle with v.
        for (std::size_t v = lane; v < n; v += lanes) {
            run.throwIfCancelled();
            for (const std::uint32_t u : above(v))
                marks[u] = 1;
            std::uint64_t own = 0;
            for (const std::uint32_t u : above(v)) {
                std::uint32_t found = 0;
                for (const std::uint32_t w : above(u)) {
                    const std::uint32_t closes = marks[w] != 0 ? 1 : 0;
                    marks[w] += closes;
                    found += closes;
                }
                marks[u] += found;
                own += found;
            }
            for (const std::uint32_t u : above(v))
                if (const std::uint32_t mark = std::exchange(marks[u], 0); mark > 1)
                    counts[u] += mark - 1;
            counts[v] += own;
        }
    });
    return {counts.begin(), counts.end()};
}

SummaryField totalOf(const Values& counts)
{
    return {"triangles", "Triangles",
            std::transform_reduce(counts.begin(), counts.end(), std::int64_t{0}, std::plus(), [](double count) {
                return std::int64_t(count);
            }) / 3};
}

} // namespace

Result triangles(const Job& job)
{
    const Values counts = trianglesIn(simpleArcs(job.graph, Sense::Both), job.run);
    return job.finished({{totalOf(counts)}, {job.vertices("Triangles", counts).build()}}, Weighing::Ignored);
}

Result clustering(const Job& job)
{
    const Adjacency arcs = simpleArcs(job.graph, Sense::Both);
    const Values counts = trianglesIn(arcs, job.run);
    Values shares(counts.size());
    double allPairs = 0;
    for (std::size_t v = 0; v < counts.size(); ++v) {
        const double pairs = arcs.degree(v) * (arcs.degree(v) - 1.0) / 2;
        shares[v] = pairs > 0 ? counts[v] / pairs : 0;
        allPairs += pairs;
    }
    return job.finished(
        {{{"mean_clustering", "Mean", std::reduce(shares.begin(), shares.end()) / double(shares.size())},
          {"transitivity", "Global ratio", std::reduce(counts.begin(), counts.end()) / std::max(allPairs, 1.0)},
          totalOf(counts)},
         {job.vertices("Clustering coefficient", shares).build()}},
        Weighing::Ignored);
}

} // namespace spectau::graph
