#include "base/cancellation.h"
#include "base/error.h"
#include "numerics/nnls.h"
#include "pipeline/catalog.h"
#include "support/cubes.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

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
        const MatrixXd own = spectra(Eigen::indexing::all, members);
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

/// The amounts of one pixel, from the maps or the fractions.
VectorXd amountsAt(const Array& maps, Eigen::Index pixel)
{
    const std::vector<double> values = maps.toVector();
    const auto rank = Eigen::Index(maps.shape()[0]);
    return MatrixXd::Map(values.data(), std::ssize(values) / rank, rank).row(pixel);
}

} // namespace

class UnmixingTest : public QObject {
    Q_OBJECT

private slots:
    void amountsAreThoseOfTheBestSubset()
    {
        // The last spectrum is a darker copy of the first, which is no repeat on the simplex.
        MatrixXd spectra = MatrixXd::Map(randomValues(66, 2, 0, 2).data(), 11, 6);
        spectra.col(5) = spectra.col(0) / 3;
        const MatrixXd gram = spectra.transpose() * spectra;
        for (const bool sumsToOne : {false, true}) {
            numerics::Nnls solver(6, sumsToOne);
            for (std::uint64_t seed = 10; seed < 60; ++seed) {
                const VectorXd pixel = VectorXd::Map(randomValues(11, seed, -0.2, 1.5).data(), 11);
                const VectorXd products = spectra.transpose() * pixel;
                VectorXd amounts(6);
                const double explained = solver.solve(gram.data(), products.data(), amounts.data());
                QCOMPARE_LT((spectra * (amounts - bestMixture(spectra, pixel, sumsToOne))).norm(), 1e-9);
                QVERIFY(amounts.minCoeff() >= 0 && (!sumsToOne || std::abs(amounts.sum() - 1) < 1e-12));
                COMPARE_NEAR(pixel.squaredNorm() - explained, (pixel - spectra * amounts).squaredNorm(), 1e-9);
            }
        }
    }

    void aPixelWithGapsIsFittedOnItsObservedBands()
    {
        Scene scene({.side = 6, .bands = 24, .noise = 0.02});
        scene.values = withGaps(scene.values, 0.4);
        std::fill_n(scene.values.begin(), 22, missingValue);
        const Result result = unmixed(scene);
        QVERIFY(amountsAt(result.array("fractions"), 0).array().isNaN().all());
        MatrixXd spectra(24, 4);
        for (std::size_t r = 0; r < 4; ++r)
            spectra.col(Eigen::Index(r)) = VectorXd::Map(scene.spectra.values[r].data(), 24);
        for (Eigen::Index i = 1; i < 36; ++i) {
            const VectorXd pixel = VectorXd::Map(scene.values.data() + 24 * i, 24);
            const VectorXd isThere = pixel.array().isFinite().cast<double>();
            const VectorXd expected =
                bestMixture(isThere.asDiagonal() * spectra, pixel.array().isFinite().select(pixel, 0), false);
            QCOMPARE_LT((amountsAt(result.array("maps"), i) - expected).norm(), 1e-5);
            QCOMPARE_LT((amountsAt(result.array("fractions"), i) - expected / expected.sum()).norm(), 1e-5);
        }
    }

    void aMixtureOfManySpectraIsExactAndInTheOrderOfTheLibrary()
    {
        const Scene scene({.materials = 70, .side = 3, .bands = 200, .noise = 0});
        for (const char* constraint : {"false", "true"}) {
            const Result result = unmixed(scene, {{"sum-to-one", constraint}});
            QCOMPARE(result.names, scene.spectra.names);
            for (Eigen::Index i = 0; i < 9; ++i) {
                const VectorXd expected = VectorXd::Map(scene.amounts.data() + 70 * i, 70);
                QCOMPARE_GT((expected.array() > 1e-4).count(), 32);
                QCOMPARE_LT((amountsAt(result.array("maps"), i) - expected).norm(), 1e-5);
            }
        }
    }

    void itReportsProgressAndCanBeCancelled()
    {
        std::stop_source stop;
        const JobControl control{.cancel = stop.get_token(), .onProgress = [&](const Progress& progress) {
                                     if (progress.fraction)
                                         stop.request_stop();
                                 }};
        const Scene scene({});
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)unmixed(scene, {}, control));
        stop = {};
        const JobControl again{.cancel = stop.get_token(), .onProgress = control.onProgress};
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)analyseCube("mnf", scene.tensor(), {{"components", "3"}}, again));
    }

private:
    Result unmixed(const Scene& scene, Settings settings = {}, const JobControl& control = {})
    {
        settings["library"] = m_scratch.path("library.csv").string();
        io::write(catalog::libraryWriters(), scene.spectra, {settings["library"]});
        return analyseCube("unmix", scene.tensor(), settings, control);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(UnmixingTest)

} // namespace spectau::test

#include "unmixing_test.moc"
