#include "analyses/cluster/coexpression.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <set>

namespace spectau::test {
namespace {

using Vector = std::vector<double>;

/// Over the columns that both have.
double correlationOf(const Vector& a, const Vector& b)
{
    double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
        if (std::isnan(a[j] + b[j]))
            continue;
        n += 1, x += a[j], y += b[j], xx += a[j] * a[j], yy += b[j] * b[j], xy += a[j] * b[j];
    }
    return (n * xy - x * y) / std::sqrt((n * xx - x * x) * (n * yy - y * y));
}

/// The ranks of a's values within the columns that b has too.
Vector sharedRanksOf(const Vector& a, const Vector& b)
{
    Vector ranks(a.size(), missingValue);
    for (std::size_t j = 0; j < a.size(); ++j) {
        if (std::isnan(a[j] + b[j]))
            continue;
        ranks[j] = 0;
        for (std::size_t k = 0; k < a.size(); ++k)
            ranks[j] += std::isnan(b[k]) ? 0 : (a[k] < a[j] ? 1 : 0) + (a[k] == a[j] ? 0.5 : 0);
    }
    return ranks;
}

/// The rule of the manual, for a table of so many rows.
bool isLinked(double r, const Vector& a, const Vector& b, double threshold, double rows)
{
    double shared = 0;
    for (std::size_t j = 0; j < a.size(); ++j)
        shared += std::isnan(a[j] + b[j]) ? 0 : 1;
    const double chance = std::max(std::pow(1 - r * r, (shared - 2) / 2), 2 / std::tgamma(shared + 1));
    return std::abs(r) >= threshold &&
           chance <= std::max(std::pow(1 - threshold * threshold, double(a.size() - 2) / 2), 2 / (rows * (rows - 1)));
}

} // namespace

class CoexpressionTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void edgesAreThePairsAboveTheThreshold()
    {
        for (const double gaps : {0.0, 0.08}) {
            const Table table = Table::numbered(Array(withGaps(randomValues(131 * 17, 1), gaps), {131, 17}));
            const Result result =
                analyse("coexpression", table, {{"threshold", "0.55"}, {"edge-weight", "power"}, {"power", "3"}});
            const Graph network = cluster::networkOf(result.table("edges"));
            Vector expected;
            for (std::size_t a = 0; a < 131; ++a)
                for (std::size_t b = a + 1; b < 131; ++b)
                    if (const double r = correlationOf(table.values.row(a), table.values.row(b));
                        isLinked(r, table.values.row(a), table.values.row(b), 0.55, 131))
                        expected.push_back(r);
            QCOMPARE(network.edgeCount(), expected.size());
            for (std::size_t e = 0; e < expected.size(); ++e) {
                const auto rowOf = [&](std::uint32_t v) { return table.values.row(std::stoul(network.ids()[v]) - 1); };
                const double r = correlationOf(rowOf(network.edges().from[e]), rowOf(network.edges().to[e]));
                COMPARE_NEAR(network.edges().attributes.at("r")[e], r, 1e-5);
                COMPARE_NEAR(network.edges().weights[e], std::pow(std::abs(r), 3), 1e-4);
            }
            const Table& sweep = result.table("thresholds");
            QCOMPARE(sweep.column("edges")[sweep.ids.find("0.55").value_or(0)], double(expected.size()));
        }
    }

    void noiseWithManyGapsHasNoNetworkButItsTruePairs()
    {
        Vector values = randomValues(120 * 40, 3);
        for (std::size_t j = 0; j < 40; ++j)
            values[40 + j] = 2 * values[j];
        values = withGaps(values, 0.5);
        for (const char* correlation : {"pearson", "spearman"}) {
            const Table table = Table::numbered(Array(values, {120, 40}));
            const Result result = analyse("coexpression", table, {{"correlation", correlation}});
            VERIFY_CONTAINS(textOf(result.warnings), "had to pass a higher threshold");
            const Table& edges = result.table("edges");
            QCOMPARE_LE(edges.rows(), 2U);
            QCOMPARE(edges.column("target_row")[0], 2.0);
            COMPARE_NEAR(edges.column("r")[0], 1.0, 1e-5);
        }
    }

    void hugeValuesOppositeGapsChangeNoCorrelation()
    {
        for (const auto& [huge, count] : {std::pair(1e4, 1), {1e9, 1}, {300.0, 35}}) {
            Vector values = randomValues(2 * 60, 4);
            for (std::size_t j = 0; j < 60; ++j)
                values[60 + j] = values[j] + 0.3 * values[60 + j];
            std::fill_n(values.begin(), count, huge);
            std::fill_n(values.begin() + 60, count, missingValue);
            const Table table = Table::numbered(Array(values, {2, 60}));
            COMPARE_NEAR(analyse("coexpression", table, {}).table("edges").column("r").at(0),
                         correlationOf(table.values.row(0), table.values.row(1)), 2e-5);
        }
    }

    void spearmanRanksWithinTheSharedCells()
    {
        constexpr std::size_t rows = 45, columns = 67;
        Vector values = randomValues(rows * columns, 5);
        const Vector common = randomValues(columns, 6);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = std::round(12 * (values[i] + 1.1 * common[i % columns])); // With ties.
        for (const double gaps : {0.03, 0.3}) {
            const Table table = Table::numbered(Array(withGaps(values, gaps), {rows, columns}));
            Vector expected;
            for (std::size_t i = 0; i < rows; ++i) {
                for (std::size_t j = i + 1; j < rows; ++j) {
                    const Vector a = table.values.row(i), b = table.values.row(j);
                    if (const double r = correlationOf(sharedRanksOf(a, b), sharedRanksOf(b, a));
                        isLinked(r, a, b, 0.52, rows))
                        expected.push_back(r);
                }
            }
            const Result result = analyse("coexpression", table, {{"correlation", "spearman"}, {"threshold", "0.52"}});
            QCOMPARE(result.table("edges").rows(), expected.size());
            QCOMPARE_LT(relativeDistance(result.table("edges").column("r"), expected), 1e-6);
        }
    }

    void pairsThatMeetTheThresholdExactlyAreLinked()
    {
        // Of the 119 other orders of five ranks, 15 correlate with each at 0.8 or more in magnitude.
        Vector order{1, 2, 3, 4, 5};
        Vector values;
        for (int row = 0; row < 120; ++row, std::ranges::next_permutation(order))
            values.insert(values.end(), order.begin(), order.end());
        const Result result = analyse("coexpression", Table::numbered(Array(values, {120, 5})), {{"threshold", "0.8"}});
        QCOMPARE(result.table("edges").rows(), 120U * 15 / 2);
    }

    void eachRowKeepsItsBestPartners()
    {
        const Table table = Table::numbered(Array(randomValues(40 * 20, 2), {40, 20}));
        std::set<std::pair<std::size_t, std::size_t>> expected;
        for (std::size_t a = 0; a < 40; ++a) {
            std::multimap<double, std::size_t, std::greater<>> partners;
            for (std::size_t b = 0; b < 40; ++b)
                partners.emplace(a == b ? 0 : std::abs(correlationOf(table.values.row(a), table.values.row(b))), b);
            for (const std::size_t b : {partners.begin()->second, std::next(partners.begin())->second})
                expected.insert(std::minmax(a, b));
        }
        const Table edges = analyse("coexpression", table, {{"neighbours", "2"}}).table("edges");
        QCOMPARE(edges.rows(), expected.size());
        for (std::size_t e = 0; e < edges.rows(); ++e)
            QVERIFY(expected.contains(
                {std::size_t(edges.column("source_row")[e] - 1), std::size_t(edges.column("target_row")[e] - 1)}));
    }

    void ranksLinkAnyMonotoneRowsAndFewSamplesGetAWarning()
    {
        const Table table = Table::numbered(Array(Vector{1, 2, 2, 4, 5, -1, -3, -3, -4, -900, 7, 7, 7, 7, 7}, {3, 5}));
        const Result result = analyse("coexpression", table, {{"correlation", "spearman"}, {"threshold", "0.99"}});
        COMPARE_NEAR(result.table("edges").column("r").at(0), -1.0, 1e-6);
        VERIFY_CONTAINS(textOf(result.warnings), "only 5 samples");
        VERIFY_CONTAINS(textOf(result.warnings), "constant");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("coexpression", table, {{"threshold", "0.99"}});
                        }),
                        "lower --threshold");
    }
};

SPECTAU_TEST(CoexpressionTest)

} // namespace spectau::test

#include "coexpression_test.moc"
