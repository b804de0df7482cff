#pragma once

#include "io/reader.h"

namespace spectau::io {

/// What an array with no other description is: one axis is a clock record, two are a table, and more are a tensor.
/// A single row or column is a clock record too; so is a matrix, as columns of readings, if a clock record is wanted.
[[nodiscard]] Dataset datasetOf(const Array& array, Input& input);

/// A unit of a spectral axis, as the axis will have it.
struct SpectralUnit {
    std::string_view quantity;
    std::string_view unit; ///< Lengths become nm.
    double factor;         ///< From the file's unit to that one.
};

/// Nothing for a word that is no unit of wavelength, wavenumber or energy.
[[nodiscard]] std::optional<SpectralUnit> spectralUnitOf(std::string_view word);

/// Gives an axis its wavelengths, in nm where the unit is one of length. An unknown unit is guessed, with a notice.
void setWavelengths(TensorAxis& axis, std::vector<double> values, std::string_view unit, Input& input);

/// With NaN for that value, which is compared as it is stored.
[[nodiscard]] Array withoutNoData(const Array& array, std::optional<double> noData);

/// For each band, or empty.
struct Calibration {
    std::vector<double> gains, offsets;
    std::vector<double> good = {}; ///< 0 for a bad band.
};

/// Sets the tensor's values from those that are stored.
void calibrate(Tensor& tensor, Calibration calibration, Input& input);

/// Whether they count up in ones from 0 or from 1.
[[nodiscard]] bool isCounter(std::span<const double> values);

/// The number at the start of each line that has one; or the next, where the lines start with a counter.
/// Throws InputError if the bytes are not text.
[[nodiscard]] std::vector<double> leadingNumbers(const system::Bytes& bytes);

} // namespace spectau::io
