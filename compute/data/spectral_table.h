#pragma once

#include "base/message.h"
#include "data/dataset.h"

namespace spectau {

/// The place of a band, as a column's heading gives it.
struct BandHeading {
    double place;
    std::string unit = {}; ///< "nm", "µm" or "cm⁻¹", if it has one.

    /// From headings such as "400", "400,5", "400 nm", R's "X400" or "NIR.900 nm". Nothing for any other.
    [[nodiscard]] static std::optional<BandHeading> of(std::string_view heading);
};

/// Gives a table its `bands` if its rows are spectra: its headings are twenty or more places that rise or fall, and
/// neighbouring columns are alike. With a `title` for those places, such as "Wavelength (nm)", the file has said so.
/// Returns what it has had to guess.
Messages recogniseSpectra(Table& table, std::string_view title = {});

/// A table's rows as an image of one column, whose bands are the table's columns. It copies nothing.
[[nodiscard]] Tensor cubeOf(const Table& table);

/// The table with the values and the bands of such an image.
[[nodiscard]] Table withSpectraOf(Table table, const Tensor& cube);

/// The last axis of a cube, or the bands of a table of spectra. Null for any other data.
[[nodiscard]] const TensorAxis* bandsOf(const Dataset& data);

/// Whether each band has a value in any of some hundred spectra.
[[nodiscard]] std::vector<bool> usableBandsOf(const Array& values);

} // namespace spectau
