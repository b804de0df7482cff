#include "base/parameters.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace spectau {
namespace {

using Type = Parameter::Type;

std::string describeRange(const Parameter& p)
{
    const bool hasMaximum = p.maximum < std::numeric_limits<double>::max();
    if (p.exclusive)
        return hasMaximum ? fmt::format("above {} and below {}", p.minimum, p.maximum)
                          : fmt::format("above {}", p.minimum);
    return hasMaximum ? fmt::format("from {} to {}", p.minimum, p.maximum) : fmt::format("at least {}", p.minimum);
}

void checkRange(const Parameter& p, double value, std::string_view text)
{
    if (p.exclusive ? value <= p.minimum || value >= p.maximum : value < p.minimum || value > p.maximum)
        throw UsageError("--{} must be {}, not {}", p.name, describeRange(p), text);
}

std::string checkedChoice(const Parameter& p, std::string_view text)
{
    // A choice may be the user's heading, in any case.
    if (std::ranges::count(p.choices, text, &Choice::name) > 0)
        return std::string(text);
    std::vector<std::string> names;
    for (const Choice& choice : p.choices) {
        if (toLower(choice.name) == toLower(text))
            return choice.name;
        names.push_back(choice.name);
    }
    throw UsageError("--{} cannot be {}", p.name, inQuotes(text)).withRemedy("choose from {}", joined(names, ", "));
}

bool holds(const Parameter::Condition& condition, const Settings& settings)
{
    for (const auto& [name, value] : condition.alternatives)
        if (const auto given = settings.find(name);
            given != settings.end() && (value.empty() || given->second == value))
            return true;
    const auto other = settings.find(condition.other);
    if (condition.values.empty())
        return other != settings.end() && !other->second.empty();
    if (other == settings.end())
        return true;
    // A setting with several choices has commas between them.
    const std::vector<std::string_view> chosen = split(other->second, ",");
    return std::ranges::find_first_of(chosen, condition.values) != chosen.end();
}

} // namespace

Parameter& Parameter::range(double least, double most)
{
    minimum = least;
    maximum = most;
    return *this;
}

Parameter& Parameter::between(double below, double above)
{
    exclusive = true;
    return range(below, above);
}

Parameter& Parameter::in(std::string unitSymbol)
{
    unit = std::move(unitSymbol);
    return *this;
}

Parameter& Parameter::required(std::string suggested)
{
    suggestion = std::move(suggested);
    initial.clear();
    return *this;
}

Parameter& Parameter::unset(std::string meaning)
{
    whenUnset = std::move(meaning);
    return *this;
}

Parameter& Parameter::proposing(std::vector<Choice> proposals)
{
    choices = std::move(proposals);
    return *this;
}

Parameter& Parameter::file()
{
    isFile = true;
    return *this;
}

Parameter& Parameter::advanced()
{
    isAdvanced = true;
    return *this;
}

Parameter& Parameter::codeFrom(std::string fileParameter)
{
    isCode = true;
    codeFile = std::move(fileParameter);
    return *this;
}

Parameter& Parameter::onlyWith(std::string other, std::vector<std::string> values, Settings alternatives)
{
    conditions.push_back({std::move(other), std::move(values), std::move(alternatives)});
    return *this;
}

const Parameter::Condition* Parameter::unmetBy(const Settings& settings) const
{
    const auto found =
        std::ranges::find_if_not(conditions, [&](const Condition& condition) { return holds(condition, settings); });
    return found == conditions.end() ? nullptr : &*found;
}

std::string Parameter::checked(std::string_view text) const
{
    switch (type) {
    case Type::Integer: {
        const auto value = toInteger(trimmed(text));
        if (!value)
            throw UsageError("--{} must be a whole number, not {}", name, inQuotes(text));
        checkRange(*this, double(*value), text);
        return std::to_string(*value);
    }
    case Type::Real: {
        const auto value = toQuantity(text, unit);
        if (!value || !std::isfinite(*value))
            throw UsageError("--{} must be a number such as 0.5 or 1e-6, not {}", name, inQuotes(text));
        checkRange(*this, *value, text);
        return fmt::format("{}", *value);
    }
    case Type::Switch:
        if (!isOneOf(text, {"true", "false"}))
            throw UsageError("--{} must be true or false, not {}", name, inQuotes(text));
        return toLower(text);
    case Type::OneOf:
        return checkedChoice(*this, text);
    case Type::ManyOf: {
        std::vector<std::string> names;
        for (const std::string_view piece : split(text, ","))
            if (std::string choice = checkedChoice(*this, piece); std::ranges::count(names, choice) == 0)
                names.push_back(std::move(choice));
        if (names.empty())
            throw UsageError("--{} needs at least one choice", name);
        return joined(names, ",");
    }
    case Type::Text:
        break;
    }
    if (!isFile)
        return std::string(text);
    if (std::ranges::count(choices, toLower(trimmed(text)), &Choice::name) > 0)
        return toLower(trimmed(text));
    // A recipe must mean the same files from any folder.
    std::vector<std::string> paths;
    for (const std::string_view path : split(text, ";"))
        paths.push_back(std::filesystem::absolute(path).lexically_normal().string());
    return joined(paths, ";");
}

std::string Parameter::shown(std::string_view text) const
{
    if (text.empty())
        return whenUnset;
    if (type == Type::Switch)
        return text == "true" ? "Yes" : "No";
    if (naming == Naming::Regions) {
        std::vector<std::string> names;
        for (const std::string_view region : split(text, ";"))
            names.emplace_back(region.substr(0, region.rfind(':')));
        return listed(names, 12);
    }
    if (const auto value = toNumber(text); value && !unit.empty())
        return withUnit(*value, unit, 12);
    std::vector<std::string> labels;
    for (const std::string_view piece :
         type == Type::ManyOf || isFile ? split(text, isFile ? ";" : ",") : std::vector{text}) {
        const auto choice = std::ranges::find(choices, piece, &Choice::name);
        labels.emplace_back(choice != choices.end() ? choice->label
                            : isFile                ? piece.substr(piece.rfind('/') + 1)
                                                    : piece);
    }
    return joined(labels, ", ");
}

Parameter& Describer::bind(Type type, Words words, std::string initial, Store store)
{
    m_bindings.push_back({{.type = type,
                           .name = std::move(words.name),
                           .label = std::move(words.label),
                           .help = std::move(words.help),
                           .initial = std::move(initial)},
                          std::move(store)});
    return m_bindings.back().parameter;
}

Parameter& Describer::add(std::int64_t& field, Words words)
{
    return bind(Type::Integer, std::move(words), std::to_string(field),
                [&field](const std::string& text) { field = *toInteger(text); });
}

Parameter& Describer::add(std::optional<std::int64_t>& field, Words words)
{
    return bind(Type::Integer, std::move(words), {}, [&field](const std::string& text) { field = toInteger(text); });
}

Parameter& Describer::add(double& field, Words words)
{
    return bind(Type::Real, std::move(words), fmt::format("{}", field),
                [&field](const std::string& text) { field = *toNumber(text); });
}

Parameter& Describer::add(std::optional<double>& field, Words words)
{
    return bind(Type::Real, std::move(words), {}, [&field](const std::string& text) { field = toNumber(text); });
}

Parameter& Describer::add(std::string& field, Words words)
{
    return bind(Type::Text, std::move(words), field, [&field](const std::string& text) { field = text; });
}

Parameter& Describer::add(bool& field, Words words)
{
    return bind(Type::Switch, std::move(words), field ? "true" : "false",
                [&field](const std::string& text) { field = text == "true"; });
}

Parameter& Describer::add(std::vector<std::string>& field, Words words, std::vector<Choice> choices)
{
    const auto store = [&field](const std::string& text) {
        const auto names = split(text, ",");
        field = std::vector<std::string>(names.begin(), names.end());
    };
    return bind(Type::ManyOf, std::move(words), joined(field, ","), store).proposing(std::move(choices));
}

Parameter& Describer::addChoice(std::optional<std::size_t> initial, Words words, std::vector<Choice> choices,
                                const std::function<void(std::size_t)>& store)
{
    const auto storeName = [choices, store](const std::string& text) {
        store(std::size_t(std::ranges::find(choices, text, &Choice::name) - choices.begin()));
    };
    Parameter& parameter = bind(Type::OneOf, std::move(words), initial ? choices.at(*initial).name : "", storeName);
    return parameter.proposing(std::move(choices));
}

std::vector<Parameter> Describer::parameters() const
{
    std::vector<Parameter> result;
    result.reserve(m_bindings.size());
    for (const Binding& binding : m_bindings)
        result.push_back(binding.parameter);
    return result;
}

void Describer::apply(const Settings& settings) const
{
    const Settings values = completed(parameters(), settings);
    for (const Binding& binding : m_bindings)
        if (const auto value = values.find(binding.parameter.name); value != values.end())
            binding.store(value->second);
}

Settings completed(const std::vector<Parameter>& parameters, const Settings& settings)
{
    Settings result;
    for (const Parameter& parameter : parameters) {
        if (const auto given = settings.find(parameter.name); given != settings.end())
            result[parameter.name] = parameter.checked(given->second);
        else if (parameter.isRequired())
            throw UsageError("--{0} is needed, as in --{0} {1}", parameter.name, parameter.suggestion);
        else if (!parameter.initial.empty())
            result[parameter.name] = parameter.initial;
    }
    return result;
}

Settings withoutDefaults(const std::vector<Parameter>& parameters, const Settings& settings)
{
    Settings result;
    for (const Parameter& parameter : parameters)
        if (const auto given = settings.find(parameter.name); given != settings.end())
            if (std::string value = parameter.checked(given->second); value != parameter.initial)
                result[parameter.name] = std::move(value);
    return result;
}

Settings withoutUnused(const std::vector<Parameter>& parameters, Settings settings)
{
    Settings all = completed(parameters, settings);
    all.insert(settings.begin(), settings.end());
    for (const Parameter& parameter : parameters)
        if (!parameter.appliesWith(all))
            settings.erase(parameter.name);
    return settings;
}

void refuseUnused(std::string_view name, const Phrase& reason)
{
    throw UsageError("--{} would do nothing, since {}", name, reason);
}

} // namespace spectau
