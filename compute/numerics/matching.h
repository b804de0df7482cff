#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace spectau::numerics {

/// The one-to-one assignment of columns to rows with the least total cost: row i gets column result[i].
/// `costs` is size × size, row by row. `betweenRows` is called often, and may throw to cancel.
[[nodiscard]] std::vector<std::size_t> cheapestMatching(const std::vector<double>& costs, std::size_t size,
                                                        const std::function<void()>& betweenRows);

} // namespace spectau::numerics
