#pragma once

#include "io/reader.h"

namespace spectau::io {

/// Turns a table with a row for each id and sample into one of ids × samples. The annotation at `sample` names the
/// samples. Another is kept for the rows or for the columns, if it is the same all along each.
/// Throws InputError if an id has two values for a sample.
[[nodiscard]] Table widened(const Table& table, std::size_t sample, Input& input);

} // namespace spectau::io
