#pragma once

#include "io/helper/gdal_messages.h"

#include <gdal.h>

/// Starting GDAL so that it reaches nothing but the files that it is given, and owning what it returns.
namespace spectau::gdal {

using Drivers = std::vector<std::string>;

/// Leaves GDAL with these drivers, with files in memory only, and with no network. Later calls only clear its errors.
void start(const Drivers& drivers);

/// Throws InputError, with GDAL's own words, if it has reported a failure or if `isWell` is false.
void check(bool isWell = true);
/// Forgets the failures so far, where they do no harm.
void forgetFailures();

/// Adds the time for so many bytes to that after which GDAL is taken to hang.
void allowTimeFor(std::size_t bytes);

/// The folder in memory that is all that GDAL can see, while it holds these files.
class Folder {
public:
    explicit Folder(const std::vector<io::NamedFile>& files);
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    [[nodiscard]] static std::string pathOf(const std::string& name);
    /// Of a file that GDAL has written there.
    [[nodiscard]] static std::string contentOf(const std::string& name);

    /// Of the files that it was given.
    [[nodiscard]] std::size_t size() const;

private:
    std::vector<system::Bytes> m_contents;
};

using Dataset = std::shared_ptr<void>;

/// Throws as check() does if the handle is null.
[[nodiscard]] Dataset owned(GDALDatasetH dataset);
[[nodiscard]] Dataset openDataset(const std::string& path, unsigned flags = GDAL_OF_RASTER);

/// Empty if it has no projection.
[[nodiscard]] std::string wellKnownTextOf(const Dataset& dataset);

/// Our type for GDAL's, and the type in which GDAL is to give such values. Throws InputError if they are complex.
[[nodiscard]] std::pair<ValueType, GDALDataType> typesFor(GDALDataType type);

/// Zeroed values that reach the parent without a copy, and where to write them. It checks their size against `packed`,
/// that of their file.
[[nodiscard]] std::pair<io::StoredArray, char*> sharedArray(const Shape& shape, ValueType type, std::size_t packed);

} // namespace spectau::gdal
