#include "pipeline/recipe.h"

#include "analyses/cluster/coexpression.h"
#include "analyses/common/fault_recovery.h"
#include "analyses/graph/vertex_program.h"
#include "base/text.h"
#include "io/text/text_file.h"
#include "pipeline/catalog.h"
#include "pipeline/other_records.h"

namespace spectau::pipeline {
namespace {

bool givesGraph(const Stage& stage)
{
    return stage.analysis == "coexpression" && stage.table == "edges";
}

void requireConsent(const std::vector<std::string>& programs, const JobControl& control)
{
    if (!programs.empty() && !(control.allowsProgram && std::ranges::all_of(programs, control.allowsProgram)))
        throw UsageError("it holds a vertex program, which is code that can do whatever you can; if you trust it, add "
                         "--allow-programs");
}

/// Runs a record's analysis on its prepared data, and has the analysis check what comes of it.
void analyse(AnalysisRecord& record, bool holdsProgram, const JobControl& control)
{
    const Analysis& chosen = catalog::analysis(record.recipe.analysis);
    const Dataset& data = *record.prepared;
    const Settings& parameters = record.recipe.parameters;
    const Settings deviceOptions = record.deviceOptions;
    io::InputLog log;
    record.result = runOnDevices(record.deviceOptions, chosen.workload(data, parameters), control, [&](Run& job) {
        if (holdsProgram && control.isolate)
            return control.isolate(data, parameters, deviceOptions);
        Result result = chosen.run(data, parameters, job);
        if (chosen.check)
            chosen.check(data, parameters, result);
        return result;
    });
    if (!chosen.hasModel)
        record.result.seconds.predicted.reset();
    std::ranges::move(log.files, std::back_inserter(record.ownFiles));
}

} // namespace

Settings withProgramRead(Settings parameters)
{
    const auto file = parameters.find("program");
    if (file == parameters.end() || parameters.contains("program-text") ||
        std::ranges::count(graph::VertexProgram::builtIns(), file->second, &Choice::name) > 0)
        return parameters;
    try {
        const io::Input input(file->second, {});
        if (!input.text())
            throw InputError("it is no text, so it cannot be a vertex program");
        parameters["program-text"] = input.text()->view();
    } catch (const InputError& error) {
        throw InputError("{}: {}", file->second, error.what());
    }
    return parameters;
}

Settings withProgramChosen(Settings parameters)
{
    if (!parameters.contains("program") && !parameters.contains("program-text"))
        return parameters;
    if (parameters.try_emplace("algorithm", "program").first->second != "program")
        throw UsageError("--program takes the place of --algorithm; give only one of them");
    return withProgramRead(std::move(parameters));
}

io::InputFiles filesReadBy(const AnalysisRecord& record)
{
    io::InputFiles files = record.files();
    const Settings& given = record.recipe.parameters;
    if (const auto program = given.find("program"); program != given.end())
        files.push_back({program->second});
    // A run may go on from a saved result, and take its place.
    if (const auto start = given.find("start"); start != given.end()) {
        const std::filesystem::path named = start->second;
        std::error_code ignored;
        const std::filesystem::path folder = is_directory(named, ignored) ? named : named.parent_path();
        const auto isOfStart = [&](const io::InputFile& file) {
            return equivalent(file.path.parent_path(), folder, ignored) &&
                   !io::holdsPath(record.input.files, file.path);
        };
        std::erase_if(files, isOfStart);
    }
    return files;
}

std::vector<std::string> programsIn(const Recipe& recipe)
{
    std::vector<Stage> stages = recipe.input.stages;
    stages.push_back({{}, recipe.analysis, recipe.parameters, {}});
    std::vector<std::string> texts;
    for (const Stage& stage : stages)
        for (const Parameter& parameter : catalog::analysis(stage.analysis).parameters)
            if (parameter.isCode && stage.parameters.contains(parameter.name) &&
                parameter.appliesWith(stage.parameters))
                texts.push_back(stage.parameters.at(parameter.name));
    return texts;
}

Loaded inputOf(const Recipe& recipe, const Settings& deviceOptions, const JobControl& control)
{
    if (recipe.input.stages.empty())
        return load(recipe.input, catalog::analysis(recipe.analysis).kinds, control.cancel);
    const Stage& last = recipe.input.stages.back();
    Recipe earlier{recipe.input, last.steps, last.analysis, last.parameters};
    earlier.input.stages.pop_back();
    JobControl toTheEnd = control;
    toTheEnd.stopAndKeep = {};
    return tableOf(run(earlier, deviceOptions, toTheEnd), last.table);
}

io::InputFiles AnalysisRecord::files() const
{
    io::InputFiles all = input.files;
    all.insert(all.end(), ownFiles.begin(), ownFiles.end());
    return all;
}

void AnalysisRecord::forgetValues()
{
    prepared = std::make_shared<const Dataset>(outlineOf(*prepared));
    input.data.reset();
    input.table.reset();
    for (io::InputFile& file : input.files)
        if (!file.isOfStep)
            file.bytes = {};
}

Recipe checked(Recipe recipe)
{
    recipe.parameters = completed(catalog::analysis(recipe.analysis).parameters, recipe.parameters);
    recipe.steps = inEffect(recipe.steps);
    recipe.input.options = completed(parametersOf<io::ReadOptions>(), recipe.input.options);
    return recipe;
}

void checkFeed(const Stage& stage, const std::string& name)
{
    const Kind fed = givesGraph(stage) ? Kind::Graph : Kind::Table;
    if (const std::vector<Kind>& taken = catalog::analysis(name).kinds; std::ranges::count(taken, fed) == 0)
        throw UsageError("--feed gives {}, and {} takes {}", phraseFor(fed), name, phraseFor(taken[0]));
}

AnalysisRecord run(Recipe recipe, const Settings& deviceOptions, const JobControl& control, const Loaded* loaded,
                   const Prepared* prepared)
{
    // Wrong usage is reported before a large file is read.
    recipe = checked(std::move(recipe));
    recipe.parameters = withFilesFound(catalog::analysis(recipe.analysis).parameters, recipe.parameters, recipe.input);
    (void)parsed<device::DeviceOptions>(deviceOptions);
    if (!recipe.input.stages.empty())
        checkFeed(recipe.input.stages.back(), recipe.analysis);
    const std::vector<std::string> programs = programsIn({{}, {}, recipe.analysis, recipe.parameters});
    requireConsent(programs, control);
    if (prepared && prepared->failure)
        throw InputError("{}", prepared->failure->message);

    AnalysisRecord record{.recipe = recipe,
                          .input = loaded ? *loaded : inputOf(recipe, deviceOptions, control),
                          .deviceOptions = deviceOptions};
    if (record.input.source.options.contains("stack") && recipe.input.stages.empty())
        record.recipe.input = checked({record.input.source, {}, recipe.analysis, recipe.parameters}).input;
    Prepared ready;
    try {
        const Stopwatch watch;
        ready = prepared ? *prepared : prepare(record.input, stepsOfDataset(recipe.steps), control);
        record.input.files = ready.filesWith(record.input.files);
        ready.files.clear();
        ready = prepareFurther(record.input, std::move(ready), ownStepsIn(recipe.steps), control);
        record.ownFiles = ready.files;
        record.prepared = ready.data;
        const double secondsOfSteps = watch.seconds();
        analyse(record, !programs.empty(), control);
        record.result.seconds.compute += secondsOfSteps;
        if (std::optional<double>& predicted = record.result.seconds.predicted)
            *predicted += secondsOfSteps;
    } catch (const InputError& error) {
        io::refuseIfChanged(record.input.files);
        throw InputError("{}: {}", recipe.input.path.string(), error.what());
    }
    io::refuseIfChanged(record.files());
    io::addChecksums(record.ownFiles, control.cancel);

    Result& result = record.result;
    Notices warnings = withoutAdviceTaken(record.input.notices, recipe.steps);
    warnings.insert(warnings.end(), ready.effects.warnings.begin(), ready.effects.warnings.end());
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    result.summary.insert(result.summary.end(), ready.effects.fields.begin(), ready.effects.fields.end());
    result.seconds.load = record.input.seconds;
    return record;
}

Loaded tableOf(const AnalysisRecord& record, const std::string& name)
{
    const Recipe& recipe = record.recipe;
    std::vector<std::string> names;
    for (const ResultTable& table : record.result.tables) {
        names.push_back(table.name);
        if (table.name != name)
            continue;
        Source source = recipe.input;
        source.stages.push_back({recipe.steps, recipe.analysis, recipe.parameters, name});
        // To what follows, every file that went into the table is a part of its input.
        io::InputFiles files = record.files();
        for (io::InputFile& file : files)
            file.isOfStep = false;
        Loaded input = derivedInput(std::move(source), table.table, std::move(files));
        input.notices = record.result.warnings;
        input.assumptions = record.input.assumptions;
        return input;
    }
    throw UsageError("--feed cannot be {}; {} gives {}", inQuotes(name), recipe.analysis, listed(names, 20));
}

Loaded derivedInput(Source source, Table table, io::InputFiles files)
{
    const std::string title = fmt::format("The table “{}” of {}", source.stages.back().table,
                                          toLower(catalog::analysis(source.stages.back().analysis).title));
    const auto data =
        std::make_shared<const Dataset>(givesGraph(source.stages.back()) ? Dataset(cluster::networkOf(table)) : table);
    return {.source = std::move(source),
            .data = data,
            .format = "result",
            .formatTitle = title,
            .files = std::move(files),
            .table = std::make_shared<const Table>(std::move(table))};
}

} // namespace spectau::pipeline
