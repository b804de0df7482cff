#include "analyses/pca/nipals.h"
#include "base/random.h"
#include "reference/reference.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

/// Three directions of falling strength, on an offset that float32 could not carry.
std::vector<double> planted(std::size_t rows, std::size_t columns)
{
    std::vector<double> scores = randomValues(rows * 3, 1, -1, 1);
    for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] *= std::pow(0.35, double(i % 3));
    std::vector<double> values = reference::cpModel({rows, columns}, {scores, randomValues(columns * 3, 2, -1, 1)});
    for (double& value : values)
        value += 1e6;
    return values;
}

Dataset tableOf(const std::vector<double>& values, std::size_t columns)
{
    return Table::numbered(Array(values, {values.size() / columns, columns}));
}

} // namespace

class NipalsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void componentsMatchTheReference_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("columns");
        QTest::addColumn<double>("gaps");
        QTest::newRow("tall") << 67 << 7 << 0.0;
        QTest::newRow("tall with gaps") << 43 << 17 << 0.1;
        QTest::newRow("wide") << 5 << 41 << 0.0;
        QTest::newRow("wide with gaps") << 13 << 35 << 0.05;
        if (isSimulated())
            return;
        for (const double gaps : {0.0, 0.05}) {
            QTest::addRow("a row for each group, gaps %g", gaps) << 75 << 700 << gaps;
            QTest::addRow("wider than the registers, gaps %g", gaps) << 21 << 2100 << gaps;
            QTest::addRow("many groups, gaps %g", gaps) << 9001 << 5 << gaps;
        }
    }

    void componentsMatchTheReference()
    {
        QFETCH(int, rows);
        QFETCH(int, columns);
        QFETCH(double, gaps);
        const std::vector<double> values = withGaps(planted(std::size_t(rows), std::size_t(columns)), gaps);
        const Result result =
            analyse("pca", tableOf(values, std::size_t(columns)), {{"components", "3"}, {"method", "nipals"}});
        const auto expected = reference::nipals(values, std::size_t(columns), 3);
        for (std::size_t c = 0; c < expected.size(); ++c) {
            QCOMPARE_LT(relativeDistance(result.table("loadings").values.column(c), expected[c].loading), 2e-4);
            QCOMPARE_LT(relativeDistance(result.table("scores").values.column(c), expected[c].scores), 2e-4);
            COMPARE_NEAR(result.table("variance").column("explained")[c], expected[c].explained, 2e-4);
        }
    }

    void onePassMatchesPlainSums_data()
    {
        QTest::addColumn<Shape>("sizes");
        QTest::newRow("one cell") << Shape{1, 1};
        QTest::newRow("more columns than the registers hold") << Shape{9, 2061};
        QTest::newRow("several runs of rows") << Shape{2311, 3};
    }

    void onePassMatchesPlainSums()
    {
        QFETCH(Shape, sizes);
        device::DeviceGroup devices = currentDevices();
        const std::size_t pitch = roundUp(sizes[1], devices.vectorWidth());
        const std::vector<double> values = randomValues(elementCount(sizes), 5, -1, 1);
        std::vector<float> padded(sizes[0] * pitch);
        std::vector<double> expected(sizes[1]);
        for (std::size_t i = 0; i < values.size(); ++i) {
            padded[i / sizes[1] * pitch + i % sizes[1]] = float(values[i]);
            expected[i % sizes[1]] += values[i] * values[i - i % sizes[1]];
        }
        pca::Nipals nipals({SharedSpan<float>(padded), sizes[0], sizes[1], pitch, false}, 1, devices);
        COMPARE_NEAR(nipals.residual().squares, std::inner_product(values.begin(), values.end(), values.begin(), 0.0),
                     1e-6);
        nipals.start(0);
        nipals.nextColumnVector();
        const double length = std::sqrt(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0));
        std::ranges::transform(expected, expected.begin(), [&](double value) { return value / length; });
        QCOMPARE_LT(relativeDistance(nipals.columnVector(), expected), 1e-5);
    }

    void shrunkRegressionsMatchPlainSums()
    {
        constexpr std::size_t rows = 37, columns = 19;
        constexpr pca::Nipals::Shrinkage shrinkage{.ofRows = 0.25F, .ofColumns = 0.125F, .leastCoverage = 0.5F};
        const std::vector<double> values = withGaps(randomValues(rows * columns, 6, -1, 1), 0.5);
        const auto regress = [&](const std::vector<double>& on, bool ofRows, double weight) {
            std::vector<double> slopes(ofRows ? rows : columns);
            const double all = std::inner_product(on.begin(), on.end(), on.begin(), 0.0);
            for (std::size_t own = 0; own < slopes.size(); ++own) {
                double squares = 0;
                for (std::size_t other = 0; other < on.size(); ++other) {
                    const double value = values[ofRows ? own * columns + other : other * columns + own];
                    slopes[own] += std::isnan(value) ? 0 : value * on[other];
                    squares += (std::isnan(value) ? weight : 1) * on[other] * on[other];
                }
                slopes[own] /= std::max(squares, shrinkage.leastCoverage * all);
            }
            return slopes;
        };
        device::DeviceGroup devices = currentDevices();
        const std::size_t pitch = roundUp(columns, devices.vectorWidth());
        std::vector<float> padded(rows * pitch);
        for (std::size_t i = 0; i < values.size(); ++i)
            padded[i / columns * pitch + i % columns] = float(values[i]);
        pca::Nipals nipals({SharedSpan<float>(padded), rows, columns, pitch, true}, 1, devices);
        nipals.setShrinkage(shrinkage);
        nipals.start(0);
        std::vector<double> expected = regress(nipals.rowVector(), false, shrinkage.ofColumns);
        nipals.nextColumnVector();
        std::ranges::transform(expected, expected.begin(),
                               [length = nipals.report().length](double x) { return x / length; });
        QCOMPARE_LT(relativeDistance(nipals.columnVector(), expected), 1e-5);
        nipals.pass();
        QCOMPARE_LT(relativeDistance(nipals.rowVector(), regress(expected, true, shrinkage.ofRows)), 1e-5);
    }

    void scoresThatFewCellsDetermineDoNotRunAway()
    {
        // One variable holds most of the variance, so a row that lacks it says next to nothing of its score.
        constexpr std::size_t rows = 120, columns = 7;
        Random random(3);
        std::vector<double> complete(rows * columns);
        for (std::size_t i = 0; i < complete.size(); ++i)
            complete[i] = random.normal() * (i % columns == 0 ? 10 : 1);
        const auto truth = reference::nipals(complete, columns, 1)[0];
        const std::vector<double> values = withGaps(complete, 0.2);
        const Result result = analyse("pca", tableOf(values, columns), {{"components", "1"}});
        const std::vector<double> scores = result.table("scores").values.column(0);
        for (std::size_t i = 0; i < rows; ++i) {
            if (std::isnan(values[i * columns]))
                QCOMPARE_LT(std::abs(scores[i]), 5.0); // Half a standard deviation.
            else
                QCOMPARE_LT(std::abs(scores[i] - truth.scores[i]), 1.5);
        }
        VERIFY_CONTAINS(textOf(result.warnings), "From PC1 on, few cells determine");
    }

    void aRowOfOneCellDoesNotTakeOverAComponent()
    {
        constexpr std::size_t rows = 400, columns = 6;
        std::vector<double> values = randomValues(rows * columns, 7, -0.1, 0.1);
        const std::vector<double> scores = randomValues(rows, 8, -5, 5);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] += scores[i / columns] * (i % columns == 0 ? 0.003 : 1);
        std::fill_n(values.begin() + 1, columns - 1, missingValue);
        values[0] = 0.2; // Its plain score would be 150.
        const Result result = analyse("pca", tableOf(values, columns), {{"components", "1"}});
        QCOMPARE_LT(std::abs(result.table("scores").values.row(0)[0]), 1.0);
        COMPARE_NEAR(result.table("variance").column("variance")[0], 5 * 25.0 / 3, 0.1);
    }

    void emptyAndConstantPartsKeepTheirRows()
    {
        const double none = missingValue;
        const Result result =
            analyse("pca", tableOf({1, 7, none, 2, none, none, none, none, 2, 7, none, 4, 4, 7, none, 8}, 4),
                    {{"components", "9"}, {"scale", "unit"}});
        QCOMPARE_LT(
            relativeDistance(result.table("loadings").values.column(0), {std::sqrt(0.5), 0, none, std::sqrt(0.5)}),
            1e-6);
        QVERIFY(std::isnan(result.table("scores").values.row(1)[0]));
        QCOMPARE_LT(relativeDistance(result.table("variance").column("variance"), {2, 0}), 1e-6);
        for (const char* part :
             {"1 row whose cells are all missing: 2", "1 constant column: 2", "allow only 2 components"})
            VERIFY_CONTAINS(textOf(result.warnings), part);
        VERIFY_CONTAINS(failureOf([] {
                            (void)analyse("pca", tableOf({3, 3, 3, 3}, 2), {{"components", "1"}});
                        }),
                        "1: every column is constant");
    }
};

SPECTAU_TEST(NipalsTest)

} // namespace spectau::test

#include "nipals_test.moc"
