#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spectau::genes {

inline constexpr double usualFdr = 0.05;

/// The places of the values that are not NaN, from the least. Ties keep their order.
[[nodiscard]] std::vector<std::uint32_t> risingOrderOf(std::span<const double> values);

/// Benjamini and Hochberg's false discovery rates. NaN stays so, and counts as no test.
[[nodiscard]] std::vector<double> discoveryRatesOf(std::span<const double> pValues);

} // namespace spectau::genes
