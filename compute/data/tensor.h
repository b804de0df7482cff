#pragma once

#include "data/array.h"
#include "data/georeference.h"

#include <string>
#include <vector>

namespace spectau {

struct TensorAxis {
    std::string name;          ///< What one index is: "Row", "Band", "Emission".
    std::string quantity = {}; ///< What the coordinates measure: "Wavelength".
    std::string unit = {};
    std::vector<double> coordinates = {}; ///< One for each index, in the file's order; or none.
    std::vector<double> widths = {};      ///< Likewise: a band's full width at half its maximum.
    std::vector<std::string> labels = {}; ///< Likewise: the name of a band, or of a library's spectrum.

    /// With these indices alone.
    [[nodiscard]] TensorAxis picked(const std::vector<std::uint32_t>& indices) const;
};

/// What a tensor's values measure, as far as that is known.
enum class ValueKind : std::uint8_t { Unknown, Reflectance, Normalised, Score };

/// As figures and projects call it.
[[nodiscard]] std::string_view nameOf(ValueKind valueKind);
/// Unknown if none has that name.
[[nodiscard]] ValueKind valueKindNamed(std::string_view name);

/// Numbers on three or more axes. A cube is a tensor of rows × columns × bands.
struct Tensor {
    Array stored; ///< As in the file, but for NaN in place of its no-data value.
    Array values; ///< What analyses read: scaled as the file says, and with its bad bands missing.
    std::vector<TensorAxis> axes;
    bool isImage = false; ///< The first two of three axes are a picture's rows and columns.
    ValueKind valueKind = ValueKind::Unknown;
    std::vector<std::size_t> defaultBands = {}; ///< Red, green and blue, from 0, if the file proposes them.
    std::optional<Georeference> place = {};

    /// Three axes are taken as an image; more are numbered modes.
    [[nodiscard]] static Tensor of(const Array& array);
};

} // namespace spectau
