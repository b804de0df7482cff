#pragma once

#include <cstddef>
#include <span>

namespace spectau::clock {

/// The fewest values from which the noise type can be told.
inline constexpr std::size_t fewestForNoiseType = 30;

/// The largest factor whose noise type can be told from this many phases; 0 if there is none.
[[nodiscard]] constexpr std::size_t largestIdentifiedFactor(std::size_t phases)
{
    return (phases - 1) / (fewestForNoiseType - 1);
}

/// The exponent alpha of S_y ~ f^alpha at factor m, by the lag-1 autocorrelation of every m-th phase (Riley and
/// Greenhall 2004): from 2 for white PM down to 2 - 2 order. Missing phases are passed over. A record with no noise
/// gives 0.
[[nodiscard]] int noiseExponent(std::span<const double> phase, std::size_t m, int order);

} // namespace spectau::clock
