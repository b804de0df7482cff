#include "data/mixtures.h"

#include <algorithm>

namespace spectau {
namespace {

/// out = centres + the spectra, weighted by one pixel's amounts. Eigen's product has only the narrowest vectors here.
SPECTAU_VECTORISED void mix(const std::vector<double>& spectra, const std::vector<double>& centres,
                            std::span<const double> amounts, double* __restrict out)
{
    const std::size_t bands = centres.size();
    std::ranges::copy(centres, out);
    std::size_t r = 0;
    for (const double* s = spectra.data(); r + 4 <= amounts.size(); r += 4, s += 4 * bands) {
        const double a = amounts[r], b = amounts[r + 1], c = amounts[r + 2], d = amounts[r + 3];
        for (std::size_t k = 0; k < bands; ++k)
            out[k] += (a * s[k] + b * s[bands + k]) + (c * s[2 * bands + k] + d * s[3 * bands + k]);
    }
    for (; r < amounts.size(); ++r)
        for (std::size_t k = 0; k < bands; ++k)
            out[k] += amounts[r] * spectra[r * bands + k];
}

} // namespace

Array mixturesOf(const Shape& shape, const Array& amounts, const std::vector<double>& spectra,
                 const std::vector<double>& centres)
{
    return Array::computed(shape, [=](Range rows, double* out) {
        const std::size_t rank = amounts.columns();
        std::vector<double> own(rank * rows.size());
        amounts.readRows(rows, own.data());
        for (std::size_t i = 0; i < rows.size(); ++i)
            mix(spectra, centres, std::span(own).subspan(i * rank, rank), out + i * centres.size());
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
