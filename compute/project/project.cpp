#include "project/project.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "io/limits.h"
#include "project/encoding.h"
#include "project/inputs.h"

#include <set>

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

constexpr int schema = 1;
constexpr const char* indexName = "project.json";

std::string memberOf(const io::InputFile& file)
{
    return "inputs/" + file.sha256;
}

fs::path folderOf(const fs::path& path)
{
    return fs::absolute(path).lexically_normal().parent_path();
}

class Writer {
public:
    Writer(const fs::path& path, const std::stop_token& stop, const std::function<void(std::size_t)>& onWritten)
        : m_zip(path, stop, onWritten), m_folder(folderOf(path))
    {
    }

    system::FileDraft& write(const Project& project)
    {
        Json datasets = Json::array();
        for (const SavedDataset& dataset : project.datasets)
            datasets.push_back(jsonOf(dataset));
        const Json all{{"schema", schema},         {"version", system::version()}, {"notes", project.notes},
                       {"figures", project.looks}, {"layout", project.layout},     {"datasets", datasets}};
        m_zip.add(indexName, all.dump(1, '\t', false, Json::error_handler_t::replace), true);
        return m_zip.finish();
    }

private:
    Json placeOf(const fs::path& path) const
    {
        const fs::path whole = fs::absolute(path).lexically_normal();
        return {{"path", whole.lexically_relative(m_folder).generic_string()}, {"absolute", whole.generic_string()}};
    }

    void embed(const io::InputFile& file)
    {
        if (!m_embedded.insert(file.sha256).second)
            return;
        system::Bytes bytes = file.bytes;
        try {
            if (!bytes.owner || system::hasChanged(bytes))
                bytes = system::readFile(file.path);
        } catch (const InputError& error) {
            throw OutputError("{} cannot be embedded: {}", file.path.string(), error.what());
        }
        if (io::sha256Of(bytes.view) != file.sha256)
            throw OutputError("{} cannot be embedded, since it has changed; read it again first", file.path.string());
        m_zip.add(memberOf(file), bytes.view, bytes.view.size() < 64 << 20);
    }

    Json jsonOf(const SavedDataset& dataset)
    {
        const Setup& setup = dataset.setup;
        Json files = Json::array();
        for (const io::InputFile& file : setup.files) {
            files.push_back(placeOf(file.path));
            files.back().update({{"bytes", file.size}, {"sha256", file.sha256}});
            if (setup.isEmbedded)
                embed(file);
        }
        Json input = placeOf(setup.source.path);
        input.update({{"options", setup.source.options},
                      {"files", files},
                      {"embedded", setup.isEmbedded},
                      {"stages", Encoder::of(setup.source.stages)},
                      {"table", setup.table ? m_encoder.of(*setup.table) : Json()}});
        Json results = Json::array();
        for (const SavedResult& result : dataset.results)
            results.push_back(m_encoder.of(result));
        Json all{{"name", setup.name},
                 {"input", input},
                 {"steps", Encoder::of(setup.steps)},
                 {"analysis", setup.analysis},
                 {"parameters", setup.parameters},
                 {"figures", setup.looks},
                 {"results", results}};
        if (!setup.typedProgram.empty())
            all["typed_program"] = setup.typedProgram;
        return all;
    }

    ZipWriter m_zip;
    Encoder m_encoder{m_zip};
    fs::path m_folder;
    std::set<std::string> m_embedded;
};

class Reader {
public:
    Reader(const fs::path& path, std::string_view zip, std::stop_token stop)
        : m_zip(zip), m_folder(folderOf(path)), m_stop(std::move(stop)),
          m_members(unzipped(
              zip, [](std::string_view name) { return !name.starts_with("inputs/"); }, m_stop))
    {
    }

    Project read()
    {
        if (!m_members.contains(indexName))
            throw InputError("it has no {}", indexName);
        const Json all = Json::parse(m_members.at(indexName).view, [](int depth, Json::parse_event_t, const Json&) {
            return depth <= io::deepestNesting ? true : throw InputError("its {} is nested too deeply", indexName);
        });
        if (const int found = all.at("schema"); found > schema)
            throw Unknown(fmt::format("format {}, from Spectau {}", found, inQuotes(all.value("version", "?"))));
        Project project{{}, all.at("notes"), all.at("figures").get<Looks>(), all.at("layout").get<Settings>()};
        for (const Json& json : all.at("datasets")) {
            SavedDataset& dataset = project.datasets.emplace_back(SavedDataset{setupOf(json)});
            for (const Json& result : json.at("results"))
                dataset.results.push_back(Decoder(m_members).result(result, dataset.setup));
        }
        return project;
    }

private:
    /// By its path from the project if something is there, else by the path that it had.
    [[nodiscard]] fs::path placeOf(const Json& json) const
    {
        const fs::path beside = (m_folder / json.at("path").get<std::string>()).lexically_normal();
        std::error_code ignored;
        return fs::exists(beside, ignored) ? beside : fs::path(json.at("absolute").get<std::string>());
    }

    void unpack(io::InputFiles& files) const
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

    void locate(Setup& setup) const
    {
        if (setup.files.empty())
            return;
        if (std::error_code ignored; setup.isEmbedded && !areInPlace(setup.files, m_stop))
            unpack(setup.files);
        else if (!fs::exists(setup.files[0].path, ignored))
            setup.files[0].path = findCopy(setup.files[0], m_folder, m_stop).value_or(setup.files[0].path);
        setup.source.path = setup.files[0].path;
    }

    [[nodiscard]] Setup setupOf(const Json& json) const
    {
        const Json& input = json.at("input");
        Setup setup{.name = json.at("name"),
                    .source = {placeOf(input), Decoder::settings(input.at("options"), parametersOf<io::ReadOptions>()),
                               Decoder::stages(input.at("stages"))},
                    .isEmbedded = input.at("embedded"),
                    .steps = Decoder::steps(json.at("steps")),
                    .analysis = json.at("analysis"),
                    .looks = json.at("figures").get<Looks>()};
        for (const Json& file : input.at("files"))
            setup.files.push_back({placeOf(file), file.at("bytes"), file.at("sha256")});
        if (!setup.source.stages.empty())
            setup.table = std::make_shared<const Table>(Decoder(m_members).table(input.at("table")));
        if (!setup.analysis.empty())
            (void)Decoder::analysis(setup.analysis);
        for (const auto& each : json.at("parameters").items())
            setup.parameters[each.key()] = Decoder::settings(each.value(), Decoder::analysis(each.key()).parameters);
        if (json.contains("typed_program"))
            setup.typedProgram = Decoder::settings(json.at("typed_program"), Decoder::analysis("graph").parameters);
        locate(setup);
        return setup;
    }

    std::string_view m_zip;
    fs::path m_folder;
    std::stop_token m_stop;
    std::map<std::string, system::Bytes> m_members;
};

} // namespace

bool isProject(const fs::path& path)
{
    return lowered((path.extension() == ".bak" ? path.stem() : path).extension().string()) == ending;
}

Project projectOf(catalog::Outcome outcome)
{
    const catalog::Recipe& recipe = outcome.recipe;
    std::error_code ignored;
    Setup setup{.name = recipe.input.path.filename().string(),
                .source = recipe.input,
                .files = outcome.input.files,
                .isEmbedded = fs::is_other(recipe.input.path, ignored), // A pipe cannot be read again.
                .steps = recipe.steps,
                .analysis = recipe.analysis,
                .parameters = {{recipe.analysis, recipe.parameters}}};
    if (!recipe.input.stages.empty()) {
        setup.name = recipe.input.stages.back().table + " of " + setup.name;
        setup.table = outcome.input.table;
    }

    return {{{std::move(setup), {{std::move(outcome)}}}}};
}

void save(const Project& project, const fs::path& path, bool keepsBackup, const std::stop_token& stop,
          const std::function<void(std::size_t)>& onWritten)
{
    Writer writer(path, stop, onWritten);
    system::FileDraft& draft = writer.write(project);
    draft.synchronise();
    if (std::error_code error; keepsBackup && fs::is_regular_file(path, error)) {
        const fs::path backup = path.string() + ".bak";
        fs::remove(backup, error);
        fs::create_hard_link(fs::canonical(path, error), backup, error);
        if (error)
            fs::copy_file(path, backup, error);
    }
    draft.commit();
}

Project open(const fs::path& path, const std::stop_token& stop)
{
    const auto damaged = [&](std::string_view cause) {
        std::error_code ignored;
        const bool hasBackup = fs::exists(path.string() + ".bak", ignored);
        return InputError("{}: the project is damaged ({}), and is left as it is; {}", path.string(), cause,
                          hasBackup ? "open " + path.filename().string() + ".bak, which is the save before"
                                    : "open another copy of it");
    };
    system::Bytes bytes;
    try {
        bytes = system::readFile(path);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.what());
    }
    if (!bytes.view.starts_with("PK"))
        throw damaged(bytes.view.empty() ? "the file is empty" : "it is no zip file, so it may be no project at all");
    try {
        return Reader(path, bytes.view, stop).read();
    } catch (const Unknown& unknown) {
        throw InputError("{}: the project needs a newer Spectau than {}, and is left as it is: it has {}",
                         path.string(), system::version(), unknown.what());
    } catch (const InputError& error) {
        throw damaged(error.what());
    } catch (const UsageError& error) {
        throw damaged(error.what());
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw damaged(fmt::format("{}: {}", indexName, cause.substr(cause.find(' ') + 1, 120)));
    }
}

} // namespace spectau::project
