#include "io/writers.h"
#include "pipeline/preparation.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

/// A function's values at the bands 0, 1, 2 and so on.
std::vector<double> sampled(std::size_t bands, const std::function<double(double)>& function)
{
    std::vector<double> values(bands);
    for (std::size_t k = 0; k < bands; ++k)
        values[k] = function(double(k));
    return values;
}

double bump(double k)
{
    return std::exp(-(k - 60) * (k - 60) / 18);
}

} // namespace

class PreprocessingTest : public QObject {
    Q_OBJECT

private slots:
    void savitzkyGolayHasThePublishedWeights()
    {
        const std::vector<double> smooth =
            after(sampled(11, [](double k) { return k == 5 ? 35 : 0; }), {{"savgol", "5,2"}});
        QCOMPARE_LT(relativeDistance({smooth.begin() + 3, smooth.begin() + 8}, {-3, 12, 17, 12, -3}), 1e-6);
    }

    void aPolynomialsDerivativeIsExactToTheEnds()
    {
        const std::vector<double> cubic = sampled(23, [](double k) { return k * k * k - 4 * k; });
        QCOMPARE_LT(
            relativeDistance(after(cubic, {{"savgol", "7,3,1"}}), sampled(23, [](double k) { return 3 * k * k - 4; })),
            1e-6);
        VERIFY_CONTAINS(failureOf([&] {
                            (void)after(cubic, {{"savgol", "25,2"}});
                        }),
                        "25 bands, and a spectrum has only 23");
    }

    void noFilterRunsAcrossAGap()
    {
        const std::vector<double> steps =
            sampled(21, [](double k) { return k == 10 ? missingValue : std::floor(k / 10.5); });
        QCOMPARE_LT(relativeDistance(after(steps, {{"savgol", "5,1"}}), steps), 1e-6);
    }

    void scatterIsTakenOut()
    {
        QCOMPARE_LT(relativeDistance(after({10, 12, 14}, {{"snv", "true"}}), {-1, 0, 1}), 1e-6);
        QCOMPARE_LT(relativeDistance(after({1, 2, 6, 3, 5, 13}, {{"msc", "true"}}, 2), {2, 3.5, 9.5, 2, 3.5, 9.5}),
                    1e-6);
    }

    void aBaselineGoesAndItsPeakStays()
    {
        const std::vector<double> left = after(sampled(120, [](double k) { return 5 + k / 20 + bump(k); }),
                                               {{"baseline", "true"}, {"baseline-smoothness", "1e5"}});
        COMPARE_NEAR(left[60], 1, 0.02);
        QCOMPARE_LT(std::abs(left[5]) + std::abs(left[115]), 0.02);
    }

    void theContinuumIsTheUpperHull()
    {
        QCOMPARE_LT(relativeDistance(after({1, 1, 3, 1, 2}, {{"continuum", "true"}}), {1, 0.5, 1, 0.4, 1}), 1e-6);
    }

    void aSpikeGoesAndAPeakStays()
    {
        const std::vector<double> clean = sampled(120, [](double k) { return bump(k) + 0.01 * std::sin(k * k); });
        std::vector<double> spiked = clean;
        spiked[20] += 5;
        const std::vector<double> mended = after(spiked, {{"despike", "true"}});
        QCOMPARE_LT(std::abs(mended[20]), 0.02);
        COMPARE_NEAR(mended[60], clean[60], 1e-6);
    }

    void resamplingInterpolates()
    {
        const auto on = [&](const char* grid) {
            return after({0, 10, 40}, {{"wavelengths", "400,10"}, {"resample", grid}});
        };
        QCOMPARE_LT(relativeDistance(on("405,10,425"), {5, 25, missingValue}), 1e-9);
        QCOMPARE_LT(relativeDistance(on("420,411,403,400"), {40, 13, 3, 0}), 1e-9);
    }

    void formulasNameBandsByWavelengthOrNumber()
    {
        const auto of = [&](const char* formula) {
            return after({1, 2, 3, 7}, {{"wavelengths", "500,100"}, {"band-math", formula}}).at(0);
        };
        COMPARE_NEAR(of("(b800 - b600) / (b800 + band2)"), 5.0 / 9, 1e-6);
        VERIFY_CONTAINS(failureOf([&] { (void)of("b1650 / b800"); }), "b1650");
        VERIFY_CONTAINS(failureOf([&] { (void)of("b3"); }), "as in band3");
    }

private:
    std::vector<double> after(const std::vector<double>& values, const Settings& flags, std::size_t pixels = 1)
    {
        const auto file = m_scratch.write("cube.npy", io::npyOf(Array(values, {1, pixels, values.size() / pixels})));
        return std::get<Tensor>(*pipeline::prepare(pipeline::load({file}), pipeline::stepsIn(flags)).data)
            .values.toVector();
    }

    Scratch m_scratch;
};

SPECTAU_TEST(PreprocessingTest)

} // namespace spectau::test

#include "preprocessing_test.moc"
