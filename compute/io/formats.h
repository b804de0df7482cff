#pragma once

#include "io/reader.h"

/// The readers.  docs/formats.md says what they accept.
namespace spectau::io {

[[nodiscard]] Reader enviReader();
[[nodiscard]] Reader matReader();
[[nodiscard]] Reader npyReader();
[[nodiscard]] Reader npzReader();
[[nodiscard]] Reader hdf5Reader();
[[nodiscard]] Reader tiffReader();
[[nodiscard]] Reader pngReader();
[[nodiscard]] Reader lanReader();
[[nodiscard]] Reader spbReader();
[[nodiscard]] Reader delimitedTableReader();
[[nodiscard]] Reader gctReader();
[[nodiscard]] Reader seriesMatrixReader();
[[nodiscard]] Reader softReader();
[[nodiscard]] Reader workbookReader();
[[nodiscard]] Reader matrixMarketTableReader();
[[nodiscard]] Reader tenXReader();
[[nodiscard]] Reader annDataReader();
[[nodiscard]] Reader edgeListReader();
[[nodiscard]] Reader dimacsReader();
[[nodiscard]] Reader matrixMarketGraphReader();
[[nodiscard]] Reader graphMlReader();
[[nodiscard]] Reader gexfReader();
[[nodiscard]] Reader gmlReader();
[[nodiscard]] Reader pajekReader();
[[nodiscard]] Reader sifReader();
[[nodiscard]] Reader metisReader();
[[nodiscard]] Reader adjacencyReader();
[[nodiscard]] Reader clockColumnsReader();
[[nodiscard]] Reader stable32Reader();
[[nodiscard]] Reader timeLabReader();
[[nodiscard]] Reader rinexClockReader();
[[nodiscard]] Reader cggttsReader();
[[nodiscard]] Reader ticcReader();
[[nodiscard]] Reader counterReader();
[[nodiscard]] Reader linuxptpReader();
[[nodiscard]] Reader loopstatsReader();
[[nodiscard]] Reader chronyReader();

/// The data file beside a file whose name is that of an ENVI header, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> enviDataFileOf(std::filesystem::path header);

/// The files beside a 10x matrix that name its genes and cells.
[[nodiscard]] std::vector<std::filesystem::path> cellPartnersOf(const std::filesystem::path& matrix);

/// The most grey images of one size in a folder, in natural order; none unless they are two or more.
/// Throws InputError if an image there is damaged.
[[nodiscard]] std::vector<std::filesystem::path> bandImagesIn(const std::filesystem::path& folder);

/// The array in the bytes of an NPY file. Throws InputError.
[[nodiscard]] Array npyArray(const system::Bytes& bytes);

/// Throws InputError, naming the format and a way out, if the file is of a format that is known but has no reader.
/// Many of those would otherwise pass for plain columns of numbers, and be misread.
void refuseKnownFormats(const Input& input);

} // namespace spectau::io
