#pragma once

#include "data/spectra.h"

namespace spectau::test {

/// A scene that is an exact mixture of three smooth spectra, from 400 nm in steps of 20. Each pixel's amounts sum to 1,
/// and the first three pixels are pure.
struct Mixture {
    Tensor tensor;
    Spectra spectra;
    std::vector<double> amounts; ///< Pixels × 3.

    Mixture(std::size_t rows, std::size_t columns, std::size_t bands, double noise = 0);
};

} // namespace spectau::test
