#include "analyses/graph/forces.h"
#include "support/devices.h"
#include "support/graphs.h"
#include "support/registry.h"

namespace spectau::test {

class ForcesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void theyMatchTheReference_data()
    {
        QTest::addColumn<int>("mostExact");
        QTest::addColumn<bool>("isLinLog");
        QTest::addColumn<double>("theta");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("every pair") << 1000 << false << 1.2 << 1e-5;
        QTest::newRow("a tree that is always opened") << 4 << true << 1e-4 << 1e-5;
        QTest::newRow("Barnes-Hut") << 4 << true << 1.2 << 0.08;
    }

    void theyMatchTheReference()
    {
        QFETCH(int, mostExact);
        QFETCH(bool, isLinLog);
        QFETCH(double, theta);
        QFETCH(double, tolerance);
        constexpr std::size_t n = 131;
        const Arcs edges = randomEdges(n, 150, 1, 1);
        const Graph graph = graphOf(n, edges, false);
        const std::vector<double> masses = randomValues(n, 2, 1, 9);
        const std::vector<double> random = randomValues(2 * n, 3, -40, 40);
        const std::vector<float> places(random.begin(), random.end());
        device::DeviceGroup devices = currentDevices();
        graph::Forces forces(simpleArcs(graph, Sense::Both, Merging::Sum), masses, weakComponents(graph),
                             {2, isLinLog, float(theta), std::uint32_t(mostExact)}, devices);
        const std::vector<float> found = forces.at(places);
        QCOMPARE_LT(relativeDistance(
                        std::vector<double>(found.begin(), found.end()),
                        reference::forces(arcsOf(edges, false), masses, {places.begin(), places.end()}, 2, isLinLog)),
                    tolerance);
    }
};

SPECTAU_TEST(ForcesTest)

} // namespace spectau::test

#include "forces_test.moc"
