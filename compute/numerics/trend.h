#pragma once

#include <array>
#include <span>

namespace spectau::numerics {

/// Subtracts the least-squares polynomial of degree 0, 1 or 2, and returns its coefficients for a time that runs from
/// -1 to 1. NaN is passed over. Throws InputError if there are too few values to fit.
std::array<double, 3> subtractTrend(std::span<double> values, int degree);

} // namespace spectau::numerics
