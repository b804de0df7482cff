#pragma once

#include "data/tensor.h"

#include <array>

namespace spectau::numerics {

using Colour = std::array<double, 3>;

/// What the CIE 1931 observer sees of a cube's spectra, taken as reflectance under D65.
class Observer {
public:
    /// Nothing unless the bands that are `usable` cover about 420 to 680 nm.
    [[nodiscard]] static std::optional<Observer> of(const Tensor& tensor, const std::vector<bool>& usable);

    /// X, Y and Z, with Y = 1 for a spectrum of ones. NaN if a visible band is missing.
    [[nodiscard]] Colour tristimulus(std::span<const double> spectrum) const;

private:
    std::vector<std::pair<std::size_t, Colour>> m_weights;
};

[[nodiscard]] Colour linearRgb(const Colour& xyz);

/// A linear share from 0 to 1, as sRGB stores it.
[[nodiscard]] double encodedRgb(double linear);

/// CIELAB, against a white.
[[nodiscard]] Colour labOf(const Colour& xyz, const Colour& white);

/// CIEDE2000 of two CIELAB colours.
[[nodiscard]] double colourDifference(const Colour& some, const Colour& other);

} // namespace spectau::numerics
