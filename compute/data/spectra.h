#pragma once

#include "data/tensor.h"

namespace spectau {

/// Named spectra on one axis of bands: a library, or the spectra of a model. NaN marks a band that one lacks.
struct Spectra {
    std::vector<std::string> names;
    std::vector<std::vector<double>> values;
    TensorAxis axis = {"Band"};

    /// On the bands of a cube. Where those have widths, each is a Gaussian mean of the bands that it covers; otherwise
    /// it is interpolated. Without wavelengths on both sides the bands must be as many. Throws InputError,
    /// also if the two axes have different units.
    [[nodiscard]] Spectra resampled(const TensorAxis& onto, std::size_t bands) const;
};

/// The first band whose two wavelengths differ by over a quarter of the usual step between bands, if there is one.
[[nodiscard]] std::optional<std::size_t> firstBandApart(std::span<const double> some, std::span<const double> other);

/// In radians, over the bands that both have. NaN if either is all zero there.
[[nodiscard]] double angleBetween(std::span<const double> some, std::span<const double> other);

} // namespace spectau
