#pragma once

#include <cstdint>
#include <string>
#include <string_view>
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

    /// The median distance between neighbours. 0 without two coordinates.
    [[nodiscard]] double usualStep() const;

    /// The indices before which the coordinates leap, as where bands were removed, or turn back, as between detectors.
    [[nodiscard]] std::vector<std::size_t> breaks() const;
};

/// What the values of spectra measure, as far as that is known.
enum class ValueKind : std::uint8_t {
    Unknown,
    Reflectance,
    Normalised,
    Score,
    Absorbance,
    Derivative,
    Index,
    RamanUnits
};

/// As figures and projects call it.
[[nodiscard]] std::string_view nameOf(ValueKind valueKind);
/// Unknown if none has that name.
[[nodiscard]] ValueKind valueKindNamed(std::string_view name);

} // namespace spectau
