#include "project/report_options.h"

#include <fmt/core.h>

namespace spectau::project {
namespace {

// No figure has such a name.
constexpr const char* reportScope = "of the report";
constexpr const char* fieldsScope = "of the sheet";

} // namespace

const Parameter& sectionsParameter()
{
    static const Parameter parameter{
        .type = Parameter::Type::ManyOf,
        .name = "sections",
        .label = "Sections",
        .help = "What the report has; by default all but repeat, which names paths and devices",
        .initial = "summary,messages,figure,methods,figures,tables,settings",
        .choices = {{"summary", "Summary"},
                    {"messages", "Warnings and assumptions"},
                    {"figure", "The main figure"},
                    {"methods", "Methods"},
                    {"figures", "Further figures"},
                    {"tables", "Tables"},
                    {"settings", "Input and settings"},
                    {"repeat", "How to repeat it: paths, devices and the command"}}};
    return parameter;
}

std::string sectionsIn(const FigureOverrides& overrides)
{
    const auto part = overrides.find(reportScope);
    return part != overrides.end() && part->second.contains("sections") ? part->second.at("sections")
                                                                        : sectionsParameter().initial;
}

void setSections(FigureOverrides& overrides, const std::string& sections)
{
    overrides[reportScope]["sections"] = sections;
}

std::vector<Field> fieldsIn(const FigureOverrides& overrides)
{
    const auto part = overrides.find(fieldsScope);
    Settings settings = part == overrides.end() ? Settings() : part->second;
    std::vector<Field> fields;
    for (int number = 1; settings.contains(fmt::format("name {}", number)); ++number)
        fields.push_back({settings[fmt::format("name {}", number)], settings[fmt::format("value {}", number)]});
    return fields;
}

void setFields(FigureOverrides& overrides, const std::vector<Field>& fields)
{
    overrides.erase(fieldsScope);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        overrides[fieldsScope][fmt::format("name {}", i + 1)] = fields[i].name;
        overrides[fieldsScope][fmt::format("value {}", i + 1)] = fields[i].value;
    }
}

} // namespace spectau::project
