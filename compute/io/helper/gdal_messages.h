#pragma once

#include "io/helper/stored.h"

#include <array>

/// What spectau-gdal is asked, and what it answers, as plain data. io/helper/gdal.h has the side that asks.
namespace spectau::io {

/// A file that GDAL may see, and its name there. It sees no others.
struct NamedFile {
    std::string name;
    FileToRead file;

    void serialize(auto& archive) { archive(name, file); }
};

struct RasterRequest {
    std::vector<NamedFile> files;           ///< The image, and then its sidecars.
    std::vector<std::uint64_t> pages = {0}; ///< The offsets of a TIFF file's directories, with 0 for the first.
    bool wantsValues = true;
    bool isPlanar = true; ///< The values of a page come band after band, and not pixel after pixel.

    void serialize(auto& archive) { archive(files, pages, wantsValues, isPlanar); }
};

/// One of GDAL's metadata items. What GDAL keeps apart has the name "nodata", "scale", "offset", "description" or
/// "colorinterp".
struct RasterItem {
    std::string name;                ///< In lower case.
    std::optional<std::size_t> band; ///< From 0, through all pages; nothing for the whole image.
    std::string value;

    void serialize(auto& archive) { archive(name, band, value); }
};

/// x = t[0] + column t[1] + row t[2], and y = t[3] + column t[4] + row t[5], from the first pixel's corner.
using GeoTransform = std::array<double, 6>;

struct RasterAnswer {
    StoredArray values; ///< Page after page, if they were wanted.
    StoredArray mask; ///< Planes × rows × columns, with 0 where a value is missing: none, one, or one for each band.
    std::vector<RasterItem> items;
    std::optional<GeoTransform> transform;
    std::string wellKnownText;

    void serialize(auto& archive) { archive(values, mask, items, transform, wellKnownText); }
};

/// A GeoTIFF file that is to be written: of bytes if it has a palette, and else of float32.
struct GeoTiffPlan {
    Shape shape; ///< Rows, columns and bands.
    std::vector<RasterItem> items = {};
    std::optional<GeoTransform> transform = {};
    std::string wellKnownText = {};
    std::vector<std::uint32_t> palette = {}; ///< 0xRRGGBB for each value from 0, which is no data.

    void serialize(auto& archive) { archive(shape, items, transform, wellKnownText, palette); }
};

} // namespace spectau::io
