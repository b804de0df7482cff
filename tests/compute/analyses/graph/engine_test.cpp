#include "analyses/graph/engine.h"
#include "cards/wide_program.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/graphs.h"
#include "support/registry.h"

#include <QRegularExpression>

namespace spectau::test {
namespace {

constexpr const char* waveProgram = R"(
#pragma spectau gather out
#pragma spectau reduce custom
#pragma spectau param vertex source
typedef struct { int applies; int step; } Vertex;
typedef int2 Gather;
Gather identity(void) { return (int2)(0); }
Gather combine(Gather a, Gather b) { return a + b; }
int init(Ctx c, uint id, Vertex* v) { return id == c->source ? STAY : 0; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e) { return (int2)(other->applies, 1); }
int apply(Ctx c, uint id, Vertex* v, Gather g) {
    v->step = 100 * g.x + 10 * c->step;
    return (++v->applies == 1 ? SIGNAL : 0) | (id == c->source && v->applies < 3 ? STAY : 0);
}
real value(const Vertex* v) { return v->step + v->applies; })";

/// A monotone program that starts at vertex 0, and keeps the better value.
reference::Program relaxation(double start, double worst, const std::function<double(double, double)>& along)
{
    const auto better = [=](double a, double b) { return start < worst ? std::min(a, b) : std::max(a, b); };
    return {worst, better,
            [=](std::size_t id, double& state) { return state = id == 0 ? start : worst, id == 0 ? 1 : 0; },
            [=](double other, double weight, double) { return along(other, weight); },
            [=](std::size_t, std::size_t, double& state, double gathered) {
                const double old = std::exchange(state, better(state, gathered));
                return state != old ? 1 : 0;
            }};
}

/// Each direction by force, and thresholds so low that small graphs have large hub vertices and wide frontiers.
std::vector<graph::Tuning> tunings(bool reorders)
{
    using graph::Direction;
    return {{.reorders = reorders},
            {.reorders = reorders, .largeHub = 16, .narrow = 12},
            {reorders, Direction::Push, 16, 0},
            {reorders, Direction::Wake, 16, 0},
            {reorders, Direction::Pull, 16, 0}};
}

} // namespace

class EngineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void builtInsMatchTheReference_data()
    {
        QTest::addColumn<int>("vertices");
        QTest::addColumn<int>("edges");
        QTest::addColumn<bool>("directed");
        QTest::newRow("a loop alone") << 1 << 1 << true;
        QTest::newRow("sparse and in pieces") << 129 << 120 << false;
        QTest::newRow("with hubs") << 150 << 900 << true;
        if (!isSimulated())
            QTest::newRow("more pieces than a group holds, and large hubs") << 701 << 90'000 << false;
    }

    void builtInsMatchTheReference()
    {
        QFETCH(int, vertices);
        QFETCH(int, edges);
        QFETCH(bool, directed);
        const auto n = std::size_t(vertices);
        const Arcs listed = randomEdges(n, std::size_t(edges), 7);
        const Dataset graph = graphOf(n, listed, directed);
        const Arcs arcs = arcsOf(listed, directed);

        for (const bool hops : {true, false}) {
            const Table found =
                analyse("graph", graph, {{"algorithm", hops ? "bfs" : "sssp"}, {"source", "1"}}).table("vertices");
            const std::vector<double> expected = reference::distances(n, arcs, 0, hops);
            QCOMPARE(found.column("value"), expected);
            for (std::size_t v = 1; v < n; ++v) {
                const std::string parent = found.rowAnnotations[0].values[v];
                QCOMPARE(std::ranges::any_of(arcs,
                                             [&](const reference::Arc& arc) {
                                                 return arc.to == v && std::to_string(arc.from + 1) == parent &&
                                                        expected[arc.from] + (hops ? 1 : arc.weight) == expected[v];
                                             }),
                         std::isfinite(expected[v]));
            }
        }

        const Result ranks = analyse(
            "graph", graph, {{"algorithm", "pagerank"}, {"iterations", "4"}, {"tolerance", "0"}, {"damping", "0.7"}});
        QCOMPARE_LT(relativeDistance(ranks.table("vertices").column("value"), reference::pageRank(n, arcs, 0.7, 4)),
                    hasDoubles() ? 1e-12 : 1e-6);

        const std::vector<double> components =
            analyse("graph", graph, {{"algorithm", "components"}}).table("vertices").column("value");
        const std::vector<std::size_t> roots = reference::componentRoots(n, arcs);
        for (std::size_t v = 0; v < n; ++v)
            QCOMPARE(std::size_t(std::ranges::find(components, components[v]) - components.begin()), roots[v]);
    }

    void everyDirectionTakesTheSerialEnginesSteps()
    {
        constexpr std::size_t n = 97;
        const Arcs arcs = randomEdges(n, 260, 3);
        const Graph graph = graphOf(n, arcs, true);
        const std::map<std::string, reference::Program> models{
            {"bfs", relaxation(0, HUGE_VAL, [](double other, double) { return other + 1; })},
            {"sssp", relaxation(0, HUGE_VAL, std::plus())},
            {"widest-path",
             relaxation(HUGE_VAL, 0, [](double other, double weight) { return std::min(other, weight); })}};
        device::DeviceGroup devices = currentDevices();
        for (const auto& [name, model] : models) {
            const auto program = graph::VertexProgram::builtIn(name);
            const reference::Trace trace = reference::execute(n, arcs, model);
            for (const graph::Tuning& tuning : tunings(false)) {
                graph::Engine engine(graph, program, {{"source", 0}}, devices, tuning);
                while (engine.advance())
                    QCOMPARE(engine.values(), trace.states.at(engine.steps()));
                QCOMPARE(engine.values(), trace.states.back());
            }
            for (const graph::Tuning& tuning : tunings(true)) {
                graph::Engine engine(graph, program, {{"source", 0}}, devices, tuning);
                while (engine.advance(1000)) {
                }
                QCOMPARE(engine.values(), trace.states.back());
            }
        }
    }

    void searchesInPlaceCrossHubsAndLongFrontiers()
    {
        if (!currentDevices().hasCpuShape())
            return; // Only the CPU shape works in place.
        constexpr std::size_t n = 1501;
        Arcs listed = randomEdges(n, 5000, 11);
        for (std::size_t v = 1; v < n; v += 3)
            listed.push_back({v % 2, v, double(v % 17)});
        const Graph graph = graphOf(n, listed, false);
        device::DeviceGroup devices = currentDevices();
        for (const bool hops : {true, false}) {
            const auto program = graph::VertexProgram::builtIn(hops ? "bfs" : "sssp");
            for (const graph::Tuning& tuning : {graph::Tuning(), graph::Tuning{.narrow = 900}}) {
                graph::Engine engine(graph, program, {{"source", 5}}, devices, tuning);
                while (engine.advance(3)) {
                }
                QCOMPARE(engine.lastValues(), reference::distances(n, arcsOf(listed, false), 5, hops));
            }
        }
    }

    void aLinearProgramEndsAlikeWithoutThatPragma()
    {
        const Graph graph = graphOf(97, randomEdges(97, 700, 5), true);
        const std::string text = graph::VertexProgram::builtIn("pagerank").text;
        const std::string plain = QString::fromStdString(text).remove("#pragma spectau linear").toStdString();
        device::DeviceGroup devices = currentDevices();
        const auto ranksBy = [&](const std::string& source) {
            const auto program = graph::VertexProgram::parse("ranks.cl", source);
            graph::Engine engine(graph, program, {}, devices, {.largeHub = 16});
            for (int step = 0; step < 3; ++step)
                engine.advance();
            return engine.values();
        };
        QVERIFY(plain != text);
        QCOMPARE_LT(relativeDistance(ranksBy(text), ranksBy(plain)), hasDoubles() ? 1e-14 : 1e-6);
        VERIFY_CONTAINS(failureOf([] {
                            (void)graph::VertexProgram::parse("a.cl",
                                                              "#pragma spectau reduce min\n#pragma spectau linear");
                        }),
                        "must have 'reduce sum'");
    }

    void aFloodEndsAlikeWithAndWithoutUnionFind()
    {
        const Arcs arcs = randomEdges(131, 110, 9);
        const Graph graph = graphOf(131, arcs, true);
        const std::vector<std::size_t> roots = reference::componentRoots(131, arcs);
        const auto program = graph::VertexProgram::builtIn("components");
        device::DeviceGroup devices = currentDevices();
        for (const bool reorders : {true, false}) {
            for (const graph::Tuning& tuning : tunings(reorders)) {
                graph::Engine engine(graph, program, {}, devices, tuning);
                while (engine.advance(1000)) {
                }
                QCOMPARE(engine.values(), std::vector<double>(roots.begin(), roots.end()));
            }
        }
    }

    void onlyCodeThatNamesStayForgoesTheFlood()
    {
        const Graph graph = graphOf(131, randomEdges(131, 110, 9), true);
        device::DeviceGroup devices = currentDevices();
        const auto floodsWith = [&](const std::string& line) {
            const auto program =
                graph::VertexProgram::parse("p.cl", graph::VertexProgram::builtIn("components").text + line);
            graph::Engine engine(graph, program, {}, devices);
            return engine.advance() && engine.records()[0].direction == graph::Direction::Flood;
        };
        QVERIFY(floodsWith("#define OVERSTAYED 1 // No vertex needs to STAY."));
        QVERIFY(!floodsWith("#define LINGER STAY"));
    }

    void aScatterWritesEdgeStatesAsTheSerialEngineDoes()
    {
        constexpr std::size_t n = 97;
        const Arcs arcs = randomEdges(n, 400, 4);
        const Graph graph = graphOf(n, arcs, true);
        reference::Program model = relaxation(0, HUGE_VAL, {});
        model.identity = 0;
        model.combine = std::plus();
        model.gather = [](double, double, double sent) { return sent; };
        model.apply = [&](std::size_t id, std::size_t step, double& when, double heard) {
            if (when < HUGE_VAL || heard < 0.3 * graph.in().degree(id))
                return 0;
            when = double(step + 1);
            return reference::Program::signal;
        };
        model.scatter = [](double, double, double& sent) { return sent += 1, true; };
        const reference::Trace trace = reference::execute(n, arcs, model);
        QCOMPARE_GT(trace.states.size(), 4U);
        const auto program = graph::VertexProgram::builtIn("cascade");
        device::DeviceGroup devices = currentDevices();
        for (const graph::Tuning& tuning : tunings(true)) {
            graph::Engine engine(graph, program, {{"source", 0}, {"share", 0.3}}, devices, tuning);
            while (engine.advance(1000)) {
            }
            QCOMPARE(engine.values(), trace.states.back());
            const std::vector<double> states = engine.edgeStates();
            for (std::size_t e = 0; e < arcs.size(); ++e)
                QCOMPARE(states[2 * e], trace.edgeStates[e]);
        }
    }

    void aGatherOfManyRealsIsReducedInPieces()
    {
        if (isSimulated())
            QSKIP("Oclgrind cannot run an inlined function that returns a large struct");
        constexpr std::size_t n = 131;
        const Arcs arcs = randomEdges(n, 1500, 3);
        std::vector<double> expected(n);
        for (const reference::Arc& arc : arcs)
            expected[arc.to] += 20 * arc.weight;
        const auto program = graph::VertexProgram::parse("wide.cl", wideProgram);
        const Graph graph = graphOf(n, arcs, true);
        for (const std::uint32_t largeHub : {64, 8192}) {
            device::DeviceGroup devices = currentDevices();
            graph::Engine engine(graph, program, {}, devices, {.largeHub = largeHub, .narrow = 0});
            QVERIFY(engine.advance());
            QCOMPARE(engine.values(), expected);
        }
    }

    void pageRankStopsAtItsToleranceAndWarnsAtTheLimit()
    {
        const Arcs arcs{{0, 1, 1}, {1, 2, 2}, {1, 0, 1}};
        const Result result = analyse("graph", graphOf(3, arcs, true), {{"algorithm", "pagerank"}});
        QCOMPARE_LT(relativeDistance(result.table("vertices").column("value"), reference::pageRank(3, arcs, 0.85, 500)),
                    hasDoubles() ? 1e-7 : 1e-6);
        QCOMPARE(textOf(result.warnings), "");
        VERIFY_CONTAINS(
            textOf(analyse("graph", graphOf(3, arcs, true), {{"algorithm", "pagerank"}, {"iterations", "2"}}).warnings),
            "limit of 2 steps");
    }

    void negativeWeightsWorkUnlessACycleIsReached()
    {
        if (!hasDoubles())
            QSKIP("They need float64");
        Arcs arcs{{0, 1, 5}, {0, 2, 1}, {1, 2, -7}, {2, 3, 1}, {4, 4, -1}};
        const auto distances = [&] {
            return analyse("graph", graphOf(5, arcs, true), {{"algorithm", "sssp"}, {"source", "1"}})
                .table("vertices")
                .column("value");
        };
        QCOMPARE(distances(), (std::vector<double>{0, 5, -2, -1, HUGE_VAL}));
        arcs.push_back({3, 1, 2});
        VERIFY_CONTAINS(failureOf(distances),
                        QRegularExpression("^1: .* negative cycle through '[234]', '[234]', '[234]';"));
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("graph", graphOf(5, arcs, true), {{"algorithm", "pagerank"}});
                        }),
                        "from '2' to '3' has the negative weight -7");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("graph", graphOf(5, arcs, true), {{"algorithm", "bfs"}, {"source", "x"}});
                        }),
                        "1: there is no such vertex as 'x'");
    }

    void stepsAreSynchronousAndOnlySignalledVerticesRun()
    {
        // Each vertex counts its applies; a wave runs against the arcs, one vertex a step, and the source stays for
        // three.
        const auto program = graph::VertexProgram::parse("wave.cl", waveProgram);
        const Graph path = graphOf(5, {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {3, 4, 1}}, true);
        device::DeviceGroup devices = currentDevices();
        graph::Engine engine(path, program, {{"source", 3}}, devices);
        while (engine.advance()) {
        }
        QCOMPARE(engine.steps(), 4U);
        QCOMPARE(engine.values(), (std::vector<double>{131, 121, 111, 23, 0}));
        VERIFY_CONTAINS(failureOf([] { (void)graph::VertexProgram::parse("x.cl", "\n#pragma spectau gather up"); }),
                        "x.cl, line 2");
    }
};

SPECTAU_TEST(EngineTest)

} // namespace spectau::test

#include "engine_test.moc"
