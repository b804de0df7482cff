#include "pipeline/recipe.h"

#include "analyses/cluster/coexpression.h"
#include "analyses/common/attempts.h"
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

void requireConsent(const std::vector<std::string>& programs, const Supervisor& supervisor)
{
    if (!programs.empty() && !(supervisor.allowsProgram && std::ranges::all_of(programs, supervisor.allowsProgram)))
        throw UsageError("it holds a vertex program, which is code that can do whatever you can; if you trust it, add "
                         "--allow-programs");
}

/// Runs an outcome's analysis on its prepared data, and has the analysis check what comes of it.
void analyse(Outcome& outcome, bool holdsProgram, const Supervisor& supervisor)
{
    const Analysis& chosen = catalog::analysis(outcome.recipe.analysis);
    const Dataset& data = *outcome.prepared;
    const Settings& parameters = outcome.recipe.parameters;
    const Settings team = outcome.team;
    io::InputLog log;
    outcome.result = runOnDevices(outcome.team, chosen.workload(data, parameters), supervisor, [&](Run& job) {
        if (holdsProgram && supervisor.isolate)
            return supervisor.isolate(data, parameters, team);
        Result result = chosen.run(data, parameters, job);
        if (chosen.check)
            chosen.check(data, parameters, result);
        return result;
    });
    if (!chosen.hasModel)
        outcome.result.seconds.predicted.reset();
    std::ranges::move(log.files, std::back_inserter(outcome.ownFiles));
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

io::InputFiles filesReadBy(const Outcome& outcome)
{
    io::InputFiles files = outcome.files();
    const Settings& given = outcome.recipe.parameters;
    if (const auto program = given.find("program"); program != given.end())
        files.push_back({program->second});
    // A run may go on from a saved result, and take its place.
    if (const auto start = given.find("start"); start != given.end()) {
        const std::filesystem::path named = start->second;
        std::error_code ignored;
        const std::filesystem::path folder = is_directory(named, ignored) ? named : named.parent_path();
        const auto isOfStart = [&](const io::InputFile& file) {
            return equivalent(file.path.parent_path(), folder, ignored) &&
                   !io::holdsPath(outcome.input.files, file.path);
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

Loaded inputOf(const Recipe& recipe, const Settings& team, const Supervisor& supervisor)
{
    if (recipe.input.stages.empty())
        return load(recipe.input, catalog::analysis(recipe.analysis).kinds, supervisor.cancel);
    const Stage& last = recipe.input.stages.back();
    Recipe earlier{recipe.input, last.steps, last.analysis, last.parameters};
    earlier.input.stages.pop_back();
    Supervisor toTheEnd = supervisor;
    toTheEnd.stopAndKeep = {};
    const Outcome outcome = run(earlier, team, toTheEnd);
    Loaded loaded = tableOf(outcome, last.table);
    loaded.notices = outcome.result.warnings;
    return loaded;
}

io::InputFiles Outcome::files() const
{
    io::InputFiles all = input.files;
    all.insert(all.end(), ownFiles.begin(), ownFiles.end());
    return all;
}

void Outcome::forgetValues()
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

Outcome run(Recipe recipe, const Settings& team, const Supervisor& supervisor, const Loaded* loaded,
            const Prepared* prepared)
{
    // Wrong usage is reported before a large file is read.
    recipe = checked(std::move(recipe));
    recipe.parameters = withFilesFound(catalog::analysis(recipe.analysis).parameters, recipe.parameters, recipe.input);
    (void)parsed<device::TeamOptions>(team);
    if (!recipe.input.stages.empty())
        checkFeed(recipe.input.stages.back(), recipe.analysis);
    const std::vector<std::string> programs = programsIn({{}, {}, recipe.analysis, recipe.parameters});
    requireConsent(programs, supervisor);
    if (prepared && prepared->failure)
        throw InputError("{}", prepared->failure->message);

    Outcome outcome{.recipe = recipe, .input = loaded ? *loaded : inputOf(recipe, team, supervisor), .team = team};
    if (outcome.input.source.options.contains("stack") && recipe.input.stages.empty())
        outcome.recipe.input = checked({outcome.input.source, {}, recipe.analysis, recipe.parameters}).input;
    Prepared ready;
    try {
        const Stopwatch watch;
        ready = prepared ? *prepared : prepare(outcome.input, stepsOfDataset(recipe.steps), supervisor);
        outcome.input.files = ready.filesWith(outcome.input.files);
        ready.files.clear();
        ready = prepareFurther(outcome.input, std::move(ready), ownStepsIn(recipe.steps), supervisor);
        outcome.ownFiles = ready.files;
        outcome.prepared = ready.data;
        const double secondsOfSteps = watch.seconds();
        analyse(outcome, !programs.empty(), supervisor);
        outcome.result.seconds.compute += secondsOfSteps;
        if (std::optional<double>& predicted = outcome.result.seconds.predicted)
            *predicted += secondsOfSteps;
    } catch (const InputError& error) {
        io::refuseIfChanged(outcome.input.files);
        throw InputError("{}: {}", recipe.input.path.string(), error.what());
    }
    io::refuseIfChanged(outcome.files());
    io::addChecksums(outcome.ownFiles, supervisor.cancel);

    Result& result = outcome.result;
    Notices warnings = withoutAdviceTaken(outcome.input.notices, recipe.steps);
    warnings.insert(warnings.end(), ready.effects.warnings.begin(), ready.effects.warnings.end());
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    result.summary.insert(result.summary.end(), ready.effects.facts.begin(), ready.effects.facts.end());
    result.seconds.load = outcome.input.seconds;
    return outcome;
}

Loaded tableOf(const Outcome& outcome, const std::string& name)
{
    const Recipe& recipe = outcome.recipe;
    std::vector<std::string> names;
    for (const ResultTable& table : outcome.result.tables) {
        names.push_back(table.name);
        if (table.name != name)
            continue;
        Source source = recipe.input;
        source.stages.push_back({recipe.steps, recipe.analysis, recipe.parameters, name});
        // To what follows, every file that went into the table is a part of its input.
        io::InputFiles files = outcome.files();
        for (io::InputFile& file : files)
            file.isOfStep = false;
        return derivedInput(std::move(source), table.table, std::move(files));
    }
    throw UsageError("--feed cannot be {}; {} gives {}", inQuotes(name), recipe.analysis, listed(names, 20));
}

Loaded derivedInput(Source source, Table table, io::InputFiles files)
{
    const std::string title = fmt::format("The table “{}” of {}", source.stages.back().table,
                                          lowered(catalog::analysis(source.stages.back().analysis).title));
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
