#pragma once

#include <span>

namespace spectau::numerics {

/// Takes from each vector its parts along an orthonormal basis. Both hold vectors of that length, one after another.
/// `shares` gets those parts: all of the first vector's, then the second's.
/// Eigen is built for the oldest processors, and takes three times as long over this.
void projectOut(std::span<double> vectors, std::span<const double> basis, std::size_t length, double* shares);

} // namespace spectau::numerics
