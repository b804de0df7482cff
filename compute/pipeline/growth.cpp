#include "pipeline/growth.h"

#include "base/text.h"

namespace spectau::pipeline {

bool FileWatch::hasChanged(const std::filesystem::path& path)
{
    std::error_code error;
    const std::pair now(std::filesystem::file_size(path, error), std::filesystem::last_write_time(path, error));
    return !error && std::exchange(m_seen, now) != now;
}

bool continues(std::string_view earlier, std::string_view later)
{
    constexpr std::size_t compared = 256;
    constexpr std::size_t leeway = 4096;
    if (later.data() == earlier.data() || later.starts_with(earlier.substr(0, earlier.rfind('\n') + 1)))
        return true;
    if (later.size() < earlier.size() || earlier.size() < 2 * compared)
        return false;
    const std::size_t start = earlier.size() - compared;
    return contains(later.substr(start, compared + leeway), earlier.substr(start));
}

} // namespace spectau::pipeline
