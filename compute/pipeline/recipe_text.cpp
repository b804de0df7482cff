// A recipe in words: for a shell, and for a paper.

#include "analyses/genes/enrichment.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "pipeline/recipe.h"

namespace spectau::pipeline {
namespace {

std::string shellWord(const std::string& text)
{
    if (!text.empty() &&
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=") ==
            std::string::npos)
        return text;
    std::string word = "'";
    for (const char c : text)
        word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

/// A setting that is idle beside the others and the `context` is left out, since its flag would be refused.
std::string flagsOf(const std::vector<Parameter>& parameters, const Settings& settings, Settings context = {})
{
    for (const Parameter& parameter : parameters)
        context.erase(parameter.name);
    context.insert(settings.begin(), settings.end());
    const Settings used = withoutUnused(parameters, context);
    std::string flags;
    for (const Parameter& parameter : parameters)
        if (const auto given = used.find(parameter.name); given != used.end() && given->second != parameter.initial)
            flags += " --" + parameter.name +
                     (parameter.type == Parameter::Type::Switch ? ""
                      : given->second.starts_with("--")         ? "=" + shellWord(given->second)
                                                                : " " + shellWord(given->second));
    return flags;
}

/// Flags apply in the catalog's order, so a step that comes against it needs --then.
std::string stepFlagsOf(const Stage& stage)
{
    const Steps uses = inEffect(stage.steps);
    std::string flags;
    std::ptrdiff_t previous = -1;
    for (auto use = uses.begin(); use != uses.end(); ++use) {
        Settings later = settingsOf({use + 1, uses.end()});
        later.insert(stage.parameters.begin(), stage.parameters.end());
        const std::string own = flagsOf(catalog::parametersOfStep(use->name), use->settings, later);
        if (own.empty())
            continue;
        const std::ptrdiff_t place =
            std::ranges::find(catalog::steps(), use->name, &steps::Step::name) - catalog::steps().begin();
        flags += (place <= previous ? " --then" : "") + own;
        previous = place;
    }
    return flags;
}

/// A program is spelt out only if its file no longer holds it.
Settings withoutTextOnFile(const Analysis& analysis, const Settings& parameters)
{
    Settings brief = parameters;
    if (const Parameter* code = analysis.codeParameter())
        brief.erase(code->name);
    try {
        return withProgramRead(analysis, brief) == parameters ? brief : parameters;
    } catch (const InputError&) {
        return parameters;
    }
}

} // namespace

void addSentences(Methods& methods, const Steps& uses, std::optional<Kind> kind)
{
    for (const StepUse& use : inEffect(uses)) {
        // Of the steps that share a name, the one for another kind of data has nothing to say, or less.
        std::string fullest;
        for (const steps::Step& each : catalog::steps())
            if (each.name == use.name && kind.value_or(each.kind) == each.kind)
                fullest = std::max(fullest, each.sentence(use.settings),
                                   [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
        if (!fullest.empty())
            methods.add(fullest);
    }
}

std::string commandLineOf(const Recipe& recipe, const device::DeviceOptions& deviceOptions)
{
    std::vector<Stage> stages = recipe.input.stages;
    stages.push_back({recipe.steps, recipe.analysis, recipe.parameters, {}});
    std::string command = "spectau-cli";
    for (const Stage& stage : stages) {
        command += " " + stage.analysis;
        if (&stage == &stages.front())
            command +=
                " " +
                shellWord((recipe.input.path.string().starts_with('-') ? "./" : "") + recipe.input.path.string()) +
                flagsOf(parametersOf<io::ReadOptions>(), recipe.input.options);
        const Analysis& analysis = catalog::analysis(stage.analysis);
        command += stepFlagsOf(stage) + flagsOf(analysis.parameters, withoutTextOnFile(analysis, stage.parameters),
                                                analysis.traitsOf(stage.parameters));
        command += stage.table.empty() ? "" : " --feed " + shellWord(stage.table);
    }
    return command + flagsOf(parametersOf<device::DeviceOptions>(), deviceOptions.settings());
}

std::string changeOf(const std::vector<std::string>& fileNames)
{
    return listed(fileNames) + (fileNames.size() > 1 ? " have changed" : " has changed");
}

Methods methodsOf(const AnalysisRecord& record)
{
    const Recipe& recipe = record.recipe;
    Methods methods;
    methods.add(
        fmt::format("The data of {} were analysed with Spectau {}", recipe.input.name(), record.result.version));
    for (const Stage& stage : recipe.input.stages) {
        addSentences(methods, stage.steps, std::nullopt);
        const Analysis& earlier = catalog::analysis(stage.analysis);
        std::vector<std::string> settings;
        for (const Parameter& parameter : earlier.parameters)
            if (const auto given = stage.parameters.find(parameter.name);
                !parameter.isCode && given != stage.parameters.end() && given->second != parameter.initial)
                settings.push_back(toLower(parameter.label) + " " + parameter.shown(given->second));
        methods.add(fmt::format("The table “{}” from {} ({}) was the input of what follows", stage.table,
                                toLower(earlier.title), settings.empty() ? "defaults" : joined(settings, ", ")));
    }
    addSentences(methods, stepsAppliedFor(recipe), kindOf(*record.prepared));
    catalog::analysis(recipe.analysis).writeMethods(methods, recipe.parameters, record.result.summary);
    genes::writeEnrichmentMethods(methods, record.result.summary);
    if (record.result.isPartial)
        methods.add("The computation was stopped before it had ended");
    return methods;
}

} // namespace spectau::pipeline
