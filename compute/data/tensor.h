#pragma once

#include "data/array.h"
#include "data/georeference.h"
#include "data/image_frame.h"
#include "data/spectral_axis.h"

#include <string>
#include <vector>

namespace spectau {

/// A class of a class map.
struct Category {
    std::string name;
    std::uint32_t colour = 0; ///< 0xRRGGBB.
};

/// Numbers on three or more axes. A cube is a tensor of rows × columns × bands.
struct Tensor {
    Array stored; ///< As in the file, but for NaN in place of its no-data value.
    Array values; ///< What analyses read: scaled as the file says, and with its bad bands missing.
    std::vector<TensorAxis> axes;
    bool isImage = false; ///< The first two of three axes are a picture's rows and columns.
    ValueKind valueKind = ValueKind::Unknown;
    std::vector<std::size_t> defaultBands = {}; ///< Red, green and blue, from 0, if the file proposes them.
    std::optional<Georeference> place = {};
    std::optional<ImageFrame> frame = {};  ///< Set once the image has been cropped or binned.
    std::vector<Category> categories = {}; ///< Of a class map: one for each value from 0, which is no class.

    /// Where its pixels come from, whether or not it has been cropped.
    [[nodiscard]] ImageFrame imageFrame() const;

    /// Three axes are taken as an image; more are numbered modes.
    [[nodiscard]] static Tensor of(const Array& array);
};

} // namespace spectau
