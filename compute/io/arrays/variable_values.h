#pragma once

#include "io/arrays/plain_array.h"
#include "io/arrays/variables.h"

/// What a variable's attributes say about its values: the CF conventions, and the like names of other products.
namespace spectau::io {

/// Whether its signed integers stand for unsigned ones, for which NetCDF 3 has no types.
[[nodiscard]] bool isMarkedUnsigned(const VariableDescription& description);
/// Any type but a signed integer stays as it is.
[[nodiscard]] ValueType unsignedType(ValueType type);

/// The variable's stored values, in any order of axes, with NaN for fill values and for those outside the valid range.
[[nodiscard]] Array withoutInvalid(const Array& stored, const Variable& variable, Input& input);

/// The number of its scale factors or offsets: 1, unless each band has its own.
[[nodiscard]] std::size_t scaleCount(const Variable& variable);

/// With its scale and offset, of which it has one at most.
[[nodiscard]] Array scaled(const Array& stored, const Variable& variable);

/// Its scale and offset for each of so many bands. Throws InputError if it lists another number of them.
[[nodiscard]] Calibration calibrationOf(const Variable& variable, std::size_t bands);

} // namespace spectau::io
