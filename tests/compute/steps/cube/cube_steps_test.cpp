#include "io/writers.h"
#include "pipeline/preparation.h"
#include "support/cubes.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

Array counting(const Shape& shape, double first = 1)
{
    std::vector<double> values(elementCount(shape));
    std::iota(values.begin(), values.end(), first);
    return {std::move(values), shape};
}

} // namespace

#define COMPARE_VALUES(tensor, ...) QCOMPARE_LT(relativeDistance((tensor).values.toVector(), __VA_ARGS__), 1e-12)

class CubeStepsTest : public QObject {
    Q_OBJECT

private slots:
    void referencesAreAveragedOverTheirLines()
    {
        const Tensor made = after(counting({1, 2, 2}, 3), {{"white", file("white.npy", counting({2, 2, 2}, 9))},
                                                           {"dark", file("dark.npy", counting({1, 2, 2}))}});
        COMPARE_VALUES(made, {0.2, 0.2, 0.2, 0.2});
        VERIFY_CONTAINS(failureOf([&] {
                            (void)after(counting({1, 2, 3}), {{"white", file("w.npy", counting({1, 2, 2}))}});
                        }),
                        "w.npy has 2 bands, and the cube 3");
    }

    void bandsAreChosenByWavelength()
    {
        const Tensor made = after(counting({1, 1, 6}), {{"wavelengths", "0.4,0.1"},
                                                        {"wavelength-unit", "um"},
                                                        {"band-range", "450-850"},
                                                        {"bad-range", "590-610"},
                                                        {"bad-bands", "5"}});
        COMPARE_VALUES(made, {2, missingValue, 4, missingValue});
        QCOMPARE_LT(relativeDistance(made.axes[2].coordinates, {500, 600, 700, 800}), 1e-12);
        const std::string list = m_scratch.write("bands.txt", "nm\tfwhm\n410,5\t9\n420\t9\n").string();
        QCOMPARE(after(counting({1, 1, 2}), {{"wavelength-file", list}}).axes[2].coordinates,
                 (std::vector{410.5, 420.0}));
        VERIFY_CONTAINS(failureOf([&] {
                            (void)after(counting({1, 1, 3}), {{"wavelength-file", list}});
                        }),
                        "lists 2 wavelengths, and the cube has 3");
    }

    void binsAverageWhatMasksLeave()
    {
        COMPARE_VALUES(after(counting({2, 3, 2}), {{"bin", "2"}}), {5, 6});
        COMPARE_VALUES(
            after(counting({2, 3, 2}), {{"mask-below", "2"}, {"mask-above", "9"}, {"bin", "2"}, {"bin-bands", "2"}}),
            {5.5});
        const std::string mask = file("mask.npy", Array(std::vector{1.0, 0.0}, {1, 2, 1}));
        COMPARE_VALUES(after(counting({1, 2, 2}), {{"mask-file", mask}}), {1, 2, missingValue, missingValue});
    }

    void spectraAreNormalisedAfterTheirNegatives()
    {
        COMPARE_VALUES(after(counting({1, 1, 4}, -1), {{"negatives", "clip"}, {"normalise", "max"}}), {0, 0, 0.5, 1});
        COMPARE_VALUES(after(counting({1, 1, 3}, -2), {{"negatives", "shift"}, {"normalise", "sum"}}),
                       {0, 1.0 / 3, 2.0 / 3});
        COMPARE_VALUES(after(counting({1, 1, 2}, 3), {{"normalise", "length"}}), {0.6, 0.8});
    }

    void samplesAreNormalisedAsAWhole()
    {
        COMPARE_VALUES(after(counting({2, 2, 2}), {{"axes-are", "samples"}, {"normalise", "max"}}),
                       {0.25, 0.5, 0.75, 1, 0.625, 0.75, 0.875, 1});
    }

    void gapsChangeNeitherFeaturesNorSizes()
    {
        Scene scene({.side = 20, .noise = 0});
        const Array whole = scene.tensor().values;
        scene.values = withGaps(scene.values, 0.2);
        for (const Settings& flags :
             {Settings{{"features", "2"}}, Settings{{"normalise", "length"}}, Settings{{"mask-below", "0.45"}}}) {
            std::vector<double> expected = after(whole, flags).values.toVector();
            for (std::size_t i = 0; i < expected.size() && !flags.contains("features"); ++i)
                expected[i] += 0 * scene.values[i];
            QCOMPARE_LT(relativeDistance(after(scene.tensor().values, flags).values.toVector(), expected), 1e-3);
        }
    }

    void axesMoveAndScatterIsMasked()
    {
        COMPARE_VALUES(after(counting({2, 1, 3}), {{"axes", "2,3,1"}}), {1, 4, 2, 5, 3, 6});
        // Water's Raman line lies at 334 nm for 300 nm, and at 397 nm for 350 nm.
        COMPARE_VALUES(after(counting({1, 4, 2}),
                             {{"emission", "300,100"}, {"excitation", "300,50"}, {"rayleigh", "10"}, {"raman", "5"}}),
                       {missingValue, 2, 3, missingValue, 5, 6, missingValue, 8});
    }

    void featuresTakeThePlaceOfBands()
    {
        const Tensor made = after(counting({2, 2, 4}), {{"features", "1"}});
        QCOMPARE_LT(relativeDistance(made.values.toVector(), {-12, -4, 4, 12}), 1e-6);
    }

private:
    std::string file(const std::string& name, const Array& values)
    {
        return m_scratch.write(name, io::npyOf(values)).string();
    }

    Tensor after(const Array& values, const Settings& flags)
    {
        return std::get<Tensor>(
            *pipeline::prepare(pipeline::load({file("cube.npy", values)}), pipeline::stepsIn(flags)).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(CubeStepsTest)

} // namespace spectau::test

#include "cube_steps_test.moc"
