#include "analyses/ntf/sweeper.h"
#include "reference/reference.h"
#include "support/devices.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

ntf::Factors randomFactors(const Shape& sizes, std::size_t rank)
{
    // The model is about as large as the tensor, as the solver's is. A far larger one would kill columns, whose
    // revival amplifies rounding. One that is dead in two modes comes back as 1e24, for which floats take two sweeps.
    const double top = 1.7 * std::pow(double(rank), -1.0 / double(sizes.size()));
    ntf::Factors factors;
    for (const std::size_t size : sizes)
        factors.push_back(randomValues(size * rank, 10 + factors.size(), 0.1 * top, top));
    return factors;
}

double squaredError(const std::vector<double>& tensor, const std::vector<double>& model)
{
    double sum = 0;
    for (std::size_t i = 0; i < tensor.size(); ++i)
        sum += std::isnan(tensor[i]) ? 0 : (tensor[i] - model[i]) * (tensor[i] - model[i]);
    return sum;
}

} // namespace

class SweeperTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void aSweepMatchesTheReference_data()
    {
        QTest::addColumn<Shape>("sizes");
        QTest::addColumn<int>("rank");
        QTest::addColumn<ntf::Method>("method");
        QTest::newRow("a single value") << Shape{1, 1, 1} << 1 << ntf::Method::Hals;
        QTest::newRow("a matrix wider than a group") << Shape{7, 131} << 3 << ntf::Method::Hals;
        QTest::newRow("more pixels than a group") << Shape{37, 17, 5} << 13 << ntf::Method::Multiplicative;
        QTest::newRow("three vectors of components") << Shape{11, 13, 9} << 17 << ntf::Method::Hals;
        QTest::newRow("five modes") << Shape{3, 4, 2, 5, 3} << 2 << ntf::Method::Hals;
        if (isSimulated())
            return;
        QTest::newRow("more components than a tile") << Shape{41, 23, 300} << 37 << ntf::Method::Multiplicative;
        QTest::newRow("a factor whose Gram matrix has parts") << Shape{4201, 3, 6} << 3 << ntf::Method::Hals;
        QTest::newRow("long runs of pixels") << Shape{3, 21001, 4} << 3 << ntf::Method::Hals;
        QTest::newRow("more components than a group") << Shape{11, 13, 12} << 131 << ntf::Method::Multiplicative;
    }

    void aSweepMatchesTheReference()
    {
        QFETCH(Shape, sizes);
        QFETCH(int, rank);
        QFETCH(ntf::Method, method);
        // Stored as float32 and not scaled, so that the kernels' own scaling is tested.
        std::vector<double> tensor = randomValues(elementCount(sizes), 1, 0, 50);
        device::DeviceGroup devices = currentDevices();
        const auto problem =
            ntf::Problem::of(Array(std::vector<float>(tensor.begin(), tensor.end()), sizes), Run(devices, {}));
        QVERIFY(!problem.borrowed.empty());
        for (double& value : tensor)
            value /= problem.rms;

        ntf::Factors factors = randomFactors(sizes, std::size_t(rank));
        ntf::Sweeper sweeper(problem, std::size_t(rank), devices);
        sweeper.start(factors);
        for (std::size_t mode = 0; mode < sizes.size(); ++mode) {
            sweeper.mttkrp(mode);
            QCOMPARE_LT(relativeDistance(sweeper.product(mode), reference::mttkrp(tensor, sizes, factors, mode)), 2e-5);
            sweeper.update(mode, method, 0);
            factors[mode] = reference::updatedFactor(tensor, sizes, factors, mode, method == ntf::Method::Hals ? 5 : 0);
        }
        const double expected = squaredError(tensor, reference::cpModel(sizes, factors));
        QCOMPARE_LT(std::abs(sweeper.finishSweep() - expected), 1e-5 * double(tensor.size()));
        QCOMPARE_LT(std::abs(sweeper.directError() - expected), 1e-5 * double(tensor.size()));

        sweeper.balance();
        sweeper.rememberModel();
        QCOMPARE_LT(
            relativeDistance(reference::cpModel(sizes, sweeper.rememberedModel()), reference::cpModel(sizes, factors)),
            1e-4);
    }

    void errorsRunOverObservedEntriesWhileExtrapolating()
    {
        const Shape sizes{9, 7, 11};
        std::vector<double> tensor = withGaps(randomValues(elementCount(sizes), 2), 0.2);
        device::DeviceGroup devices = currentDevices();
        const auto problem = ntf::Problem::of(Array(tensor, sizes), Run(devices, {}));
        for (double& value : tensor)
            value /= problem.rms;
        ntf::Sweeper sweeper(problem, 3, devices);
        sweeper.start(randomFactors(sizes, 3));
        for (int sweep = 0; sweep < 2; ++sweep) {
            for (std::size_t mode = 0; mode < sizes.size(); ++mode) {
                sweeper.mttkrp(mode);
                sweeper.update(mode, ntf::Method::Hals, 0.5);
            }
            const double estimate = sweeper.finishSweep();
            sweeper.rememberModel();
            const double expected = squaredError(tensor, reference::cpModel(sizes, sweeper.rememberedModel()));
            COMPARE_NEAR(estimate, expected, 1e-4);
            COMPARE_NEAR(sweeper.directError(), expected, 1e-5);
        }
    }
};

SPECTAU_TEST(SweeperTest)

} // namespace spectau::test

#include "sweeper_test.moc"
