#include "analyses/graph/paths.h"
#include "base/text.h"
#include "pipeline/preparation.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/graphs.h"
#include "support/registry.h"

#include <numbers>
#include <numeric>
#include <set>

namespace spectau::test {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

/// The least weight from each vertex to each other, or 1; infinite where there is no arc.
Matrix linksOf(std::size_t n, const Arcs& arcs, bool weighs)
{
    Matrix links(n, Vector(n, HUGE_VAL));
    for (const reference::Arc& arc : arcs)
        if (arc.from != arc.to)
            links[arc.from][arc.to] = std::min(links[arc.from][arc.to], weighs ? arc.weight : 1);
    return links;
}

Matrix allDistances(std::size_t n, const Arcs& arcs, bool weighs)
{
    Matrix all;
    for (std::size_t v = 0; v < n; ++v)
        all.push_back(reference::distances(n, arcs, v, !weighs));
    return all;
}

/// From the definition, with the paths counted pair by pair.
Vector betweennessOf(std::size_t n, const Arcs& arcs, bool weighs, bool directed)
{
    const Matrix links = linksOf(n, arcs, weighs);
    const Matrix far = allDistances(n, arcs, weighs);
    Matrix paths(n, Vector(n));
    for (std::size_t s = 0; s < n; ++s) {
        for (std::size_t round = 0; round < n; ++round) {
            for (std::size_t t = 0; t < n; ++t) {
                paths[s][t] = s == t ? 1 : 0;
                for (std::size_t u = 0; u < n && std::isfinite(far[s][t]); ++u)
                    paths[s][t] += far[s][u] + links[u][t] == far[s][t] ? paths[s][u] : 0;
            }
        }
    }
    Vector scores(n);
    for (std::size_t v = 0; v < n; ++v)
        for (std::size_t s = 0; s < n; ++s)
            for (std::size_t t = 0; t < n; ++t)
                if (s != v && t != v && std::isfinite(far[s][t]) && far[s][v] + far[v][t] == far[s][t])
                    scores[v] += paths[s][v] * paths[v][t] / paths[s][t] / (directed ? 1 : 2);
    return scores;
}

Vector valuesOf(const Graph& graph, const Settings& settings)
{
    return analyse("graph", graph, settings).table("vertices").column("value");
}

Graph prepared(const Graph& graph, const Settings& steps)
{
    return std::get<Graph>(
        *pipeline::prepare({.data = std::make_shared<const Dataset>(graph)}, pipeline::stepsIn(steps), {}).data);
}

} // namespace

class GraphAlgorithmsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void centralitiesFollowTheirDefinitions()
    {
        constexpr std::size_t n = 67;
        const Arcs edges = randomEdges(n, 120, 2, 1);
        for (const bool directed : {true, false}) {
            const Arcs arcs = arcsOf(edges, directed);
            for (const bool weighs : {false, true}) {
                const Graph graph =
                    prepared(graphOf(n, edges, directed), weighs ? Settings{{"weights", "abs"}} : Settings());
                const Result between = analyse("graph", graph, {{"algorithm", "betweenness"}});
                QCOMPARE_LT(relativeDistance(between.table("vertices").column("value"),
                                             betweennessOf(n, arcs, weighs, directed)),
                            1e-12);
                QCOMPARE(std::ranges::find(between.summary, "weights", &SummaryField::key)->shown(),
                         weighs ? "as lengths" : "not used");

                const Table close = analyse("graph", graph, {{"algorithm", "closeness"}}).table("vertices");
                const Matrix far = allDistances(n, arcs, weighs);
                for (std::size_t v = 0; v < n; ++v) {
                    Vector reached = far[v];
                    std::erase_if(reached, [](double each) { return each == 0 || std::isinf(each); });
                    QCOMPARE(std::isnan(close.column("value")[v]), reached.empty());
                    if (!reached.empty())
                        COMPARE_NEAR(close.column("value")[v],
                                     double(reached.size()) / std::reduce(reached.begin(), reached.end()), 1e-12);
                }
            }
        }
    }

    void theEigenvectorSolvesItsEquationOnABipartiteGraph()
    {
        const Arcs edges{{0, 3, 2}, {0, 4, 1}, {1, 3, 1}, {2, 4, 5}, {1, 4, 1}};
        const Vector scores =
            valuesOf(graphOf(5, edges, false), {{"algorithm", "eigenvector"}, {"tolerance", "1e-12"}});
        Vector product(5);
        for (const reference::Arc& arc : arcsOf(edges, false))
            product[arc.to] += arc.weight * scores[arc.from];
        const double value = std::ranges::max(product);
        for (std::size_t v = 0; v < 5; ++v)
            COMPARE_NEAR(product[v] / value, scores[v], 1e-9);
    }

    void theEigenvectorOfALongPathIsASine()
    {
        constexpr std::size_t n = 401;
        Arcs edges;
        Vector sine;
        for (std::size_t v = 0; v < n; ++v) {
            sine.push_back(std::sin(std::numbers::pi * double(v + 1) / (n + 1)));
            if (v > 0)
                edges.push_back({v - 1, v, 3});
        }
        const Settings settings{{"algorithm", "eigenvector"}};
        QCOMPARE_LT(relativeDistance(valuesOf(graphOf(n, edges, false), settings), sine), 1e-7);
        QCOMPARE_LT(relativeDistance(valuesOf(graphOf(n, arcsOf(edges, false), true), settings), sine), 1e-7);
    }

    void theEigenvectorOfADirectedRingFollowsItsWeights()
    {
        // One arc of 8 makes the eigenvalue the n-th root of 8, by which the scores then fall along the ring.
        for (const auto& [n, method] : {std::pair(std::size_t{40}, "Arnoldi"), {700, "Noda"}}) {
            Arcs edges;
            Vector expected;
            for (std::size_t v = 0; v < n; ++v) {
                edges.push_back({(v + n - 1) % n, v, v == 0 ? 8.0 : 1.0});
                expected.push_back(std::pow(8, -double(v) / double(n)));
            }
            const Result result = analyse("graph", graphOf(n, edges, true), {{"algorithm", "eigenvector"}});
            QCOMPARE_LT(relativeDistance(result.table("vertices").column("value"), expected), 1e-7);
            QCOMPARE(std::ranges::find(result.summary, "finish", &SummaryField::key)->shown(), method);
        }
    }

    void withoutACycleTheEigenvectorLiesOnTheEndsOfTheLongestPaths()
    {
        const Arcs edges{{0, 1, 1}, {1, 2, 1}, {1, 3, 4}, {0, 3, 9}, {0, 4, 1}};
        QCOMPARE(valuesOf(graphOf(5, edges, true), {{"algorithm", "eigenvector"}}), (Vector{0, 0, 0.25, 1, 0}));
    }

    void closenessRanksByHarmonicWhereNotAllAreReached()
    {
        const auto topOf = [](const Graph& graph) {
            const Result result = analyse("graph", graph, {{"algorithm", "closeness"}});
            const auto shown = [&](const char* key) {
                return std::ranges::find(result.summary, key, &SummaryField::key)->shown();
            };
            return shown("top") + " by " + shown("ranked_by");
        };
        QCOMPARE(topOf(graphOf(7, {{0, 1, 1}, {2, 3, 1}, {3, 4, 1}, {4, 5, 1}, {5, 6, 1}}, false)), "5 by harmonic");
        QCOMPARE(topOf(graphOf(3, {{0, 1, 1}, {1, 2, 1}}, false)), "2 by value");
    }

    void aProgramThatOverflowsIsSaidToDiverge()
    {
        const auto run = [](const std::string& next) {
            const std::string text = R"(
                #pragma spectau reduce sum
                typedef struct { real x; } Vertex;
                typedef real Gather;
                Gather identity(void) { return 0; }
                int init(Ctx c, uint id, Vertex* v) { v->x = 1; return STAY; }
                Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e) { return other->x; }
                real value(const Vertex* v) { return v->x; }
                int apply(Ctx c, uint id, Vertex* v, Gather g) { )" +
                                     next + "}";
            return analyse("graph", graphOf(2, {{0, 1, 1}}, false), {{"algorithm", "program"}, {"program-text", text}});
        };
        VERIFY_CONTAINS(failureOf([&] { (void)run("v->x = 1000 * g; return STAY;"); }), "1: the program diverged");
        const Result meant = run("v->x = id == 0 ? INFINITY : 2; return 0;");
        QCOMPARE(meant.table("vertices").column("value"), (Vector{HUGE_VAL, 2}));
        QVERIFY(meant.warnings.empty());
    }

    void trianglesCoresAndStrongComponentsFollowTheirDefinitions()
    {
        constexpr std::size_t n = 71;
        const Arcs edges = randomEdges(n, 230, 5);
        const Graph graph = graphOf(n, edges, true);
        const Matrix links = linksOf(n, arcsOf(edges, false), false);
        const Matrix far = allDistances(n, edges, false);
        const Vector triangles = valuesOf(graph, {{"algorithm", "triangles"}});
        const Vector clustering = valuesOf(graph, {{"algorithm", "clustering"}});
        const Vector strong = valuesOf(graph, {{"algorithm", "scc"}});
        for (std::size_t v = 0; v < n; ++v) {
            double count = 0;
            for (std::size_t a = 0; a < n; ++a) {
                QCOMPARE(strong[a] == strong[v], std::isfinite(far[a][v] + far[v][a]));
                for (std::size_t b = 0; b < a; ++b)
                    count += links[v][a] + links[v][b] + links[a][b] == 3 ? 1 : 0;
            }
            const auto degree = double(std::ranges::count(links[v], 1.0));
            QCOMPARE(triangles[v], count);
            QCOMPARE(clustering[v], degree < 2 ? 0 : 2 * count / (degree * (degree - 1)));
        }

        Vector cores(n);
        std::set<std::size_t> left;
        for (std::size_t v = 0; v < n; ++v)
            left.insert(v);
        for (std::ptrdiff_t k = 1; !left.empty(); ++k) {
            const auto isWeak = [&](std::size_t v) {
                return std::ranges::count_if(left, [&](std::size_t u) { return links[v][u] == 1; }) < k;
            };
            for (auto weak = left.begin(); (weak = std::ranges::find_if(left, isWeak)) != left.end();)
                left.erase(weak);
            for (const std::size_t v : left)
                cores[v] = double(k);
        }
        QCOMPARE(valuesOf(graph, {{"algorithm", "kcore"}}), cores);
    }

    void plantedCommunitiesAreFoundWithTheirModularity()
    {
        const Arcs edges = plantedEdges(6, 25, 30);
        const Graph graph = graphOf(150, edges, false);
        const Result result = analyse("graph", graph, {{"algorithm", "louvain"}, {"resolution", "0.9"}});
        const Vector found = result.table("vertices").column("value");
        for (std::size_t v = 0; v < 150; ++v)
            QCOMPARE(std::size_t(std::ranges::find(found, found[v]) - found.begin()), v / 25 * 25);
        const auto all = double(edges.size());
        double modularity = 0;
        Vector strengths(6);
        for (const reference::Arc& edge : edges) {
            modularity += edge.from / 25 == edge.to / 25 ? 1 / all : 0;
            ++strengths[edge.from / 25];
            ++strengths[edge.to / 25];
        }
        for (const double strength : strengths)
            modularity -= 0.9 * std::pow(strength / 2 / all, 2);
        COMPARE_NEAR(numberOf(result.summary, "modularity"), modularity, 1e-12);

        const Graph tangle = graphOf(301, randomEdges(301, 700, 4, 1), false);
        const Settings seeded{{"algorithm", "louvain"}, {"seed", "8"}};
        const Vector communities = valuesOf(tangle, seeded);
        QCOMPARE(valuesOf(tangle, seeded), communities);
        Arcs inner = randomEdges(301, 700, 4, 1);
        std::erase_if(inner,
                      [&](const reference::Arc& edge) { return communities[edge.from] != communities[edge.to]; });
        const std::vector<std::size_t> roots = reference::componentRoots(301, inner);
        QCOMPARE(double(std::set(roots.begin(), roots.end()).size()), std::ranges::max(communities));
    }

    void labelsSpreadThroughCliquesAndSettleAfterACycle()
    {
        const Arcs edges{{0, 1, 1}, {1, 2, 1}, {0, 2, 1}, {0, 3, 1}, {1, 3, 1},
                         {2, 3, 1}, {4, 5, 1}, {5, 6, 1}, {4, 6, 1}};
        QCOMPARE(valuesOf(graphOf(7, edges, false), {{"algorithm", "labelprop"}}), (Vector{1, 1, 1, 1, 2, 2, 2}));

        // In synchronous steps the centre of a star and its leaves swap labels for ever.
        const Arcs stars{{0, 1, 1}, {0, 2, 1}, {0, 3, 1}, {4, 5, 1}, {6, 4, 1}};
        for (const bool directed : {false, true}) {
            const Graph graph = graphOf(7, stars, directed);
            QCOMPARE(valuesOf(graph, {{"algorithm", "labelprop"}}), (Vector{1, 1, 1, 1, 2, 2, 2}));
            QCOMPARE(valuesOf(graph, {{"algorithm", "labelprop"}, {"iterations", "6"}}), (Vector{3, 1, 1, 1, 4, 2, 2}));
        }
    }

    void personalisedPageRankStaysWithinReachOfItsSource()
    {
        // The rank goes round 2, 3, and from the dead end back to 2: x = 0.5 + 0.5 y, and y = 0.5 x.
        const Vector ranks =
            valuesOf(graphOf(3, {{0, 1, 1}, {1, 2, 1}}, true),
                     {{"algorithm", "pagerank"}, {"source", "2"}, {"damping", "0.5"}, {"tolerance", "1e-13"}});
        QCOMPARE_LT(relativeDistance(ranks, Vector{0, 2.0 / 3, 1.0 / 3}), 1e-11);
    }

    void filtersKeepWhatTheyNameAndRememberTheWhole()
    {
        const Graph graph = graphOf(7, {{0, 1, 1}, {2, 3, 5}, {3, 4, 5}, {2, 4, 5}, {4, 5, 1}, {5, 6, 2}}, false);
        const auto idsAfter = [&](const Settings& steps) {
            return joined(prepared(graph, steps).ids().toVector(), " ");
        };
        QCOMPARE(idsAfter({{"largest-component", "true"}}), "3 4 5 6 7");
        QCOMPARE(idsAfter({{"min-core", "2"}}), "3 4 5");
        QCOMPARE(idsAfter({{"min-weight", "2"}, {"largest-component", "true"}}), "3 4 5");
        QCOMPARE(idsAfter({{"keep-where", "degree>=2; id!=3"}}), "4 5 6");
        const Graph part = prepared(graph, {{"min-core", "2"}, {"keep-where", "strength > 1"}});
        QCOMPARE(part.origin()->rows, (std::vector<std::uint32_t>{2, 3, 4}));
        QCOMPARE(part.origin()->whole.vertexCount(), 7U);
        VERIFY_CONTAINS(failureOf([&] { (void)idsAfter({{"min-core", "3"}}); }), "--min-core leaves no edge");
        VERIFY_CONTAINS(failureOf([&] { (void)idsAfter({{"keep-where", "age>3"}}); }), "'age'");
    }

    void aRouteFollowsArcsWhereItCan()
    {
        using Rows = std::vector<std::uint32_t>;
        const Graph graph = graphOf(6, {{0, 1, 1}, {1, 2, 1}, {0, 2, 5}, {3, 2, 1}}, true);
        QCOMPARE(graph::routeBetween(graph, 2, 0, false).vertices, (Rows{0, 2}));
        QCOMPARE(graph::routeBetween(graph, 2, 0, true).vertices, (Rows{0, 1, 2}));
        const graph::Route against = graph::routeBetween(graph, 1, 3, true);
        QVERIFY(!against.followsArcs && against.length == 2);
        QVERIFY(graph::routeBetween(graph, 0, 5, false).vertices.empty());
    }
};

SPECTAU_TEST(GraphAlgorithmsTest)

} // namespace spectau::test

#include "algorithms_test.moc"
