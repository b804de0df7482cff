#include "pipeline/model_steps.h"

#include "analyses/cube/saved_model.h"
#include "base/error.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "pipeline/cube_proposal.h"
#include "pipeline/export/result_files.h"

namespace spectau::pipeline {
namespace {

/// A step tells what it has learnt in a summary field with the name of the flag that would give it.
std::string summaryKeyOf(std::string flag)
{
    std::ranges::replace(flag, '-', '_');
    return flag;
}

/// The part of each step that a model carries, in the flags of the kind of data that it goes to.
Steps carriedSteps(const Steps& steps, Kind from, Kind to, const Settings& learnt = {})
{
    Steps carried;
    for (const StepUse& use : inEffect(steps)) {
        const std::vector<std::string>& flags = catalog::step(use.name, from).modelFlags;
        Settings settings;
        for (std::size_t f = 0; f < flags.size(); ++f) {
            const bool isGiven = use.settings.contains(flags[f]);
            if (isGiven || learnt.contains(summaryKeyOf(flags[f])))
                settings[catalog::step(use.name, to).modelFlags.at(f)] =
                    isGiven ? use.settings.at(flags[f]) : learnt.at(summaryKeyOf(flags[f]));
        }
        if (!settings.empty())
            carried.push_back({use.name, settings});
    }
    return carried;
}

std::string sentencesOf(const Steps& steps, Kind kind)
{
    Methods methods;
    addSentences(methods, steps, kind);
    return std::string(trimmed(methods.text));
}

StepUse resamplingOnTo(const cube::SavedModel& model)
{
    const std::vector<double> wavelengths = model.wavelengths();
    if (wavelengths.size() < 4)
        throw InputError("--interpolate needs a model that has four or more wavelengths");
    return {"resample", {{"resample", fmt::format("{}", fmt::join(wavelengths, ","))}}};
}

/// Those of the model's steps that are still to be done. The data may have had the first ones.
Steps stepsStillNeeded(const Steps& ofModel, const Steps& given, Kind kind, Messages& warnings)
{
    auto next = ofModel.begin();
    for (const StepUse& use : given) {
        const auto alike = std::ranges::find(next, ofModel.end(), use.name, &StepUse::name);
        if (alike == ofModel.end()) {
            // Choosing and resampling bands is how other data come to fit, and the wavelengths are checked.
            if (!catalog::step(use.name, kind).changesItems)
                warnings.push_back(
                    {Phrase::format("The model was fitted without this step: {}", sentencesOf({use}, kind)),
                     use.settings.begin()->first});
            continue;
        }
        const bool lacksOnlyLearnt = use != *alike && std::ranges::includes(alike->settings, use.settings);
        if (alike != next || (lacksOnlyLearnt && &use != &given.back()))
            throw UsageError("the steps are not the first ones of the model, which was fitted after these: {}",
                             sentencesOf(ofModel, kind))
                .withRemedy("Leave them out, and the model's are applied; or give --as-is");
        if (lacksOnlyLearnt)
            continue;
        if (use != *alike && !catalog::step(use.name, kind).changesItems)
            warnings.push_back({Phrase::format("The model was fitted after another setting of a step: {}",
                                               sentencesOf({*alike}, kind)),
                                use.settings.begin()->first});
        ++next;
    }
    return {next, ofModel.end()};
}

} // namespace

Prepared withStepsOfModel(const Loaded& input, Prepared prepared, const Recipe& recipe, const JobControl& control)
{
    const auto named = recipe.parameters.find(catalog::analysis(recipe.analysis).modelParameter);
    if (named == recipe.parameters.end())
        return prepared;
    const Kind kind = kindOf(*prepared.data);
    const cube::SavedModel model(named->second);
    const cube::SavedModel::Index index = model.index();
    Steps saved;
    for (const auto& [name, settings] : index.steps)
        saved.push_back({name, settings});
    const Steps given = carriedSteps(recipe.steps, kind, kind);
    const bool isAsIs = recipe.parameters.at("as-is") == "true";
    Steps needed = isAsIs ? Steps()
                          : stepsStillNeeded(carriedSteps(saved, index.kind, kind, index.texts), given, kind,
                                             prepared.effects.warnings);
    const bool interpolates = recipe.parameters.at("interpolate") == "true";
    if (interpolates && !isAsIs && !given.empty())
        throw UsageError("--interpolate has to come before the steps that change the spectra")
            .withRemedy("Remove those, and the model's own are applied after it");
    if (interpolates && std::ranges::count(needed, "resample", &StepUse::name) == 0)
        needed.insert(needed.begin(), resamplingOnTo(model));
    if (needed.empty())
        return prepared;
    const std::string sentences = sentencesOf(needed, kind);
    try {
        prepared = prepareFurther(input, std::move(prepared), needed, control);
    } catch (const InputError& error) {
        if (interpolates)
            throw error.within("the model's steps");
        throw error.within("the model's steps").withRemedy("if these data have other bands, give --interpolate");
    }
    prepared.effects.fields.push_back({"model_steps", "", sentences});
    prepared.effects.warnings.push_back(done(Phrase::format("The model's own steps came first. {}", sentences), "as-is",
                                             "If the data have had them already, give --as-is."));
    return prepared;
}

bool hasStepsOfModel(const Result& result)
{
    return std::ranges::count(result.summary, "model_steps", &SummaryField::key) > 0;
}

Steps stepsForOtherData(const AnalysisRecord& record, const Loaded& other)
{
    const Kind kind = kindOf(*other.data);
    const auto* tensor = std::get_if<Tensor>(other.data.get());
    Steps steps;
    if (kindOf(*record.prepared) != kind)
        return tensor ? stepsIn(referencesBeside(other.source.path, *tensor)) : steps;
    for (StepUse use : record.recipe.steps) {
        const steps::Step& step = catalog::step(use.name, kind);
        for (const Parameter& parameter : step.parameters) {
            const bool isCarried = std::ranges::count(step.modelFlags, parameter.name) > 0;
            const bool isOfItsData = isOneOf(use.name, {"crop", "annotate", "sample-sheet"}) ||
                                     isOneOf(parameter.name, {"mask-file", "white-pixels"});
            const auto learnt =
                std::ranges::find(record.result.summary, summaryKeyOf(parameter.name), &SummaryField::key);
            if (!isCarried && isOfItsData)
                use.settings.erase(parameter.name);
            else if (isCarried && learnt != record.result.summary.end())
                use.settings[parameter.name] = learnt->shown();
        }
        // A capture's own references go before those of the model's capture.
        if (use.name == "references")
            for (const auto& [flag, file] : referencesBeside(other.source.path, *tensor))
                use.settings[flag] = file;
        if (use.name != "references" || tensor->valueKind != ValueKind::Reflectance)
            steps.push_back({use.name, use.settings});
    }
    return inEffect(steps);
}

void writeModel(AnalysisRecord record, const std::filesystem::path& folder)
{
    record.result.arrays.clear();
    std::erase_if(record.result.tables, [](const ResultTable& table) {
        return isOneOf(table.name, {"scores", "influence", "predictions"});
    });
    writeResult(record, folder);
}

} // namespace spectau::pipeline
