// The host's side of kernels/graph/path_sums.cl and betweenness.cl.

#include "analyses/graph/searches.h"

#include <cmath>
#include <numeric>

namespace spectau::graph {
namespace {

constexpr std::size_t wordsOfVertex = 8;
constexpr int inverseBits = 38;
constexpr std::size_t sourcesInBatch = 32;
/// The sums of inverses, and the count of one level's new bits, must not overflow.
constexpr std::size_t mostVerticesOnDevice = (1 << 24) - 1;

bool hasRoomFor(const device::DeviceGroup& devices, std::size_t all, std::size_t largestBuffer)
{
    return all <= devices.room().all && largestBuffer <= devices.room().largestBuffer;
}

} // namespace

device::Source pathSumsSource()
{
    return {{"graph/path_sums.cl"}, {{"WORDS", wordsOfVertex}, {"INVERSE_BITS", inverseBits}}};
}

device::Source betweennessSource()
{
    return {.files = {"graph/betweenness.cl"}, .constants = {{"BATCH", sourcesInBatch}}, .usesDoubles = true};
}

std::optional<PathSums> sumPathsOnDevice(const Adjacency& out, const Words& targets, Run& run)
{
    struct WholeReach {
        std::uint64_t count, distances, inverses;
    };
    const std::size_t n = out.offsets.size() - 1;
    const std::size_t items = n * wordsOfVertex;
    const std::size_t lists = out.neighbours.size_bytes();
    if (n > mostVerticesOnDevice || !hasRoomFor(run.devices(), 40 * items + lists + 4096, std::max(24 * items, lists)))
        return std::nullopt;
    device::DeviceSession& session = run.devices().cut(1).front().session;
    const device::Program program = session.build(pathSumsSource());
    const auto offsets = session.share(out.offsets);
    const auto neighbours = session.share(out.neighbours);
    const auto batch = session.allocate<std::uint32_t>(32 * wordsOfVertex);
    const auto seen = session.allocate<std::uint32_t>(items);
    const std::array fronts{session.allocate<std::uint32_t>(items), session.allocate<std::uint32_t>(items)};
    const auto reaches = session.allocate<WholeReach>(items);
    const auto found = session.allocate<std::uint32_t>(1);
    reaches.clear();
    const device::Grid grid = session.over(items, 32).doing(4.0 * double(wordsOfVertex * out.neighbours.size()));

    PathSums sums{std::vector<Reach>(n)};
    SearchProgress progress(run);
    for (std::size_t first = 0; first < targets.size(); first += batch.size()) {
        const std::size_t count = std::min(batch.size(), targets.size() - first);
        batch.write(std::span(targets).subspan(first, count));
        seen.clear();
        fronts[0].clear();
        program.launch("plantTargets", session.over(count), count, batch, seen, fronts[0]);
        for (std::uint32_t level = 1;; ++level) {
            run.throwIfCancelled();
            found.clear();
            program.launch("widenSearches", grid, n, offsets, neighbours, level, fronts[1 - level % 2],
                           fronts[level % 2], seen, reaches, found);
            const std::uint32_t pairs = found.read()[0];
            if (pairs == 0)
                break;
            sums.pairsAtHops.resize(std::max<std::size_t>(sums.pairsAtHops.size(), level));
            sums.pairsAtHops[level - 1] += pairs;
        }
        progress.report(double(first + count) / double(targets.size()));
    }
    for (std::size_t i = 0; const WholeReach& word : reaches.read()) {
        Reach& reach = sums.reaches[i++ / wordsOfVertex];
        reach.count += double(word.count);
        reach.distances += double(word.distances);
        reach.inverses += std::ldexp(double(word.inverses), -inverseBits);
    }
    return sums;
}

std::optional<Betweenness> betweennessOnDevice(const Adjacency& out, const Adjacency& in, const Words& sources,
                                               bool ofArcs, Run& run)
{
    const std::size_t n = out.offsets.size() - 1;
    const std::size_t items = n * sourcesInBatch;
    const std::size_t arcs = out.neighbours.size();
    device::DeviceSession& session = run.devices().cut(1).front().session;
    if (!session.device().hasDoubles ||
        !hasRoomFor(run.devices(), 45 * items + 20 * arcs + 4096, 8 * std::max(items, arcs)))
        return std::nullopt;
    const device::Program program = session.build(betweennessSource());
    const std::array outward{session.share(out.offsets), session.share(out.neighbours)};
    const std::array inward{session.share(in.offsets), session.share(in.neighbours)};
    const auto tails = session.share(SharedSpan<const std::uint32_t>(ofArcs ? out.tails() : Words()));
    const auto batch = session.allocate<std::uint32_t>(sourcesInBatch);
    const auto depths = session.allocate<std::uint32_t>(items);
    const auto found = session.allocate<std::uint32_t>(1);
    const auto values = [&] { return session.allocate<double>(items); };
    const auto paths = values(), shares = values(), sums = values();
    const std::array fronts{values(), values()};
    const auto arcSums = session.allocate<double>(ofArcs ? std::max<std::size_t>(arcs, 1) : 1);
    sums.clear();
    arcSums.clear();
    const device::Grid grid = session.over(items, 32).doing(4.0 * double(sourcesInBatch * arcs));

    SearchProgress progress(run);
    for (std::size_t first = 0; first < sources.size(); first += sourcesInBatch) {
        const std::size_t count = std::min(sourcesInBatch, sources.size() - first);
        Words some(sourcesInBatch, Labels::none);
        std::copy_n(&sources[first], count, some.begin());
        batch.write(some);
        program.launch("plantSources", session.over(items), n, batch, depths, paths, fronts[0]);
        std::uint32_t level = 0;
        for (bool goesOn = true; goesOn; goesOn = found.read()[0] != 0) {
            run.throwIfCancelled();
            ++level;
            found.clear();
            program.launch("countPaths", grid, n, inward[0], inward[1], level, fronts[1 - level % 2], fronts[level % 2],
                           depths, paths, found);
        }
        // The level that found nothing has left its front clear.
        while (--level > 0)
            program.launch("addShares", grid, n, outward[0], outward[1], level, fronts[1 - level % 2],
                           fronts[level % 2], depths, paths, shares, sums);
        if (ofArcs)
            program.launch("addArcShares", session.over(arcs, 64).doing(grid.work), arcs, tails, outward[1], depths,
                           paths, shares, arcSums);
        progress.report(double(first + count) / double(sources.size()));
    }
    Betweenness all{Values(n), arcSums.read()};
    all.ofArcs.resize(ofArcs ? arcs : 0);
    for (std::size_t i = 0; const double sum : sums.read())
        all.ofVertices[i++ / sourcesInBatch] += sum;
    return all;
}

} // namespace spectau::graph
