#pragma once

#include "io/helper/gdal_messages.h"

/// The answers to the questions of io::Gdal, which describes them.
namespace spectau::gdal {

[[nodiscard]] io::RasterAnswer readRaster(const io::RasterRequest& request);

[[nodiscard]] std::vector<io::StoredVariable> netCdfVariables(const io::NamedFile& file);
[[nodiscard]] io::StoredArray netCdfValues(const std::pair<io::NamedFile, std::string>& wanted);

[[nodiscard]] std::string projectionOf(const std::vector<io::NamedFile>& files);
[[nodiscard]] std::string enviHeaderFor(const std::string& wellKnownText);
[[nodiscard]] std::string startOfGeoTiff(const io::GeoTiffPlan& plan);

} // namespace spectau::gdal
