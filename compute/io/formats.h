#pragma once

#include "io/reader.h"

/// The readers.  docs/formats.md says what they accept.
namespace spectau::io {

[[nodiscard]] Reader enviReader();
[[nodiscard]] Reader matReader();
[[nodiscard]] Reader npyReader();
[[nodiscard]] Reader npzReader();
[[nodiscard]] Reader factorsReader();
[[nodiscard]] Reader hdf5Reader();
[[nodiscard]] Reader tiffReader();
[[nodiscard]] Reader pngReader();
[[nodiscard]] Reader netCdfReader();
[[nodiscard]] Reader jpeg2000Reader();
[[nodiscard]] Reader imagineReader();
[[nodiscard]] Reader lanReader();
[[nodiscard]] Reader spbReader();
[[nodiscard]] Reader delimitedTableReader();
[[nodiscard]] Reader spectraTextReader();
[[nodiscard]] Reader spectrumFilesReader();
[[nodiscard]] Reader gctReader();
[[nodiscard]] Reader seriesMatrixReader();
[[nodiscard]] Reader softReader();
[[nodiscard]] Reader workbookReader();
[[nodiscard]] Reader matrixMarketTableReader();
[[nodiscard]] Reader tenXReader();
[[nodiscard]] Reader annDataReader();
[[nodiscard]] Reader loomReader();
[[nodiscard]] Reader gctxReader();
[[nodiscard]] Reader edgeListReader();
[[nodiscard]] Reader dimacsReader();
[[nodiscard]] Reader matrixMarketGraphReader();
[[nodiscard]] Reader graphMlReader();
[[nodiscard]] Reader gexfReader();
[[nodiscard]] Reader gmlReader();
[[nodiscard]] Reader pajekReader();
[[nodiscard]] Reader jsonGraphReader();
[[nodiscard]] Reader dotReader();
[[nodiscard]] Reader gdfReader();
[[nodiscard]] Reader ucinetReader();
[[nodiscard]] Reader vnaReader();
[[nodiscard]] Reader tgfReader();
[[nodiscard]] Reader lglReader();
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
[[nodiscard]] Reader peerstatsReader();
[[nodiscard]] Reader chronyReader();
[[nodiscard]] Reader sp3Reader();

} // namespace spectau::io
