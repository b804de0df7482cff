#pragma once

#include "data/tensor.h"

namespace spectau {

/// Named pixels of an image.
struct Region {
    std::string name;
    Ranges pixels;
};

/// The pixels that a text names, among those that the image has now. The text counts in the whole image, before any
/// crop or binning. It is a list of pixels, as in "1-100,205", or a rectangle of rows and columns, as in "10-20 x 5-8".
/// Throws as rangesIn() does.
[[nodiscard]] Ranges pixelsNamed(std::string_view text, const ImageFrame& frame, std::string_view flag);

/// The regions of a text such as "leaf: 10-20 x 5-8; soil: 1-100". Those of one name are united. One that a crop has
/// taken away has no pixels.
[[nodiscard]] std::vector<Region> regionsIn(std::string_view text, const ImageFrame& frame, std::string_view flag);

/// The usual colour of a class or a region, by its place from 0, as 0xRRGGBB.
[[nodiscard]] std::uint32_t classColour(std::size_t index);

} // namespace spectau
