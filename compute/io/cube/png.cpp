#include "io/cube/images.h"
#include "io/limits.h"

#include <png.h>

#include <csetjmp>

namespace spectau::io {
namespace {

/// Libpng leaves by longjmp on a fault, so nothing here may need a destructor.
bool decode(png_structp png, png_infop info, png_bytepp rows)
{
    if (setjmp(png_jmpbuf(png)) != 0)
        return false;
    png_read_info(png, info);
    png_set_packing(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    png_read_image(png, rows);
    png_read_end(png, nullptr);
    return true;
}

} // namespace

Shape pngShape(std::string_view bytes)
{
    if (bytes.size() < 33)
        throw InputError("it is a PNG image that is cut short").withRemedy("fetch it again");
    const std::vector<double> sizes = Array({bytes.substr(16, 8), {}}, {2}, ValueType::U32, true).toVector();
    // A palette's indices are read as they are, which suits masks and class maps.
    return {std::size_t(sizes[1]), std::size_t(sizes[0]), (bytes[25] & 3) == PNG_COLOR_TYPE_RGB ? 3U : 1U};
}

Raster pngRaster(const ImageFile& file)
{
    const system::Bytes& bytes = file.bytes;
    Shape shape = pngShape(bytes.view);
    Raster raster;
    if (shape[2] == 3)
        raster.items = {{"colorinterp", 0, "red"}, {"colorinterp", 1, "green"}, {"colorinterp", 2, "blue"}};
    if ((bytes.view[25] & PNG_COLOR_MASK_ALPHA) != 0)
        raster.items.push_back({"colorinterp", shape[2]++, "alpha"});
    const ValueType type = bytes.view[24] == 16 ? ValueType::U16 : ValueType::U8;
    const std::size_t pitch = shape[1] * shape[2] * sizeOf(type);
    // Deflate packs at most about a thousand to one, and a byte holds at most eight pixels.
    if (elementCount(shape) == 0 || elementCount(shape) / 9000 > bytes.view.size())
        throw InputError("it is a PNG image that is cut short or damaged").withRemedy("fetch it again");
    checkExpansion(shape[0] * (pitch + sizeof(png_bytep)), bytes.view.size());
    const auto pixels = SharedSpan<char>::allocate(shape[0] * pitch);
    std::vector<png_bytep> rows(shape[0]);
    for (std::size_t i = 0; i < rows.size(); ++i)
        rows[i] = reinterpret_cast<png_bytep>(pixels.data() + i * pitch);

    std::string_view rest = bytes.view;
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp own, png_const_charp) { png_longjmp(own, 1); },
        [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, [](png_structp own, png_bytep out, std::size_t size) {
        auto& source = *static_cast<std::string_view*>(png_get_io_ptr(own));
        if (source.copy(reinterpret_cast<char*>(out), size) < size)
            png_error(own, "");
        source.remove_prefix(size);
    });
    const bool isWhole = info && decode(png, info, rows.data());
    if (png_color_16p clear = nullptr;
        isWhole && bytes.view[25] == PNG_COLOR_TYPE_GRAY && png_get_tRNS(png, info, nullptr, nullptr, &clear) != 0)
        raster.items.push_back({"nodata", {}, std::to_string(clear->gray)});
    png_destroy_read_struct(&png, &info, nullptr);
    if (!isWhole)
        throw InputError("it is a PNG image that is cut short or damaged").withRemedy("fetch it again");
    raster.values = Array({{pixels.data(), pixels.size()}, pixels.owner()}, shape, type, true);
    if (const std::vector<NamedFile> files = withSidecars(file, false); files.size() > 1)
        describeByGdal(raster, file.gdal.raster({.files = files, .wantsValues = false}), files);
    return raster;
}

} // namespace spectau::io
