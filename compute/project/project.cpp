#include "project/project.h"

#include "base/text.h"
#include "io/limits.h"
#include "pipeline/catalog.h"
#include "project/file_records.h"
#include "project/inputs.h"

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

constexpr int schema = 2;
constexpr const char* indexName = "project.json";

bool hasFile(const io::InputFiles& files, const io::InputFile& wanted)
{
    return std::ranges::any_of(
        files, [&](const io::InputFile& file) { return file.path == wanted.path && file.sha256 == wanted.sha256; });
}

/// The files that a result's settings name, unless its dataset records them. Those of its steps stay together.
io::InputFiles filesOnlyOf(const pipeline::AnalysisRecord& record, const DatasetSpec& owner)
{
    io::InputFiles files = record.input.files;
    std::erase_if(files, [](const io::InputFile& file) { return !file.isOfStep; });
    if (std::ranges::all_of(files, [&](const io::InputFile& file) { return hasFile(owner.files, file); }))
        files.clear();
    return files;
}

/// A default that has changed since schema 1, whose recipes may lack the setting.
struct FormerDefault {
    std::string_view analysis, name, value;
};

constexpr std::array formerDefaults{FormerDefault{"stability", "noise-test", "stable32"},
                                    FormerDefault{"ntf", "least-squares", "true"}};

/// Makes a result or a stage of schema 1 say how it was computed, where today's defaults would say otherwise.
void addFormerDefaults(Json& recipe)
{
    const std::string analysis = recipe.at("analysis");
    Settings given = recipe.at("parameters").get<Settings>();
    for (const FormerDefault& former : formerDefaults) {
        if (former.analysis != analysis)
            continue;
        const std::vector<Parameter>& parameters = catalog::analysis(analysis).parameters;
        if (std::ranges::find(parameters, former.name, &Parameter::name)->appliesWith(given))
            given.emplace(former.name, former.value);
    }
    recipe["parameters"] = given;
}

void upgradeFromSchema1(Json& project)
{
    for (Json& dataset : project.at("datasets")) {
        std::ranges::for_each(dataset.at("results"), addFormerDefaults);
        std::ranges::for_each(dataset.at("input").at("stages"), addFormerDefaults);
    }
}

class Writer {
public:
    Writer(const fs::path& path, const SaveOptions& options)
        : m_zip(path, options.stop, options.onWritten), m_files(m_zip, path)
    {
    }

    system::FileDraft& write(const Project& project)
    {
        Json datasets = Json::array();
        for (const SavedDataset& dataset : project.datasets)
            datasets.push_back(jsonOf(dataset));
        const Json all{{"schema", schema},         {"version", system::version()},
                       {"notes", project.notes},   {"figures", project.overrides},
                       {"layout", project.layout}, {"datasets", datasets}};
        m_zip.add(indexName, all.dump(1, '\t', false, Json::error_handler_t::replace), true);
        return m_zip.finish();
    }

private:
    Json jsonOf(const SavedResult& result, const DatasetSpec& owner)
    {
        Json json = m_encoder.of(result);
        json["step_files"] = m_files.ofOthers(filesOnlyOf(result.record, owner), owner.isEmbedded);
        json["own_files"] = m_files.ofOthers(result.record.ownFiles, owner.isEmbedded);
        return json;
    }

    Json jsonOf(const SavedDataset& dataset)
    {
        const DatasetSpec& spec = dataset.spec;
        Json input = m_files.placeOf(spec.source.path);
        input.update({{"options", spec.source.options},
                      {"files", m_files.ofDataset(spec.files, spec.isEmbedded)},
                      {"spare_files", m_files.ofOthers(spec.spareFiles, spec.isEmbedded)},
                      {"embedded", spec.isEmbedded},
                      {"stages", Encoder::of(spec.source.stages)},
                      {"table", spec.table ? m_encoder.of(*spec.table) : Json()}});
        Json results = Json::array();
        for (const SavedResult& result : dataset.results)
            results.push_back(jsonOf(result, spec));
        Json ownSteps = Json::object();
        for (const auto& [analysis, steps] : spec.ownSteps)
            ownSteps[analysis] = Encoder::of(steps);
        Json all{{"name", spec.name},
                 {"input", input},
                 {"steps", Encoder::of(spec.steps)},
                 {"analysis", spec.analysis},
                 {"parameters", spec.parameters},
                 {"own_steps", ownSteps},
                 {"figures", spec.overrides},
                 {"results", results}};
        if (!spec.typedProgram.empty())
            all["typed_program"] = spec.typedProgram;
        return all;
    }

    ZipWriter m_zip;
    Encoder m_encoder{m_zip};
    FileRecorder m_files;
};

class Reader {
public:
    Reader(const fs::path& path, std::string_view zip, const std::stop_token& stop)
        : m_files(zip, path, stop), m_members(unzipped(zip, std::not_fn(isCopyOfInput), stop))
    {
    }

    Project read()
    {
        if (!m_members.contains(indexName))
            throw InputError("it has no {}", indexName);
        Json all = Json::parse(m_members.at(indexName).view, [](int depth, Json::parse_event_t, const Json&) {
            return depth <= io::deepestNesting ? true : throw InputError("its {} is nested too deeply", indexName);
        });
        if (const int found = all.at("schema"); found > schema)
            throw Unknown(fmt::format("format {}, from Spectau {}", found, inQuotes(all.value("version", "?"))));
        if (all.at("schema") == 1)
            upgradeFromSchema1(all);
        Project project{
            {}, all.at("notes"), all.at("figures").get<FigureOverrides>(), all.at("layout").get<Settings>()};
        for (const Json& json : all.at("datasets"))
            project.datasets.push_back(datasetOf(json));
        return project;
    }

private:
    [[nodiscard]] SavedDataset datasetOf(const Json& json) const
    {
        SavedDataset dataset{specOf(json)};
        DatasetSpec& spec = dataset.spec;
        const Relocation moves = locate(spec, json.at("input"));
        // The next run takes a mask or a library from where the last result has it.
        Relocation ofNextRun = moves;
        for (const Json& each : json.at("results")) {
            SavedResult& result = dataset.results.emplace_back(Decoder(m_members).result(each, spec));
            locate(result.record, each, spec, moves);
            for (std::size_t i = 0; i < result.record.ownFiles.size(); ++i)
                ofNextRun.add(each.at("own_files")[i].at("absolute").get<std::string>(),
                              result.record.ownFiles[i].path);
        }
        for (auto& [analysis, parameters] : spec.parameters)
            ofNextRun.apply(analysis, parameters);
        for (auto& [analysis, steps] : spec.ownSteps)
            ofNextRun.apply(steps);
        return dataset;
    }

    Relocation locate(DatasetSpec& spec, const Json& input) const
    {
        Relocation moves;
        moves.setMovedFolder(fs::path(input.at("absolute").get<std::string>()).parent_path(),
                             m_files.placeOf(input).parent_path());
        spec.files = m_files.find(input.at("files"), spec.isEmbedded, moves);
        if (!spec.files.empty())
            spec.source.path = spec.files[0].path;
        moves.matchByName(spec.steps, spec.source.stages);
        spec.spareFiles = m_files.findOthers(input.value("spare_files", Json::array()), moves);
        moves.apply(spec.steps);
        moves.apply(spec.source.stages);
        return moves;
    }

    /// `moves` are those of its dataset.
    void locate(pipeline::AnalysisRecord& record, const Json& json, const DatasetSpec& owner, Relocation moves) const
    {
        const io::InputFiles ofSteps = m_files.findOthers(json.value("step_files", Json::array()), moves);
        for (io::InputFile& file : record.input.files) {
            const auto isSame = [&](const io::InputFile& other) {
                return other.sha256 == file.sha256 && other.isOfStep == file.isOfStep;
            };
            if (const auto own = std::ranges::find_if(ofSteps, isSame); own != ofSteps.end()) {
                file = *own;
            } else if (const auto shared = std::ranges::find_if(owner.files, isSame); shared != owner.files.end()) {
                file.path = shared->path;
                // The dataset's steps may move on to another file, and leave this one to the result.
                if (file.isOfStep && (owner.isEmbedded || isStored(file.path)))
                    file.bytes = system::readFile(file.path);
            }
        }
        pipeline::Steps steps = pipeline::stepsOfDataset(record.recipe.steps);
        pipeline::Steps ownSteps = pipeline::ownStepsIn(record.recipe.steps);
        moves.apply(steps);
        record.ownFiles = m_files.findOthers(json.value("own_files", Json::array()), moves);
        moves.apply(ownSteps);
        moves.apply(record.recipe.analysis, record.recipe.parameters);
        record.recipe.steps = pipeline::withOwnSteps(steps, ownSteps);
    }

    [[nodiscard]] DatasetSpec specOf(const Json& json) const
    {
        const Json& input = json.at("input");
        DatasetSpec spec{.name = json.at("name"),
                         .source = {m_files.placeOf(input),
                                    Decoder::settings(input.at("options"), parametersOf<io::ReadOptions>()),
                                    Decoder::stages(input.at("stages"))},
                         .isEmbedded = input.at("embedded"),
                         .steps = Decoder::steps(json.at("steps")),
                         .analysis = json.at("analysis"),
                         .overrides = json.at("figures").get<FigureOverrides>()};
        if (!spec.source.stages.empty())
            spec.table = std::make_shared<const Table>(Decoder(m_members).table(input.at("table")));
        if (!spec.analysis.empty())
            (void)Decoder::analysis(spec.analysis);
        for (const auto& each : json.at("parameters").items())
            spec.parameters[each.key()] = Decoder::settings(each.value(), Decoder::analysis(each.key()).parameters);
        for (const Analysis& analysis : catalog::analyses())
            if (analysis.codeParameter() && json.contains("typed_program"))
                spec.typedProgram = Decoder::settings(json.at("typed_program"), analysis.parameters);
        const Json ownSteps = json.value("own_steps", Json::object());
        for (const auto& each : ownSteps.items())
            spec.ownSteps[Decoder::analysis(each.key()).name] = Decoder::steps(each.value());
        return spec;
    }

    FileFinder m_files;
    std::map<std::string, system::Bytes> m_members;
};

} // namespace

void DatasetSpec::setFiles(io::InputFiles read)
{
    const std::vector<fs::path> named = pathsNamedBy(steps);
    const auto isRead = [&](const fs::path& path) { return std::ranges::count(read, path, &io::InputFile::path) > 0; };
    const auto isSpare = [&](const io::InputFile& file) {
        // A partner file, or one that a pattern stands for, lies beside what is named.
        const auto isBeside = [&](const fs::path& path) {
            return path.parent_path() == file.path.parent_path() && !isRead(path);
        };
        return file.isOfStep && !isRead(file.path) && std::ranges::any_of(named, isBeside);
    };
    io::InputFiles spare;
    for (const io::InputFiles* earlier : {&files, &spareFiles})
        for (const io::InputFile& file : *earlier)
            if (isSpare(file) && std::ranges::count(spare, file.path, &io::InputFile::path) == 0)
                spare.push_back(file);
    spareFiles = std::move(spare);
    files = std::move(read);
}

bool isProject(const fs::path& path)
{
    return toLower((path.extension() == ".bak" ? path.stem() : path).extension().string()) == ending;
}

Project projectOf(pipeline::AnalysisRecord record)
{
    pipeline::Recipe& recipe = record.recipe;
    // The window reads a file with no analysis in mind, so the source must state a kind that only the analysis gave.
    if (record.input.isKindImposed) {
        recipe.input.options["kind"] = nameOf(kindOf(*record.input.data));
        record.input.source = recipe.input;
    }
    DatasetSpec spec{.name = recipe.input.name(),
                     .source = recipe.input,
                     .files = record.input.files,
                     .isEmbedded = isTransient(recipe.input.path),
                     .steps = pipeline::stepsOfDataset(recipe.steps),
                     .analysis = recipe.analysis,
                     .parameters = {{recipe.analysis, recipe.parameters}},
                     .ownSteps = {{recipe.analysis, pipeline::ownStepsIn(recipe.steps)}}};
    if (!recipe.input.stages.empty()) {
        spec.name = recipe.input.stages.back().table + " of " + spec.name;
        spec.table = record.input.table;
    }

    return {{{std::move(spec), {{std::move(record)}}}}};
}

std::string stampOf(const fs::path& path)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    const fs::file_time_type time = fs::last_write_time(path, error);
    return error ? "" : fmt::format("{} {}", size, time.time_since_epoch().count());
}

std::string save(const Project& project, const fs::path& path, const SaveOptions& options)
{
    const auto refuseIfChanged = [&] {
        if (const std::string now = stampOf(path); !now.empty() && options.expectedStamp.value_or(now) != now)
            throw ChangedOnDisk("it has been changed since it was read, and is left as it is").within(path.string());
    };
    refuseIfChanged();
    Writer writer(path, options);
    system::FileDraft& draft = writer.write(project);
    draft.synchronise();
    const auto lock = system::lockFolder(fs::absolute(path).parent_path());
    refuseIfChanged();
    if (std::error_code error; options.keepsBackup && fs::is_regular_file(path, error)) {
        const fs::path backup = path.string() + ".bak";
        fs::remove(backup, error);
        fs::create_hard_link(fs::canonical(path, error), backup, error);
        if (error)
            fs::copy_file(path, backup, error);
    }
    draft.commit();
    return stampOf(path);
}

Project open(const fs::path& path, const std::stop_token& stop)
{
    const auto damaged = [&](std::string_view cause) {
        std::error_code ignored;
        const bool hasBackup = fs::exists(path.string() + ".bak", ignored);
        return InputError("the project is damaged ({}), and is left as it is; {}", cause,
                          hasBackup ? "open " + path.filename().string() + ".bak, which is the save before"
                                    : "open another copy of it")
            .within(path.string());
    };
    system::Bytes bytes;
    try {
        bytes = system::readFile(path);
    } catch (const InputError& error) {
        throw error.within(path.string());
    }
    if (!bytes.view.starts_with("PK"))
        throw damaged(bytes.view.empty() ? "the file is empty" : "it is no zip file, so it may be no project at all");
    try {
        return Reader(path, bytes.view, stop).read();
    } catch (const Unknown& unknown) {
        throw InputError("the project needs a newer Spectau than {}, and is left as it is: it has {}",
                         system::version(), unknown.what())
            .within(path.string());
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
