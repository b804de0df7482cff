#include "catalog/other_records.h"

#include "base/error.h"
#include "base/text.h"
#include "io/plain_array.h"
#include "io/sheets.h"

#include <algorithm>

namespace spectau::catalog {
namespace {

namespace fs = std::filesystem;

bool isSameFile(const fs::path& some, const fs::path& other)
{
    std::error_code ignored;
    return fs::equivalent(some, other, ignored);
}

/// What only has the name of a file that is at hand already cannot stand for a missing one. A project that embeds two
/// files of one name gives the second a prefix.
std::vector<fs::path> filesBeside(const fs::path& main, const fs::path& name, const std::vector<fs::path>& taken)
{
    const auto isTaken = [&](const fs::path& file) {
        return isSameFile(file, main) || std::ranges::count(taken, file) > 0;
    };
    std::vector<fs::path> found = system::filesMatching(main.parent_path() / name);
    if (found.size() != 1 || !isTaken(found[0]))
        return found;
    found = system::filesMatching(main.parent_path() / (std::string(namesakePrefix) + "*-" + name.string()));
    std::erase_if(found, isTaken);
    found.resize(std::min<std::size_t>(found.size(), 1));
    return found;
}

std::vector<fs::path> filesNamed(const std::string& names, const fs::path& main, const io::InputFiles& read)
{
    std::vector<fs::path> files;
    for (const fs::path named : split(names, ";")) {
        std::vector<fs::path> found = system::filesMatching(named);
        if (found.empty()) {
            std::vector<fs::path> taken = files;
            for (const io::InputFile& file : read)
                taken.push_back(file.path);
            found = filesBeside(main, named.filename(), taken);
        }
        if (found.empty())
            throw InputError("there is no file {}; check its name and folder", named.string());
        std::ranges::copy_if(found, std::back_inserter(files),
                             [&](const fs::path& file) { return std::ranges::count(files, file) == 0; });
    }
    return files;
}

} // namespace

std::vector<steps::OtherRecord> readOthers(const Source& main, const std::string& names, const std::string& column,
                                           io::InputFiles& files, Notices& warnings, const std::stop_token& stop)
{
    std::vector<steps::OtherRecord> records;
    for (const fs::path& path : names.empty() ? std::vector{main.path} : filesNamed(names, main.path, files)) {
        Source source{path, main.options};
        source.options["kind"] = "clock";
        if (!column.empty())
            source.options["column"] = column;
        Loaded loaded = load(source, {}, stop);
        const std::string file = path.filename().string();
        records.push_back({std::get<ClockRecord>(*loaded.data), file, isSameFile(path, main.path)});
        if (records.back().isMainFile)
            continue;
        loaded.files[0].isOfStep = true;
        files.push_back(loaded.files[0]);
        // Guesses are the same for like files, and the main input has told them.
        for (const Notice& notice : loaded.notices)
            if (notice.setting.empty() || (notice.setting == "tau0" && notice.text.starts_with("The time")))
                warnings.push_back({file + ": " + notice.text});
    }
    return records;
}

Tensor readOtherCube(const Source& main, const std::string& name, io::InputFiles& files, const std::stop_token& stop)
{
    Loaded loaded = load({filesNamed(name, main.path, files).at(0)}, {Kind::Cube}, stop);
    for (io::InputFile& file : loaded.files) {
        file.isOfStep = true;
        files.push_back(file);
    }
    return std::get<Tensor>(*loaded.data);
}

std::vector<double> readOtherNumbers(const Source& main, const std::string& name, io::InputFiles& files)
{
    const fs::path path = filesNamed(name, main.path, files).at(0);
    const system::Bytes bytes = system::readFile(path);
    files.push_back({path, bytes.view.size(), {}, bytes, true});
    return io::leadingNumbers(bytes);
}

Sheet readOtherSheet(const Source& main, const std::string& name, const std::string& sheet, io::InputFiles& files,
                     const std::stop_token& stop)
{
    // One workbook may hold both the values and the samples.
    const bool isMain = fs::path(name).filename() == main.path.filename() && !fs::exists(name);
    const fs::path path = isMain ? main.path : filesNamed(name, main.path, files).at(0);
    try {
        io::Input input(path, {.variable = sheet}, stop);
        input.files[0].isOfStep = true;
        if (!isSameFile(path, main.path))
            files.push_back(input.files[0]);
        return io::readSheet(input);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.filename().string(), error.what());
    }
}

} // namespace spectau::catalog
