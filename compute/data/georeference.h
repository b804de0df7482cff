#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace spectau {

/// Where an image lies on a map. Each format's own description of the projection is kept, for GDAL to translate.
struct Georeference {
    double x = 0, y = 0;          ///< Of the top left corner of the first pixel.
    double width = 1, height = 1; ///< Of a pixel. y falls by the height with each row.
    double rotation = 0;          ///< In degrees, anticlockwise.

    std::vector<std::string> enviProjection = {}; ///< The items of `map info` that are not numbers of the grid.
    std::string enviParameters = {};              ///< Its `projection info`.
    std::string wellKnownText = {};
    std::vector<std::uint16_t> geoKeys = {};
    std::vector<double> geoNumbers = {};
    std::string geoText = {};

    enum class Unit : std::uint8_t { Unknown, Metres, Feet, Degrees };

    /// Of its coordinates, as far as the words of its projection say.
    [[nodiscard]] Unit unit() const;

    /// The x and y of a point that lies so many pixels down and across from the top left corner.
    [[nodiscard]] std::array<double, 2> at(double row, double column) const;

    /// The width and the height of a pixel in that row on the ground. They are 0 if the unit is not known.
    [[nodiscard]] std::array<double, 2> metresOfPixel(double row) const;

    /// Of the image that starts at this pixel, with pixels so many times as large.
    [[nodiscard]] Georeference from(std::size_t row, std::size_t column, std::size_t factor = 1) const;
};

} // namespace spectau
