#pragma once

#include "io/grid/grid.h"

/// The part of a scan that finds what the rows of data are like. scan.cpp then finds where they begin.
namespace spectau::io {

/// The lines that a scan looks at. They are not empty, and a row with a line break within quotes is one line.
struct SampledLines {
    Lines top;   ///< From the start on, with the comments.
    Lines later; ///< From all over the part where titles and headers cannot be, without comments.

    [[nodiscard]] static SampledLines of(std::string_view text);
};

/// The first lines of a text that are not empty, up to so many that start with no comment mark.
[[nodiscard]] Lines leadingLines(std::string_view text, std::size_t count);

/// The notes that follow a block of numbers after an empty row; else nothing.
[[nodiscard]] std::string_view footerOf(std::string_view text);

[[nodiscard]] Dialect dialectOf(const SampledLines& lines, const ReadOptions& options);

/// Sets the grid's dialect, its date, and its columns with their contents.
void profileColumns(const SampledLines& lines, const ReadOptions& options, Grid& grid);

/// How a row agrees with the columns that hold numbers or times.
struct Fit {
    std::size_t hits = 0;
    std::size_t misses = 0;
    std::size_t pureMisses = 0;
    bool hitsFirst = false; ///< In the first column.
};

[[nodiscard]] Fit fitOf(const Fields& row, const Grid& grid);

} // namespace spectau::io
