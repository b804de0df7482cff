#pragma once

#include "io/reader.h"

namespace spectau::io {

/// What an array with no other description is: one axis is a clock record, two are a table, and more are a tensor.
/// A single row or column is a clock record too; so is a matrix, as columns of readings, if a clock record is wanted.
[[nodiscard]] Dataset datasetOf(const Array& array, Input& input);

/// Gives an axis its wavelengths, in nm where the unit is one of length. An unknown unit is guessed, with a notice.
void setWavelengths(TensorAxis& axis, std::vector<double> values, std::string_view unit, Input& input);

} // namespace spectau::io
