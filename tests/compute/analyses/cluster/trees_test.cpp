#include "analyses/cluster/pairs.h"
#include "analyses/cluster/quality.h"
#include "analyses/cluster/tree.h"
#include "data/moments.h"
#include "reference/reference.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

Result treeOf(const std::vector<double>& values, std::size_t columns, Settings settings)
{
    settings.insert({{"clusters", "1"}, {"method", "hierarchical"}, {"second-tree", "no"}});
    return analyse("cluster", Tensor::of(Array(values, {1, values.size() / columns, columns})), settings);
}

} // namespace

class TreesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void heightsMatchTheDefinitions_data()
    {
        QTest::addColumn<QString>("linkage");
        QTest::addColumn<bool>("isPearson");
        QTest::addColumn<double>("gaps");
        for (const char* linkage : {"average", "complete", "single", "ward"})
            for (const bool isPearson : {false, true})
                for (const double gaps : {0.0, 0.1})
                    QTest::addRow("%s, %s, gaps %g", linkage, isPearson ? "Pearson" : "Euclidean", gaps)
                        << QString(linkage) << isPearson << gaps;
    }

    void heightsMatchTheDefinitions()
    {
        QFETCH(QString, linkage);
        QFETCH(bool, isPearson);
        QFETCH(double, gaps);
        const std::vector<double> values = withGaps(randomValues(std::size_t(19) * 11, 5, 1e4, 1e4 + 1), gaps);
        const Result result = treeOf(values, 11,
                                     {{"linkage", linkage.toStdString()},
                                      {"distance", isPearson ? "pearson" : "euclidean"},
                                      {"leaf-order", "tree"}});
        QCOMPARE_LT(relativeDistance(result.table("merges").column("height"),
                                     reference::mergeHeights(values, 11, linkage.toStdString(), isPearson)),
                    1e-5);
    }

    void distancesByProductsKeepTheDigitsOfNearPairs()
    {
        const std::size_t count = isSimulated() ? 21 : 333;
        constexpr std::size_t depth = 301;
        cluster::DistanceInput input{
            {}, count, depth, cluster::DistanceInput::Measure::Complete, cluster::Distance::Euclidean, 1};
        const std::vector<double> values = randomValues(count * depth, 3, -1, 1);
        // The later half are the earlier again, from a third to a millionth away.
        for (std::size_t e = 0, half = count / 2 * depth; e < values.size(); ++e)
            input.values.push_back(
                float(e < half ? values[e] : values[e % half] + values[e] * std::pow(0.3, 1 + e / depth % 11)));
        device::DeviceGroup devices = currentDevices();
        Run run(devices, {});
        std::vector<double> errors(count, 1);
        const auto visit = [&](std::size_t i, std::span<const float> row) {
            errors[i] = 0;
            for (std::size_t j = i + 1; j < count; ++j) {
                double squares = 0;
                for (std::size_t k = 0; k < depth; ++k)
                    squares += std::pow(double(input.point(i)[k]) - input.point(j)[k], 2);
                errors[i] = std::max(errors[i], std::abs(row[j - i - 1] / squares - 1));
            }
        };
        cluster::Pairs(input, run).forEachRow(visit, [](double) {});
        QCOMPARE_LT(std::ranges::max(errors), 2e-5);
    }

    void aTreeThatAllCoresUpdateHasTheHeightsOfItsGroups()
    {
        if (isSimulated())
            QSKIP("It is too large to simulate");
        constexpr std::size_t count = 2503;
        const std::vector<double> values = randomValues(2 * count, 4);
        for (const std::string linkage : {"average", "complete"}) {
            const Table merges = treeOf(values, 2, {{"linkage", linkage}, {"leaf-order", "tree"}}).table("merges");
            std::vector<std::vector<std::size_t>> members;
            const auto membersOf = [&](double node) {
                return node < 0 ? std::vector{std::size_t(-node) - 1} : members[std::size_t(node) - 1];
            };
            for (std::size_t step = 0; step + 1 < count; ++step) {
                const std::vector<double> row = merges.values.row(step);
                std::vector<std::size_t> left = membersOf(row[0]);
                const std::vector<std::size_t> right = membersOf(row[1]);
                double sum = 0;
                double largest = 0;
                for (const std::size_t i : left) {
                    for (const std::size_t j : right) {
                        const double distance =
                            std::hypot(values[2 * i] - values[2 * j], values[2 * i + 1] - values[2 * j + 1]);
                        sum += distance;
                        largest = std::max(largest, distance);
                    }
                }
                const double expected = linkage == "average" ? sum / double(left.size() * right.size()) : largest;
                QCOMPARE_LT(std::abs(row[2] - expected), 1e-6);
                left.insert(left.end(), right.begin(), right.end());
                members.push_back(std::move(left));
            }
        }
    }

    void theNearPairsAreThoseWithinEitherReach()
    {
        // Whole numbers, so that no rounding decides.
        const std::size_t count = isSimulated() ? 71 : 1201;
        cluster::DistanceInput input{
            {}, count, 3, cluster::DistanceInput::Measure::Complete, cluster::Distance::Euclidean, 1};
        for (const double value : randomValues(3 * count, 1, 0, 12))
            input.values.push_back(float(int(value)));
        const std::vector<double> drawn = randomValues(count, 2, 0, 20);
        const std::vector<float> reach(drawn.begin(), drawn.end());
        constexpr float mirror = 250;
        using Pair = std::tuple<std::size_t, std::size_t, float>;
        std::vector<Pair> expected;
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t j = i + 1; j < count; ++j) {
                float squares = 0;
                for (std::size_t k = 0; k < 3; ++k)
                    squares += (input.point(i)[k] - input.point(j)[k]) * (input.point(i)[k] - input.point(j)[k]);
                if (std::min(squares, mirror - squares) <= std::max(reach[i], reach[j]))
                    expected.emplace_back(i, j, squares);
            }
        }
        device::DeviceGroup devices = currentDevices();
        Run run(devices, {});
        std::vector<Pair> found;
        const auto visit = [&](std::size_t i, std::span<const cluster::Near> others) {
            for (const cluster::Near& other : others)
                found.emplace_back(i, other.index, other.distance);
        };
        cluster::Pairs(input, run).forEachNear(reach, mirror, visit, [](double) {});
        QVERIFY(expected.size() > count && found == expected);
    }

    void aHugeRowCostsTheOthersNoDigits()
    {
        std::vector<double> values = randomValues(std::size_t(20) * 5, 3);
        std::vector<double> expected = reference::mergeHeights({values.begin() + 5, values.end()}, 5, "average", false);
        std::fill_n(values.begin(), 5, 1e12);
        std::vector<double> heights = treeOf(values, 5, {}).table("merges").column("height");
        heights.pop_back();
        QCOMPARE_LT(relativeDistance(heights, expected), 1e-5);
        const Result result = analyse("cluster", Table::numbered(Array(values, {20, 5})), {{"clusters", "20"}});
        QCOMPARE(result.table("clusters").column("size"), std::vector(20, 1.0));
    }

    void aHugeValueOppositeGapsChangesNoHeight()
    {
        std::vector<double> values = randomValues(std::size_t(6) * 12, 8);
        for (std::size_t i = 0; i < 6; ++i)
            values[12 * i] = i == 0 ? 1e5 : missingValue;
        QCOMPARE_LT(relativeDistance(treeOf(values, 12, {{"distance", "pearson"}}).table("merges").column("height"),
                                     reference::mergeHeights(values, 12, "average", true)),
                    1e-5);
    }

    void theColumnsAlsoGetATreeOfRowZScores()
    {
        std::vector<double> values = randomValues(std::size_t(23) * 7, 9);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] *= i < 14 ? 50 : 1;
        const Result result = analyse("cluster", Table::numbered(Array(values, {23, 7})),
                                      {{"clusters", "2"}, {"method", "hierarchical"}});
        const auto heightsOfColumns = [&] {
            return reference::mergeHeights(Array(values, {23, 7}).reversedAxes().toVector(), 23, "average", false);
        };
        QCOMPARE_LT(relativeDistance(result.table("variable_merges").column("height"), heightsOfColumns()), 1e-5);
        for (std::size_t i = 0; i < 23; ++i)
            standardise(std::span(values).subspan(7 * i, 7), true);
        QCOMPARE_LT(relativeDistance(result.table("scaled_variable_merges").column("height"), heightsOfColumns()),
                    1e-5);
    }

    void longRowsAndEqualPointsLoseNothing()
    {
        std::vector<double> values = randomValues(std::size_t(5) * 300, 6);
        std::copy_n(values.begin(), 300, values.begin() + 600);
        const std::vector<double> heights = treeOf(values, 300, {{"linkage", "ward"}}).table("merges").column("height");
        QCOMPARE(heights[0], 0.0);
        QCOMPARE_LT(relativeDistance(heights, reference::mergeHeights(values, 300, "ward", false)), 1e-6);
    }

    void mergesNameRowsOfTheInputAndTheCutUndoesTheLast()
    {
        const Result result = treeOf({0, missingValue, 10, 1, 14}, 1,
                                     {{"linkage", "complete"}, {"clusters", "2"}, {"leaf-order", "tree"}});
        QCOMPARE_LT(relativeDistance(result.table("merges").values.toVector(), {-1, -4, 1, -3, -5, 4, 1, 2, 14}), 1e-6);
        QCOMPARE(relativeDistance(result.table("assignments").column("cluster"), {1, missingValue, 2, 1, 2}), 0.0);
        QCOMPARE(result.table("order").column("number"), (std::vector<double>{1, 4, 3, 5}));
    }

    void pairsThatShareNoCellGetTheLargestDistance()
    {
        for (const char* linkage : {"average", "single"}) {
            const Result result =
                treeOf({0, missingValue, 3, missingValue, missingValue, 1}, 2, {{"linkage", linkage}});
            COMPARE_NEAR(result.table("merges").column("height")[1], 3 * std::sqrt(2), 1e-6);
            VERIFY_CONTAINS(textOf(result.warnings), "2 pairs of pixels share too few cells");
        }
    }

    void theOptimalOrderIsTheBestOfAllTurns()
    {
        const std::vector<double> values = randomValues(std::size_t(11) * 3, 7);
        const Result result = treeOf(values, 3, {});
        cluster::Tree tree;
        const auto nodeOf = [](double number) { return std::uint32_t(number < 0 ? -number - 1 : number + 10); };
        for (std::size_t s = 0; s < 10; ++s)
            tree.merges.push_back({nodeOf(result.table("merges").column("left")[s]),
                                   nodeOf(result.table("merges").column("right")[s]), 0});
        std::vector<double> lengths;
        for (unsigned turns = 0; turns < 1024; ++turns) {
            cluster::Tree turned = tree;
            for (std::size_t s = 0; s < 10; ++s)
                if ((turns >> s & 1) != 0)
                    std::swap(turned.merges[s].left, turned.merges[s].right);
            const std::vector<std::uint32_t> order = turned.order();
            double& length = lengths.emplace_back();
            for (std::size_t i = 1; i < order.size(); ++i)
                length += reference::distance(values, 3, order[i - 1], order[i], false);
        }
        COMPARE_NEAR(lengths[0], std::ranges::min(lengths), 1e-6);
    }

    void theAdjustedRandIndexIsHubertAndArabies()
    {
        COMPARE_NEAR(cluster::adjustedRandIndex({0, 0, 1, 1}, {0, 0, 1, 2}), 4.0 / 7, 1e-12);
        COMPARE_NEAR(cluster::adjustedRandIndex({0, 0, 1, 1}, {0, 1, 0, 1}), -0.5, 1e-12);
    }
};

SPECTAU_TEST(TreesTest)

} // namespace spectau::test

#include "trees_test.moc"
