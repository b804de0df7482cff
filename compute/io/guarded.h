#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Calls `read`, and turns a change of the file meanwhile into an InputError. The readers that need the helper for this
/// input share one until it returns: see io/helper/guarded_file.h.
void readGuarded(const Input& input, const std::function<void()>& read);

} // namespace spectau::io
