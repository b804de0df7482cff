#include "ui/figures/number_format.h"

#include "base/text.h"
#include "data/moments.h"

#include <cmath>

namespace spectau::ui {

std::vector<NumberFormat> NumberFormat::ofColumns(const Array& values, int digits)
{
    std::vector<std::vector<double>> samples(values.columns());
    const std::size_t most = std::clamp<std::size_t>(100'000 / std::max<std::size_t>(values.columns(), 1), 4, 500);
    for (const std::uint32_t i : evenlySpaced(values.columns() > 0 ? values.rows() : 0, most)) {
        const std::vector<double> row = values.row(i);
        for (std::size_t j = 0; j < row.size(); ++j)
            if (std::isfinite(row[j]) && row[j] != 0)
                samples[j].push_back(std::abs(row[j]));
    }
    std::vector<NumberFormat> formats;
    formats.reserve(samples.size());
    for (const std::vector<double>& sample : samples)
        formats.emplace_back(sample, digits);
    return formats;
}

NumberFormat::NumberFormat(const std::vector<double>& sample, int digits) : m_digits(digits)
{
    if (sample.empty())
        return;
    const std::vector<double> sorted = sortedValues(sample);
    const auto powerOf = [](double value) { return int(std::floor(std::log10(value))); };
    const auto isExactWith = [&](int decimals) {
        return std::ranges::all_of(sorted, [scale = std::pow(10.0, decimals)](double value) {
            return std::abs(value * scale - std::round(value * scale)) < 2e-7 * value * scale;
        });
    };
    // The small values of a wide range keep two digits.
    const int needed = std::max({0, digits - 1 - powerOf(sorted.back()), 1 - powerOf(sorted[sorted.size() / 20])});
    while (m_decimals < std::min(needed, 9) && !isExactWith(m_decimals))
        ++m_decimals;
    m_hasExponent = sorted.back() >= 1e12 || sorted.back() < 1e-3 || m_decimals > digits + 2;
}

std::string NumberFormat::text(double value) const
{
    if (!std::isfinite(value))
        return readable(value);
    if (m_hasExponent)
        return value == 0 ? "0" : fmt::format("{:.{}e}", value, m_digits - 1);
    const double unit = std::pow(10.0, -m_decimals);
    const bool wouldMislead =
        value != 0 &&
        (std::abs(value) < unit || std::abs(value) >= 1e15 ||
         (std::abs(value) < 100 * unit && m_decimals < 2 && std::abs(std::remainder(value, unit)) > 1e-6));
    if (wouldMislead)
        return readable(value, m_digits);
    return fmt::format("{:.{}f}", value, m_decimals);
}

} // namespace spectau::ui
