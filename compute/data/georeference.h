#pragma once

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

    /// Of the image that starts at this pixel, with pixels so many times as large.
    [[nodiscard]] Georeference from(std::size_t row, std::size_t column, std::size_t factor = 1) const;
};

} // namespace spectau
