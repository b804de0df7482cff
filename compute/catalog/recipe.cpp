#include "catalog/recipe.h"

#include "catalog/catalog.h"

namespace spectau::catalog {
namespace {

DatasetPtr prepare(DatasetPtr data, const Settings& settings, steps::Effects& effects)
{
    for (const steps::Step& step : steps()) {
        if (step.kind == kindOf(*data)) {
            if (std::optional<Dataset> changed = step.apply(*data, settings, effects))
                data = std::make_shared<const Dataset>(std::move(*changed));
            continue;
        }
        for (const Parameter& parameter : step.parameters)
            if (const auto given = settings.find(parameter.name);
                given != settings.end() && given->second != parameter.initial)
                throw UsageError("--{} applies to {}, and this is {}", parameter.name, phraseFor(step.kind),
                                 phraseFor(kindOf(*data)));
    }
    return data;
}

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

std::string flagsOf(const std::vector<Parameter>& parameters, const Settings& settings)
{
    std::string flags;
    for (const Parameter& parameter : parameters)
        if (const auto given = settings.find(parameter.name);
            given != settings.end() && given->second != parameter.initial)
            flags += " --" + parameter.name +
                     (parameter.type == Parameter::Type::Switch ? "" : " " + shellWord(given->second));
    return flags;
}

} // namespace

Outcome run(Recipe recipe, const Settings& team, const Supervisor& supervisor, const Loaded* loaded)
{
    // Wrong usage is reported before a large file is read.
    const Analysis& chosen = analysis(recipe.analysis);
    recipe.parameters = completed(chosen.parameters, recipe.parameters);
    recipe.steps = completed(stepParameters(chosen.kinds), recipe.steps);
    recipe.input.options = completed(parametersOf<io::ReadOptions>(), recipe.input.options);
    const auto teamOptions = parsed<device::TeamOptions>(team);

    Outcome outcome{recipe, loaded ? *loaded : load(recipe.input, chosen.kinds, supervisor.cancel)};
    outcome.recipe.steps = completed(stepParameters({kindOf(*outcome.input.data)}), recipe.steps);
    device::Team members(teamOptions);
    steps::Effects effects;
    try {
        outcome.result = Run(members, supervisor).execute([&](Run& job) {
            outcome.prepared = prepare(outcome.input.data, recipe.steps, effects);
            return chosen.run(*outcome.prepared, recipe.parameters, job);
        });
    } catch (const InputError& error) {
        throw InputError("{}: {}", recipe.input.path.string(), error.what());
    }

    // Advice to use a step is moot once that step is used.
    Notices warnings = outcome.input.notices;
    const Settings defaults = completed(stepParameters(chosen.kinds), {});
    std::erase_if(warnings, [&](const Notice& notice) {
        const auto given = recipe.steps.find(notice.setting);
        return given != recipe.steps.end() &&
               (!defaults.contains(notice.setting) || defaults.at(notice.setting) != given->second);
    });
    Result& result = outcome.result;
    warnings.insert(warnings.end(), effects.warnings.begin(), effects.warnings.end());
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    result.summary.insert(result.summary.end(), effects.facts.begin(), effects.facts.end());
    result.seconds.load = outcome.input.seconds;
    return outcome;
}

std::string commandLineOf(const Recipe& recipe)
{
    const Analysis& chosen = analysis(recipe.analysis);
    return fmt::format("spectau-cli {} {}{}{}{}", recipe.analysis, shellWord(recipe.input.path.string()),
                       flagsOf(parametersOf<io::ReadOptions>(), recipe.input.options),
                       flagsOf(stepParameters(chosen.kinds), recipe.steps),
                       flagsOf(chosen.parameters, recipe.parameters));
}

} // namespace spectau::catalog
