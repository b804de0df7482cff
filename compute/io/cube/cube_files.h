#pragma once

#include "base/summary.h"
#include "data/spectra.h"

#include <filesystem>

/// Writing cubes, and reading and writing spectral libraries.
namespace spectau::io {

/// Writes three axes as float32, with their wavelengths and georeference: GeoTIFF for .tif, and ENVI for .hdr or .img,
/// which makes both files. Returns what the format could not keep. Throws UsageError for another ending, OutputError.
Notices writeCube(const Tensor& tensor, const std::filesystem::path& path, const std::function<void()>& poll);

/// As an ENVI library for .sli, which makes a .hdr too, or as .csv with a column for each spectrum.
void writeSpectra(const Spectra& spectra, const std::filesystem::path& path);

/// The files that writing to this path replaces. Throws UsageError for an ending that neither writer knows.
[[nodiscard]] std::vector<std::filesystem::path> filesWrittenFor(const std::filesystem::path& path);

/// An ENVI library; or a table with a column for each spectrum, after one of bands or wavelengths, or both.
/// Throws InputError, with the file's name.
[[nodiscard]] Spectra readSpectra(const std::filesystem::path& path);

/// The part of writeCube() for GeoTIFF.
void writeGeoTiff(const Tensor& tensor, const std::filesystem::path& path, const std::function<void()>& poll);

/// Shows `write` each line of an image as float32, pixel by pixel.
void forEachLine(const Array& values, const std::function<void(std::string_view bytes)>& write);

} // namespace spectau::io
