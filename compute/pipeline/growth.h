#pragma once

#include "pipeline/load.h"

/// Following a log while an instrument writes it.
namespace spectau::pipeline {

/// Tells whether a file has been written since it was last asked.
class FileWatch {
public:
    /// The first call says yes. A file that is absent, as in the middle of a rotation, has not changed yet.
    [[nodiscard]] bool hasChanged(const std::filesystem::path& path);

private:
    std::optional<std::pair<std::uintmax_t, std::filesystem::file_time_type>> m_seen;
};

/// Whether a later reading of a log still has the last lines of an earlier one. It has not after a truncation or a
/// rotation. A header that is rewritten, such as a count of points, makes no difference.
[[nodiscard]] bool continues(std::string_view earlier, std::string_view later);

} // namespace spectau::pipeline
