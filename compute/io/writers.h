#pragma once

#include "data/table.h"

#include <string>

namespace spectau::io {

/// UTF-8 CSV with a header: the ids, the numeric columns, the row annotations. Numbers have just the digits that read
/// back as the same value; missing is empty, and infinite is inf.
[[nodiscard]] std::string csvOf(const Table& table);

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string inertText(std::string_view text);

/// An NPY file of float32 if the array is that, else of float64.
[[nodiscard]] std::string npyOf(const Array& array);

} // namespace spectau::io
