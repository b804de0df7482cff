#pragma once

#include "stability/curves.h"

namespace spectau::stability {

/// The levels h of S_y(f) = Σ h f^α, for α = 2, 1, 0, -1, -2, in a bandwidth of half the sample rate.
using Levels = std::array<double, 5>;

/// The Allan variance at factor m of noise with these levels.
[[nodiscard]] double allanVariance(const Levels& levels, double m, double tau0);

/// The levels, none negative, that best explain a clock's OADEV and MDEV at octave taus; MDEV is what tells white from
/// flicker PM. Each variance weighs by its degrees of freedom. Nothing if there are fewer than three taus.
[[nodiscard]] std::optional<Levels> fitPowerLaws(Curves& curves, Run& run, const OnProgress& onProgress);

} // namespace spectau::stability
