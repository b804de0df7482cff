#pragma once

#include "io/reader.h"

/// TIFF and PNG images.
namespace spectau::io {

enum TiffTag : std::uint16_t {
    ImageDescription = 270,
    PixelScale = 33550,
    TiePoints = 33922,
    Transformation = 34264,
    GeoKeys = 34735,
    GeoNumbers = 34736,
    GeoText = 34737,
    GdalMetadata = 42112,
    GdalNoData = 42113,
    Wavelengths = 65000,
};

[[nodiscard]] inline bool isPng(std::string_view bytes)
{
    return bytes.starts_with("\x89PNG");
}

/// These throw InputError.
[[nodiscard]] Tensor tiffImage(const system::Bytes& bytes, Input& input);
[[nodiscard]] Tensor pngImage(const system::Bytes& bytes);

/// Adds to a TIFF image what the header says that ENVI has written beside it, if there is one.
void addEnviHeader(Tensor& image, Input& input);

/// The rows, columns and channels of a PNG file, from its header.
[[nodiscard]] Shape pngShape(std::string_view bytes);

} // namespace spectau::io
