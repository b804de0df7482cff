#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Calls `read`, and turns a change of the file meanwhile into an InputError.
///
/// HDF5 and matio crash or hang on some damaged files, and need not be safe for threads. So their files are read one at
/// a time, and first in a rehearsal: a forked process that goes through all but the bulk of the values.
void readGuarded(const Input& input, const std::function<void()>& read);

} // namespace spectau::io
