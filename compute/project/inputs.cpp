#include "project/inputs.h"

#include "base/error.h"
#include "base/platform/private_folder.h"

#include <algorithm>

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

fs::path storeFolder()
{
    return system::userFolder("inputs");
}

bool holds(const fs::path& path, const io::InputFile& wanted, const std::stop_token& stop)
{
    if (std::error_code ignored; fs::file_size(path, ignored) != wanted.size)
        return false;
    try {
        return io::sha256Of(system::readFile(path).view, stop) == wanted.sha256;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

std::optional<fs::path> findCopy(const io::InputFile& wanted, const fs::path& folder, const std::stop_token& stop)
{
    std::vector<fs::path> candidates;
    std::error_code error;
    fs::recursive_directory_iterator next(folder, fs::directory_options::skip_permission_denied, error);
    for (int seen = 0; next != fs::end(next) && !error && seen < 20'000; next.increment(error), ++seen) {
        if (next.depth() >= 3 || next->path().filename().string().starts_with('.'))
            next.disable_recursion_pending();
        if (std::error_code ignored; next->file_size(ignored) == wanted.size)
            candidates.push_back(next->path());
    }
    std::ranges::sort(candidates, {},
                      [&](const fs::path& path) { return std::pair(path.filename() != wanted.path.filename(), path); });
    for (const fs::path& candidate : candidates)
        if (holds(candidate, wanted, stop))
            return candidate;
    return std::nullopt;
}

bool areInPlace(const io::InputFiles& files, const std::stop_token& stop)
{
    return std::ranges::all_of(files, [&](const io::InputFile& file) { return holds(file.path, file, stop); });
}

void store(io::InputFiles& files)
{
    io::addChecksums(files);
    std::string identity;
    for (const io::InputFile& file : files)
        identity += file.sha256 + file.path.filename().string();
    system::makePrivateFolder(storeFolder());
    const fs::path folder = storeFolder() / io::sha256Of(identity).substr(0, 16);
    system::makePrivateFolder(folder);
    std::error_code ignored;
    for (io::InputFile& file : files) {
        const std::string name = file.path.filename().string();
        file.path = folder / (name.find_first_not_of('.') == std::string::npos ? "input" : name);
        if (!holds(file.path, file, {}))
            system::writeFile(file.path, file.bytes.view);
        fs::permissions(file.path, fs::perms::owner_read | fs::perms::owner_write, ignored);
    }
    fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
}

void removeExpiredCopies()
{
    std::error_code ignored;
    if (!fs::is_directory(storeFolder(), ignored))
        return;
    try {
        system::makePrivateFolder(storeFolder());
    } catch (const OutputError&) {
        return; // It is not ours.
    }
    const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
    for (const fs::directory_entry& other : fs::directory_iterator(storeFolder(), ignored))
        if (other.last_write_time(ignored) < oldest && !ignored)
            fs::remove_all(other.path(), ignored);
}

bool isStored(const fs::path& path)
{
    return path.parent_path().parent_path() == storeFolder();
}

bool isTransient(const fs::path& path)
{
    // A descriptor may stand for a plain file, but the next process will not have it.
    const std::string& name = path.native();
    std::error_code ignored;
    return isStored(path) || fs::is_other(path, ignored) || name == "/dev/stdin" || name.starts_with("/dev/fd/") ||
           name.starts_with("/proc/");
}

} // namespace spectau::project
