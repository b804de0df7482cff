#include "io/cube_files.h"
#include "ntf/sweeper.h"
#include "support/cubes.h"
#include "support/files.h"
#include "support/registry.h"
#include "support/teams.h"

#include <Eigen/Dense>

namespace spectau::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The best mixture with no negative amount among the unconstrained fits of every subset.
VectorXd bestMixture(const MatrixXd& spectra, const VectorXd& pixel, bool sumsToOne)
{
    VectorXd best = VectorXd::Zero(spectra.cols());
    double least = sumsToOne ? HUGE_VAL : pixel.norm();
    for (unsigned subset = 1; subset < 1U << spectra.cols(); ++subset) {
        std::vector<int> members;
        for (int r = 0; r < spectra.cols(); ++r)
            if ((subset >> r & 1) != 0)
                members.push_back(r);
        const auto count = Eigen::Index(members.size());
        const MatrixXd own = spectra(Eigen::all, members);
        MatrixXd system = MatrixXd::Constant(count + 1, count + 1, sumsToOne ? 1 : 0);
        system.topLeftCorner(count, count) = own.transpose() * own;
        system(count, count) = sumsToOne ? 0 : 1;
        const VectorXd amounts =
            system.fullPivLu().solve((VectorXd(count + 1) << own.transpose() * pixel, 1).finished()).head(count);
        if (const double error = (own * amounts - pixel).norm(); amounts.minCoeff() >= 0 && error < least) {
            least = error;
            best.setZero();
            best(members) = amounts;
        }
    }
    return best;
}

} // namespace

class UnmixingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addTeamRows(); }

    void amountsAreThoseOfTheBestSubset()
    {
        constexpr int pixels = 37;
        constexpr int bands = 11;
        constexpr int rank = 5;
        const std::vector<double> values = randomValues(std::size_t(pixels) * bands, 1, -0.2, 1);
        const std::vector<double> spectra = randomValues(std::size_t(bands) * rank, 2, 0, 2);
        device::Team team = currentTeam();
        const auto problem = ntf::Problem::of(Array(values, {pixels, bands}), Run(team, {}));
        ntf::Sweeper sweeper(problem, rank, team);
        for (const bool sumsToOne : {false, true}) {
            sweeper.start({std::vector<double>(std::size_t(pixels) * rank), spectra});
            sweeper.multiply(0);
            sweeper.solveFirst(sumsToOne);
            sweeper.rememberModel();
            const std::vector<double> amounts = sweeper.rememberedModel()[0];
            for (Eigen::Index i = 0; i < pixels; ++i) {
                const VectorXd expected =
                    bestMixture(MatrixXd::Map(spectra.data(), rank, bands).transpose(),
                                VectorXd::Map(values.data() + i * bands, bands) / problem.rms, sumsToOne);
                QCOMPARE_LT((VectorXd::Map(amounts.data() + i * rank, rank) - expected).norm(), 2e-5);
            }
        }
    }

    void aLibraryGivesTheAmountsBackThroughGaps()
    {
        Mixture scene(5, 7, 13);
        scene.tensor.values = Array(withGaps(scene.tensor.values.toVector(), 0.02), {5, 7, 13});
        const Scratch scratch;
        io::writeSpectra(scene.spectra, scratch.path("library.sli"));
        const Result result =
            analyse("unmix", scene.tensor, {{"library", scratch.path("library.sli").string()}, {"sum-to-one", "true"}});
        const std::vector<double> maps = result.array("maps").toVector();
        for (std::size_t r = 0; r < 3; ++r) {
            const auto own =
                std::size_t(std::ranges::find(result.names, scene.spectra.names[r]) - result.names.begin());
            for (std::size_t pixel = 0; pixel < 35; ++pixel)
                QCOMPARE_LT(std::abs(maps.at(own * 35 + pixel) - scene.amounts[3 * pixel + r]), 1e-3);
        }
    }
};

SPECTAU_TEST(UnmixingTest)

} // namespace spectau::test

#include "unmixing_test.moc"
