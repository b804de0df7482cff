#include "data/spectral_axis.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spectau {
namespace {

constexpr std::array<std::string_view, 8> valueKindNames{
    "Value",      "Reflectance", "Normalised value",       "Score", "Absorbance",
    "Derivative", "Index",       "Intensity (Raman units)"};

} // namespace

std::string_view nameOf(ValueKind valueKind)
{
    return valueKindNames.at(std::size_t(valueKind));
}

ValueKind valueKindNamed(std::string_view name)
{
    const auto* found = std::ranges::find(valueKindNames, name);
    return found == valueKindNames.end() ? ValueKind::Unknown : ValueKind(found - valueKindNames.begin());
}

TensorAxis TensorAxis::picked(const std::vector<std::uint32_t>& indices) const
{
    const auto pick = [&](auto values) {
        for (std::size_t i = 0; i < indices.size() && !values.empty(); ++i)
            values[i] = values[indices[i]];
        values.resize(std::min(values.size(), indices.size()));
        return values;
    };
    return {name, quantity, unit, pick(coordinates), pick(widths), pick(labels)};
}

double TensorAxis::usualStep() const
{
    std::vector<double> steps;
    for (std::size_t k = 1; k < coordinates.size(); ++k)
        if (std::isfinite(coordinates[k] - coordinates[k - 1]))
            steps.push_back(std::abs(coordinates[k] - coordinates[k - 1]));
    std::ranges::sort(steps);
    return steps.empty() ? 0 : steps[steps.size() / 2];
}

std::vector<std::size_t> TensorAxis::breaks() const
{
    // The few bands of a multispectral sensor are spaced unevenly by design.
    constexpr std::size_t leastBands = 20;
    constexpr double leap = 3.5;
    const std::size_t count = coordinates.size();
    std::vector<std::size_t> found;
    if (count < leastBands)
        return found;
    const double direction = coordinates.back() < coordinates.front() ? -1 : 1;
    const auto stepBefore = [&](std::size_t k) {
        return k > 0 && k < count ? direction * (coordinates[k] - coordinates[k - 1]) : 0;
    };
    for (std::size_t k = 1; k < count; ++k)
        if (stepBefore(k) <= 0 || stepBefore(k) > leap * std::max(stepBefore(k - 1), stepBefore(k + 1)))
            found.push_back(k);
    return found;
}

} // namespace spectau
