#include "io/writers.h"
#include "numerics/colour.h"
#include "numerics/features.h"
#include "numerics/gap_filling.h"
#include "pipeline/export/result_files.h"
#include "support/cubes.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <Eigen/Dense>

namespace spectau::test {
namespace {

using Eigen::MatrixXd;

MatrixXd matrixOf(const Array& values)
{
    return MatrixXd::Map(values.toVector().data(), Eigen::Index(values.columns()), Eigen::Index(values.rows()));
}

/// Three smooth patterns over the image, each with a spectrum of its own, under white noise.
Scene smoothScene(std::size_t side, std::size_t bands)
{
    Scene scene({.materials = 3, .side = side, .bands = bands});
    scene.values = randomValues(scene.values.size(), 5, -0.01, 0.01);
    for (std::size_t i = 0; i < scene.values.size(); ++i) {
        const std::size_t row = i / bands / side;
        const double y = double(row) / double(side);
        const double x = double(i / bands % side) / double(side);
        const std::array amounts{x, y, std::sin(3 * x) * std::sin(5 * y) / 2};
        for (std::size_t r = 0; r < 3; ++r)
            scene.values[i] += amounts[r] * scene.spectra.values[r][i % bands];
    }
    return scene;
}

} // namespace

class FeaturesTest : public QObject {
    Q_OBJECT

private slots:
    void aWhiteSpectrumIsTheWhiteOfD65()
    {
        const Mixture scene(2, 2, 19);
        const auto observer = numerics::Observer::of(scene.tensor, std::vector(19, true));
        const numerics::Colour white = observer ? observer->tristimulus(std::vector(19, 1.0)) : numerics::Colour();
        QCOMPARE_LT(relativeDistance({white.begin(), white.end()}, {0.9504, 1, 1.0888}), 2e-3);
        QVERIFY(!numerics::Observer::of(Mixture(2, 2, 9).tensor, std::vector(9, true)));
    }

    void colourDifferencesAreThoseOfSharmaWuAndDalal()
    {
        COMPARE_NEAR(numerics::colourDifference({50, 2.6772, -79.7751}, {50, 0, -82.7485}), 2.0425, 1e-4);
        COMPARE_NEAR(numerics::colourDifference({50, 2.5, 0}, {73, 25, -18}), 27.1492, 1e-5);
        COMPARE_NEAR(numerics::colourDifference({50, 0, 0}, {50, -1, 2}), 2.3669, 1e-4);
    }

    void wideBandsAverageALibraryAndNarrowOnesInterpolateIt()
    {
        Spectra fine{{"line"}, {std::vector<double>(201)}, {"Band", "Wavelength", "nm"}};
        for (int k = 0; k <= 200; ++k)
            fine.axis.coordinates.push_back(600 - k);
        fine.values[0][100] = 1;
        const TensorAxis narrow{"Band", "Wavelength", "nm", {500.25, 450, 700}};
        QCOMPARE_LT(relativeDistance(fine.resampled(narrow, 3).values[0], {0.75, 0, missingValue}), 1e-12);
        TensorAxis wide = narrow;
        wide.widths = {20, 20, 20};
        COMPARE_NEAR(fine.resampled(wide, 3).values[0][0], 1 / (20 * 1.0645), 2e-3);
    }

    void mnfPutsSignalBeforeLoudNoise()
    {
        // Band 1 is a faint, smooth ramp, and band 2 is loud white noise.
        std::vector<double> values = randomValues(std::size_t(40) * 40 * 3, 1, -1, 1);
        for (std::size_t pixel = 0; pixel < 1600; ++pixel) {
            values[3 * pixel] = 0.01 * values[3 * pixel] + 1e-4 * double(pixel);
            values[3 * pixel + 1] *= 50;
        }
        const Result result = run(Array(values, {40, 40, 3}), "mnf", {{"components", "3"}}).result;
        const std::vector<double> variances = result.table("variance").column("variance");
        QVERIFY(variances[0] > 50 && std::abs(variances[1] - 1) < 0.1);
        QCOMPARE_LT(numberOf(result.summary, "rmse"), 1e-4);
    }

    void mnfRefusesTooFewPixels()
    {
        VERIFY_CONTAINS(failureOf([&] {
                            (void)run(Mixture(3, 4, 15, 0.01).tensor.values, "mnf", {{"components", "5"}});
                        }),
                        "from 9 pairs");
    }

    void aCubeProjectedOnItsOwnModelHasItsScores()
    {
        const Array values = Mixture(9, 8, 15, 0.01).tensor.values;
        for (const auto& [analysis, settings] :
             {std::pair("pca", Settings{{"components", "2"}, {"scale", "unit"}}), {"mnf", {{"components", "2"}}}}) {
            const Scratch folder;
            const pipeline::AnalysisRecord saved = run(values, analysis, settings);
            pipeline::writeResult(saved, folder.path());
            const Result projected = run(values, "project", {{"onto", folder.path("loadings.csv").string()}}).result;
            QCOMPARE_LT(relativeDistance(projected.table("scores").values.toVector(),
                                         saved.result.table("scores").values.toVector()),
                        1e-4);
            COMPARE_NEAR(numberOf(projected.summary, "rmse"), numberOf(saved.result.summary, "rmse"), 1e-3);
        }
    }

    void aProjectionFitsTheObservedBands()
    {
        Scene scene = smoothScene(16, 40);
        const Tensor complete = scene.tensor();
        for (std::size_t i = 0; i < scene.values.size(); ++i)
            if ((i % 40 >= 8 && i % 40 < 22) || i < 38)
                scene.values[i] = missingValue;
        for (const char* analysis : {"pca", "mnf"}) {
            const Scratch folder;
            const Result saved = save(complete, analysis, folder);
            const Result result = analyseCube("project", scene.tensor(), {{"onto", folder.path().string()}});
            const MatrixXd expected = matrixOf(saved.table("scores").values).rightCols(255);
            const MatrixXd scores = matrixOf(result.table("scores").values);
            QCOMPARE_LT((scores.rightCols(255) - expected).norm() / expected.norm(), 0.03);
            QVERIFY(scores.col(0).array().isNaN().all());
            VERIFY_CONTAINS(QString::fromStdString(result.warnings.at(0).text()), "the scores of 1 pixel");
        }
    }

    void aProjectionOnOtherWavelengthsIsRefused()
    {
        Tensor tensor = smoothScene(12, 20).tensor();
        const Scratch folder;
        (void)save(tensor, "pca", folder);
        const auto failureAfterShift = [&](double shift) {
            for (double& wavelength : tensor.axes[2].coordinates)
                wavelength += shift;
            return failureOf([&] { (void)analyseCube("project", tensor, {{"onto", folder.path().string()}}); });
        };
        QCOMPARE(failureAfterShift(2), "");
        VERIFY_CONTAINS(failureAfterShift(48), "band 1 of the saved result is at 1000, and that of the cube at 1050");
    }

    void gapsAddNoComponentToMnf()
    {
        Scene scene = smoothScene(40, 30);
        const std::vector<double> whole = scene.values;
        const Result expected = analyseCube("mnf", scene.tensor(), {{"components", "3"}});
        for (const bool isScattered : {true, false}) {
            scene.values = isScattered ? withGaps(whole, 0.05) : whole;
            for (std::size_t i = 0; i < whole.size() / 3 && !isScattered; ++i)
                scene.values[i] = i % 30 < 8 ? missingValue : whole[i];
            const Result result = analyseCube("mnf", scene.tensor(), {{"components", "3"}});
            QCOMPARE(numberOf(result.summary, "above_noise"), 3.0);
            COMPARE_NEAR(numberOf(result.summary, "rmse"), numberOf(expected.summary, "rmse"), 0.02);
            // The noise has a range of 0.02.
            const MatrixXd filled = matrixOf(numerics::withGapsFilled(scene.tensor().values));
            QCOMPARE_LT((filled - MatrixXd::Map(whole.data(), 30, 1600)).cwiseAbs().maxCoeff(), 0.04);
        }
    }

    void thousandsOfBandsGiveTheAxesOfTheSvd()
    {
        const Tensor tensor = smoothScene(11, 4099).tensor();
        MatrixXd centred = matrixOf(tensor.values);
        centred.colwise() -= Eigen::VectorXd(centred.rowwise().mean());
        const Eigen::SelfAdjointEigenSolver<MatrixXd> exact(MatrixXd(centred.transpose() * centred));
        const auto features = numerics::Features::principal(tensor.values, 3, [](double) {});
        const MatrixXd scores = matrixOf(features.of(tensor.values, [](double) {}));
        for (Eigen::Index r = 0; r < 3; ++r) {
            COMPARE_NEAR(features.variances[std::size_t(r)], exact.eigenvalues()[120 - r] / 120, 1e-9);
            COMPARE_NEAR(std::abs(scores.row(r).dot(exact.eigenvectors().col(120 - r))),
                         std::sqrt(exact.eigenvalues()[120 - r]), 1e-6);
        }
    }

    void mnfOfMoreBandsThanPixelsFindsTheSignal()
    {
        const Result result = analyseCube("mnf", smoothScene(24, 1300).tensor(), {{"components", "3"}});
        QCOMPARE(numberOf(result.summary, "above_noise"), 3.0);
        COMPARE_NEAR(numberOf(result.summary, "rmse"), 0.02 / std::sqrt(12), 0.02);
    }

private:
    static Result save(const Tensor& tensor, const std::string& analysis, const Scratch& folder)
    {
        const Settings settings{{"components", "3"}};
        const pipeline::AnalysisRecord record{pipeline::checked({{}, {}, analysis, settings}),
                                              {},
                                              std::make_shared<const Dataset>(tensor),
                                              analyseCube(analysis, tensor, settings)};
        pipeline::writeResult(record, folder.path());
        return record.result;
    }

    pipeline::AnalysisRecord run(const Array& values, const std::string& analysis, const Settings& settings)
    {
        return pipeline::run({{m_scratch.write("cube.npy", io::npyOf(values))}, {}, analysis, settings}, {});
    }

    Scratch m_scratch;
};

SPECTAU_TEST(FeaturesTest)

} // namespace spectau::test

#include "features_test.moc"
