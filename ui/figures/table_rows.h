#pragma once

#include "analyses/common/result.h"
#include "ui/plot/model/figure.h"

/// Ordering, searching and writing out the rows of a table. These take long for a large one, and suit any thread.
namespace spectau::ui {

using RowOrder = std::vector<std::uint32_t>;

[[nodiscard]] RowOrder allRows(const Table& table);

/// By one of the table's columns, counted as its headings are. Missing values come last.
void sortRows(RowOrder& rows, const ResultTable& shown, std::size_t column, Qt::SortOrder order);

/// Keeps the rows in whose id or text one of the comma-separated terms stands, in any case. A term such as ">0.5" or
/// "=3" is compared with the numbers of `column`, or if that is no numeric column with those of the first.
void keepMatches(RowOrder& rows, const ResultTable& shown, const QString& terms, std::size_t column);

/// One cell with all its digits, and as text that a spreadsheet will not run.
[[nodiscard]] std::string exactCell(const ResultTable& shown, std::size_t row, std::size_t column,
                                    std::span<const double> values);

/// Cells with tabs between them, under their headings if there are several rows.
[[nodiscard]] QString tabbedText(const ResultTable& shown, const RowOrder& rows, Range columns);

/// Every point of a figure, or just those within its axes' ranges: one row each, and none left out for density.
[[nodiscard]] ResultTable numbersOf(const Figure& figure, bool onlyInView);

} // namespace spectau::ui
