#pragma once

#include "io/cube/envi_header.h"
#include "io/cube/tiff_file.h"
#include "io/helper/gdal.h"

/// Where an image lies on a map. A reader keeps the projection in its file's own words, which costs nothing. GDAL
/// translates them when another format is written.
namespace spectau::io {

[[nodiscard]] Georeference placeOf(const GeoTransform& transform);
[[nodiscard]] std::optional<Georeference> placeOf(const TiffFile& file);
[[nodiscard]] std::optional<Georeference> placeOf(const EnviHeader& header);

/// Whether the place has any words for its projection.
[[nodiscard]] bool hasProjection(const Georeference& place);

/// If the place has no projection, takes that of a .prj file beside the image, which becomes a partner of the input.
void addProjectionBeside(Georeference& place, const std::filesystem::path& image, Input& input);

[[nodiscard]] GeoTransform transformOf(const Georeference& place);

/// Empty if it has no projection, or none that GDAL knows.
[[nodiscard]] std::string wellKnownTextOf(const Georeference& place, Gdal& gdal);

/// The place with its projection in ENVI's words, as far as it has them.
[[nodiscard]] Georeference inEnviWords(const Georeference& place, Gdal& gdal);

/// The lines of an ENVI header for such a place.
[[nodiscard]] std::string enviLinesOf(const Georeference& place);

} // namespace spectau::io
