#include "base/platform/private_folder.h"
#include "base/error.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <sys/stat.h>

namespace spectau::system {

void makePrivateFolder(const std::filesystem::path& folder)
{
    std::error_code ignored;
    std::filesystem::create_directories(folder.parent_path(), ignored);
    struct stat status {};
    if ((mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0)
        throw OutputError("the folder cannot be made: {}", lastError()).within(folder.string());
    if (status.st_uid != geteuid())
        throw OutputError("the folder belongs to another user")
            .withRemedy("remove it, or set XDG_CACHE_HOME")
            .within(folder.string());
    chmod(folder.c_str(), 0700);
}

std::filesystem::path userFolder(const std::string& name)
{
    const std::filesystem::path cache = cacheDirectory();
    std::error_code ignored;
    return cache.empty() ? std::filesystem::temp_directory_path(ignored) / fmt::format("spectau-{}-{}", name, geteuid())
                         : cache / name;
}

} // namespace spectau::system
