#pragma once

#include "base/platform/channel.h"
#include "io/helper/gdal_messages.h"

namespace spectau::io {

/// GDAL, in a helper of its own: the program in app/gdal. That takes several times as long to start as a small file
/// takes to read, so it is started by the first question. Its drivers are those for that question, so one
/// object serves images, or NetCDF, or writing.
///
/// The questions throw InputError if GDAL refuses, crashes or hangs, and Cancelled on request.
class Gdal {
public:
    explicit Gdal(std::stop_token stop) : m_stop(std::move(stop)) {}

    /// A TIFF, PNG, JPEG 2000 or ERDAS Imagine image.
    [[nodiscard]] RasterAnswer raster(const RasterRequest& request);

    /// The numeric variables of a classic NetCDF file. A ticket is a name for netCdfValues().
    [[nodiscard]] std::vector<StoredVariable> netCdfVariables(const NamedFile& file);
    [[nodiscard]] StoredArray netCdfValues(const NamedFile& file, const std::string& name);

    /// The projection of a GeoTIFF or ENVI image, as well-known text. Empty if it has none.
    [[nodiscard]] std::string projectionOf(const std::vector<NamedFile>& files);

    /// The header that GDAL gives an ENVI image in this projection.
    [[nodiscard]] std::string enviHeaderFor(const std::string& wellKnownText);

    /// All of a GeoTIFF file but its values. They follow it pixel by pixel, in this machine's byte order.
    [[nodiscard]] std::string startOfGeoTiff(const GeoTiffPlan& plan);

private:
    template <typename Answer, typename Argument>
    [[nodiscard]] Answer ask(const std::string& question, const Argument& argument);

    std::stop_token m_stop;
    std::unique_ptr<system::ChildProcess> m_helper;
};

/// Bytes that were read from a path, for GDAL. The helper maps a large file itself, so that it is not copied.
[[nodiscard]] NamedFile namedFile(std::string name, const system::Bytes& bytes, const std::filesystem::path& path = {});

/// Throws InputError if the bytes are too few for the shape.
[[nodiscard]] Array checkedArray(const StoredArray& stored);

} // namespace spectau::io
