#pragma once

#include "base/platform/system.h"
#include "data/array.h"

namespace spectau::io {

/// The array in the bytes of an NPY file. Throws InputError.
[[nodiscard]] Array npyArray(const system::Bytes& bytes);

/// What stands before the values of a type such as "f4", in this machine's byte order.
[[nodiscard]] std::string npyHeaderOf(const Shape& shape, std::string_view type);

} // namespace spectau::io
