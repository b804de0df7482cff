#include "analyses/common/analysis.h"

#include "base/text.h"

namespace spectau {

std::string nameOfWork(const std::string& command, const Settings& settings)
{
    std::string name = command;
    for (const auto& [setting, value] : settings)
        if (isOneOf(setting, {"algorithm", "method", "model", "stat", "taus"}) ||
            (setting == "tolerance" && value == "0"))
            name += fmt::format(" {}={}", setting, value);
    return name;
}

const Array& cellsOf(const Dataset& data)
{
    const auto* table = std::get_if<Table>(&data);
    return table ? table->values : std::get<Tensor>(data).values;
}

device::Workload usualWorkload(const Dataset& data, const Settings& /*settings*/)
{
    const auto* graph = std::get_if<Graph>(&data);
    const auto* record = std::get_if<ClockRecord>(&data);
    const auto values = double(graph    ? graph->out().neighbours.size()
                               : record ? record->samples.size()
                                        : elementCount(cellsOf(data).shape()));
    return {.passes = {{.times = 100,
                        .bytes = 8 * values,
                        .floatOperations = 32 * values,
                        .launches = 6,
                        .exchangedBytes = values / 10}},
            .dataBytes = 8 * values,
            .needsDoubles = record != nullptr};
}

void Iteration::describe(Describer& describer, const std::string& limitHelp, const std::string& toleranceHelp)
{
    Parameter& most = describer.add(limit, {"iterations", "Iteration limit", limitHelp}).range(1, unlimited).advanced();
    if (limit == unlimited)
        most.unset("none").initial.clear();
    describer.add(tolerance, {"tolerance", "Tolerance", toleranceHelp + "; 0 runs to the limit"})
        .range(0, 1)
        .advanced();
    describer.add(seed, {"seed", "Seed", "The same seed on the same devices gives the same result"})
        .range(0, 9e18)
        .advanced();
}

std::string Analysis::titleOf(const Settings& settings) const
{
    if (resultTitle)
        return resultTitle(settings);
    if (parameters.empty())
        return title;
    const Parameter& first = parameters.front();
    const bool isGiven = settings.contains(first.name);
    const std::string value = first.shown(isGiven ? settings.at(first.name) : first.initial);
    if (first.type == Parameter::Type::OneOf || first.type == Parameter::Type::ManyOf)
        return value;
    return isGiven || first.type == Parameter::Type::Integer ? fmt::format("{} ({})", title, value) : title;
}

std::vector<Goal> Analysis::goalsFor(Kind kind) const
{
    std::vector<Goal> suiting = goals;
    std::erase_if(suiting, [&](const Goal& goal) { return goal.kind.value_or(kind) != kind; });
    return suiting.empty() ? std::vector<Goal>{{title}} : suiting;
}

std::size_t Analysis::goalOf(Kind kind, const Settings& settings) const
{
    const auto parameter = std::ranges::find(parameters, goalParameter, &Parameter::name);
    if (parameter == parameters.end())
        return 0;
    const std::string& usual = parameter->isRequired() ? parameter->suggestion : parameter->initial;
    const std::string& value = settings.contains(goalParameter) ? settings.at(goalParameter) : usual;
    const std::vector<Goal> all = goalsFor(kind);
    const auto found =
        std::ranges::find_if(all, [&](const Goal& goal) { return std::ranges::count(goal.values, value) > 0; });
    return std::min(std::size_t(found - all.begin()), all.size() - 1);
}

std::string Analysis::variantOf(const Settings& settings) const
{
    return variantParameter.empty() ? name : name + " " + settings.at(variantParameter);
}

const Parameter* Analysis::codeParameter() const
{
    const auto found = std::ranges::find_if(parameters, &Parameter::isCode);
    return found == parameters.end() ? nullptr : &*found;
}

} // namespace spectau
