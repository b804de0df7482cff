#include "analyses/graph/cohesion.h"
#include "analyses/graph/engine.h"
#include "analyses/graph/leiden.h"
#include "analyses/graph/searches.h"
#include "base/random.h"
#include "base/text.h"
#include "bench.h"
#include "dedicated.h"

#include <numeric>

namespace spectau::bench {
namespace {

/// With the Graph500 probabilities, shuffled, and without the vertices that get no edge.
Graph rmat(int bits, std::size_t edgeCount)
{
    Random random(6);
    Edges edges;
    std::vector<std::uint32_t> rows(std::size_t{1} << bits, Labels::none);
    std::vector<std::uint32_t> used;
    for (std::size_t e = 0; e < edgeCount; ++e) {
        std::array<std::uint32_t, 2> ends{};
        for (int bit = 0; bit < bits; ++bit) {
            const double draw = random.uniform();
            ends[0] |= std::uint32_t(draw >= 0.76) << bit;
            ends[1] |= std::uint32_t((draw >= 0.57 && draw < 0.76) || draw >= 0.95) << bit;
        }
        edges.from.push_back(ends[0]);
        edges.to.push_back(ends[1]);
        for (const std::uint32_t end : ends)
            if (std::exchange(rows[end], 0) == Labels::none)
                used.push_back(end);
    }
    random.shuffle(used);
    for (std::uint32_t row = 0; row < used.size(); ++row)
        rows[used[row]] = row;
    for (auto* ends : {&edges.from, &edges.to})
        for (std::uint32_t& end : *ends)
            end = rows[end];
    return {Labels::numbered(used.size()), std::move(edges), false};
}

/// The kernels of dedicated.cl.
class Dedicated {
public:
    Dedicated(const Graph& graph, device::DeviceSession& session)
        : m_graph(graph), m_session(session), m_program(session.build({{"common/sums.cl"}, {}, dedicatedSource, true})),
          m_n(std::uint32_t(graph.vertexCount()))
    {
    }

    /// As an Engine does, it starts from the graph in the host's memory.
    [[nodiscard]] std::vector<double> hops(std::uint32_t source) const
    {
        const auto offsets = m_session.share(m_graph.out().offsets);
        const auto neighbours = m_session.share(m_graph.out().neighbours);
        const auto depths = m_session.allocate<std::uint32_t>(m_n);
        const auto counts = m_session.allocate<std::uint32_t>(2);
        std::array lists{m_session.allocate<std::uint32_t>(m_n), m_session.allocate<std::uint32_t>(m_n)};
        m_program.launch("startSearch", m_session.over(m_n), m_n, source, depths, lists[0]);
        std::vector<std::uint32_t> found{1, m_graph.out().degree(source)};
        std::size_t unexplored = neighbours.size();
        bool pulls = false;
        for (std::uint32_t depth = 0; found[0] > 0; ++depth) {
            pulls = found[1] > unexplored / 15 || (pulls && found[0] > m_n / 18);
            unexplored -= found[1];
            counts.clear();
            m_program.launch("searchLevel", m_session.over(pulls ? m_n : found[1], 4), m_n, offsets, neighbours, depths,
                             depth, lists[depth % 2], pulls ? 0 : found[0], lists[1 - depth % 2], counts);
            counts.read(found);
        }
        std::vector<double> values(m_n);
        std::ranges::transform(depths.read(), values.begin(),
                               [](std::uint32_t depth) { return depth == UINT32_MAX ? HUGE_VAL : depth; });
        return values;
    }

    /// Returns what takes a step, and reads its change.
    [[nodiscard]] std::function<void()> startRanking()
    {
        std::vector<double> first(m_n);
        for (std::uint32_t v = 0; v < m_n; ++v)
            first[v] = 1.0 / m_n / m_graph.out().degree(v);
        m_ranks = m_session.share(SharedSpan<double>(std::vector(m_n, 1.0 / m_n)));
        const device::Grid grid = m_session.over(m_n, 64);
        return [this, grid, offsets = m_session.share(m_graph.out().offsets),
                neighbours = m_session.share(m_graph.out().neighbours),
                shares = std::array{m_session.share(SharedSpan<double>(first)), m_session.allocate<double>(m_n)},
                changes = m_session.allocate<double>(grid.groups[0])]() mutable {
            m_program.launch("rankStep", grid, m_n, offsets, neighbours, shares[0], shares[1], m_ranks, changes);
            std::swap(shares[0], shares[1]);
            (void)changes.read();
        };
    }

    [[nodiscard]] std::vector<double> ranks() const { return m_ranks.read(); }

private:
    const Graph& m_graph;
    device::DeviceSession& m_session;
    device::Program m_program;
    std::uint32_t m_n;
    device::Buffer<double> m_ranks;
};

} // namespace

void graphAlgorithms(Bench& bench)
{
    const Graph graph = bench.isOnCpu() ? rmat(16, 1'000'000) : rmat(20, 16'000'000);
    const Adjacency arcs = simpleArcs(graph, Sense::Both);
    Bench::title(
        fmt::format("The host's threads against kernels, on R-MAT with {} arcs", grouped(arcs.neighbours.size())));
    Run run(bench.devices(), {});
    graph::Words all(graph.vertexCount());
    std::iota(all.begin(), all.end(), 0);
    const auto first = [&](std::ptrdiff_t count) { return graph::Words(all.begin(), all.begin() + count); };
    const auto compare = [&](const std::string& what, double tolerance,
                             const std::function<graph::Values(bool)>& work) {
        std::array<graph::Values, 2> found;
        const std::vector seconds =
            bench.secondsInTurn({[&] { found[0] = work(false); }, [&] { found[1] = work(true); }});
        requireSame(what, found[1], found[0], tolerance);
        Bench::ratio(what + ", by the kernel", seconds[1], seconds[0]);
    };
    compare("Paths to 2,048 vertices", 0, [&](bool onDevice) {
        return (onDevice ? graph::sumPathsOnDevice(arcs, first(2048), run).value_or(graph::PathSums())
                         : graph::sumPathsOnHost(arcs, first(2048), run))
            .pairsAtHops;
    });
    if (bench.session().device().hasDoubles)
        compare("Betweenness from 128", 1e-12, [&](bool onDevice) {
            return (onDevice
                        ? graph::betweennessOnDevice(arcs, arcs, first(128), false, run).value_or(graph::Betweenness())
                        : graph::betweennessOnHost(arcs, first(128), false, run))
                .ofVertices;
        });
    compare("Triangles", 0, [&](bool onDevice) {
        return graph::trianglesIn(arcs, onDevice ? graph::Processor::Device : graph::Processor::Host, run);
    });
    compare("A pass of Leiden", 0.1, [&](bool onDevice) {
        graph::Leiden leiden(graph, {.leastArcsForDevice = onDevice ? 100'000 : SIZE_MAX}, run);
        (void)leiden.improved(all);
        return graph::Values{leiden.modularity()};
    });
}

void vertexPrograms(Bench& bench)
{
    const int bits = bench.isOnCpu() ? 18 : 22;
    const Graph graph = rmat(bits, bench.isOnCpu() ? 4'000'000 : 32'500'000);
    const std::size_t arcs = graph.out().neighbours.size();
    const std::string name =
        fmt::format("R-MAT with {} vertices and {} arcs", grouped(graph.vertexCount()), grouped(arcs));
    const graph::VertexProgram ranking = graph::VertexProgram::builtIn("pagerank");
    const auto shareOfStep = [&](double seconds) {
        bench.share("The step: arcs, offsets and ranks read once", seconds,
                    {4 * double(arcs) + 20 * double(graph.vertexCount())});
    };
    if (!bench.session().device().hasDoubles) { // The dedicated kernels need them.
        Bench::title("A PageRank step in floats on " + name);
        graph::Engine engine(graph, ranking, {{"tolerance", 0}}, bench.devices());
        return shareOfStep(bench.secondsOf([&] { engine.advance(); }));
    }
    Dedicated dedicated(graph, bench.session());

    Bench::title("Breadth-first searches from eight vertices of " + name);
    const graph::VertexProgram search = graph::VertexProgram::builtIn("bfs");
    double ours = 0;
    double theirs = 0;
    for (std::uint32_t source = 0; source < 8; ++source) {
        std::vector<double> found;
        std::vector<double> expected;
        const auto asProgram = [&] {
            graph::Engine engine(graph, search, {{"source", source}}, bench.devices());
            while (engine.advance(SIZE_MAX)) {
            }
            found = engine.lastValues();
        };
        const std::vector seconds = bench.secondsInTurn({asProgram, [&] { expected = dedicated.hops(source); }});
        ours += seconds[0];
        theirs += seconds[1];
        requireSame("the hops", found, expected, 0);
    }
    Bench::ratio("Dedicated kernels", theirs, ours);

    Bench::title("A PageRank step on " + name);
    graph::Engine engine(graph, ranking, {{"tolerance", 0}}, bench.devices());
    const std::function<void()> step = dedicated.startRanking();
    for (int i = 0; i < 3; ++i) {
        engine.advance();
        step();
    }
    requireSame("the ranks", engine.values(), dedicated.ranks(), 1e-12);
    const std::vector seconds = bench.secondsInTurn({[&] { engine.advance(); }, step});
    shareOfStep(seconds[0]);
    Bench::ratio("A dedicated kernel", seconds[1], seconds[0]);
}

} // namespace spectau::bench
