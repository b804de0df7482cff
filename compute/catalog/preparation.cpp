#include "catalog/preparation.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/other_records.h"

namespace spectau::catalog {
namespace {

void checkSuits(const StepUse& use, Kind kind)
{
    const std::vector<Parameter> suiting = stepParameters({kind});
    for (const steps::Step& other : steps())
        for (const Parameter& parameter : other.parameters)
            if (use.settings.contains(parameter.name) &&
                std::ranges::count(suiting, parameter.name, &Parameter::name) == 0)
                throw UsageError("--{} applies to {}, and this is {}", parameter.name, phraseFor(other.kind),
                                 phraseFor(kind));
}

std::string changeOf(const Dataset& before, const Dataset& after, const steps::Effects& effects)
{
    std::vector<std::string> parts;
    if (extentOf(before) != extentOf(after))
        parts.push_back(extentOf(before) + " → " + extentOf(after));
    if (!effects.remark.empty())
        parts.push_back(effects.remark);
    for (const Fact& fact : effects.facts)
        parts.push_back(fact.label + " " + fact.shown());
    return joined(parts, "\n");
}

} // namespace

io::InputFiles Prepared::filesWith(io::InputFiles input) const
{
    std::erase_if(input, [](const io::InputFile& file) { return file.isOfStep; });
    for (const io::InputFile& file : files)
        if (std::ranges::count(input, file.path, &io::InputFile::path) == 0)
            input.push_back(file);
    return input;
}

Prepared prepare(const Loaded& input, const Steps& steps, const std::stop_token& stop)
{
    Prepared prepared{.data = input.data, .changes = std::vector<std::string>(steps.size())};
    const steps::Surroundings around{
        [&](const std::string& names, const std::string& column) {
            return readOthers(input.source, names, column, prepared.files, prepared.effects.warnings, stop);
        },
        [&](const std::string& name) { return readOtherCube(input.source, name, prepared.files, stop); },
        [&](const std::string& name) { return readOtherNumbers(input.source, name, prepared.files); },
        [&](const std::string& file, const std::string& name) {
            return readOtherSheet(input.source, file, name, prepared.files, stop);
        },
        [&] { throwIfStopped(stop); }};
    for (std::size_t i = 0; i < steps.size(); ++i) {
        around.poll();
        for (const StepUse& use : inEffect({steps[i]})) {
            const Kind kind = kindOf(*prepared.data);
            checkSuits(use, kind);
            steps::Effects effects;
            if (std::optional<Dataset> changed =
                    step(use.name, kind).apply(*prepared.data, use.settings, effects, around)) {
                prepared.changes[i] = changeOf(*prepared.data, *changed, effects);
                prepared.data = std::make_shared<const Dataset>(std::move(*changed));
            }
            std::ranges::move(effects.facts, std::back_inserter(prepared.effects.facts));
            std::ranges::move(effects.warnings, std::back_inserter(prepared.effects.warnings));
        }
    }
    return prepared;
}

Steps inEffect(const Steps& steps)
{
    Steps effective;
    for (const StepUse& use : steps) {
        Settings settings = use.isOn ? withoutDefaults(parametersOfStep(use.name), use.settings) : Settings();
        if (!settings.empty())
            effective.push_back({use.name, std::move(settings)});
    }
    return effective;
}

Steps stepsIn(const Settings& settings)
{
    Steps all;
    for (const steps::Step& each : steps())
        if (all.empty() || all.back().name != each.name)
            all.push_back({each.name, settings});
    return inEffect(all);
}

Settings settingsOf(const Steps& steps)
{
    Settings settings;
    for (const StepUse& use : inEffect(steps))
        for (const auto& [name, value] : use.settings)
            settings[name] = value;
    return settings;
}

Notices withoutAdviceTaken(Notices notices, const Steps& steps)
{
    const Settings used = settingsOf(steps);
    std::erase_if(notices, [&](const Notice& notice) { return used.contains(notice.setting); });
    return notices;
}

} // namespace spectau::catalog
