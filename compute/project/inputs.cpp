#include "project/inputs.h"

#include "base/error.h"
#include "catalog/other_records.h"

#include <algorithm>

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

fs::path storeFolder()
{
    const fs::path cache = system::cacheDirectory();
    return cache.empty() ? fs::temp_directory_path() / "spectau-inputs" : cache / "inputs";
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
    std::string checksums;
    for (const io::InputFile& file : files)
        checksums += file.sha256;
    const fs::path root = storeFolder();
    const fs::path folder = root / io::sha256Of(checksums).substr(0, 16);
    for (io::InputFile& file : files) {
        // Of files with one name, only the first can keep it.
        std::string name = file.path.filename().string();
        if (name.find_first_not_of('.') == std::string::npos ||
            std::ranges::count(files.data(), &file, folder / name, &io::InputFile::path) > 0)
            name.insert(0, fmt::format("{}{:04}-", catalog::namesakePrefix, &file - files.data()));
        file.path = folder / name;
        if (!holds(file.path, file, {}))
            system::writeFile(file.path, file.bytes.view);
    }

    std::error_code ignored;
    const auto now = fs::file_time_type::clock::now();
    fs::last_write_time(folder, now, ignored);
    for (const fs::directory_entry& other : fs::directory_iterator(root, ignored))
        if (other.last_write_time(ignored) < now - std::chrono::days(30) && !ignored)
            fs::remove_all(other.path(), ignored);
}

bool isStored(const fs::path& path)
{
    return path.parent_path().parent_path() == storeFolder();
}

} // namespace spectau::project
