#pragma once

#include "data/array.h"
#include "numerics/passes.h"

namespace spectau::numerics {

/// Linear features of spectra: feature r of a spectrum x is the sum over k of (x[k] - centres[k]) × loadings[r][k].
/// A band that is left out has NaN everywhere.
struct Features {
    std::vector<double> centres;
    std::vector<std::vector<double>> loadings;
    /// What each feature adds to the centres, to give the spectrum back.
    std::vector<std::vector<double>> patterns = {};
    std::vector<double> variances = {}; ///< Of these features and of some more, falling.
    double totalVariance = 0;           ///< Of every feature that there could be.
    /// If not 0, MNF was done among so many noise-adjusted principal components, and not among the bands.
    std::size_t reducedTo = 0;

    /// The principal axes; at most as many as there are bands. Scattered gaps must have been filled, as by
    /// withGapsFilled. Throws InputError if nothing varies.
    [[nodiscard]] static Features principal(const Array& values, std::size_t count, const Watch& watch);

    /// Minimum noise fraction (Green and others 1988) of rows × columns × bands: the principal axes after whitening by
    /// the noise's covariance, which is half that of the differences between neighbours along a row.
    [[nodiscard]] static Features minimumNoise(const Array& values, std::size_t count, const Watch& watch);

    /// The array with the features in place of its last axis. Where a pixel has gaps, they are those whose patterns fit
    /// its observed bands best, by least squares with each band divided by its `spreads`, if there are any. A pixel
    /// whose bands are too few to determine the features has none.
    [[nodiscard]] Array of(const Array& values, const Watch& watch, const std::vector<double>& spreads = {}) const;
};

} // namespace spectau::numerics
