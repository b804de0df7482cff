#include "cluster/coexpression.h"
#include "support/files.h"
#include "support/registry.h"
#include "support/teams.h"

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

} // namespace

class CoexpressionTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addTeamRows(); }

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
                    if (const double r = correlationOf(table.values.row(a), table.values.row(b)); std::abs(r) >= 0.55)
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
