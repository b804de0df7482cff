#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace spectau::clock {

/// The sum of the squared differences of this order, 1 to 3, at every lag m up to `most`, by FFT in a time of order
/// N log² N. Entry m is NaN where rounding could reach its tenth digit, as it does at small m under red noise.
/// The values have no gaps, and no trend that the differences would cancel. `poll` may throw to end the work.
[[nodiscard]] std::vector<double> squaredDifferences(const std::vector<double>& values, int order, std::size_t most,
                                                     const std::function<void()>& poll);

/// Of the differences at each lag m up to `most`, the sum of the squares and the number of those that touch a missing
/// value. `filled` has any numbers in the places that `missing` lists. It takes time in proportion to those and the
/// lags.
[[nodiscard]] std::pair<std::vector<double>, std::vector<double>>
differencesAtGaps(const std::vector<double>& filled, const std::vector<std::size_t>& missing, int order,
                  std::size_t most, const std::function<void()>& poll);

} // namespace spectau::clock
