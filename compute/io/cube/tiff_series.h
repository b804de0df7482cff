#pragma once

#include "io/cube/raster.h"
#include "io/cube/tiff_file.h"

/// What a TIFF file's pages mean: plain bands, or the axes that ImageJ, OME or tifffile describe.
namespace spectau::io {

struct TiffDirectory {
    TiffFile::Page page;
    std::uint64_t offset;
    bool isAuxiliary, isMask;
    std::string description;
};

/// Pages of one kind that make one array.
struct TiffSeries {
    std::string name;
    std::vector<std::size_t> directories;
    Shape shape;      ///< Of its values as they are stored. They may run on past the last directory's own.
    std::string axes; ///< A letter for each: Y, X, Sample, Channel, E for wavelength, Z, Time, I for page, or another.
    std::vector<RasterItem> items = {}; ///< What the description says of the bands.
};

/// At least one. The file is at its first directory. Throws InputError.
[[nodiscard]] std::vector<TiffSeries> seriesOf(const TiffFile& file, const std::vector<TiffDirectory>& directories,
                                               Input& input);

/// Which of a file's cubes is read. A series has one for each time, slice or the like.
struct TiffChoice {
    const TiffSeries* series;
    std::optional<std::size_t> position; ///< Nothing for all of them, as one tensor.
};

/// The one that --variable names, or else the first of the largest series, with a notice if there are others.
[[nodiscard]] TiffChoice chooseCube(const std::vector<TiffSeries>& series, Input& input);

/// Gives the series' stored values, in any shape, the axes of the choice.
[[nodiscard]] Raster arranged(const Array& stored, const TiffChoice& choice);

} // namespace spectau::io
