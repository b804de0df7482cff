#include "catalog/result_files.h"
#include "io/writers.h"
#include "spectral/colour.h"
#include "support/cubes.h"
#include "support/files.h"
#include "support/registry.h"
#include "support/teams.h"

#include <numeric>

namespace spectau::test {

class FeaturesTest : public QObject {
    Q_OBJECT

private slots:
    void aWhiteSpectrumIsTheWhiteOfD65()
    {
        const Mixture scene(2, 2, 19);
        const auto observer = spectral::Observer::of(scene.tensor, std::vector(19, true));
        const spectral::Colour white = observer ? observer->tristimulus(std::vector(19, 1.0)) : spectral::Colour();
        QCOMPARE_LT(relativeDistance({white.begin(), white.end()}, {0.9504, 1, 1.0888}), 2e-3);
        QVERIFY(!spectral::Observer::of(Mixture(2, 2, 9).tensor, std::vector(9, true)));
    }

    void colourDifferencesAreThoseOfSharmaWuAndDalal()
    {
        COMPARE_NEAR(spectral::colourDifference({50, 2.6772, -79.7751}, {50, 0, -82.7485}), 2.0425, 1e-4);
        COMPARE_NEAR(spectral::colourDifference({50, 2.5, 0}, {73, 25, -18}), 27.1492, 1e-5);
        COMPARE_NEAR(spectral::colourDifference({50, 0, 0}, {50, -1, 2}), 2.3669, 1e-4);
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
                            (void)run(Mixture(3, 4, 15, 0.01).tensor.values, "mnf", {{"components", "2"}});
                        }),
                        "from 9 pairs");
    }

    void aCubeProjectedOnItsOwnModelHasItsScores()
    {
        const Array values = Mixture(9, 8, 15, 0.01).tensor.values;
        for (const auto& [analysis, settings] :
             {std::pair("pca", Settings{{"components", "2"}, {"scale", "unit"}}), {"mnf", {{"components", "2"}}}}) {
            const Scratch folder;
            const catalog::Outcome saved = run(values, analysis, settings);
            catalog::writeResult(saved, folder.path());
            const Result projected = run(values, "project", {{"onto", folder.path("loadings.csv").string()}}).result;
            QCOMPARE_LT(relativeDistance(projected.table("scores").values.toVector(),
                                         saved.result.table("scores").values.toVector()),
                        1e-4);
            COMPARE_NEAR(numberOf(projected.summary, "rmse"), numberOf(saved.result.summary, "rmse"), 1e-3);
        }
    }

private:
    catalog::Outcome run(const Array& values, const std::string& analysis, const Settings& settings)
    {
        return catalog::run({{m_scratch.write("cube.npy", io::npyOf(values))}, {}, analysis, settings}, {});
    }

    Scratch m_scratch;
};

SPECTAU_TEST(FeaturesTest)

} // namespace spectau::test

#include "features_test.moc"
