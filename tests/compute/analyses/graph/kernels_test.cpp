// The kernels of paths, triangles, cores and communities, and the host's own code for them, against plain references.

#include "analyses/graph/cohesion.h"
#include "analyses/graph/leiden.h"
#include "analyses/graph/searches.h"
#include "support/devices.h"
#include "support/graphs.h"
#include "support/registry.h"

#include <numeric>
#include <set>

namespace spectau::test {
namespace {

using graph::Values;
using graph::Words;

Words everyVertex(std::size_t count)
{
    Words vertices(count);
    std::iota(vertices.begin(), vertices.end(), 0);
    return vertices;
}

/// The hops and the number of shortest paths from each vertex to each other.
std::pair<std::vector<Values>, std::vector<Values>> allShortestPaths(const Adjacency& arcs)
{
    const std::size_t n = arcs.offsets.size() - 1;
    std::vector hops(n, Values(n, HUGE_VAL));
    std::vector paths(n, Values(n));
    for (std::size_t s = 0; s < n; ++s) {
        hops[s][s] = 0;
        paths[s][s] = 1;
        for (int level = 0; std::ranges::count(hops[s], level) > 0; ++level) {
            for (std::size_t v = 0; v < n; ++v) {
                for (const std::uint32_t u : arcs.of(v)) {
                    if (hops[s][v] == level && hops[s][u] > level) {
                        hops[s][u] = level + 1;
                        paths[s][u] += paths[s][v];
                    }
                }
            }
        }
    }
    return {hops, paths};
}

} // namespace

class GraphKernelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void pathsAreSummedOverSeveralBatches()
    {
        constexpr std::size_t n = 263;
        const Graph graph = graphOf(n, randomEdges(n, 400, 3), true);
        const Adjacency out = simpleArcs(graph, Sense::Out);
        const std::vector<Values> hops = allShortestPaths(out).first;
        device::DeviceGroup devices = currentDevices();
        Run run(devices, {});
        for (const graph::PathSums& sums :
             {graph::sumPathsOnDevice(out, everyVertex(n), run).value_or(graph::PathSums()),
              graph::sumPathsOnHost(simpleArcs(graph, Sense::In), everyVertex(n), run)}) {
            Values pairs;
            QCOMPARE(sums.reaches.size(), n);
            for (std::size_t v = 0; v < n; ++v) {
                double count = 0, distances = 0, inverses = 0;
                for (const double far : hops[v]) {
                    if (far == 0 || std::isinf(far))
                        continue;
                    std::tie(count, distances, inverses) = std::tuple(count + 1, distances + far, inverses + 1 / far);
                    pairs.resize(std::max(pairs.size(), std::size_t(far)));
                    ++pairs[std::size_t(far) - 1];
                }
                QCOMPARE(sums.reaches[v].count, count);
                QCOMPARE(sums.reaches[v].distances, distances);
                QCOMPARE_LE(std::abs(sums.reaches[v].inverses - inverses), 1e-9 * inverses);
            }
            QCOMPARE(sums.pairsAtHops, pairs);
        }
    }

    void betweennessFollowsItsDefinition()
    {
        constexpr std::size_t n = 37;
        for (const bool isDirected : {true, false}) {
            const Graph graph = graphOf(n, randomEdges(n, 80, 5), isDirected);
            const Adjacency out = simpleArcs(graph, Sense::Out);
            const auto [hops, paths] = allShortestPaths(out);
            const Words tails = out.tails();
            graph::Betweenness expected{Values(n), Values(tails.size())};
            for (std::size_t s = 0; s < n; ++s) {
                for (std::size_t t = 0; t < n; ++t) {
                    for (std::size_t arc = 0; arc < tails.size() && paths[s][t] > 0; ++arc) {
                        const std::uint32_t v = tails[arc], u = out.neighbours[arc];
                        const double share =
                            hops[s][v] + 1 + hops[u][t] == hops[s][t] ? paths[s][v] * paths[u][t] / paths[s][t] : 0;
                        expected.ofArcs[arc] += share;
                        expected.ofVertices[u] += u != t ? share : 0;
                    }
                }
            }
            device::DeviceGroup devices = currentDevices();
            Run run(devices, {});
            const auto onDevice =
                graph::betweennessOnDevice(out, simpleArcs(graph, Sense::In), everyVertex(n), true, run);
            QCOMPARE(onDevice.has_value(), hasDoubles());
            const graph::Betweenness onHost = graph::betweennessOnHost(out, everyVertex(n), true, run);
            for (const graph::Betweenness& found : {onDevice.value_or(onHost), onHost}) {
                QCOMPARE_LT(relativeDistance(found.ofVertices, expected.ofVertices), 1e-13);
                QCOMPARE_LT(relativeDistance(found.ofArcs, expected.ofArcs), 1e-13);
            }
        }
    }

    void trianglesAndCoresAreCounted()
    {
        // The chain at the end is longer than one item peels in one launch.
        const std::size_t n = isSimulated() ? 131 + 40 : 131 + 9000;
        Arcs edges = randomEdges(131, 700, 7);
        for (std::size_t v = 131; v < n; ++v)
            edges.push_back({v - 1, v, 1});
        const Adjacency arcs = simpleArcs(graphOf(n, edges, false), Sense::Both);
        Values triangles(n);
        for (std::size_t v = 0; v < n; ++v)
            for (const std::uint32_t u : arcs.of(v))
                for (const std::uint32_t w : arcs.of(v))
                    triangles[v] += u < w && std::ranges::count(arcs.of(u), w) > 0 ? 1 : 0;
        // The k-core is what stays when vertices with fewer neighbours go, for as long as there are any.
        Words cores(n);
        std::set<std::uint32_t> left;
        std::ranges::copy(everyVertex(n), std::inserter(left, left.end()));
        for (std::uint32_t core = 1; !left.empty(); ++core) {
            for (std::size_t before = 0; std::exchange(before, left.size()) != left.size();)
                for (auto v = std::uint32_t(n); v-- > 0;)
                    if (std::ranges::count_if(arcs.of(v), [&](std::uint32_t u) { return left.contains(u); }) < core)
                        left.erase(v);
            for (const std::uint32_t v : left)
                cores[v] = core;
        }
        device::DeviceGroup devices = currentDevices();
        Run run(devices, {});
        QCOMPARE(graph::trianglesIn(arcs, graph::Processor::Device, run), triangles);
        QCOMPARE(graph::trianglesIn(arcs, graph::Processor::Host, run), triangles);
        QCOMPARE(graph::coresIn(arcs, run), cores);
    }

    void eachNodeFindsItsBestCommunity()
    {
        constexpr std::size_t n = 131;
        const Adjacency arcs = simpleArcs(graphOf(n, randomEdges(n, 500, 9, 1), false), Sense::Both, Merging::Sum);
        std::vector<float> strengths(n);
        graph::Membership membership{Words(n), Values(n), 0};
        for (std::uint32_t v = 0; v < n; ++v)
            membership.totals[membership.of[v] = v % 11] += strengths[v] = float(arcs.strength(v));
        membership.price = 2.5 / std::reduce(membership.totals.begin(), membership.totals.end());
        const graph::NodeGraph nodes{
            arcs.offsets.slice(0, n),
            arcs.offsets.slice(1, n),
            arcs.neighbours,
            SharedSpan<const float>(std::vector<float>(arcs.weights.begin(), arcs.weights.end())),
            SharedSpan<const float>(strengths),
            arcs.neighbours.size()};
        device::DeviceGroup devices = currentDevices();
        graph::DeviceMoves device(nodes, membership, devices);
        graph::LinkSums sums(n);
        for (const std::uint32_t moved : {3U, 40U}) {
            device.start(everyVertex(n));
            const std::vector<graph::Move> found = device.moves();
            for (std::uint32_t v = 0; v < n; ++v) {
                Values links(n + 1); // The last is a new community.
                for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc)
                    links[membership.of[arcs.neighbours[arc]]] += arcs.weights[arc];
                Values gains(n + 1);
                for (std::size_t c = 0; c < n; ++c)
                    gains[c] = links[c] - membership.price * strengths[v] *
                                              (membership.totals[c] - (c == membership.of[v] ? strengths[v] : 0));
                for (const graph::Move move : {found[v], bestMoveOf(nodes, membership, v, sums)}) {
                    const std::size_t chosen = std::min<std::size_t>(move.community, n);
                    QCOMPARE_GT(gains[chosen], std::ranges::max(gains) - 1e-4);
                    QCOMPARE(move.link, float(links[chosen] - links[membership.of[v]]));
                }
            }
            const std::uint32_t left = std::exchange(membership.of[moved], 20);
            membership.totals[left] -= strengths[moved];
            membership.totals[20] += strengths[moved];
            device.noteMove(moved, left);
        }
    }

    void batchesFindPlantedGroupsOnAnyNumberOfThreads()
    {
        if (isSimulated())
            QSKIP("Its thousands of launches take too long on the simulator");
        constexpr std::size_t groups = 12, size = 250;
        Arcs edges = plantedEdges(groups, size, 600);
        for (std::size_t i = 0; i < 600; ++i) // A hub, which a device leaves to the host.
            edges.push_back({0, 1 + i % (size - 1), 1});
        const Graph graph = graphOf(groups * size, edges, false);
        device::DeviceGroup devices = currentDevices();
        Run run(devices, {});
        const auto communitiesOn = [&](std::size_t threads, std::size_t leastArcsForDevice) {
            graph::Leiden leiden(
                graph, {.threads = threads, .leastSharedArcs = 100, .leastArcsForDevice = leastArcsForDevice}, run);
            return leiden.improved(leiden.improved(everyVertex(groups * size)));
        };
        const Words alone = communitiesOn(1, SIZE_MAX);
        QCOMPARE(communitiesOn(2, SIZE_MAX), alone);
        QCOMPARE(communitiesOn(7, SIZE_MAX), alone);
        for (const Words& found : {alone, communitiesOn(3, 10'000)}) {
            QCOMPARE(Classes::byKey(found).sizes.size(), groups);
            for (std::size_t v = 0; v < found.size(); ++v)
                QCOMPARE(found[v], found[v / size * size + 1]);
        }
    }
};

SPECTAU_TEST(GraphKernelsTest)

} // namespace spectau::test

#include "kernels_test.moc"
