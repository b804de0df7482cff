#include "ui/document/opening.h"

#include "base/cancellation.h"
#include "base/text.h"
#include "catalog/catalog.h"

namespace spectau::ui {
namespace {

OpenData made(catalog::Loaded loaded, catalog::Steps steps, const std::stop_token& stop)
{
    io::addChecksums(loaded.files, stop);
    if (loaded.summary.empty())
        loaded.summary = summarise(*loaded.data);
    OpenData data{.loaded = std::move(loaded), .steps = std::move(steps)};
    data.prepared = catalog::prepare(data.loaded, data.steps, stop);
    io::addChecksums(data.prepared.files, stop);
    throwIfStopped(stop);

    const Dataset& dataset = *data.prepared.data;
    data.summary = data.prepared.data == data.loaded.data ? data.loaded.summary : summarise(dataset);
    for (const Notices& some : {data.loaded.assumptions, catalog::withoutAdviceTaken(data.loaded.notices, data.steps),
                                data.prepared.effects.warnings})
        data.notices.insert(data.notices.end(), some.begin(), some.end());
    throwIfStopped(stop);
    data.presentation = presentData(dataset, stop);
    data.proposal = proposalFor(dataset, data.loaded.format);
    return data;
}

} // namespace

catalog::Loaded loadTakingProposals(catalog::Source source, const std::stop_token& stop)
{
    catalog::Loaded loaded = catalog::load(source, {}, stop);
    if (loaded.proposals.empty())
        return loaded;

    // The file is read again, since a nominal frequency must come off the text of each reading to keep its digits.
    std::vector<std::string> taken;
    for (const Parameter& parameter : parametersOf<io::ReadOptions>())
        if (const auto proposed = loaded.proposals.find(parameter.name); proposed != loaded.proposals.end())
            taken.push_back(lowered(parameter.label) + " " +
                            (parameter.choices.empty() ? parameter.shown(proposed->second) : proposed->second));
    const std::string setting = loaded.proposals.begin()->first;
    source.options.merge(loaded.proposals);
    loaded = catalog::load(source, {}, stop);
    loaded.notices.insert(loaded.notices.begin(),
                          {fmt::format("Guessed from the file: {}.", joined(taken, ", ")), setting});
    return loaded;
}

std::shared_ptr<const OpenData> openData(catalog::Loaded loaded, catalog::Steps steps, const std::stop_token& stop)
{
    return std::make_shared<const OpenData>(made(std::move(loaded), std::move(steps), stop));
}

std::shared_ptr<const OpenData> openDataAnyway(catalog::Loaded loaded, catalog::Steps steps,
                                               const io::InputFiles& earlier, const std::stop_token& stop)
{
    const Kind kind = kindOf(*loaded.data);
    std::erase_if(steps, [&](const catalog::StepUse& use) {
        return std::ranges::none_of(catalog::steps(), [&](const steps::Step& step) {
            return step.name == use.name && step.kind == kind &&
                   withoutDefaults(step.parameters, use.settings) ==
                       withoutDefaults(catalog::parametersOfStep(use.name), use.settings);
        });
    });
    io::addChecksums(loaded.files, stop);
    OpenData data;
    try {
        data = made(loaded, steps, stop);
    } catch (const InputError& error) {
        for (catalog::StepUse& use : steps)
            use.isOn = false;
        data = made(loaded, steps, stop);
        data.notices.insert(data.notices.begin(),
                            {fmt::format("The steps are switched off, since they do not fit: {}.", error.what())});
    }
    if (!earlier.empty() && !io::haveSameContent(earlier, data.prepared.filesWith(loaded.files)))
        data.notices.insert(data.notices.begin(), {"The file has changed since it was last read."});
    return std::make_shared<const OpenData>(std::move(data));
}

std::shared_ptr<const OpenData> openDataAsProposed(catalog::Loaded loaded, const std::stop_token& stop)
{
    const Proposal proposal = proposalFor(*loaded.data, loaded.format);
    OpenData data = *openDataAnyway(std::move(loaded), catalog::stepsIn(proposal.settings), {}, stop);
    data.proposal = proposal;
    return std::make_shared<const OpenData>(std::move(data));
}

} // namespace spectau::ui
