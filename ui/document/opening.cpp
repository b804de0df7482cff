#include "ui/document/opening.h"

#include "base/cancellation.h"
#include "pipeline/catalog.h"

namespace spectau::ui {
namespace {

using Prepare = pipeline::Prepared (*)(const pipeline::Loaded&, const pipeline::Steps&, const JobControl&);

OpenData made(pipeline::Loaded loaded, pipeline::Steps steps, Prepare prepare, const JobControl& control)
{
    const std::stop_token& stop = control.cancel;
    io::addChecksums(loaded.files, stop);
    if (loaded.summary.empty())
        loaded.summary = summarise(*loaded.data);
    for (pipeline::StepUse& use : steps)
        use.isOwn = false; // A new dataset may start from all the steps of a result.
    OpenData data{.loaded = std::move(loaded), .steps = std::move(steps)};
    data.prepared = prepare(data.loaded, data.steps, control);
    io::addChecksums(data.prepared.files, stop);
    throwIfStopped(stop);

    const Dataset& dataset = *data.prepared.data;
    data.summary = data.prepared.data == data.loaded.data ? data.loaded.summary : summarise(dataset);
    if (const auto& failure = data.prepared.failure)
        data.notices.push_back({data.stepFailure().toStdString() + " These are the data that go into it.",
                                catalog::step(data.steps[failure->step].name, data.kind()).parameters[0].name});
    for (const Messages& some :
         {pipeline::withoutAdviceTaken(data.loaded.assumptions, data.steps),
          pipeline::withoutAdviceTaken(data.loaded.notices, data.steps), data.prepared.effects.warnings})
        data.notices.insert(data.notices.end(), some.begin(), some.end());
    throwIfStopped(stop);
    data.nouns = Nouns::of(dataset, data.loaded.format, data.steps);
    data.presentation = presentData(dataset, data.nouns, stop);
    data.questions = pipeline::questionsOn(data.loaded, dataset);
    data.proposal = pipeline::proposalFor(*data.loaded.data, data.loaded.format, {}, data.loaded.source.path);
    return data;
}

} // namespace

std::shared_ptr<const OpenData> openData(pipeline::Loaded loaded, pipeline::Steps steps, const JobControl& control)
{
    return std::make_shared<const OpenData>(made(std::move(loaded), std::move(steps), pipeline::prepare, control));
}

std::shared_ptr<const OpenData> openDataAnyway(pipeline::Loaded loaded, pipeline::Steps steps,
                                               const io::InputFiles& earlier, const JobControl& control)
{
    const Kind kind = kindOf(*loaded.data);
    std::erase_if(steps, [&](const pipeline::StepUse& use) {
        return std::ranges::none_of(catalog::steps(), [&](const steps::Step& step) {
            return step.name == use.name && step.kind == kind &&
                   withoutDefaults(step.parameters, use.settings) ==
                       withoutDefaults(catalog::parametersOfStep(use.name), use.settings);
        });
    });
    OpenData data = made(std::move(loaded), std::move(steps), pipeline::prepareUntilFailure, control);
    if (earlier.empty() || data.prepared.failure)
        return std::make_shared<const OpenData>(std::move(data));
    const io::InputFiles files = data.prepared.filesWith(data.loaded.files);
    if (const std::vector<std::string> changed = io::namesOfChanged(earlier, files); !changed.empty()) {
        const bool isMain = changed == std::vector{files[0].path.filename().string()};
        data.notices.insert(data.notices.begin(), {isMain ? "The file has changed since it was last read."
                                                          : pipeline::changeOf(changed) + " since the last reading."});
    }
    return std::make_shared<const OpenData>(std::move(data));
}

std::shared_ptr<const OpenData> openDataAsProposed(pipeline::Loaded loaded, const JobControl& control)
{
    const pipeline::Steps steps =
        pipeline::stepsIn(pipeline::proposalFor(*loaded.data, loaded.format, {}, loaded.source.path).steps);
    return openDataAnyway(std::move(loaded), steps, {}, control);
}

} // namespace spectau::ui
