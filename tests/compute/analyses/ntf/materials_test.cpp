#include "analyses/cube/library.h"
#include "pipeline/catalog.h"
#include "pipeline/examples/examples.h"
#include "pipeline/recipe.h"
#include "support/cubes.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>
#include <set>

namespace spectau::test {
namespace {

Result materialsOf(const Scene& scene, Settings settings = {})
{
    settings.insert({{"rank", std::to_string(scene.spectra.values.size())}, {"model", "nmf"}});
    return analyseCube("ntf", scene.tensor(), settings);
}

struct Match {
    std::size_t component;
    double angle;
};

Match nearestTo(const std::vector<double>& spectrum, const Result& result)
{
    const Spectra found = cube::spectraOf(result);
    Match best{0, HUGE_VAL};
    for (std::size_t r = 0; r < found.values.size(); ++r)
        if (const double angle = angleBetween(spectrum, found.values[r]); angle < best.angle)
            best = {r, angle};
    return best;
}

double worstAngle(const Result& result, const Spectra& truth)
{
    double worst = 0;
    for (const std::vector<double>& spectrum : truth.values)
        worst = std::max(worst, nearestTo(spectrum, result).angle);
    return worst;
}

/// The root mean square of the fractions' errors. A share of the signal is the amount times the spectrum's length.
double fractionError(const Result& result, const Scene& scene, bool areOfSignal)
{
    const std::vector<double> fractions = result.array("fractions").toVector();
    const std::size_t rank = scene.spectra.values.size();
    const std::size_t pixels = fractions.size() / rank;
    std::vector<double> lengths;
    std::vector<std::size_t> components;
    for (const std::vector<double>& spectrum : scene.spectra.values) {
        const double squares = std::inner_product(spectrum.begin(), spectrum.end(), spectrum.begin(), 0.0);
        lengths.push_back(areOfSignal ? std::sqrt(squares) : 1);
        components.push_back(nearestTo(spectrum, result).component);
    }
    double squares = 0;
    for (std::size_t i = 0; i < pixels; ++i) {
        const double total = std::inner_product(lengths.begin(), lengths.end(), &scene.amounts[i * rank], 0.0);
        for (std::size_t r = 0; r < rank; ++r)
            squares +=
                std::pow(fractions[components[r] * pixels + i] - scene.amounts[i * rank + r] * lengths[r] / total, 2);
    }
    return std::sqrt(squares / double(fractions.size()));
}

} // namespace

class MaterialsTest : public QObject {
    Q_OBJECT

private slots:
    void theDefaultFindsThem_data()
    {
        QTest::addColumn<SceneRecipe>("recipe");
        QTest::addColumn<double>("mostAngle");
        QTest::addColumn<double>("mostError");
        QTest::newRow("plain") << SceneRecipe{} << 0.01 << 0.015;
        QTest::newRow("no noise") << SceneRecipe{.noise = 0} << 0.001 << 0.002;
        QTest::newRow("noisy") << SceneRecipe{.noise = 0.04} << 0.05 << 0.06;
        QTest::newRow("eight materials") << SceneRecipe{.materials = 8} << 0.02 << 0.02;
        QTest::newRow("six bands") << SceneRecipe{.materials = 3, .bands = 6} << 0.02 << 0.03;
        // In so small an image a spectrum may be one pixel, whose noise is about 0.012 rad.
        QTest::newRow("many bands") << SceneRecipe{.side = 14, .bands = 4099} << 0.015 << 0.015;
        QTest::newRow("a dark one") << SceneRecipe{.noise = 0.002, .darkness = 0.08} << 0.04 << 0.03;
        QTest::newRow("shade") << SceneRecipe{.shade = 0.15} << 0.015 << 0.025;
        QTest::newRow("no pure pixel") << SceneRecipe{.mostAmount = 0.7} << 0.015 << 0.015;
        QTest::newRow("variable") << SceneRecipe{.variability = 0.05} << 0.04 << 0.06;
        QTest::newRow("a rare one") << SceneRecipe{.rarity = 150} << 0.03 << 0.015;
        QTest::newRow("a rare one that a sample misses") << SceneRecipe{.side = 200, .rarity = 5003} << 0.04 << 0.015;
        QTest::newRow("no pure pixel, and variable")
            << SceneRecipe{.mostAmount = 0.7, .variability = 0.02} << 0.025 << 0.03;
        QTest::newRow("small ones on a varied ground")
            << SceneRecipe{.rarity = 100, .groundShades = 0.06} << 0.02 << 0.03;
        QTest::newRow("the same under tilted light")
            << SceneRecipe{.noise = 0.003, .rarity = 100, .groundShades = 0.06, .tilt = 2} << 0.02 << 0.03;
    }

    void theDefaultFindsThem()
    {
        QFETCH(SceneRecipe, recipe);
        QFETCH(double, mostAngle);
        QFETCH(double, mostError);
        for (recipe.seed = 1; recipe.seed <= 2; ++recipe.seed) {
            const Scene scene(recipe);
            const Result result = materialsOf(scene);
            QCOMPARE_LT(worstAngle(result, scene.spectra), mostAngle);
            QCOMPARE_LT(fractionError(result, scene, true), mostError);
        }
    }

    void aRankThatIsWrongInventsNoMaterial_data()
    {
        QTest::addColumn<SceneRecipe>("recipe");
        QTest::addColumn<int>("rank");
        QTest::newRow("two too many") << SceneRecipe{.variability = 0.05} << 6;
        QTest::newRow("one too many, and no pure pixel") << SceneRecipe{.mostAmount = 0.7, .variability = 0.02} << 5;
    }

    void aRankThatIsWrongInventsNoMaterial()
    {
        QFETCH(SceneRecipe, recipe);
        QFETCH(int, rank);
        for (recipe.seed = 1; recipe.seed <= 3; ++recipe.seed) {
            const Scene scene(recipe);
            const Array pixels = scene.tensor().values;
            const Spectra found = cube::spectraOf(materialsOf(scene, {{"rank", std::to_string(rank)}}));
            for (const std::vector<double>& spectrum : found.values) {
                double nearest = HUGE_VAL;
                for (std::size_t i = 0; i < pixels.rows(); ++i)
                    nearest = std::min(nearest, angleBetween(spectrum, pixels.row(i)));
                QCOMPARE_LT(nearest, 0.05);
            }
        }
    }

    void spoiltPixelsGapsAndBadBandsDoNotMislead()
    {
        Scene scene({});
        const std::vector<double> junk = randomValues(scene.values.size(), 3);
        for (std::size_t i = 0; i < scene.values.size(); ++i) {
            const std::size_t pixel = i / 48;
            if (pixel < 500) // A background that holds only noise.
                scene.values[i] = 0.01 * (junk[i] - 0.5);
            else if (pixel % 50 == 0)
                scene.values[i] = 0;
            else if (pixel % 100 == 1)
                scene.values[i] = 3 * junk[i];
            else if (pixel % 100 == 2 && i % 48 == pixel / 100)
                scene.values[i] = 50;
            if (i % 48 == 20 || i % 48 == 21)
                scene.values[i] = missingValue;
        }
        QCOMPARE_LT(worstAngle(materialsOf(scene), scene.spectra), 0.015);
        scene.values = withGaps(scene.values, 0.1);
        QCOMPARE_LT(worstAngle(materialsOf(scene), scene.spectra), 0.02);
    }

    void aSumOfOneKeepsTheSpectraAndGivesSharesOfArea()
    {
        const Scene scene({.noise = 0.002, .darkness = 0.3});
        const Result result = materialsOf(scene, {{"sum-to-one", "true"}});
        QCOMPARE_LT(worstAngle(result, cube::spectraOf(materialsOf(scene))), 1e-6);
        QCOMPARE_LT(fractionError(result, scene, false), 0.015);
    }

    void aKnownSpectrumStaysFirstAndTheOthersAreFound()
    {
        const Scene scene({});
        const Scratch scratch;
        io::write(catalog::libraryWriters(), {{"known"}, {scene.spectra.values[2]}, scene.spectra.axis},
                  {scratch.path("known.csv")});
        const Result result = materialsOf(scene, {{"known", scratch.path("known.csv").string()}});
        QCOMPARE_LT(angleBetween(cube::spectraOf(result).values[0], scene.spectra.values[2]), 1e-6);
        QCOMPARE_LT(worstAngle(result, scene.spectra), 0.03);
    }

    void theFarmlandHasItsRoadAndItsRiver()
    {
        const Scratch scratch;
        for (const examples::File& file : examples::farmland("farm.hdr"))
            (void)scratch.write(file.name, file.content);
        const Result result =
            pipeline::run({{scratch.path("farm.hdr")}, {}, "ntf", {{"rank", "5"}, {"model", "nmf"}}}, {}).result;
        const std::vector<double> fractions = result.array("fractions").toVector();
        // A green, a bare and a ripe field, the road and the river: each is mostly a material of its own.
        std::set<std::size_t> leaders;
        for (const std::size_t pixel : {10 * 160 + 15, 10 * 160 + 50, 40 * 160 + 15, 10 * 160 + 71, 104 * 160})
            for (std::size_t r = 0; r < 5; ++r)
                if (fractions[r * 120 * 160 + pixel] > 0.6)
                    leaders.insert(r);
        QCOMPARE(leaders.size(), 5U);
    }
};

SPECTAU_TEST(MaterialsTest)

} // namespace spectau::test

#include "materials_test.moc"
