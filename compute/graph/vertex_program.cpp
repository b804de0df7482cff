#include "graph/vertex_program.h"

#include "base/error.h"
#include "base/text.h"
#include "kernels/embedded.h"

#include <algorithm>
#include <span>

namespace spectau::graph {
namespace {

/// Returns false if the words after `#pragma spectau` make no sense.
bool declare(VertexProgram& program, std::span<const std::string_view> words)
{
    const auto is = [&](std::string_view first, std::size_t count) {
        return words.size() == count && words[0] == first;
    };
    if (is("gather", 2) && isOneOf(words[1], {"in", "out", "both"})) {
        program.gather = lowered(words[1]);
    } else if (is("reduce", 2) && isOneOf(words[1], {"sum", "min", "max", "any", "custom"})) {
        program.reduce = lowered(words[1]);
    } else if (is("monotone", 1)) {
        program.isMonotone = true;
    } else if ((is("param", 3) || (is("param", 4) && toNumber(words[3]))) &&
               isOneOf(words[1], {"real", "int", "vertex"})) {
        program.parameters.push_back({std::string(words[2]), lowered(words[1]) == "vertex" ? "uint" : lowered(words[1]),
                                      words.size() == 4 ? toNumber(words[3]) : std::nullopt});
    } else if (words.size() > 1 && words[0] == "uses") {
        for (const std::string_view word : words.subspan(1)) {
            if (!isOneOf(word, {"scatter", "settled", "total", "done"}))
                return false;
            program.uses.insert(lowered(word));
        }
    } else {
        return false;
    }
    return true;
}

} // namespace

VertexProgram VertexProgram::parse(std::string name, std::string text)
{
    VertexProgram program{std::move(name), std::move(text)};
    const std::string_view all = program.text;
    for (const std::string_view line : split(all, "\n")) {
        const std::vector<std::string_view> words = split(line.substr(0, line.find("//")), " \t");
        if (words.size() >= 2 && words[0] == "#pragma" && words[1] == "spectau" &&
            !declare(program, std::span(words).subspan(2)))
            throw InputError("{}, line {}: {} is not understood", program.name,
                             1 + std::count(all.data(), line.data(), '\n'), inQuotes(line));
    }
    if (program.reduce.empty())
        throw InputError("{}: it needs a line such as '#pragma spectau reduce sum'", program.name);
    return program;
}

VertexProgram VertexProgram::builtIn(const std::string& name)
{
    return parse(name + ".cl", std::string(embeddedSource(fmt::format("resources/programs/{}.cl", name))));
}

device::Source VertexProgram::source() const
{
    std::string fields;
    std::string loads;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        fields += fmt::format("{} {}; ", parameters[i].type, parameters[i].name);
        loads += fmt::format("context.{} = values[{}]; ", parameters[i].name, i);
    }
    device::Source source{{"graph/contract.cl", "graph/engine.cl", "graph/steps_*.cl"},
                          {{"GATHER_OUT", gather == "out"}, {"REDUCE_" + raised(reduce), 1}}};
    for (const std::string& function : uses)
        source.constants["USES_" + raised(function)] = 1;
    source.inserted = fmt::format("#define PARAMETER_FIELDS {}\n#define LOAD_PARAMETERS(context, values) {}\n"
                                  "DECLARE_CONTEXT\n#line 1 \"{}\"\n{}\n",
                                  fields, loads, name, text);
    return source;
}

} // namespace spectau::graph
