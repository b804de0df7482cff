#pragma once

#include "base/platform/system.h"
#include "data/array.h"

namespace spectau::io {

/// The array in the bytes of an NPY file. Throws InputError.
[[nodiscard]] Array npyArray(const system::Bytes& bytes);

} // namespace spectau::io
