#include "project/file_records.h"

#include "project/inputs.h"

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view copiesFolder = "inputs/";

std::string memberOf(const io::InputFile& file)
{
    return std::string(copiesFolder) + file.sha256;
}

fs::path wholePath(const fs::path& path)
{
    return fs::absolute(path).lexically_normal();
}

fs::path recordedPath(const Json& record)
{
    return record.at("absolute").get<std::string>();
}

[[noreturn]] void refuseToEmbed(const io::InputFile& file)
{
    throw OutputError("{} cannot be embedded, since it has changed or gone", file.path.string())
        .withRemedy("read it again first");
}

} // namespace

bool isCopyOfInput(std::string_view member)
{
    return member.starts_with(copiesFolder);
}

FileRecorder::FileRecorder(ZipWriter& zip, const fs::path& project)
    : m_zip(zip), m_folder(wholePath(project).parent_path())
{
}

Json FileRecorder::placeOf(const fs::path& path) const
{
    const fs::path whole = wholePath(path);
    return {{"path", whole.lexically_relative(m_folder).generic_string()}, {"absolute", whole.generic_string()}};
}

Json FileRecorder::recordOf(const io::InputFile& file, bool isEmbedded) const
{
    Json record = placeOf(file.path);
    record.update({{"bytes", file.size}, {"sha256", file.sha256}, {"embedded", isEmbedded}, {"step", file.isOfStep}});
    return record;
}

bool FileRecorder::embed(const io::InputFile& file)
{
    if (m_embedded.contains(file.sha256))
        return true;
    system::Bytes bytes = file.bytes;
    if (!bytes.owner || system::hasChanged(bytes)) {
        if (!areInPlace({file}, {}))
            return false;
        bytes = system::readFile(file.path);
    } else if (bytes.isMapped && io::sha256Of(bytes.view) != file.sha256) {
        return false;
    }
    m_zip.add(memberOf(file), bytes.view, bytes.view.size() < 64 << 20);
    m_embedded.insert(file.sha256);
    return true;
}

Json FileRecorder::ofDataset(const io::InputFiles& files, bool embeds)
{
    Json records = Json::array();
    for (const io::InputFile& file : files) {
        const bool isEmbedded = embeds || isTransient(file.path);
        if (isEmbedded && !embed(file))
            refuseToEmbed(file);
        records.push_back(recordOf(file, isEmbedded));
    }
    return records;
}

Json FileRecorder::ofOthers(const io::InputFiles& files, bool embeds)
{
    Json records = Json::array();
    for (const io::InputFile& file : files) {
        const bool isWanted = embeds || isTransient(file.path);
        const bool isEmbedded = isWanted && embed(file);
        if (isWanted && !isEmbedded && file.bytes.owner)
            throw OutputError("{} cannot be embedded, since it has changed after a result was computed from it",
                              file.path.string())
                .withRemedy("put it back, or remove that result");
        records.push_back(recordOf(file, isEmbedded));
    }
    return records;
}

FileFinder::FileFinder(std::string_view zip, const fs::path& project, std::stop_token stop)
    : m_zip(zip), m_folder(wholePath(project).parent_path()), m_stop(std::move(stop))
{
}

fs::path FileFinder::placeOf(const Json& record) const
{
    const fs::path beside = (m_folder / record.at("path").get<std::string>()).lexically_normal();
    std::error_code ignored;
    return fs::exists(beside, ignored) ? beside : recordedPath(record);
}

void FileFinder::unpack(io::InputFiles& files) const
{
    for (io::InputFile& file : files) {
        const auto members = unzipped(
            m_zip, [&](std::string_view name) { return name == memberOf(file); }, m_stop);
        if (members.empty())
            throw InputError("its copy of {} is missing", file.path.filename().string());
        file.bytes = members.begin()->second;
        if (io::sha256Of(file.bytes.view, m_stop) != file.sha256)
            throw InputError("its copy of {} is not what was saved", file.path.filename().string());
    }
    store(files);
    for (io::InputFile& file : files)
        file.bytes = {};
}

void FileFinder::seekMissing(io::InputFiles& files) const
{
    // Files that lay together have mostly moved together, and a search takes long.
    std::optional<fs::path> lastFound;
    int failures = 0;
    for (io::InputFile& file : files) {
        if (std::error_code ignored; fs::exists(file.path, ignored))
            continue;
        io::InputFile beside = file;
        beside.path = lastFound.value_or(file.path).replace_filename(file.path.filename());
        if (lastFound && areInPlace({beside}, m_stop))
            file.path = beside.path;
        else if (const auto copy = failures < 4 ? findCopy(file, m_folder, m_stop) : std::nullopt)
            lastFound = file.path = *copy;
        else
            ++failures;
    }
}

io::InputFiles FileFinder::find(const Json& records, bool areEmbedded, Relocation& moves) const
{
    io::InputFiles files;
    std::map<std::pair<fs::path, bool>, std::vector<std::size_t>> groups;
    for (const Json& record : records) {
        groups[{recordedPath(record).parent_path(), record.value("embedded", areEmbedded)}].push_back(files.size());
        files.push_back({placeOf(record), record.at("bytes"), record.at("sha256"), {}, record.value("step", false)});
    }
    for (const auto& [key, places] : groups) {
        io::InputFiles group;
        for (const std::size_t place : places)
            group.push_back(files[place]);
        if (const bool isEmbedded = key.second; !isEmbedded)
            seekMissing(group);
        else if (isTransient(group[0].path) || !areInPlace(group, m_stop))
            unpack(group);
        for (std::size_t i = 0; i < places.size(); ++i)
            files[places[i]] = group[i];
    }
    for (std::size_t i = 0; i < files.size(); ++i)
        moves.add(recordedPath(records[i]), files[i].path);
    return files;
}

io::InputFiles FileFinder::findOthers(const Json& records, Relocation& moves) const
{
    io::InputFiles files = find(records, false, moves);
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (records[i].at("embedded"))
            files[i].bytes = system::readFile(files[i].path);
        else
            files[i].isStale = !areInPlace({files[i]}, m_stop);
    }
    return files;
}

} // namespace spectau::project
