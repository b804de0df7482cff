#pragma once

#include "base/random.h"
#include "data/array.h"
#include "numerics/passes.h"

namespace spectau::numerics {

/// The spectra of which an image's pixels are mixtures.
struct Materials {
    /// N-FINDR compares determinants of this order, which say little beyond it.
    static constexpr std::size_t most = 64;

    /// Non-negative, of length 1, and on all bands, with 0 for one that is missing.
    std::vector<std::vector<double>> spectra;
    /// The mean angle between a pixel and its best mixture of the purest pixels, before any extrapolation. Dark pixels
    /// count less, and outliers not at all.
    double misfit = 0;
    /// What the search makes small: the misfit, raised for spectra that are hard to tell apart. It compares searches of
    /// one image and rank.
    double cost = 0;
    /// The least angle between a material's purest pixels and a mixture of the other materials. NaN at rank 1.
    double separation = missingValue;
    /// The least ratio of such an angle to the misfit of those pixels. NaN at rank 1.
    double contrast = missingValue;
    bool isExtrapolated = false; ///< The spectra lie beyond the purest pixels.

    /// The first spectra stand for the `known` ones, which are held fixed. There are none if the rank is above the most
    /// or the number of bands, or if too few pixels stand out of the noise.
    [[nodiscard]] static Materials of(const Array& values, std::size_t rank,
                                      const std::vector<std::vector<double>>& known, Random& random,
                                      const Watch& watch);
};

} // namespace spectau::numerics
