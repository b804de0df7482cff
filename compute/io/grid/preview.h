#pragma once

#include "io/reader.h"

namespace spectau::io {

/// The first cells of a grid, for a user to check and change their roles.
struct GridPreview {
    struct Row {
        std::size_t line;
        Role role;                      ///< As far as the scan tells it, which knows no kind of data.
        std::vector<std::string> cells; ///< A title or a comment is one cell.
    };

    std::vector<Row> rows; ///< None if the file is neither text nor a workbook.
    std::size_t width = 0;

    /// Throws InputError if the file cannot be opened.
    [[nodiscard]] static GridPreview of(const std::filesystem::path& path, const ReadOptions& options,
                                        const std::stop_token& stop);
};

} // namespace spectau::io
