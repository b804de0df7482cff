#include "pipeline/recipe.h"

#include "base/text.h"
#include "io/text/text_file.h"
#include "pipeline/catalog.h"
#include "pipeline/isolation.h"
#include "pipeline/model_steps.h"
#include "pipeline/other_records.h"
#include "pipeline/questions.h"

namespace spectau::pipeline {
namespace {

/// Null if the stage's table is handed over as a table.
const Feed* feedOf(const Stage& stage)
{
    const std::optional<Feed>& feed = catalog::analysis(stage.analysis).feed;
    return feed && feed->table == stage.table ? &*feed : nullptr;
}

/// Takes from `files` those of the saved result that `named` is, or is in, unless they are among the `inputs`.
void dropSavedResult(io::InputFiles& files, const std::filesystem::path& named, const io::InputFiles& inputs)
{
    std::error_code ignored;
    const std::filesystem::path folder = is_directory(named, ignored) ? named : named.parent_path();
    std::erase_if(files, [&](const io::InputFile& file) {
        return equivalent(file.path.parent_path(), folder, ignored) && !io::holdsPath(inputs, file.path);
    });
}

void requireConsent(const std::vector<std::string>& programs, const JobControl& control)
{
    if (!programs.empty() && !(control.allowsProgram && std::ranges::all_of(programs, control.allowsProgram)))
        throw UsageError("it holds a vertex program, which is code that can do whatever you can")
            .withRemedy("if you trust it, add --allow-programs");
}

/// Such a step would bias a test: library sizes and variances must come from all genes, as they were measured.
bool onlyServesPlots(const StepUse& use)
{
    return isOneOf(use.name, {"remove-batch", "keep-genes", "top-variable", "top-different", "centre-rows"});
}

Messages notesOnStepsPassedOver(const Recipe& recipe)
{
    Messages notes;
    for (const StepUse& use : recipe.steps)
        if (catalog::analysis(recipe.analysis).scalesCounts && onlyServesPlots(use))
            notes.push_back(
                done(Phrase::format("The step {} was passed over, since this needs all genes as they were measured.",
                                    inQuotes(catalog::step(use.name, Kind::Table).title))));
    return notes;
}

/// Runs a record's analysis on its prepared data, and has the analysis check what comes of it.
void analyse(AnalysisRecord& record, JobControl control)
{
    control.readImage = [&](const std::string& file) {
        return readOtherCube(record.recipe.input, file, control.cancel);
    };
    const Analysis& chosen = catalog::analysis(record.recipe.analysis);
    io::InputLog log;
    record.result = runAnalysis(chosen, *record.prepared, record.recipe.parameters, record.deviceOptions, control);
    if (!chosen.hasModel)
        record.result.seconds.predicted.reset();
    std::ranges::move(log.files, std::back_inserter(record.ownFiles));
    for (const Export* each : catalog::exportsOf(chosen))
        if (each->addToSummary && kindOf(*record.prepared) == each->kind)
            each->addToSummary(record);
}

} // namespace

Settings withProgramRead(const Analysis& analysis, Settings parameters)
{
    const Parameter* code = analysis.codeParameter();
    if (!code || !parameters.contains(code->codeFile) || parameters.contains(code->name))
        return parameters;
    const auto file = parameters.find(code->codeFile);
    const std::vector<Choice>& builtIns =
        std::ranges::find(analysis.parameters, file->first, &Parameter::name)->choices;
    if (std::ranges::count(builtIns, file->second, &Choice::name) > 0)
        return parameters;
    try {
        const io::Input input(file->second, {});
        if (!input.text())
            throw InputError("it is no text, so it cannot be a vertex program");
        parameters[code->name] = input.text()->view();
    } catch (const InputError& error) {
        throw error.within(file->second);
    }
    return parameters;
}

Settings withProgramChosen(const Analysis& analysis, Settings parameters)
{
    const Parameter* code = analysis.codeParameter();
    if (!code || (!parameters.contains(code->codeFile) && !parameters.contains(code->name)))
        return parameters;
    for (const Parameter::Condition& needed : code->conditions)
        if (parameters.try_emplace(needed.other, needed.values.at(0)).first->second != needed.values[0])
            throw UsageError("--{} takes the place of --{}", code->codeFile, needed.other)
                .withRemedy("give only one of them");
    return withProgramRead(analysis, std::move(parameters));
}

io::InputFiles filesReadBy(const AnalysisRecord& record)
{
    io::InputFiles files = record.files();
    for (const auto& [name, value] : record.recipe.parameters) {
        const std::vector<Parameter>& parameters = catalog::analysis(record.recipe.analysis).parameters;
        if (std::ranges::count(parameters, name, &Parameter::codeFile) > 0)
            files.push_back({value});
        if (const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
            parameter != parameters.end() && parameter->isContinued)
            dropSavedResult(files, value, record.input.files);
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

Loaded inputOf(const Recipe& recipe, const device::DeviceOptions& deviceOptions, const JobControl& control)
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

Steps stepsAppliedFor(const Recipe& recipe)
{
    Steps steps = recipe.steps;
    if (!catalog::analysis(recipe.analysis).scalesCounts)
        return steps;
    std::erase_if(steps, onlyServesPlots);
    const auto scaling = std::ranges::find(steps, "library-size", &StepUse::name);
    const auto worksOnValues = [](const StepUse& use) {
        return isOneOf(use.name, {"quantile", "impute", "average-replicates", "merge-duplicates", "filter"});
    };
    if (std::none_of(scaling, steps.end(), worksOnValues))
        steps.erase(std::remove_if(scaling, steps.end(),
                                   [](const StepUse& use) {
                                       return isOneOf(use.name, {"library-size", "log2"});
                                   }),
                    steps.end());
    return steps;
}

void checkFeed(const Stage& stage, const std::string& name)
{
    const Feed* feed = feedOf(stage);
    const Kind fed = feed ? feed->kind : Kind::Table;
    if (const std::vector<Kind>& taken = catalog::analysis(name).kinds; std::ranges::count(taken, fed) == 0)
        throw UsageError("--feed gives {}, and {} takes {}", phraseFor(fed), name, phraseFor(taken[0]));
}

AnalysisRecord run(Recipe recipe, const device::DeviceOptions& deviceOptions, const JobControl& control,
                   const Loaded* loaded, const Prepared* prepared)
{
    // Wrong usage is reported before a large file is read.
    recipe = checked(std::move(recipe));
    recipe.parameters = withFilesFound(catalog::analysis(recipe.analysis).parameters, recipe.parameters, recipe.input);
    if (!recipe.input.stages.empty())
        checkFeed(recipe.input.stages.back(), recipe.analysis);
    requireConsent(programsIn({{}, {}, recipe.analysis, recipe.parameters}), control);
    if (prepared && prepared->failure)
        throw InputError(prepared->failure->message);

    AnalysisRecord record{.recipe = recipe,
                          .input = loaded ? *loaded : inputOf(recipe, deviceOptions, control),
                          .deviceOptions = deviceOptions};
    if (record.input.source.options.contains("stack") && recipe.input.stages.empty())
        record.recipe.input = checked({record.input.source, {}, recipe.analysis, recipe.parameters}).input;
    Prepared ready;
    try {
        const Stopwatch watch;
        const Steps applied = stepsAppliedFor(recipe);
        ready =
            prepared && applied == recipe.steps ? *prepared : prepare(record.input, stepsOfDataset(applied), control);
        record.input.files = (prepared ? *prepared : ready).filesWith(record.input.files);
        ready.files.clear();
        ready = prepareFurther(record.input, std::move(ready), ownStepsIn(applied), control);
        ready = withStepsOfModel(record.input, std::move(ready), recipe, control);
        record.ownFiles = ready.files;
        record.prepared = ready.data;
        const double secondsOfSteps = watch.seconds();
        analyse(record, control);
        record.input.assumptions = withoutAdviceTaken(record.input.assumptions, recipe.steps);
        record.result.seconds.compute += secondsOfSteps;
        if (std::optional<double>& predicted = record.result.seconds.predicted)
            *predicted += secondsOfSteps;
    } catch (const InputError& error) {
        io::refuseIfChanged(record.input.files);
        throw error.within(recipe.input.path.string());
    }
    io::refuseIfChanged(record.files());
    io::addChecksums(record.ownFiles, control.cancel);

    Result& result = record.result;
    Messages warnings = withoutAdviceTaken(record.input.notices, recipe.steps);
    warnings.insert(warnings.end(), ready.effects.warnings.begin(), ready.effects.warnings.end());
    std::ranges::move(notesOnStepsPassedOver(recipe), std::back_inserter(warnings));
    std::ranges::move(
        warningsOnOpenDirection(record.input, *ready.data, catalog::analysis(recipe.analysis), recipe.parameters),
        std::back_inserter(warnings));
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
    const Feed* feed = feedOf(source.stages.back());
    const auto data = std::make_shared<const Dataset>(feed ? feed->datasetOf(table) : table);
    return {.source = std::move(source),
            .data = data,
            .format = "result",
            .formatTitle = title,
            .files = std::move(files),
            .table = std::make_shared<const Table>(std::move(table))};
}

} // namespace spectau::pipeline
