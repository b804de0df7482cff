#pragma once

#include "data/georeference.h"
#include "io/cube/envi_header.h"

/// ENVI's `map info`, both ways. Of EPSG codes it knows those of WGS 84 and of its UTM zones.
namespace spectau::io {

[[nodiscard]] std::optional<Georeference> georeferenceOf(const EnviHeader& header);

/// The header's lines for a place.
[[nodiscard]] std::string enviLinesOf(const Georeference& place);

/// Whether those lines name its projection.
[[nodiscard]] bool hasEnviProjection(const Georeference& place);

} // namespace spectau::io
