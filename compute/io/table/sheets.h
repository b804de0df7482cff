#pragma once

#include "data/sheet.h"
#include "io/reader.h"
#include "io/text/fields.h"

namespace spectau::io {

/// The first line is the header.
[[nodiscard]] Sheet sheetOf(std::span<const std::string_view> lines, const Dialect& dialect);

/// From delimited text, a workbook, or a GEO platform file. Throws InputError.
[[nodiscard]] Sheet readSheet(Input& input);

[[nodiscard]] bool isWorkbook(const Input& input);

/// Makes the input's text the sheet that its options name, with tabs between the cells and a line for each row.
/// Throws InputError.
void openWorksheet(Input& input);

/// The same, but by default it passes over sheets that hold no data, such as a legend.
void openSheetWithData(Input& input);

} // namespace spectau::io
