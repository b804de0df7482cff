#include "data/mixtures.h"

#include <algorithm>

namespace spectau {
namespace {

/// out = centres + the spectra, weighted by each pixel's amounts. Eigen's product has only the narrowest vectors here.
SPECTAU_VECTORISED void mix(const std::vector<double>& spectra, const std::vector<double>& centres,
                            const double* amounts, std::size_t pixels, double* __restrict out)
{
    using Four = double __attribute__((vector_size(32), aligned(8)));
    const std::size_t bands = centres.size();
    const std::size_t rank = spectra.size() / bands;
    for (std::size_t top = 0; top < pixels; top += 4) {
        // A tile is four pixels by eight bands, and its sums stay in registers. Past the end, the last pixel repeats.
        std::array<std::size_t, 4> rows{};
        for (std::size_t i = 0; i < 4; ++i)
            rows[i] = std::min(top + i, pixels - 1);
        std::size_t k = 0;
        for (; k + 8 <= bands; k += 8) {
            Four low[4] = {}, high[4] = {}; // NOLINT(*-avoid-c-arrays): a template would drop their alignment.
            for (std::size_t r = 0; r < rank; ++r) {
                const auto* spectrum = reinterpret_cast<const Four*>(&spectra[r * bands + k]);
                for (std::size_t i = 0; i < 4; ++i) {
                    low[i] += amounts[rows[i] * rank + r] * spectrum[0];
                    high[i] += amounts[rows[i] * rank + r] * spectrum[1];
                }
            }
            const auto* centre = reinterpret_cast<const Four*>(&centres[k]);
            for (std::size_t i = 0; i < 4; ++i) {
                auto* own = reinterpret_cast<Four*>(out + rows[i] * bands + k);
                own[0] = centre[0] + low[i];
                own[1] = centre[1] + high[i];
            }
        }
        for (; k < bands; ++k) {
            for (const std::size_t i : rows) {
                double sum = 0;
                for (std::size_t r = 0; r < rank; ++r)
                    sum += amounts[i * rank + r] * spectra[r * bands + k];
                out[i * bands + k] = centres[k] + sum;
            }
        }
    }
}

} // namespace

Array mixturesOf(const Shape& shape, const Array& amounts, const std::vector<double>& spectra,
                 const std::vector<double>& centres)
{
    return Array::computed(shape, [=](Range rows, double* out) {
        std::vector<double> own(amounts.columns() * rows.size());
        amounts.readRows(rows, own.data());
        mix(spectra, centres, own.data(), rows.size(), out);
    });
}

Array productsOfProfiles(const std::vector<double>& weights, const std::vector<Array>& profiles)
{
    Shape shape;
    std::vector<std::vector<double>> numbers;
    for (const Array& profile : profiles) {
        shape.push_back(profile.rows());
        numbers.push_back(profile.toVector());
    }
    shape.push_back(weights.size());
    return Array::computed(shape, [=](Range rows, double* out) {
        for (std::size_t row = rows.begin; row < rows.end; ++row, out += weights.size()) {
            std::ranges::copy(weights, out);
            for (std::size_t mode = numbers.size(), rest = row; mode-- > 0; rest /= shape[mode])
                std::transform(out, out + weights.size(), &numbers[mode][rest % shape[mode] * weights.size()], out,
                               std::multiplies());
        }
    });
}

} // namespace spectau
