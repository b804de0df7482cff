#pragma once

#include "numerics/linear_algebra.h"

namespace spectau::numerics {

/// The pixels among which materials are sought: an even sample of an image, and its most unusual pixels. Each has
/// length 1, so that shading does not count. Dead pixels, lone outliers and those that hold only noise are left out.
struct PixelPool {
    std::vector<Index> bands;
    MatrixXd pixels;     ///< Bands × pixels.
    VectorXd counts;     ///< How much of the image each stands for: 1 for one of the even sample.
    VectorXd brightness; ///< Its former length, over that of a bright pixel, and at most 1. Dark pixels are noisier.
    MatrixXd basis;      ///< Orthonormal. Its first columns are the pixels' leading axes, a few more than the rank.
    MatrixXd points;     ///< The pixels in that basis.
    VectorXd outside;    ///< The length of what the basis leaves of each pixel.
    /// How far noise, and the variability of the materials, move each point along one axis. It is taken to be as much
    /// as along the strongest axis that a model of the rank leaves out.
    VectorXd scatter;
    double scatterShare = 1;   ///< That axis's share of all that such a model leaves out.
    VectorXd variances;        ///< Along the leading axes, as shares of the whole.
    double effectiveCount = 0; ///< The number of equal pixels that would be as telling as these unequal ones.

    /// The basis also spans the `known` spectra. There are no pixels if too few are of use for that rank.
    [[nodiscard]] static PixelPool of(const Array& values, Index rank, const std::vector<std::vector<double>>& known,
                                      Random& random, const Watch& watch);

    [[nodiscard]] Index size() const { return pixels.cols(); }

    /// The variance along the first axis that a model of that rank leaves out, over the most that white noise would
    /// give it (Marchenko and Pastur). Infinite if that axis is not known.
    [[nodiscard]] double excessOverWhiteNoise(Index rank) const;
};

} // namespace spectau::numerics
