#include "pipeline/program_traits.h"

#include "analyses/graph/vertex_program.h"
#include "base/error.h"
#include "base/text.h"

namespace spectau::pipeline {

Settings traitsOfProgram(const Settings& parameters)
{
    const auto given = [&](const char* name) { return parameters.contains(name) ? parameters.at(name) : ""; };
    if (given("algorithm") != "program")
        return {};
    try {
        const auto program = graph::VertexProgram::of(given("program"), given("program-text"));
        const Settings assigned = graph::assignmentsIn(given("param"));
        std::vector<std::string> names;
        for (const graph::VertexProgram::Parameter& parameter : program.parameters)
            if (!assigned.contains(parameter.name))
                names.push_back(parameter.name);
        return {{"program-takes", joined(names, ",")}};
    } catch (const Error&) {
        return {}; // The run says what is wrong.
    }
}

} // namespace spectau::pipeline
