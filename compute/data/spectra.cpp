#include "data/spectra.h"

#include "base/error.h"

#include <algorithm>
#include <cmath>

namespace spectau {
namespace {

struct Sample {
    double place, value;
};

/// Nothing is made up beyond the ends, or in a gap of several bands, such as where water absorbs.
double interpolated(const std::vector<Sample>& samples, double place, double spacing)
{
    const auto above = std::ranges::lower_bound(samples, place, {}, &Sample::place);
    const Sample& high = above == samples.end() ? samples.back() : *above;
    const Sample& low = above == samples.begin() ? high : above[-1];
    const Sample& nearest = std::abs(place - low.place) < std::abs(high.place - place) ? low : high;
    if (high.place == low.place || high.place - low.place > 5 * spacing)
        return std::abs(nearest.place - place) <= spacing / 2 ? nearest.value : missingValue;
    return std::lerp(low.value, high.value, (place - low.place) / (high.place - low.place));
}

double weighted(const std::vector<Sample>& samples, double place, double width)
{
    double sum = 0;
    double weights = 0;
    for (auto sample = std::ranges::lower_bound(samples, place - 1.5 * width, {}, &Sample::place);
         sample != samples.end() && sample->place <= place + 1.5 * width; ++sample) {
        const double weight = std::exp2(-4 * std::pow((sample->place - place) / width, 2));
        sum += weight * sample->value;
        weights += weight;
    }
    return sum / weights;
}

} // namespace

Spectra Spectra::resampled(const TensorAxis& onto, std::size_t bands) const
{
    Spectra made{names, {}, onto};
    const std::size_t own = values.at(0).size();
    if (!axis.coordinates.empty() && !onto.coordinates.empty() && !axis.unit.empty() && !onto.unit.empty() &&
        axis.unit != onto.unit)
        throw InputError("the spectra's axis has the unit {}, and the cube's {}", axis.unit, onto.unit)
            .withRemedy("give both in one unit; if the cube's is wrong, correct it with --wavelength-unit");
    const auto isSame = [](double a, double b) { return std::abs(a - b) <= 1e-5 * std::abs(a); };
    if (axis.coordinates.empty() || onto.coordinates.empty() ||
        std::ranges::equal(axis.coordinates, onto.coordinates, isSame)) {
        if (own != bands)
            throw InputError("the spectra have {} bands and the cube {}, and {} no wavelengths to match them by", own,
                             bands, onto.coordinates.empty() ? "the cube has" : "the spectra have")
                .withRemedy("give both wavelengths, or the same bands");
        made.values = values;
        return made;
    }
    const auto [lowest, highest] = std::ranges::minmax(axis.coordinates);
    const double spacing = (highest - lowest) / double(std::max<std::size_t>(own, 2) - 1);
    for (const std::vector<double>& spectrum : values) {
        std::vector<Sample> samples;
        for (std::size_t k = 0; k < own; ++k)
            if (std::isfinite(spectrum[k] + axis.coordinates[k]))
                samples.push_back({axis.coordinates[k], spectrum[k]});
        std::ranges::sort(samples, {}, &Sample::place);
        std::vector<double>& onBands = made.values.emplace_back(bands, missingValue);
        for (std::size_t k = 0; k < bands && !samples.empty(); ++k) {
            const double near = interpolated(samples, onto.coordinates[k], spacing);
            const bool isWide = !onto.widths.empty() && onto.widths[k] > 1.5 * spacing && !std::isnan(near);
            onBands[k] = isWide ? weighted(samples, onto.coordinates[k], onto.widths[k]) : near;
        }
    }
    if (std::ranges::all_of(made.values[0], [](double value) { return std::isnan(value); }))
        throw InputError("the spectra run from {:g} to {:g} {}, and the cube has no band there", lowest, highest,
                         onto.unit);
    return made;
}

std::optional<std::size_t> firstBandApart(std::span<const double> some, std::span<const double> other)
{
    const double allowed = TensorAxis{.coordinates = {some.begin(), some.end()}}.usualStep() / 4;
    for (std::size_t k = 0; k < std::min(some.size(), other.size()); ++k)
        if (std::abs(some[k] - other[k]) > allowed + 1e-5 * std::abs(some[k]))
            return k;
    return std::nullopt;
}

double angleBetween(std::span<const double> some, std::span<const double> other)
{
    double product = 0;
    double ownSquares = 0;
    double otherSquares = 0;
    for (std::size_t k = 0; k < some.size(); ++k) {
        if (std::isfinite(some[k] + other[k])) {
            product += some[k] * other[k];
            ownSquares += some[k] * some[k];
            otherSquares += other[k] * other[k];
        }
    }
    return std::acos(std::clamp(product / std::sqrt(ownSquares) / std::sqrt(otherSquares), -1.0, 1.0));
}

} // namespace spectau
