#include "support/cubes.h"

#include "base/random.h"
#include "pipeline/catalog.h"

#include <numeric>

namespace spectau::test {
namespace {

std::vector<double> amountsOf(std::size_t pixel, const SceneRecipe& recipe, Random& random)
{
    std::vector<double> amounts(recipe.materials);
    if (recipe.groundShades > 0) {
        amounts[pixel % recipe.rarity == 0 ? 1 + pixel / recipe.rarity % (recipe.materials - 1) : 0] = 1;
        return amounts;
    }
    do {
        std::ranges::generate(amounts, [&] { return std::pow(random.uniform(), 6); });
        if (recipe.rarity > 1)
            amounts.back() = pixel % recipe.rarity == 0 ? 10 * random.uniform() : 0;
        const double sum = std::reduce(amounts.begin(), amounts.end());
        for (double& amount : amounts)
            amount /= sum;
    } while (std::ranges::max(amounts) > recipe.mostAmount);
    return amounts;
}

} // namespace

Mixture::Mixture(std::size_t rows, std::size_t columns, std::size_t bands, double noise)
    : spectra{{"soil", "leaf", "water"}, {3, std::vector<double>()}, {"Band", "Wavelength", "nm"}}
{
    for (std::size_t k = 0; k < bands; ++k) {
        spectra.axis.coordinates.push_back(400 + 20 * double(k));
        for (std::size_t r = 0; r < 3; ++r)
            spectra.values[r].push_back(0.1 + std::exp(-std::pow(4 * double(k) / double(bands) - 1.7 * double(r), 2)) /
                                                  double(r + 1));
    }
    Random random(7);
    std::vector<double> values;
    for (std::size_t pixel = 0; pixel < rows * columns; ++pixel) {
        std::array<double, 3> own{};
        for (std::size_t r = 0; r < 3; ++r)
            own[r] = pixel < 3 ? double(pixel == r) : std::pow(random.uniform(), 2);
        for (const double amount : own)
            amounts.push_back(amount / (own[0] + own[1] + own[2]));
        for (std::size_t k = 0; k < bands; ++k) {
            values.push_back(noise * random.normal());
            for (std::size_t r = 0; r < 3; ++r)
                values.back() += amounts[3 * pixel + r] * spectra.values[r][k];
        }
    }
    tensor = Tensor::of(Array(std::move(values), {rows, columns, bands}));
    tensor.axes[2] = spectra.axis;
}

Scene::Scene(const SceneRecipe& recipe)
    : shape{recipe.side, recipe.side, recipe.bands},
      values(elementCount(shape)), spectra{{}, {}, {"Band", "Wavelength", "nm"}}
{
    const auto placeOf = [&](std::size_t k) { return double(k) / double(recipe.bands); };
    Random random(recipe.seed);
    for (std::size_t k = 0; k < recipe.bands; ++k)
        spectra.axis.coordinates.push_back(1000 + 1000 * placeOf(k));
    for (std::size_t r = 0; r < recipe.materials; ++r) {
        spectra.names.push_back("material " + std::to_string(r + 1));
        const double base = random.uniform(0.2, 0.4);
        std::vector<double>& spectrum = spectra.values.emplace_back();
        for (std::size_t k = 0; k < recipe.bands; ++k) {
            const double fromPeak = 1.5 * (placeOf(k) * double(recipe.materials) - double(r) - 0.5);
            spectrum.push_back((r == 0 ? recipe.darkness : 1) * (base + 0.5 * std::exp(-fromPeak * fromPeak)));
            spectrum.back() /= 1 + recipe.tilt * placeOf(k);
        }
    }
    for (std::size_t pixel = 0; pixel < recipe.side * recipe.side; ++pixel) {
        const std::span row = std::span(values).subspan(pixel * recipe.bands, recipe.bands);
        const std::vector<double> own = amountsOf(pixel, recipe, random);
        amounts.insert(amounts.end(), own.begin(), own.end());
        const double light = random.uniform(recipe.shade, 1);
        for (std::size_t r = 0; r < recipe.materials; ++r) {
            const double swing = recipe.variability * random.normal();
            const double pace = 3 / random.uniform(0.1, 1);
            const double phase = random.uniform(0, 7);
            for (std::size_t k = 0; k < row.size(); ++k)
                row[k] += light * own[r] * spectra.values[r][k] * (1 + swing * std::sin(pace * placeOf(k) + phase));
        }
        if (recipe.groundShades > 0) {
            const double swing = own[0] * recipe.groundShades * random.uniform(-1, 1);
            for (std::size_t k = 0; k < row.size(); ++k)
                row[k] *= 1 + swing * std::sin(7 * placeOf(k));
        }
        for (double& value : row)
            value += recipe.noise * random.normal();
    }
}

Tensor Scene::tensor() const
{
    Tensor made = Tensor::of(Array(values, shape));
    made.axes[2] = spectra.axis;
    return made;
}

Result analyseCube(const std::string& analysis, const Tensor& tensor, const Settings& settings,
                   const JobControl& control)
{
    const Analysis& own = catalog::analysis(analysis);
    device::DeviceGroup devices{device::DeviceOptions()};
    return Run(devices, control).execute([&](Run& run) {
        return own.run(tensor, completed(own.parameters, settings), run);
    });
}

} // namespace spectau::test
