#include "pipeline/other_records.h"

#include "base/error.h"
#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/cube_files.h"
#include "io/table/sheets.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

namespace fs = std::filesystem;

bool isSameFile(const fs::path& some, const fs::path& other)
{
    std::error_code ignored;
    return fs::equivalent(some, other, ignored);
}

/// The main input cannot stand for a missing file that only has its name.
std::vector<fs::path> filesBeside(const fs::path& main, const fs::path& named)
{
    std::vector<fs::path> found = system::filesMatching(fs::absolute(main).parent_path() / named.filename());
    if (!named.has_filename() || (found.size() == 1 && isSameFile(found[0], main)))
        found.clear();
    return found;
}

std::vector<fs::path> filesNamed(const std::string& names, const fs::path& main)
{
    std::vector<fs::path> files;
    const auto isNew = [&](const fs::path& file) { return std::ranges::count(files, file) == 0; };
    for (const fs::path named : split(names, ";")) {
        std::vector<fs::path> found = system::filesMatching(named);
        if (found.empty()) {
            found = filesBeside(main, named);
            std::erase_if(found, std::not_fn(isNew));
        }
        if (found.empty())
            throw InputError("there is no file {}", named.string()).withRemedy("check its name and folder");
        std::ranges::copy_if(found, std::back_inserter(files), isNew);
    }
    return files;
}

} // namespace

Settings withFilesFound(const std::vector<Parameter>& parameters, Settings settings, const Source& main)
{
    for (const Parameter& parameter : parameters) {
        const auto named = settings.find(parameter.name);
        if (std::error_code ignored; !parameter.isFile || named == settings.end() ||
                                     !fs::path(named->second).is_absolute() || fs::exists(named->second, ignored))
            continue;
        if (const std::vector<fs::path> found = filesBeside(main.path, named->second); found.size() == 1)
            named->second = found[0].lexically_normal().string();
    }
    return settings;
}

std::vector<steps::OtherRecord> readOthers(const Source& main, const std::string& names, const std::string& column,
                                           Messages& warnings, const std::stop_token& stop)
{
    std::vector<steps::OtherRecord> records;
    for (const fs::path& path : names.empty() ? std::vector{main.path} : filesNamed(names, main.path)) {
        Source source{path, main.options};
        source.options["kind"] = "clock";
        if (!column.empty())
            source.options["column"] = column;
        const Loaded loaded = load(source, {}, stop);
        const std::string file = path.filename().string();
        records.push_back({std::get<ClockRecord>(*loaded.data), file, isSameFile(path, main.path)});
        if (records.back().isMainFile)
            continue;
        // Guesses are the same for like files, and the main input has told them.
        for (const Message& notice : loaded.notices)
            if (notice.parameter.empty() || (notice.parameter == "tau0" && !loaded.isIntervalAssumed))
                warnings.push_back(
                    Message{.cause = notice.cause, .remedy = notice.remedy, .kind = notice.kind}.within(file));
    }
    return records;
}

Tensor readOtherCube(const Source& main, const std::string& name, const std::stop_token& stop)
{
    const fs::path path = filesNamed(name, main.path).at(0);
    const Loaded loaded = load({path}, {Kind::Cube, Kind::Table}, stop);
    const auto* matrix = std::get_if<Table>(loaded.data.get());
    if (!matrix)
        return std::get<Tensor>(*loaded.data);
    // An array with two axes is an image of one band, as a mask is. In other tables a header or ids would be guessed.
    if (!isOneOf(loaded.format, {"npy", "npz", "mat", "hdf5"}))
        throw InputError("it is a table, not an image").withRemedy("save it as NPY, TIFF or PNG").within(path.string());
    return Tensor::of(matrix->values.reshaped({matrix->rows(), matrix->columns(), 1}));
}

Table readOtherTable(const Source& main, const std::string& name, const std::stop_token& stop)
{
    return std::get<Table>(*load({filesNamed(name, main.path).at(0)}, {Kind::Table}, stop).data);
}

Spectra readOtherSpectra(const Source& main, const std::string& names)
{
    std::vector<fs::path> paths;
    for (const fs::path& path : filesNamed(names, main.path))
        std::ranges::move(filesAmong({path}), std::back_inserter(paths));
    Spectra all;
    for (const fs::path& path : paths) {
        Spectra own = io::readSpectra(path);
        if (own.names.size() == 1 && paths.size() > 1)
            own.names[0] = path.stem().string();
        if (all.values.empty())
            all.axis = own.axis;
        else
            own = own.resampled(all.axis, all.values[0].size());
        std::ranges::move(own.names, std::back_inserter(all.names));
        std::ranges::move(own.values, std::back_inserter(all.values));
    }
    return all;
}

std::vector<double> readOtherNumbers(const Source& main, const std::string& name)
{
    return io::leadingNumbers(io::readInput(filesNamed(name, main.path).at(0)).bytes);
}

OtherSheet readOtherSheet(const Source& main, const std::string& name, const std::string& sheet,
                          const std::stop_token& stop)
{
    // One workbook may hold both the values and the samples.
    const bool isMain = fs::path(name).filename() == main.path.filename() && !fs::exists(name);
    const fs::path path = isMain ? main.path : filesNamed(name, main.path).at(0);
    try {
        io::Input input(path, {.variable = sheet, .encoding = parsed<io::ReadOptions>(main.options).encoding}, stop);
        const bool isOfWorkbook = io::isWorkbook(input);
        return {io::readSheet(input), isOfWorkbook};
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

} // namespace spectau::pipeline
