#pragma once

#include "base/parameters.h"
#include "data/regions.h"
#include "data/spectra.h"

#include <QPolygonF>

namespace spectau::ui {

/// The regions that are drawn on an image are kept among its dataset's overrides: each name with a list of pixels of
/// the whole image, before any crop or binning.

/// The key of that part of the overrides. It has the size of the whole image.
[[nodiscard]] std::string regionsKeyOf(const Tensor& tensor);
[[nodiscard]] std::string regionsKeyOf(std::size_t rows, std::size_t columns);

/// In the pixels that the image has now, and in the order of their names. A list that is spoilt names no pixel.
[[nodiscard]] std::vector<Region> drawnRegions(const Settings& kept, const ImageFrame& frame);

/// As the flag --regions takes them.
[[nodiscard]] std::string flagOfRegions(const Settings& kept);

/// The edges around some pixels, in the coordinates of an image's panel, with NaN between the segments.
[[nodiscard]] QPolygonF outlineOfPixels(const Ranges& pixels, std::size_t width);

} // namespace spectau::ui
