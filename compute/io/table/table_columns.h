#pragma once

#include "io/grid/grid.h"
#include "io/reader.h"

namespace spectau::io {

/// The role of each column of a table: by the options, a known layout, the headings, and last the cells.
[[nodiscard]] std::vector<Role> rolesOfTableColumns(const Grid& grid, Input& input);

/// Whether the headings say that it has a row for each gene and sample.
[[nodiscard]] bool isLongTable(const Grid& grid);

/// Whether the headings from this column on are all numbers, such as wavelengths.
[[nodiscard]] bool hasNumbersForNames(const Grid& grid, std::size_t first);

/// Whether they could all be those of a fluorometer, in nm.
[[nodiscard]] bool hasWavelengthsForNames(const Grid& grid, std::size_t first);
[[nodiscard]] inline bool isOpticalWavelength(double nanometres)
{
    return nanometres >= 150 && nanometres <= 1700;
}
/// The two leading columns of a map of spectra hold each one's position.
[[nodiscard]] bool startsWithPositions(const Grid& grid);

} // namespace spectau::io
