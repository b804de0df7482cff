#include "analyses/graph/packing.h"
#include "data/moments.h"
#include "support/devices.h"
#include "support/graphs.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

graph::Positions layoutOf(const Graph& graph, const std::string& seed = "1")
{
    const Table table = analyse("graph", graph, {{"algorithm", "layout"}, {"seed", seed}}).table("vertices");
    return {table.column("x"), table.column("y")};
}

double gapOf(const graph::Positions& places, std::size_t a, std::size_t b)
{
    return std::hypot(places.x[a] - places.x[b], places.y[a] - places.y[b]);
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void aMeshUnfolds()
    {
        constexpr std::size_t across = 33;
        constexpr std::size_t n = across * 21;
        Arcs edges;
        for (std::size_t v = 0; v < n; ++v)
            for (const std::size_t u : {v + 1, v + across})
                if (u < n && (u == v + across || u % across != 0))
                    edges.push_back({v, u, 1});
        const graph::Positions at = layoutOf(graphOf(n, edges, false));
        // In a folded mesh, some cells go round the other way.
        std::array<std::size_t, 2> cells{};
        for (std::size_t v = 0; v + across + 1 < n; ++v)
            if ((v + 1) % across != 0)
                ++cells[(at.x[v + across + 1] - at.x[v]) * (at.y[v + across] - at.y[v + 1]) >
                                (at.y[v + across + 1] - at.y[v]) * (at.x[v + across] - at.x[v + 1])
                            ? 1
                            : 0];
        QCOMPARE(std::ranges::min(cells), 0U);
    }

    void communitiesComeApartAndASeedRepeats()
    {
        const Graph graph = graphOf(205, plantedEdges(5, 40, 25), false);
        const graph::Positions at = layoutOf(graph);
        std::size_t strays = 0;
        for (std::size_t v = 0; v < 205; ++v) {
            std::size_t nearest = v == 0 ? 1 : 0;
            for (std::size_t u = 0; u < 205; ++u)
                nearest = u != v && gapOf(at, u, v) < gapOf(at, nearest, v) ? u : nearest;
            strays += nearest / 40 != v / 40 && v < 200 ? 1 : 0;
            QCOMPARE_GT(gapOf(at, nearest, v), 0.0);
        }
        QCOMPARE_LE(strays, 2U);
        QCOMPARE(layoutOf(graph).x, at.x);
        QCOMPARE_NE(layoutOf(graph, "2").x, at.x);
    }

    void separatedDiscsDoNotOverlap()
    {
        const std::vector<double> sizes = randomValues(300, 1, 0.5, 3);
        const std::vector<float> radii(sizes.begin(), sizes.end());
        graph::Positions crowd{randomValues(300, 2, 0, 20), std::vector<double>(300)};
        crowd.x.back() = 1000;
        const graph::Positions apart = graph::separated(crowd, radii, evenlySpaced(300));
        for (std::size_t a = 0; a < 300; ++a)
            for (std::size_t b = 0; b < a; ++b)
                QCOMPARE_GT(gapOf(apart, a, b), double(radii[a] + radii[b]));
        QVERIFY(apart.x.front() == crowd.x.front() && apart.x.back() == 1000);
    }

    void theCliquesOfADenseGraphDoNotShrinkToDots()
    {
        Arcs arcs{{0, 60, 1}};
        for (std::size_t a = 0; a < 120; ++a)
            for (std::size_t b = a / 60 * 60; b < a; ++b)
                arcs.push_back({a, b, 1});
        const std::vector<double> x =
            analyse("graph", graphOf(120, arcs, false), {{"algorithm", "layout"}}).table("vertices").column("x");
        const auto [low, high] = std::ranges::minmax(x);
        const auto [first, last] = std::ranges::minmax(std::span(x).first(60));
        QCOMPARE_GT(last - first, 0.15 * (high - low));
        QCOMPARE_LT(last - first, 0.5 * (high - low));
    }
};

SPECTAU_TEST(LayoutTest)

} // namespace spectau::test

#include "layout_test.moc"
