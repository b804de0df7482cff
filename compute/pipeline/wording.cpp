#include "pipeline/wording.h"

#include "pipeline/catalog.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

std::vector<Parameter> allParameters()
{
    std::vector<Parameter> all;
    const auto add = [&](const std::vector<Parameter>& more) { all.insert(all.end(), more.begin(), more.end()); };
    add(parametersOf<io::ReadOptions>());
    add(parametersOf<device::DeviceOptions>());
    for (const steps::Step& step : catalog::steps())
        add(step.parameters);
    for (const Analysis& analysis : catalog::analyses())
        add(analysis.parameters);
    return all;
}

struct Mention {
    const Parameter* parameter = nullptr;
    const Choice* choice = nullptr;
};

/// Several analyses may have a flag of one name, so one that has the word after it as a choice goes first.
Mention mentionOf(const std::string& name, std::string_view nextWord, const std::vector<Parameter>& own)
{
    static const std::vector<Parameter> all = allParameters();
    Mention first;
    for (const std::vector<Parameter>* parameters : {&own, &all}) {
        for (const Parameter& parameter : *parameters) {
            if (parameter.name != name)
                continue;
            if (const auto choice = std::ranges::find(parameter.choices, nextWord, &Choice::name);
                choice != parameter.choices.end())
                return {&parameter, &*choice};
            if (!first.parameter)
                first.parameter = &parameter;
        }
    }
    return first;
}

std::string_view wordAfterSpace(std::string_view rest)
{
    if (!rest.starts_with(' '))
        return {};
    rest.remove_prefix(1);
    return rest.substr(0, rest.find_first_of(" ,;.:)"));
}

} // namespace

std::string worded(const Message& message, const Spelling& spelling, const std::vector<Parameter>& own)
{
    const Phrase phrase(message);
    const std::string_view text = phrase.text;
    std::string words;
    std::size_t done = 0;
    for (const Phrase::Flag& flag : phrase.flags) {
        const std::size_t end = flag.at + 2 + flag.name.size();
        const Mention mention = mentionOf(flag.name, wordAfterSpace(text.substr(end)), own);
        if (!mention.parameter)
            continue;
        words += text.substr(done, flag.at - done);
        words += spelling(*mention.parameter, mention.choice);
        done = end + (mention.choice ? 1 + mention.choice->name.size() : 0);
    }
    return words += text.substr(done);
}

} // namespace spectau::pipeline
