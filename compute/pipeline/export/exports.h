#pragma once

#include "pipeline/export/export.h"

/// The exports. catalog::exports() lists them.
namespace spectau::pipeline {

[[nodiscard]] Export cubeExport();
[[nodiscard]] Export mapsExport();
[[nodiscard]] Export fractionsExport();
[[nodiscard]] Export modelExport();
[[nodiscard]] Export residualExport();
[[nodiscard]] Export libraryExport();
[[nodiscard]] Export factorsExport();
[[nodiscard]] Export classesExport();
[[nodiscard]] Export treesExport();
[[nodiscard]] Export cellsExport();
[[nodiscard]] Export graphExport();
[[nodiscard]] Export recordExport();
[[nodiscard]] Export kalibrExport();

} // namespace spectau::pipeline
