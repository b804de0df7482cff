#include "base/random.h"
#include "numerics/matching.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {

class ClusteringTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void findsPlantedGroupsAndReportsTheTrueError_data()
    {
        QTest::addColumn<QString>("method");
        QTest::newRow("PK-means") << "pkmeans";
        QTest::newRow("k-means") << "kmeans";
    }

    void findsPlantedGroupsAndReportsTheTrueError()
    {
        QFETCH(QString, method);
        constexpr std::size_t width = 5;
        const std::vector<double> centres = randomValues(4 * width, 1, 0, 100);
        std::vector<double> values = withGaps(randomValues(100 * width, 2), 0.05);
        std::vector<double> groups; // Of 40, 30, 20 and 10 points, which is how clusters are numbered.
        for (std::size_t i = 0; i < 100; ++i) {
            groups.push_back(i % 10 < 4 ? 1 : i % 10 < 7 ? 2 : i % 10 < 9 ? 3 : 4);
            for (std::size_t j = 0; j < width; ++j)
                values[i * width + j] += centres[std::size_t(groups[i] - 1) * width + j];
        }
        const Result result = analyse("cluster", Table::numbered(Array(values, {100, width})),
                                      {{"clusters", "4"}, {"method", method.toStdString()}});
        QCOMPARE(result.table("assignments").column("cluster"), groups);
        const std::vector<double> centroids = result.table("centroids").values.toVector();
        double error = 0;
        for (std::size_t i = 0; i < values.size(); ++i)
            error += std::isnan(values[i])
                         ? 0
                         : std::pow(values[i] - centroids[std::size_t(groups[i / width] - 1) * width + i % width], 2);
        COMPARE_NEAR(numberOf(result.summary, "sse"), error, 1e-12);
        QCOMPARE_LT(error, 0.1 * double(values.size()));
    }

    void pkMeansBeatsTenRunsOfKMeansAndRepeats()
    {
        const Dataset data = Table::numbered(Array(randomValues(1800, 3), {600, 3}));
        const auto error = [&](const char* method) {
            return numberOf(analyse("cluster", data, {{"clusters", "40"}, {"method", method}}).summary, "sse");
        };
        const double found = error("pkmeans");
        QCOMPARE_LT(found, 0.99 * error("kmeans"));
        QVERIFY(found == error("pkmeans"));
    }

    void noSingleMoveImprovesOnPkMeans()
    {
        for (const double gaps : {0.0, 0.15}) {
            const std::vector<double> values = withGaps(randomValues(std::size_t(83) * 5, 8), gaps);
            const auto errorOf = [&](const std::vector<double>& labels) {
                std::map<std::pair<double, std::size_t>, std::array<double, 3>> cells;
                for (std::size_t i = 0; i < values.size(); ++i)
                    if (auto& sums = cells[{labels[i / 5], i % 5}]; !std::isnan(values[i]))
                        sums = {sums[0] + 1, sums[1] + values[i], sums[2] + values[i] * values[i]};
                double error = 0;
                for (const auto& [cell, sums] : cells)
                    error += sums[0] > 0 ? sums[2] - sums[1] * sums[1] / sums[0] : 0;
                return error;
            };
            const Dataset data = Table::numbered(Array(values, {83, 5}));
            const std::vector<double> labels =
                analyse("cluster", data, {{"clusters", "19"}}).table("assignments").column("cluster");
            const double error = errorOf(labels);
            for (std::size_t move = 0; move < labels.size() * 19; ++move) {
                std::vector<double> moved = labels;
                moved[move / 19] = double(move % 19 + 1);
                QCOMPARE_GE(errorOf(moved), error * (1 - 1e-6));
            }
            QCOMPARE_GT(
                numberOf(analyse("cluster", data, {{"clusters", "19"}, {"method", "pkmeans-plain"}}).summary, "sse"),
                error);
        }
    }

    void theSweepFindsPlantedGroups()
    {
        const Dataset data = Table::numbered(Array(std::vector<double>{0, 1, 10, 11, 30, 31}, {6, 1}));
        const Result result = analyse("choose-k", data, {{"clusters", "2-4"}});
        QCOMPARE(numberOf(result.summary, "suggested_clusters"), 3.0);
        const double silhouette = 1 - (2 / 10.5 + 2 / 9.5 + 1 / 19.5 + 1 / 20.5) / 6;
        // The points 0, 1, 10 and 11 lie at -109.5, -89.5, 89.5 and 109.5 on the line between their clusters.
        const double separation = 199 / std::sqrt(200.0) / (std::sqrt(12.0) * 3);
        QCOMPARE_LT(relativeDistance(result.table("sweep").values.row(1), {1.5, silhouette, 1, separation}), 1e-6);
    }

    void theSweepLooksIntoGroupsOfGroupsAndFindsNoneInNoise()
    {
        constexpr std::size_t rows = 120, columns = 6;
        Random random(5);
        std::vector<double> noise(rows * columns);
        std::ranges::generate(noise, [&] { return random.normal(); });
        std::vector<double> nested = noise;
        for (std::size_t i = 0; i < nested.size(); ++i) {
            const std::size_t group = i / columns % 4;
            nested[i] += (group < 2 ? 0 : 40) + (i % columns % 4 == group ? 9 : 0);
        }
        const Settings settings{{"clusters", "2-5"}, {"restarts", "2"}};
        for (const double gaps : {0.0, 0.02}) {
            const Result found =
                analyse("choose-k", Table::numbered(Array(withGaps(nested, gaps), {rows, columns})), settings);
            QCOMPARE(numberOf(found.summary, "suggested_clusters"), 4.0);
            QCOMPARE_GT(found.table("sweep").column("silhouette")[0], found.table("sweep").column("silhouette")[2]);
            QVERIFY(found.warnings.empty());
        }
        const Result none = analyse("choose-k", Table::numbered(Array(noise, {rows, columns})), settings);
        QCOMPARE(std::ranges::find(none.summary, "verdict", &SummaryField::key)->shown(), "none is clear");
    }

    void pearsonGroupsByShapeAndLeavesOutConstantRows()
    {
        const Dataset data = Table::numbered(
            Array(std::vector<double>{1, 2, 3, 100, 200, 300, 0.1, 0.1, 0.1, 3, 2, 1, 50, 51, 52}, {5, 3}));
        const Result result = analyse("cluster", data, {{"clusters", "2"}, {"distance", "pearson"}});
        QCOMPARE(relativeDistance(result.table("assignments").column("cluster"), {1, 1, missingValue, 2, 1}), 0.0);
        VERIFY_CONTAINS(textOf(result.warnings), "constant or empty: 3");
    }

    void everyPointMayBeACluster()
    {
        const Dataset data = Table::numbered(Array(randomValues(14, 4), {7, 2}));
        QCOMPARE(numberOf(analyse("cluster", data, {{"clusters", "7"}}).summary, "sse"), 0.0);
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("cluster", data, {{"clusters", "8"}});
                        }),
                        "1: it has 7 rows with values, too few");
    }

    void matchingIsAsCheapAsTheBestPermutation()
    {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const std::size_t size = 1 + seed % 6;
            const std::vector<double> costs = randomValues(size * size, seed);
            const auto costOf = [&](const std::vector<std::size_t>& columns) {
                double sum = 0;
                for (std::size_t row = 0; row < size; ++row)
                    sum += costs[row * size + columns[row]];
                return sum;
            };
            std::vector<std::size_t> columns(size);
            std::iota(columns.begin(), columns.end(), 0);
            double least = costOf(columns);
            while (std::ranges::next_permutation(columns).found)
                least = std::min(least, costOf(columns));
            QCOMPARE(costOf(numerics::cheapestMatching(costs, size, [] {})), least);
        }
    }
};

SPECTAU_TEST(ClusteringTest)

} // namespace spectau::test

#include "clustering_test.moc"
