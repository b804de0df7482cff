#include "support/cubes.h"

#include "base/random.h"

namespace spectau::test {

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

} // namespace spectau::test
