#pragma once

#include "io/reader.h"

namespace spectau::io {

/// By its signature.
[[nodiscard]] bool isHdf5(const Input& input);

} // namespace spectau::io
