#pragma once

#include "data/array.h"

namespace spectau::spectral {

/// Is called often during a long pass, on any thread. It may throw to end the work.
using Poll = std::function<void()>;

/// Linear features of spectra: feature r of a spectrum x is the sum over k of (x[k] - centres[k]) × loadings[r][k].
/// A band that is left out has NaN everywhere.
struct Features {
    std::vector<double> centres;
    std::vector<std::vector<double>> loadings;
    /// What each feature adds to the centres, to give the spectrum back.
    std::vector<std::vector<double>> patterns = {};
    std::vector<double> variances = {}; ///< Of every feature that there could be, falling.
    /// The least relative error of any model with as many components and no centres.
    double floor = 0;

    /// The principal axes, from at most `mostRows` rows that are spread evenly. A missing value counts as its band's
    /// mean. There are at most as many as bands. Throws InputError if nothing varies.
    [[nodiscard]] static Features principal(const Array& values, std::size_t count, std::size_t mostRows,
                                            const Poll& poll);

    /// Minimum noise fraction (Green and others 1988) of rows × columns × bands: the principal axes after whitening by
    /// the noise's covariance, which is half that of the differences between neighbours along a row.
    [[nodiscard]] static Features minimumNoise(const Array& values, std::size_t count, const Poll& poll);

    /// With the features in place of the last axis. A row with no value has none.
    [[nodiscard]] Array of(const Array& values, const Poll& poll) const;
};

} // namespace spectau::spectral
