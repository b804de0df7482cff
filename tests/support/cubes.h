#pragma once

#include "analyses/common/analysis.h"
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

struct SceneRecipe {
    std::size_t materials = 4;
    std::size_t side = 40;
    std::size_t bands = 48;
    double noise = 0.005;
    double mostAmount = 1;  ///< No pixel has more of one material.
    double darkness = 1;    ///< The first material is so bright, beside the others.
    double shade = 1;       ///< The least light on a pixel.
    double variability = 0; ///< Each material's spectrum varies by so much from pixel to pixel, in smooth ways.
    std::size_t rarity = 1; ///< The last material is only in every so-manieth pixel, which it then mostly fills.
    /// Above 0, the first material covers the image, in shades that differ by up to so much. Each other material then
    /// has only some pure pixels: together, every `rarity`-th.
    double groundShades = 0;
    double tilt = 0; ///< The last band is divided by about 1 + this, and the first by 1.
    std::uint64_t seed = 1;
};

/// A square image of random mixtures of spectra that each have a peak of their own.
struct Scene {
    explicit Scene(const SceneRecipe& recipe);

    [[nodiscard]] Tensor tensor() const;

    Shape shape;
    std::vector<double> values;
    Spectra spectra;
    std::vector<double> amounts; ///< Pixels × materials, with a sum of 1.
};

/// Runs an analysis on the usual device, with every parameter set, as a form or a project would.
[[nodiscard]] Result analyseCube(const std::string& analysis, const Tensor& tensor, const Settings& settings,
                                 const JobControl& control = {});

} // namespace spectau::test
