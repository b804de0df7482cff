#include "analyses/cluster/assigner.h"
#include "support/devices.h"
#include "support/registry.h"

#include <numeric>
#include <set>

namespace spectau::test {
namespace {

struct Fixture {
    Fixture(const Array& values, std::size_t k)
        : points(cluster::Points::of(values, Survey::of(values, run), run)), assigner(points, k, run)
    {
    }

    device::DeviceGroup devices = currentDevices();
    Run run{devices, {}};
    cluster::Points points;
    cluster::Assigner assigner;
};

std::vector<double> distancesOf(const cluster::Points& points, std::size_t i, const cluster::Centres& centres)
{
    std::vector<double> distances(centres.size() / points.padded);
    const float* point = &points.values[i * points.pitch()];
    for (std::size_t e = 0; e < centres.size(); ++e) {
        const double difference = double(point[e % points.padded]) - centres[e];
        distances[e / points.padded] +=
            difference * difference * (points.hasGaps ? point[points.padded + e % points.padded] : 1);
    }
    return distances;
}

} // namespace

class AssignerTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void assignmentMatchesPlainDistances_data()
    {
        QTest::addColumn<Shape>("sizes");
        QTest::addColumn<double>("gaps");
        QTest::addColumn<double>("outlier");
        QTest::newRow("one of everything") << Shape{1, 1, 1} << 0.0 << 0.0;
        QTest::newRow("one past a group and a panel") << Shape{129, 7, 33} << 0.0 << 0.0;
        QTest::newRow("deeper than a tile, with gaps") << Shape{67, 37, 5} << 0.2 << 0.0;
        QTest::newRow("norms that dwarf distances") << Shape{93, 3, 9} << 0.0 << 1e5;
        if (!isSimulated())
            QTest::newRow("several parts, each of two sorted runs") << Shape{7001, 5, 3} << 0.0 << 0.0;
    }

    void assignmentMatchesPlainDistances()
    {
        QFETCH(Shape, sizes);
        QFETCH(double, gaps);
        QFETCH(double, outlier);
        const std::size_t k = sizes[2];
        std::vector<double> values = withGaps(randomValues(sizes[0] * sizes[1], 1), gaps);
        values.back() += outlier;
        Fixture fixture(Array(values, {sizes[0], sizes[1]}), k);
        const cluster::Points& points = fixture.points;

        std::array<cluster::Centres, 2> particles;
        for (std::size_t c = 0; c < 2 * k; ++c)
            std::ranges::copy(points.coordinates(c % points.count), std::back_inserter(particles[c / k]));
        const auto totals = fixture.assigner.assign({&particles.front(), &particles.back()});
        for (std::size_t p = 0; p < 2; ++p) {
            const std::vector<cluster::Nearest> found = fixture.assigner.nearest(p);
            std::vector<double> expected(k * (points.pitch() + 2));
            for (std::size_t i = 0; i < points.count; ++i) {
                const std::vector<double> distances = distancesOf(points, i, particles[p]);
                const auto label = std::size_t(std::ranges::min_element(distances) - distances.begin());
                QCOMPARE(found[i].label, label);
                QCOMPARE_LE(std::abs(found[i].distance - distances[label]), 1e-5 * distances[label]);
                double* row = &expected[label * (points.pitch() + 2)];
                for (std::size_t j = 0; j < points.pitch(); ++j)
                    row[j] += points.values[i * points.pitch() + j];
                row[points.pitch()] += 1;
                row[points.pitch() + 1] += distances[label];
            }
            std::vector<double> actual;
            for (const cluster::ClusterTotals& cluster : totals[p]) {
                actual.insert(actual.end(), cluster.sums.begin(), cluster.sums.end());
                actual.insert(actual.end(), {cluster.count, cluster.error});
            }
            QCOMPARE_LT(relativeDistance(actual, expected), 1e-6);
        }
    }

    void boundsChangeNoLabelWhileTheCentresMove()
    {
        const std::size_t count = isSimulated() ? 67 : 3001;
        constexpr std::size_t k = 35;
        Fixture fixture(Array(randomValues(count * 5, 2), {count, 5}), k);
        const cluster::Points& points = fixture.points;
        cluster::Centres centres;
        for (std::size_t c = 0; c < k; ++c)
            std::ranges::copy(points.coordinates(c), std::back_inserter(centres));
        for (const double stride : {0.0, 0.0, 0.003, 0.01, 0.002, 0.3, 0.005, 0.005}) {
            const auto seed = std::uint64_t(1000 * stride);
            const std::vector<double> moves = randomValues(centres.size(), seed, -1, 1);
            for (std::size_t e = 0; e < centres.size(); ++e)
                centres[e] += e % points.padded < 5 ? float(stride * moves[e]) : 0;
            (void)fixture.assigner.assign({&centres}, cluster::Margins::Bounded);
            const std::vector<cluster::Nearest> found = fixture.assigner.nearest(0);
            for (std::size_t i = 0; i < count; ++i) {
                const std::vector<double> distances = distancesOf(points, i, centres);
                const auto nearest = std::ranges::min_element(distances);
                QCOMPARE(found[i].label, std::size_t(nearest - distances.begin()));
                QCOMPARE_LE(std::abs(found[i].distance - *nearest), 1e-5 * *nearest);
            }
        }
    }

    void theLossIsTheCostOfRemovingACentre()
    {
        Fixture fixture(Array(std::vector<double>{0, 1, 3, 4}, {4, 1}), 2);
        cluster::Centres centres(2 * fixture.points.padded);
        centres[0] = fixture.points.coordinates(0)[0];
        centres[fixture.points.padded] = fixture.points.coordinates(3)[0];
        const double unit = fixture.points.unit;
        COMPARE_NEAR(fixture.assigner.assign({&centres})[0][0].loss * unit * unit, (16 - 0) + (9 - 1), 1e-5);
    }

    void seedingTakesTheCentresOfASerialSearch()
    {
        constexpr std::size_t k = 8;
        const std::size_t count = isSimulated() ? 301 : 40'001;
        Fixture fixture(Array(withGaps(randomValues(count * 19, 4), 0.1), {count, 19}), k);
        const cluster::Points& points = fixture.points;
        Random random(5);
        std::vector<std::size_t> candidates{random.below(count)};
        std::vector nearest(count, HUGE_VAL);
        cluster::Centres expected;
        for (std::size_t round = 0; round < k; ++round) {
            std::vector<std::vector<double>> trials;
            for (const std::size_t candidate : candidates) {
                const cluster::Centres centre(points.coordinates(candidate).begin(),
                                              points.coordinates(candidate).end());
                trials.push_back(nearest);
                for (std::size_t i = 0; i < count; ++i)
                    trials.back()[i] = std::min(nearest[i], distancesOf(points, i, centre)[0]);
            }
            const auto best = std::ranges::min_element(
                trials, {}, [](const auto& each) { return std::reduce(each.begin(), each.end()); });
            std::ranges::copy(points.coordinates(candidates[std::size_t(best - trials.begin())]),
                              std::back_inserter(expected));
            nearest = *best;
            std::vector<double> running(count);
            std::partial_sum(nearest.begin(), nearest.end(), running.begin());
            candidates.resize(4); // 2 + ln k.
            for (std::size_t& candidate : candidates)
                candidate =
                    std::size_t(std::ranges::upper_bound(running, random.uniform() * running.back()) - running.begin());
        }
        random = Random(5);
        QCOMPARE(fixture.assigner.seed(k, random), expected);
    }

    void seedingFindsEveryDistinctPointAndNoMore()
    {
        // Three rare points among 600 copies of a fourth: only draws in proportion to distance find them.
        std::vector<double> values(603);
        values[5] = 1;
        values[300] = -2;
        values[602] = 7;
        Fixture fixture(Array(values, {values.size(), 1}), 5);
        Random random(3);
        const cluster::Centres centres = fixture.assigner.seed(4, random);
        std::set<float> distinct;
        for (std::size_t i = 0; i < centres.size(); i += fixture.points.padded)
            distinct.insert(centres[i]);
        QCOMPARE(distinct.size(), 4U);
        VERIFY_CONTAINS(failureOf([&] { (void)fixture.assigner.seed(5, random); }),
                        "1: there are only 4 distinct points");
    }
};

SPECTAU_TEST(AssignerTest)

} // namespace spectau::test

#include "assigner_test.moc"
