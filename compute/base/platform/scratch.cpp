#include "base/platform/scratch.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <random>

namespace spectau::system {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "spectau-scratch-";

bool suits(const fs::path& folder)
{
    constexpr std::size_t leastRoom = 32 << 20;
    struct statvfs status {};
    return statvfs(folder.c_str(), &status) == 0 && (status.f_flag & ST_NOEXEC) == 0 &&
           status.f_bavail * status.f_frsize >= leastRoom && access(folder.c_str(), W_OK | X_OK) == 0;
}

fs::path newScratchPath()
{
    std::random_device random;
    for (const std::string& parent : {environmentVariable("XDG_RUNTIME_DIR"), std::string("/dev/shm"),
                                      environmentVariable("TMPDIR"), std::string("/tmp"), std::string("/var/tmp")})
        if (parent.starts_with('/') && suits(parent))
            return fs::path(parent) / fmt::format("{}{:08x}{:08x}", prefix, random(), random());
    return {};
}

bool isScratchFolder(std::string_view path)
{
    return path.substr(path.rfind('/') + 1).starts_with(prefix);
}

/// A living process holds a lock on its folder.
void removeAbandoned(const fs::path& parent)
{
    std::error_code error;
    for (fs::directory_iterator next(parent, error); !error && next != fs::end(next); next.increment(error)) {
        const fs::path& name = next->path();
        if (!isScratchFolder(name.native()))
            continue;
        const Descriptor folder(open(name.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW));
        struct stat status {};
        if (std::error_code ignored; fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
                                     status.st_mtime < time(nullptr) - 60 &&
                                     flock(folder.get(), LOCK_EX | LOCK_NB) == 0)
            fs::remove_all(name, ignored);
    }
}

struct Owned {
    fs::path path = newScratchPath();
    pid_t owner = getpid();
    std::shared_ptr<void> lock = mkdir(path.c_str(), 0700) == 0 ? lockFolder(path) : nullptr;

    ~Owned()
    {
        if (std::error_code ignored; lock && owner == getpid())
            fs::remove_all(path, ignored);
    }
};

} // namespace

fs::path makeScratchFolder()
{
    static const Owned folder;
    removeAbandoned(folder.path.parent_path());
    return folder.path;
}

} // namespace spectau::system
