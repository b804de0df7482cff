#pragma once

#include "io/cube/raster.h"
#include "io/helper/gdal.h"

/// TIFF, PNG, JPEG 2000 and ERDAS Imagine images.
///
/// GDAL reads them, but for TIFF and PNG files that libtiff and libpng can read alone. Those would otherwise take five
/// times as long to open when they are small, and could not be mapped in place when they are large.
namespace spectau::io {

enum class ImageFormat : std::uint8_t { Tiff, Png, Jpeg2000, Imagine };

/// By its first bytes.
[[nodiscard]] std::optional<ImageFormat> imageFormatOf(std::string_view bytes);

/// An image that is being read: the input itself, or one of its partners.
struct ImageFile {
    std::filesystem::path path; ///< Without the ending of a packed file.
    system::Bytes bytes;
    Input& input;
    Gdal& gdal;
};

/// These throw InputError. The first takes any of the formats.
[[nodiscard]] Tensor readImage(const ImageFile& file);
[[nodiscard]] Raster tiffRaster(const ImageFile& file);
[[nodiscard]] Raster pngRaster(const ImageFile& file);

/// The files beside an image that GDAL reads with it, going by names alone.
[[nodiscard]] std::vector<std::filesystem::path> sidecarsOf(const std::filesystem::path& image);

/// The image, and then those of its sidecars that say anything of use, which become partners of the input.
/// A world file is of no use to an image that `hasPlace` of its own.
[[nodiscard]] std::vector<NamedFile> withSidecars(const ImageFile& file, bool hasPlace);

/// Takes what GDAL has found besides the values. Throws InputError if it has passed over a mask among the files.
void describeByGdal(Raster& raster, const RasterAnswer& answer, const std::vector<NamedFile>& files);

/// Adds to an image what the header says that ENVI has written beside it, if there is one.
void addEnviHeader(Tensor& image, Input& input);

/// The rows, columns and channels of a PNG file, without its alpha, from its header.
[[nodiscard]] Shape pngShape(std::string_view bytes);

/// The grey images of one size in the input's folder, as the bands of a cube.
[[nodiscard]] Tensor stackOfFolder(Input& input);
/// The first of those; nothing unless they are two or more. Throws InputError if an image there is damaged.
[[nodiscard]] std::optional<std::filesystem::path> firstBandImageIn(const std::filesystem::path& folder);

} // namespace spectau::io
