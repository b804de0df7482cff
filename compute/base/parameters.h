#pragma once

#include "base/message.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spectau {

/// Parameter values by name, as they are typed after a flag: {"rank", "3"}. A switch that is on is "true".
using Settings = std::map<std::string, std::string, std::less<>>;

struct Choice {
    std::string name;  ///< What flags and saved files hold.
    std::string label; ///< What the window and reports show.
};

/// One parameter, described once. Flags, forms, checks, result.json and reports are all made from this.
struct Parameter {
    enum class Type : std::uint8_t { Integer, Real, Text, Switch, OneOf, ManyOf };
    /// What its text names, so that a form can offer those. Clocks may be several, with commas between.
    /// Regions are no field of a form: the window gives those that are drawn on the image.
    enum class Naming : std::uint8_t {
        Nothing,
        RowAnnotation,
        ColumnAnnotation,
        ColumnGroup,
        SampleAnnotation,
        Comparison,
        Clocks,
        Colour,
        Regions
    };

    /// Another setting, or a trait of the data such as "kind" or "format", on which a parameter's effect depends.
    struct Condition {
        std::string other;
        std::vector<std::string> values; ///< It has one of these. With none listed, it only has to be set.
        Settings alternatives = {};      ///< Any of these settings meets it too; an empty one with any value.
    };

    Type type = Type::Text;
    std::string name;
    std::string label;
    std::string help;
    std::string unit;
    std::string initial;         ///< The default; empty when there is none, or when it depends on the data.
    std::string whenUnset;       ///< What leaving it empty means, in a word or two.
    std::string suggestion;      ///< What a form starts with, where the command line demands a value.
    std::vector<Choice> choices; ///< For Text, mere proposals.
    double minimum = -std::numeric_limits<double>::max();
    double maximum = std::numeric_limits<double>::max();
    bool exclusive = false; ///< The limits themselves are not allowed.
    bool isAdvanced = false;
    bool isCode = false;      ///< Its text is a program: forms and lists leave it out, and running it needs consent.
    bool accumulates = false; ///< A repeated flag adds to it, after a ;
    bool isFile = false;      ///< Its text names files, with ; between them, unless it is one of the choices.
    std::string codeFile;     ///< For a program's text: the parameter that names its file, or a built-in program.
    bool isContinued =
        false;            ///< It names a saved result that a run goes on from, and whose place the new one may take.
    std::string opposite; ///< A switch that turning this one on turns off.
    std::vector<Condition> conditions; ///< It has an effect only while all of these hold.
    Naming naming = Naming::Nothing;

    Parameter& range(double least, double most);
    Parameter& between(double below, double above);
    Parameter& in(std::string unitSymbol);
    Parameter& required(std::string suggested);
    Parameter& unset(std::string meaning);
    Parameter& proposing(std::vector<Choice> proposals);
    Parameter& advanced();
    Parameter& file();
    Parameter& codeFrom(std::string fileParameter);
    Parameter& onlyWith(std::string other, std::vector<std::string> values = {}, Settings alternatives = {});

    [[nodiscard]] bool isRequired() const { return !suggestion.empty(); }
    /// The first condition that the settings break, or null. A condition on the value of one that they lack holds.
    [[nodiscard]] const Condition* unmetBy(const Settings& settings) const;
    [[nodiscard]] bool appliesWith(const Settings& settings) const { return !unmetBy(settings); }

    /// The value in its plain form ("10 MHz" gives "10000000"). Throws UsageError if it is not a valid value.
    [[nodiscard]] std::string checked(std::string_view text) const;

    /// A valid value as a person reads it: a choice's label, a number with its unit.
    [[nodiscard]] std::string shown(std::string_view text) const;
};

/// Binds the members of a parameter struct to their descriptions. Such a struct has `void describe(Describer&)`.
class Describer {
public:
    struct Words {
        std::string name, label, help;
    };

    Parameter& add(std::int64_t& field, Words words);
    Parameter& add(std::optional<std::int64_t>& field, Words words);
    Parameter& add(double& field, Words words);
    Parameter& add(std::optional<double>& field, Words words);
    Parameter& add(std::string& field, Words words);
    Parameter& add(bool& field, Words words);
    Parameter& add(std::vector<std::string>& field, Words words, std::vector<Choice> choices);

    /// The choices are listed in the order of the enumerators.
    template <typename Enum>
    Parameter& add(Enum& field, Words words, std::vector<Choice> choices)
    {
        return addChoice(std::size_t(field), std::move(words), std::move(choices),
                         [&field](std::size_t index) { field = Enum(index); });
    }

    template <typename Enum>
    Parameter& add(std::optional<Enum>& field, Words words, std::vector<Choice> choices)
    {
        return addChoice(std::nullopt, std::move(words), std::move(choices),
                         [&field](std::size_t index) { field = Enum(index); });
    }

    [[nodiscard]] std::vector<Parameter> parameters() const;

    /// Sets the bound members. Names that are not described here are passed over. Throws UsageError.
    void apply(const Settings& settings) const;

private:
    using Store = std::function<void(const std::string&)>;
    struct Binding {
        Parameter parameter;
        Store store;
    };

    Parameter& bind(Parameter::Type type, Words words, std::string initial, Store store);
    Parameter& addChoice(std::optional<std::size_t> initial, Words words, std::vector<Choice> choices,
                         const std::function<void(std::size_t)>& store);

    std::deque<Binding> m_bindings;
};

template <typename Struct>
[[nodiscard]] std::vector<Parameter> parametersOf()
{
    Struct values;
    Describer describer;
    values.describe(describer);
    return describer.parameters();
}

template <typename Struct>
[[nodiscard]] Struct parsed(const Settings& settings)
{
    Struct values;
    Describer describer;
    values.describe(describer);
    describer.apply(settings);
    return values;
}

/// The settings that belong to these parameters, checked, in plain form, and with the defaults filled in.
[[nodiscard]] Settings completed(const std::vector<Parameter>& parameters, const Settings& settings);

/// The same, but only those that are given and differ from their defaults.
[[nodiscard]] Settings withoutDefaults(const std::vector<Parameter>& parameters, const Settings& settings);

/// The settings, but for those that have no effect beside the others.
[[nodiscard]] Settings withoutUnused(const std::vector<Parameter>& parameters, Settings settings);

/// Throws the UsageError for a flag that would do nothing. `reason` follows the words "would do nothing, since".
[[noreturn]] void refuseUnused(std::string_view name, const Phrase& reason);

} // namespace spectau
