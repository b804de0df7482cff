#include "pca/nipals.h"
#include "reference/reference.h"
#include "support/files.h"
#include "support/registry.h"
#include "support/teams.h"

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
    void initTestCase_data() { addTeamRows(); }

    void componentsMatchTheReference_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("columns");
        QTest::addColumn<double>("gaps");
        QTest::newRow("tall") << 67 << 7 << 0.0;
        QTest::newRow("tall with gaps") << 43 << 17 << 0.1;
        QTest::newRow("wide") << 5 << 41 << 0.0;
        QTest::newRow("wide with gaps") << 13 << 35 << 0.05;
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
        device::Team team = currentTeam();
        const std::size_t pitch = roundUp(sizes[1], team.vectorWidth());
        const std::vector<double> values = randomValues(elementCount(sizes), 5, -1, 1);
        std::vector<float> padded(sizes[0] * pitch);
        std::vector<double> expected(sizes[1]);
        for (std::size_t i = 0; i < values.size(); ++i) {
            padded[i / sizes[1] * pitch + i % sizes[1]] = float(values[i]);
            expected[i % sizes[1]] += values[i] * values[i - i % sizes[1]];
        }
        pca::Nipals nipals({SharedSpan<float>(padded), sizes[0], sizes[1], pitch, false}, 1, team);
        COMPARE_NEAR(nipals.residual().squares, std::inner_product(values.begin(), values.end(), values.begin(), 0.0),
                     1e-6);
        nipals.start(0);
        nipals.nextColumnVector();
        const double length = std::sqrt(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0));
        std::ranges::transform(expected, expected.begin(), [&](double value) { return value / length; });
        QCOMPARE_LT(relativeDistance(nipals.columnVector(), expected), 1e-5);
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
