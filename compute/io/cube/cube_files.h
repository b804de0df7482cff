#pragma once

#include "data/spectra.h"

#include <filesystem>

/// Writing cubes, and reading and writing spectral libraries.
namespace spectau::io {

/// An ENVI library; or a table with a spectrum in each column or in each row.
/// Throws InputError, with the file's name.
[[nodiscard]] Spectra readSpectra(const std::filesystem::path& path);

} // namespace spectau::io
