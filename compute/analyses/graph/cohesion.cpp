#include "analyses/graph/cohesion.h"

#include <atomic>
#include <numeric>

namespace spectau::graph {
namespace {

/// Each edge points to its end of higher degree, so no list is longer than the root of twice the edges.
Adjacency upwardArcsOf(const Adjacency& arcs)
{
    Words offsets{0};
    Words heads;
    heads.reserve(arcs.neighbours.size() / 2);
    for (std::uint32_t v = 0; v + 1 < arcs.offsets.size(); ++v) {
        std::ranges::copy_if(arcs.of(v), std::back_inserter(heads), [&](std::uint32_t u) {
            return std::pair(arcs.degree(u), u) > std::pair(arcs.degree(v), v);
        });
        offsets.push_back(std::uint32_t(heads.size()));
    }
    return {SharedSpan<const std::uint32_t>(std::move(offsets)), SharedSpan<const std::uint32_t>(std::move(heads)), {}};
}

bool fitsOn(const device::DeviceGroup& devices, const Adjacency& arcs)
{
    const device::MemoryFootprint room = devices.room();
    return arcs.neighbours.size_bytes() + 6 * arcs.offsets.size_bytes() <= std::min(room.all, room.largestBuffer);
}

Values trianglesOnDevice(const Adjacency& upward, Run& run)
{
    device::DeviceSession& session = run.devices().cut(1).front().session;
    const std::size_t edges = upward.neighbours.size();
    const auto counts = session.allocate<std::uint32_t>(upward.offsets.size() - 1);
    counts.clear();
    double work = 0;
    for (std::size_t v = 0; v < counts.size(); ++v)
        work += 16 * std::pow(upward.degree(v), 2);
    session.build(cohesionSource())
        .launch("countTriangles", session.over(edges, 200).doing(work), edges,
                session.share(SharedSpan<const std::uint32_t>(upward.tails())), session.share(upward.offsets),
                session.share(upward.neighbours), counts);
    const Words found = counts.read();
    return {found.begin(), found.end()};
}

Values trianglesOnHost(const Adjacency& upward, const Run& run)
{
    const std::size_t n = upward.offsets.size() - 1;
    std::vector<std::atomic<std::uint64_t>> counts(n);
    const std::size_t lanes = std::min(n, 4 * system::coreCount());
    parallelFor(lanes, [&](std::size_t lane) {
        std::vector<std::uint32_t> marks(n); // 1 for those above v, and one more for each triangle with v.
        for (std::size_t v = lane; v < n; v += lanes) {
            run.throwIfCancelled();
            for (const std::uint32_t u : upward.of(v))
                marks[u] = 1;
            std::uint64_t own = 0;
            for (const std::uint32_t u : upward.of(v)) {
                std::uint32_t found = 0;
                for (const std::uint32_t w : upward.of(u)) {
                    const std::uint32_t closes = marks[w] != 0 ? 1 : 0;
                    marks[w] += closes;
                    found += closes;
                }
                marks[u] += found;
                own += found;
            }
            for (const std::uint32_t u : upward.of(v))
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

device::Source cohesionSource()
{
    return {{"graph/cohesion.cl"}};
}

Values trianglesIn(const Adjacency& arcs, Processor processor, Run& run)
{
    const Adjacency upward = upwardArcsOf(arcs);
    const bool fits = fitsOn(run.devices(), arcs);
    return processor == Processor::Device && fits ? trianglesOnDevice(upward, run) : trianglesOnHost(upward, run);
}

Words coresIn(const Adjacency& arcs, Run& run)
{
    const std::size_t n = arcs.offsets.size() - 1;
    device::DeviceSession& session = run.devices().cut(1).front().session;
    const device::Program program = session.build(cohesionSource());
    const auto offsets = session.share(arcs.offsets);
    const auto neighbours = session.share(arcs.neighbours);
    const auto words = [&](std::size_t count) { return session.allocate<std::uint32_t>(count); };
    const auto degrees = words(n), below = words(n), answer = words(1);
    auto list = words(n), next = words(n);
    Words initial(n);
    for (std::size_t v = 0; v < n; ++v)
        initial[v] = arcs.degree(v);
    degrees.write(initial);
    for (std::uint32_t core = 0;; ++core) {
        answer.write(Words{UINT32_MAX});
        program.launch("findCore", session.over(n), n, degrees, core, answer);
        core = answer.read()[0];
        if (core == UINT32_MAX)
            return degrees.read();
        answer.clear();
        program.launch("listCore", session.over(n), n, degrees, core, list, answer);
        for (std::size_t count = answer.read()[0]; count > 0; count = answer.read()[0]) {
            run.throwIfCancelled();
            answer.clear();
            program.launch("peelCore", session.over(count, 200 * (1 + core)), count, list, offsets, neighbours, core,
                           degrees, below, next, answer);
            std::swap(list, next);
        }
    }
}

Result cores(const Job& job)
{
    const Adjacency arcs = simpleArcs(job.graph, Sense::Both);
    const Words numbers = fitsOn(job.run.devices(), arcs) ? coresIn(arcs, job.run) : coreNumbers(job.graph);
    return job.finished({{{"degeneracy", "Highest core", std::int64_t(std::ranges::max(numbers))}},
                         {job.vertices("Core number", {numbers.begin(), numbers.end()}).build()}});
}

Result triangles(const Job& job)
{
    const Values counts = trianglesIn(simpleArcs(job.graph, Sense::Both), job.processor(), job.run);
    return job.finished({{totalOf(counts)}, {job.vertices("Triangles", counts).build()}});
}

Result clustering(const Job& job)
{
    const Adjacency arcs = simpleArcs(job.graph, Sense::Both);
    const Values counts = trianglesIn(arcs, job.processor(), job.run);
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
         {job.vertices("Clustering coefficient", shares).build()}});
}

} // namespace spectau::graph
