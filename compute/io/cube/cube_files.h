#pragma once

#include "data/spectra.h"

#include <filesystem>

/// Writing cubes, and reading and writing spectral libraries.
namespace spectau::io {

/// An ENVI library; or a table with a spectrum in each column or in each row.
/// Throws InputError, with the file's name.
[[nodiscard]] Spectra readSpectra(const std::filesystem::path& path);

/// The work of geoTiffWriter().
void writeGeoTiff(const Tensor& tensor, const std::filesystem::path& path, const std::function<void()>& poll);

/// Shows `write` each line of an image as float32, pixel by pixel.
void forEachLine(const Array& values, const std::function<void(std::string_view bytes)>& write);

} // namespace spectau::io
