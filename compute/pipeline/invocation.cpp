#include "pipeline/invocation.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "pipeline/proposal.h"

namespace spectau::pipeline {
namespace {

/// The flags that would meet a condition: "--method a or b or --other".
Phrase flagsThatMeet(const Parameter::Condition& condition)
{
    Phrase ways = Phrase::format("--{}", condition.other);
    if (!condition.values.empty() && condition.values != std::vector<std::string>{"true"})
        ways += " " + joined(condition.values, " or ");
    for (const auto& [name, value] : condition.alternatives)
        if (name != "data-kept")
            ways += Phrase::format(" or --{}{}{}", name, value.empty() ? "" : " ", value);
    return ways;
}

Phrase reasonOf(const Parameter::Condition& condition, const Settings& all)
{
    const std::string& other = condition.other;
    if (other == "content")
        return "the input is no text";
    if (other == "takes-stamps")
        return "the log has no time stamps";
    if (other == "takes-dates")
        return "the log has no dates";
    if (other == "takes-nominal")
        return "the readings are not in hertz, cycles or radians";
    if (other == "takes-gyro-unit" || other == "takes-accelerometer-unit")
        return "no such sensor is read";
    if (other == "program-takes")
        return "the program has no such parameter, or --param sets it";
    if (other == "takes-time-unit")
        return "the log has no time stamps that are plain numbers";
    if (const std::string prefix = "format-takes-"; other.starts_with(prefix)) {
        std::vector<std::string> formats;
        for (const io::Reader& reader : catalog::readers())
            if (std::ranges::count(reader.options, other.substr(prefix.size())) > 0)
                formats.push_back(reader.format);
        return fmt::format("it is for the formats {}, and this input's is {}", joined(formats, ", "), all.at("format"));
    }
    if (other == "kind")
        return fmt::format("it is for a {}, and this is a {}", joined(condition.values, " or "), all.at(other));
    return Phrase::format("it needs {}", flagsThatMeet(condition));
}

Settings merged(Settings first, Settings second)
{
    first.merge(second);
    return first;
}

/// `besides` has the traits of the data, and the settings that were not typed for these parameters.
void checkUsed(const std::vector<Parameter>& parameters, const Settings& typed, const Settings& besides)
{
    const Settings all = merged(completed(parameters, merged(typed, besides)), besides);
    for (const Parameter& parameter : parameters) {
        // A script may give the settings of iteration to every analysis.
        if (!typed.contains(parameter.name) || isOneOf(parameter.name, {"iterations", "tolerance", "seed"}) ||
            (parameter.type == Parameter::Type::Switch && all.at(parameter.name) == "false"))
            continue;
        if (const Parameter::Condition* unmet = parameter.unmetBy(all))
            refuseUnused(parameter.name, reasonOf(*unmet, all));
    }
}

/// What is proposed for an invocation's analysis. It is empty unless the invocation takes it.
struct Additions {
    Settings parameters;
    Settings steps;
    Settings ownSteps;
};

Additions additionsFor(const Invocation& invocation, Proposal proposal)
{
    Additions additions{proposal.parameters[invocation.analysis], proposal.steps,
                        proposal.ownSteps[invocation.analysis]};
    // The window's form starts with a value for what is needed. Only a file cannot be made up.
    for (const Parameter& parameter : catalog::analysis(invocation.analysis).parameters)
        if (parameter.isRequired() && !parameter.isFile)
            additions.parameters.emplace(parameter.name, parameter.suggestion);
    return additions;
}

void checkUsed(const Invocation& invocation, const Additions& additions, const Settings& traits)
{
    const Analysis& chosen = catalog::analysis(invocation.analysis);
    const Settings parameters = completed(chosen.parameters, merged(invocation.parameters, additions.parameters));
    const Settings context = merged(parameters, merged(traits, chosen.traitsOf(parameters)));
    checkUsed(chosen.parameters, invocation.parameters, context);
    for (const Settings& flags : invocation.stepFlags) {
        Settings besides = &flags == &invocation.stepFlags.front() ? merged(context, additions.steps) : context;
        if (invocation.keepsData || &flags != &invocation.stepFlags.back())
            besides["data-kept"] = "true";
        checkUsed(catalog::stepParametersFor(chosen), flags, besides);
    }
}

Recipe recipeOf(const Source& source, const Invocation& invocation, const Additions& additions)
{
    std::vector<Settings> groups = invocation.stepFlags;
    groups.resize(std::max<std::size_t>(groups.size(), 1));
    groups[0].merge(Settings(additions.steps));
    Steps all;
    for (const Settings& flags : groups)
        std::ranges::move(stepsIn(flags), std::back_inserter(all));
    return {source, withOwnSteps(all, stepsIn(additions.ownSteps)), invocation.analysis,
            merged(invocation.parameters, additions.parameters)};
}

Settings typedStepsOf(const Invocation& invocation)
{
    Settings all;
    for (const Settings& flags : invocation.stepFlags)
        all.insert(flags.begin(), flags.end());
    return all;
}

AnalysisRecord runInvocation(const Source& source, const Invocation& invocation, const Loaded& input,
                             const device::DeviceOptions& deviceOptions, const JobControl& control)
{
    const Proposal proposal = invocation.takesProposal
                                  ? proposalFor(*input.data, input.format, typedStepsOf(invocation), source.path)
                                  : Proposal();
    const Additions additions = invocation.takesProposal ? additionsFor(invocation, proposal) : Additions();
    checkUsed(invocation, additions, input.traits());
    AnalysisRecord record = run(recipeOf(source, invocation, additions), deviceOptions, control, &input);
    std::ranges::move(proposal.noticesOn(record.recipe), std::back_inserter(record.input.assumptions));
    return record;
}

/// The options of a clock record also serve for the other records that its steps name, whatever their formats.
bool readsOtherRecords(const Invocation& invocation, const Loaded& input)
{
    return kindOf(*input.data) == Kind::Clock &&
           std::ranges::any_of(catalog::stepParameters({Kind::Clock}), [&](const Parameter& parameter) {
               return parameter.isFile && std::ranges::any_of(invocation.stepFlags, [&](const Settings& flags) {
                          return flags.contains(parameter.name);
                      });
           });
}

/// An input's traits, with "takes-OPTION" false for each option that its file offers nothing for.
Settings traitsForOptions(const Loaded& input)
{
    Settings traits = input.traits();
    for (const auto& [option, values] : input.offers)
        if (values.empty())
            traits["takes-" + option] = "false";
    return traits;
}

/// What decides whether an option for reading does anything: the input, and what is then done with it.
Settings contextOfReading(const Invocation& invocation, const Loaded& input)
{
    if (readsOtherRecords(invocation, input))
        return {{"kind", std::string(nameOf(Kind::Clock))}};
    Settings context = merged(typedStepsOf(invocation), traitsForOptions(input));
    context["analysis"] = invocation.analysis;
    return context;
}

} // namespace

const Parameter& suggestedFlag()
{
    static const Parameter flag{
        .type = Parameter::Type::Switch,
        .name = "suggested",
        .label = "As the window would",
        .help = "Take the steps and settings that the window proposes for these data, where no flag says otherwise",
        .initial = "false"};
    return flag;
}

void checkChain(const Source& source, const std::vector<Invocation>& chain)
{
    (void)parsed<io::ReadOptions>(source.options);
    for (std::size_t i = 0; i < chain.size(); ++i) {
        if (i > 0)
            checkFeed({.analysis = chain[i - 1].analysis, .table = chain[i - 1].fedTable}, chain[i].analysis);
        // What a proposal adds is not known yet.
        if (chain[i].takesProposal) {
            (void)checked(recipeOf({}, chain[i], additionsFor(chain[i], {})));
        } else {
            (void)checked(recipeOf({}, chain[i], {}));
            checkUsed(chain[i], {}, {});
        }
    }
}

void checkReadingOptions(const Settings& typed, const Loaded& input)
{
    checkUsed(parametersOf<io::ReadOptions>(), typed, traitsForOptions(input));
}

AnalysisRecord runChain(Source source, const std::vector<Invocation>& chain, const device::DeviceOptions& deviceOptions,
                        JobControl control, const Loaded* loaded)
{
    control.refusesUnused = true;
    if (!loaded && chain[0].parameters.contains(catalog::analysis(chain[0].analysis).choosesAmongAll) &&
        !typedStepsOf(chain[0]).contains("with"))
        source.options.emplace("column", "all");
    const Loaded input = loaded ? *loaded : load(source, catalog::analysis(chain[0].analysis).kinds, control.cancel);
    checkUsed(parametersOf<io::ReadOptions>(), source.options, contextOfReading(chain[0], input));

    AnalysisRecord record = runInvocation(source, chain[0], input, deviceOptions, control);
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const Loaded table = tableOf(record, chain[i - 1].fedTable);
        record = runInvocation(table.source, chain[i], table, deviceOptions, control);
    }
    return record;
}

} // namespace spectau::pipeline
