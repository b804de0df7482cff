#include "pipeline/preparation.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"
#include "pipeline/catalog.h"
#include "pipeline/other_records.h"

namespace spectau::pipeline {
namespace {

void checkSuits(const StepUse& use, Kind kind)
{
    const std::vector<Parameter> suiting = catalog::stepParameters({kind});
    for (const steps::Step& other : catalog::steps())
        for (const Parameter& parameter : other.parameters)
            if (use.settings.contains(parameter.name) &&
                std::ranges::count(suiting, parameter.name, &Parameter::name) == 0)
                throw UsageError("--{} applies to {}, and this is {}", parameter.name, phraseFor(other.kind),
                                 phraseFor(kind));
}

std::string effectOf(const Dataset& before, const Dataset& after, const steps::Effects& effects)
{
    std::vector<std::string> parts;
    if (extentOf(before) != extentOf(after))
        parts.push_back(extentOf(before) + " → " + extentOf(after));
    if (!effects.remark.empty())
        parts.push_back(effects.remark);
    for (const SummaryField& field : effects.fields)
        if (!field.label.empty())
            parts.push_back(field.label + " " + field.shown());
    for (const Message& unused : effects.unused)
        parts.push_back("No effect, since " + unused.text());
    return joined(parts, "\n");
}

steps::StepContext contextOf(const Source& main, const steps::Step& step, steps::Effects& effects,
                             const JobControl& control)
{
    const std::stop_token& stop = control.cancel;
    const auto report = [&, sinceReport = std::make_shared<Stopwatch>()](double fraction) {
        throwIfStopped(stop);
        if (control.onProgress && sinceReport->seconds() >= 0.1) {
            *sinceReport = {};
            control.onProgress({fraction, toLower(step.title)});
        }
    };
    const auto readSheet = [&](const std::string& file, const std::string& name) {
        OtherSheet read = readOtherSheet(main, file, name, stop);
        if (!name.empty() && !read.isOfWorkbook)
            effects.unused.push_back({"the file is no workbook", step.name + "-name"});
        return std::move(read.sheet);
    };
    return {.read = [&](const std::string& names,
                        const std::string& column) { return readOthers(main, names, column, effects.warnings, stop); },
            .cube = [&](const std::string& name) { return readOtherCube(main, name, stop); },
            .table = [&](const std::string& name) { return readOtherTable(main, name, stop); },
            .spectra = [&](const std::string& names) { return readOtherSpectra(main, names); },
            .numbers = [&](const std::string& name) { return readOtherNumbers(main, name); },
            .sheet = readSheet,
            .poll = [&] { throwIfStopped(stop); },
            .report = report};
}

/// One spectrum that has values, from the middle of the data. Nothing if the step does not keep spectra as they lie.
std::optional<Prepared::Preview> previewOf(const steps::Step& step, const Dataset& before, const Dataset& after)
{
    if (step.modelFlags.size() != step.parameters.size() || !bandsOf(before) || !bandsOf(after) ||
        cellsOf(after).columns() < 3)
        return std::nullopt;
    const std::size_t rows = cellsOf(after).rows();
    for (const std::uint32_t offset : evenlySpaced(rows, 97)) {
        const std::size_t row = (rows / 2 + offset) % rows;
        if (std::vector<double> values = cellsOf(after).row(row); Moments::of(values).count > 0)
            return Prepared::Preview{{bandsOf(before)->coordinates, cellsOf(before).row(row)},
                                     {bandsOf(after)->coordinates, std::move(values)}};
    }
    return std::nullopt;
}

/// Adds one step of a list to what has been prepared. If it throws, that is as it was.
void apply(const StepUse& listed, const Loaded& input, const JobControl& control, Prepared& prepared)
{
    throwIfStopped(control.cancel);
    const Steps effective = inEffect({listed});
    if (effective.empty()) {
        prepared.changes.emplace_back();
        return;
    }
    const StepUse& use = effective[0];
    checkSuits(use, kindOf(*prepared.data));
    const steps::Step& chosen = catalog::step(use.name, kindOf(*prepared.data));
    steps::Effects effects;
    io::InputLog log;
    std::optional<Dataset> changed =
        chosen.apply(*prepared.data, use.settings, effects, contextOf(input.source, chosen, effects, control));
    if (control.refusesUnused && !effects.unused.empty())
        refuseUnused(effects.unused[0].parameter, effects.unused[0].cause);

    const bool hasNews = changed || !effects.unused.empty();
    prepared.changes.push_back(hasNews ? effectOf(*prepared.data, changed ? *changed : *prepared.data, effects) : "");
    if (auto preview = changed ? previewOf(chosen, *prepared.data, *changed) : std::nullopt)
        prepared.previews[prepared.changes.size() - 1] = std::move(*preview);
    if (changed)
        prepared.data = std::make_shared<const Dataset>(std::move(*changed));
    std::ranges::move(effects.fields, std::back_inserter(prepared.effects.fields));
    std::ranges::move(effects.warnings, std::back_inserter(prepared.effects.warnings));
    for (io::InputFile& file : log.files) {
        file.isOfStep = true;
        if (!io::holdsPath({{input.source.path}}, file.path))
            prepared.files.push_back(std::move(file));
    }
}

} // namespace

io::InputFiles Prepared::filesWith(io::InputFiles input) const
{
    std::erase_if(input, [](const io::InputFile& file) { return file.isOfStep; });
    const io::InputFiles ofSource = input;
    for (const io::InputFile& file : files)
        if (!io::holdsPath(ofSource, file.path) && std::ranges::count(input, file.path, &io::InputFile::path) == 0)
            input.push_back(file);
    return input;
}

Prepared prepare(const Loaded& input, const Steps& steps, const JobControl& control)
{
    return prepareFurther(input, {input.data}, steps, control);
}

Prepared prepareFurther(const Loaded& input, Prepared prepared, const Steps& steps, const JobControl& control)
{
    for (const StepUse& use : steps)
        apply(use, input, control, prepared);
    return prepared;
}

Prepared prepareUntilFailure(const Loaded& input, const Steps& steps, const JobControl& control)
{
    Prepared prepared{input.data};
    try {
        for (const StepUse& use : steps)
            apply(use, input, control, prepared);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        prepared.failure = {prepared.changes.size(), error.message()};
        prepared.changes.resize(steps.size());
    }
    return prepared;
}

Steps stepsOfDataset(Steps steps)
{
    std::erase_if(steps, [](const StepUse& use) { return use.isOwn; });
    return steps;
}

Steps ownStepsIn(Steps steps)
{
    std::erase_if(steps, [](const StepUse& use) { return !use.isOwn; });
    return steps;
}

Steps withOwnSteps(Steps steps, const Steps& own)
{
    for (const StepUse& use : own)
        steps.emplace_back(use).isOwn = true;
    return steps;
}

Steps inEffect(const Steps& steps)
{
    Steps effective;
    for (const StepUse& use : steps) {
        Settings settings = use.isOn ? withoutDefaults(catalog::parametersOfStep(use.name), use.settings) : Settings();
        if (!settings.empty())
            effective.push_back({.name = use.name, .settings = std::move(settings), .isOwn = use.isOwn});
    }
    return effective;
}

Steps stepsIn(const Settings& settings)
{
    Steps all;
    for (const steps::Step& each : catalog::steps())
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

Messages withoutAdviceTaken(Messages notices, const Steps& steps)
{
    const Settings used = settingsOf(steps);
    std::erase_if(notices, [&](const Message& notice) {
        // A projection has no direction, whatever its graph had.
        return used.contains(notice.parameter) || (notice.parameter == "undirected" && used.contains("project-onto"));
    });
    return notices;
}

} // namespace spectau::pipeline
