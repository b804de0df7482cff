#include "device/opencl/blas.h"
#include "pipeline/catalog.h"
#include "support/devices.h"
#include "support/registry.h"

#include <clblast_c.h>

namespace spectau::test {
namespace {

Result analyseBy(const std::string& kernels, const std::string& analysis, const Dataset& data, const Settings& settings)
{
    device::DeviceGroup devices(parsed<device::DeviceOptions>({{"kernels", kernels}}));
    return Run(devices, {}).execute([&](Run& run) { return catalog::analysis(analysis).run(data, settings, run); });
}

/// CLBlast takes its other path, of padded copies and larger tiles, for products of at least `side` cubed.
void setLeastIndirectSide(const device::Device& device, std::size_t side)
{
    const auto set = reinterpret_cast<decltype(CLBlastOverrideParameters)*>(
        system::librarySymbol("libclblast.so.1", "CLBlastOverrideParameters"));
    const char* name = "XGEMM_MIN_INDIRECT_SIZE";
    if (!set || set(device.id, "GemmRoutine", CLBlastPrecisionSingle, 1, &name, &side) != CLBlastSuccess)
        throw std::runtime_error("CLBlast's path cannot be chosen");
}

/// a b, or a' b, in doubles.
std::vector<double> plainProduct(const device::blas::Matrix& a, const device::blas::Matrix& b, bool transposesA)
{
    const std::vector<float> left = a.values.read();
    const std::vector<float> right = b.values.read();
    const std::size_t rows = transposesA ? a.columns : a.rows;
    std::vector<double> product(rows * b.columns);
    for (std::size_t i = 0; i < rows; ++i)
        for (std::size_t k = 0; k < b.rows; ++k)
            for (std::size_t j = 0; j < b.columns; ++j)
                product[i * b.columns + j] +=
                    double(left[a.first + (transposesA ? k * a.pitch + i : i * a.pitch + k)]) *
                    right[b.first + k * b.pitch + j];
    return product;
}

} // namespace

/// The other tests compare our own kernels with serial references; here CLBlast must agree with those kernels.
class BlasTest : public QObject {
    Q_OBJECT

private slots:
    /// Multiples of 128 need no padding, so CLBlast then reads the buffers themselves, at their offsets.
    void productsMatchPlainLoops_data()
    {
        QTest::addColumn<bool>("isIndirect");
        QTest::addColumn<int>("rowCount");
        QTest::addColumn<int>("columnCount");
        QTest::newRow("direct") << false << 2 * 1024 + 37 << 9;
        QTest::newRow("indirect, padded") << true << 2 * 1024 + 37 << 93;
        QTest::newRow("indirect, in place") << true << 3 * 1024 << 128;
        QTest::newRow("indirect, in place, with a short last run") << true << 2 * 1024 + 256 << 128;
    }

    void productsMatchPlainLoops()
    {
        QFETCH(bool, isIndirect);
        QFETCH(int, rowCount);
        QFETCH(int, columnCount);
        const auto rows = std::size_t(rowCount);
        const auto columns = std::size_t(columnCount);
        device::DeviceGroup devices({.kernels = device::Kernels::Blas});
        device::DeviceSession& session = devices.cut(1).front().session;
        setLeastIndirectSide(session.device(), isIndirect ? 1 : 1024);
        const auto matrixOf = [&](std::size_t height, std::uint64_t seed) {
            constexpr std::size_t skipped = 128;
            const std::vector<double> values = randomValues((height + skipped) * columns, seed, -1, 1);
            const SharedSpan<const float> floats(std::vector<float>(values.begin(), values.end()));
            return device::blas::Matrix{session.share(floats), height, columns, columns}.rowsFrom(skipped, height);
        };
        const device::blas::Matrix a = matrixOf(rows, 1);
        const device::blas::Matrix b = matrixOf(rows, 2);
        std::vector<double> expected = plainProduct(a, b, true);
        for (double& value : expected)
            value = 1 + 2 * value;
        const auto sums = session.share(SharedSpan<double>(std::vector<double>(columns * columns, 1)));
        device::blas::addCrossProduct(session, a, b, 2, sums);
        QCOMPARE_LT(relativeDistance(sums.read(), expected), 1e-5);

        const device::blas::Matrix square = matrixOf(columns, 3);
        const device::blas::Matrix out{session.allocate<float>(rows * columns), rows, columns, columns};
        device::blas::multiply(session, a, square, false, out);
        const std::vector<float> product = out.values.read();
        QCOMPARE_LT(relativeDistance({product.begin(), product.end()}, plainProduct(a, square, false)), 1e-5);
    }

    void aPcaOfLaterRowsUnlikeTheFirstIsRight()
    {
        constexpr std::size_t columns = 128;
        std::vector<double> values = randomValues((2 * 1024 + 256) * columns, 4, -1, 1);
        for (std::size_t at = 0; at < values.size(); ++at)
            values[at] *= at % columns == at / columns / 1024 ? 9.0 + double(at % columns) : 1;
        const Dataset table = Table::numbered(Array(values, {values.size() / columns, columns}));
        setLeastIndirectSide(device::DeviceGroup({}).cut(1).front().session.device(), 1);
        const auto variancesBy = [&](const std::string& kernels) {
            return analyseBy(kernels, "pca", table, {{"components", "3"}}).table("variance").column("variance");
        };
        QCOMPARE_LT(relativeDistance(variancesBy("blas"), variancesBy("cpu")), 1e-4);
    }

    void analysesEndAlikeWithAndWithoutIt()
    {
        const Dataset table = Table::numbered(Array(randomValues(std::size_t{131} * 17, 1), {131, 17}));
        const Dataset cube = Tensor::of(Array(randomValues(std::size_t{37} * 29 * 7, 2), {37, 29, 7}));
        const auto distance = [](const std::string& analysis, const Dataset& data, const Settings& settings,
                                 const std::string& name) {
            const std::vector<double> own = analyseBy("gpu", analysis, data, settings).table(name).values.toVector();
            const std::vector<double> theirs =
                analyseBy("blas", analysis, data, settings).table(name).values.toVector();
            return own == theirs ? HUGE_VAL
                                 : relativeDistance(theirs, own); // The same bits would mean that it was not used.
        };
        QCOMPARE_LT(distance("pca", table, {{"components", "3"}}, "scores"), 1e-4);
        QCOMPARE_LT(distance("coexpression", table, {{"threshold", "0.55"}}, "edges"), 1e-7);
        QCOMPARE_LT(distance("ntf", cube, {{"rank", "3"}, {"iterations", "3"}, {"tolerance", "0"}, {"restarts", "1"}},
                             "factor_3"),
                    1e-3);
    }

    void onlyLargeProductsGoToItUnasked()
    {
        const device::DeviceGroup onCpu({.device = "cpu"});
        QVERIFY(!device::blas::suits(onCpu.cut(1).front().session, 4096, 1e15));
        device::Device card = onCpu.cut(1).front().session.device();
        card.isCpu = false;
        const device::DeviceSession session(card, device::Kernels::Auto);
        QVERIFY(device::blas::suits(session, 512, 1e13));
        QVERIFY(!device::blas::suits(session, 16, 1e13));
        QVERIFY(!device::blas::suits(session, 512, 1e9));
    }
};

SPECTAU_TEST(BlasTest)

} // namespace spectau::test

#include "blas_test.moc"
