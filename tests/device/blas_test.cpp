#include "catalog/catalog.h"
#include "device/blas.h"
#include "support/registry.h"
#include "support/teams.h"

namespace spectau::test {
namespace {

Result analyseBy(const std::string& kernels, const std::string& analysis, const Dataset& data, const Settings& settings)
{
    device::Team team(parsed<device::TeamOptions>({{"kernels", kernels}}));
    return Run(team, {}).execute([&](Run& run) { return catalog::analysis(analysis).run(data, settings, run); });
}

} // namespace

/// The other tests compare our own kernels with serial references; here CLBlast must agree with those kernels.
class BlasTest : public QObject {
    Q_OBJECT

private slots:
    void aCrossProductOfSeveralRunsMatchesPlainLoops()
    {
        constexpr std::size_t rows = 2 * 1024 + 37;
        device::Team team({.kernels = device::Kernels::Blas});
        device::Member& member = team.cut(1).front().member;
        const std::vector<double> values = randomValues(rows * 9, 1, -1, 1);
        const SharedSpan<const float> floats(std::vector<float>(values.begin(), values.end()));
        std::vector<double> expected(std::size_t{5} * 3, 1);
        const auto sums = member.share(SharedSpan<double>(expected));
        device::blas::addCrossProduct(member, {member.share(floats), rows, 5, 9}, {member.share(floats), rows, 3, 9, 6},
                                      2, sums);
        for (std::size_t i = 0; i < rows; ++i)
            for (std::size_t e = 0; e < expected.size(); ++e)
                expected[e] += 2 * values[i * 9 + e / 3] * values[i * 9 + 6 + e % 3];
        QCOMPARE_LT(relativeDistance(sums.read(), expected), 1e-5);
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
        const device::Team onCpu({.device = "cpu"});
        QVERIFY(!device::blas::suits(onCpu.cut(1).front().member, 4096, 1e15));
        device::Device card = onCpu.cut(1).front().member.device();
        card.isCpu = false;
        const device::Member member(card, device::Kernels::Auto);
        QVERIFY(device::blas::suits(member, 512, 1e13));
        QVERIFY(!device::blas::suits(member, 16, 1e13));
        QVERIFY(!device::blas::suits(member, 512, 1e9));
    }
};

SPECTAU_TEST(BlasTest)

} // namespace spectau::test

#include "blas_test.moc"
