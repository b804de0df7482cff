#include "support/devices.h"
#include "support/registry.h"

#include <Eigen/Dense>

namespace spectau::test {
namespace {

/// PLS of one response is least squares within the Krylov space of XᵀX and Xᵀy (Helland 1988).
std::vector<double> fittedInKrylovSpace(Eigen::MatrixXd x, const Eigen::VectorXd& y, Eigen::Index components)
{
    x.rowwise() -= x.colwise().mean().eval();
    const Eigen::VectorXd centred = y.array() - y.mean();
    Eigen::MatrixXd basis(x.cols(), components);
    Eigen::VectorXd next = x.transpose() * centred;
    for (Eigen::Index c = 0; c < components; ++c) {
        basis.col(c) = next.normalized();
        next = x.transpose() * (x * basis.col(c));
    }
    const Eigen::MatrixXd scores = x * basis;
    const Eigen::VectorXd fitted = (scores * scores.colPivHouseholderQr().solve(centred)).array() + y.mean();
    return {fitted.begin(), fitted.end()};
}

Table tableWithResponse(const std::vector<double>& values, const std::vector<double>& responses)
{
    const std::size_t columns = values.size() / responses.size();
    Table table{.ids = Labels::numbered(responses.size()), .values = Array(values, {responses.size(), columns})};
    table.names = Labels::numbered(columns);
    std::vector<std::string> texts(responses.size());
    std::ranges::transform(responses, texts.begin(), [](double value) { return fmt::format("{}", value); });
    table.rowAnnotations.push_back({"y", std::move(texts)});
    return table;
}

} // namespace

class PlsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void theFitIsThatOfTheKrylovSpace()
    {
        for (const auto& [rows, bands] : {std::pair(23, 131), {211, 7}}) {
            const std::vector<double> values = randomValues(std::size_t(rows) * std::size_t(bands), 1, 5, 6);
            const Eigen::MatrixXd x = Eigen::Map<const Eigen::MatrixXd>(values.data(), bands, rows).transpose();
            const Eigen::VectorXd y = 3 * x.col(0) - x.col(4) + x.col(2).cwiseAbs2();
            const Result result = analyse("pls", tableWithResponse(values, {y.begin(), y.end()}),
                                          {{"response", "y"}, {"components", "3"}});
            QCOMPARE_LT(relativeDistance(result.table("predictions").column("fitted"), fittedInKrylovSpace(x, y, 3)),
                        1e-6);
        }
    }

    void crossValidationIsNotFooledByNoise()
    {
        const Result result = analyse("pls", tableWithResponse(randomValues(4000, 1), randomValues(40, 2)),
                                      {{"response", "y"}, {"components", "5"}});
        QCOMPARE_GT(numberOf(result.summary, "r2"), 0.95);
        QCOMPARE_LT(numberOf(result.summary, "r2_cv"), 0.2);
    }

    void aResponseOfNoneIsNotLeftOut()
    {
        Table table = tableWithResponse(randomValues(400, 1), randomValues(20, 2));
        std::vector<std::string> texts = table.rowAnnotations[0].values.toVector();
        texts[3] = "none";
        table.rowAnnotations[0].values = Labels(std::move(texts));
        VERIFY_CONTAINS(failureOf([&] {
                            (void)analyse("pls", table, {{"response", "y"}});
                        }),
                        "'none', which is no number");
    }

    void replicatesAreHeldOutTogether()
    {
        std::vector<double> values, responses;
        for (std::uint64_t row = 0; row < 60; ++row) {
            std::ranges::copy(randomValues(100, 1 + row / 3), std::back_inserter(values));
            responses.push_back(randomValues(1, 100 + row / 3)[0]);
        }
        const auto validated = [&](Settings settings) {
            settings.insert({{"response", "y"}, {"components", "5"}});
            return numberOf(analyse("pls", tableWithResponse(values, responses), settings).summary, "r2_cv");
        };
        QCOMPARE_LT(validated({}), 0.4);
        QCOMPARE_GT(validated({{"replicates", "none"}}), 0.9);
    }
};

SPECTAU_TEST(PlsTest)

} // namespace spectau::test

#include "pls_test.moc"
