#pragma once

#include "base/parameters.h"
#include "data/clock_record.h"

#include <array>

namespace spectau::clock {

struct NoiseParameters {
    std::int64_t samples = 100'000;
    double tau0 = 1;
    /// The Allan deviation at tau0 of white PM, flicker PM, white FM, flicker FM and random-walk FM.
    std::array<double, 5> deviations{};
    double offset = 0;
    double drift = 0; ///< In a day.
    std::int64_t seed = 1;

    void describe(Describer& describer);

    /// Throws UsageError if there is nothing to generate.
    void check() const;

    /// What it generates, with no full stop.
    [[nodiscard]] std::string sentence() const;
};

/// The phase of a clock with Gaussian power-law noise. The frequency noises are those of a continuous clock, sampled,
/// so their Allan deviations follow their power laws from tau0 on. The phase noises end at half the sample rate.
/// It checks the parameters first.
[[nodiscard]] ClockRecord generateNoise(const NoiseParameters& parameters);

} // namespace spectau::clock
