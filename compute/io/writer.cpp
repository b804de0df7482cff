#include "io/writer.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace spectau::io {

std::size_t indexOfType(const FileTypes& types, const std::filesystem::path& path)
{
    const std::string ending = toLower(path.extension().string());
    for (std::size_t i = 0; i < types.size(); ++i)
        if (types[i].takesAnyEnding || std::ranges::count(types[i].endings, ending) > 0)
            return i;
    throw UsageError("{} must end in {}", inQuotes(path.filename().string()), endingsInWords(types));
}

std::vector<std::filesystem::path> filesWrittenFor(const FileTypes& types, const std::filesystem::path& path)
{
    const FileType& type = types[indexOfType(types, path)];
    return type.filesFor ? type.filesFor(path) : std::vector{path};
}

std::string endingsInWords(const FileTypes& types)
{
    std::vector<std::string> parts;
    for (const FileType& type : types)
        parts.push_back(fmt::format("{} ({})", joined(type.endings, " or "), type.title));
    return joined(parts, ", ");
}

} // namespace spectau::io
