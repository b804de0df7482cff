#pragma once

#include "io/helper/gdal_messages.h"
#include "io/reader.h"

/// From an image as it is stored to a cube, by the same rules whichever library has read it.
namespace spectau::io {

struct Raster {
    Array values;                       ///< The last axes are rows, columns and bands.
    std::vector<RasterItem> items = {}; ///< Of two that say the same thing, the later holds.
    std::optional<Array> mask = {};     ///< Rows × columns × one or all bands, with 0 where a value is missing.
    std::optional<Georeference> place = {};
    std::vector<std::string> outerAxes = {}; ///< The names of the axes before the rows, if there are any.
};

/// Applies its alpha, mask, no-data values and scales, and describes its bands.
[[nodiscard]] Tensor tensorOf(const Raster& raster, Input& input);

/// As setWavelengths(), unless the file names another `quantity`, as ours do for one such as "Energy".
void setCoordinates(TensorAxis& bands, std::vector<double> places, std::string_view quantity, std::string_view unit,
                    Input& input);

/// Gives the bands the wavelengths that their labels hold, as in "ex405nm_em450nm" or "Red (655 Nanometers)".
void setWavelengthsFromLabels(TensorAxis& bands, Input& input);

/// For a file that declares no no-data value. If a sample of the values has a customary one, such as -9999, far from
/// all the others, that becomes missing, with a notice.
[[nodiscard]] Array withoutUndeclaredNoData(const Array& values, Input& input);

} // namespace spectau::io
