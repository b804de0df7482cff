#include "analyses/graph/vertex_program.h"

#include "base/error.h"
#include "base/text.h"
#include "kernels/embedded.h"

#include <algorithm>
#include <span>

namespace spectau::graph {
namespace {

/// What the compiler is told that the program is called, since its own name may hold anything.
constexpr std::string_view compiledName = "vertex-program.cl";

constexpr std::string_view nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool isIdentifier(std::string_view word)
{
    return !isDigit(word[0]) && word.find_first_not_of(nameCharacters) == word.npos;
}

/// Whether code without comments has this name, and not only as a part of a longer one.
bool usesName(std::string_view code, std::string_view name)
{
    for (std::size_t start = code.find_first_of(nameCharacters); start != code.npos;) {
        const std::size_t end = code.find_first_not_of(nameCharacters, start);
        if (code.substr(start, end - start) == name)
            return true;
        start = code.find_first_of(nameCharacters, end);
    }
    return false;
}

/// Adds names to a list. Returns what is wrong with them, if anything.
std::string declareNames(std::vector<std::string>& names, std::span<const std::string_view> words,
                         std::initializer_list<std::string_view> reserved)
{
    if (words.size() < 2 || !std::ranges::all_of(words, isIdentifier))
        return fmt::format("{} takes names of letters, digits and _. Write _ for any other character of a heading",
                           words[0]);
    for (const std::string_view name : words.subspan(1)) {
        if (std::ranges::count(reserved, name) + std::ranges::count(names, name) > 0)
            return fmt::format("there is a {} already", name);
        names.emplace_back(name);
    }
    return {};
}

/// Returns what is wrong with the words after `#pragma spectau`, if anything.
std::string declare(VertexProgram& program, std::span<const std::string_view> words)
{
    const std::string first = words.empty() ? "" : std::string(words[0]);
    if (first == "column")
        return declareNames(program.columns, words, {});
    if (first == "edgecolumn")
        return declareNames(program.edgeColumns, words, {"weight", "state"});
    if (first == "output")
        return declareNames(program.outputs, words, {"id", "value", "label"});
    if (first == "gather") {
        if (words.size() != 2 || !isOneOf(words[1], {"in", "out", "both"}))
            return "gather takes in, out or both";
        program.gather = toLower(words[1]);
    } else if (first == "reduce") {
        if (words.size() != 2 || !isOneOf(words[1], {"sum", "min", "max", "any", "custom"}))
            return "reduce takes sum, min, max, any or custom";
        program.reduce = toLower(words[1]);
    } else if (first == "param") {
        if ((words.size() != 3 && (words.size() != 4 || !toNumber(words[3]))) ||
            !isOneOf(words[1], {"real", "int", "vertex"}) || !isIdentifier(words[2]))
            return "param takes real, int or vertex, a name, and perhaps a number";
        if (words[2] == "n" || words[2] == "step" || words[2] == "total" ||
            std::ranges::count(program.parameters, words[2], &VertexProgram::Parameter::name) > 0)
            return fmt::format("there is a c->{} already", words[2]);
        program.parameters.push_back(
            {std::string(words[2]), toLower(words[1]), words.size() == 4 ? toNumber(words[3]) : std::nullopt});
    } else if (first == "uses") {
        for (const std::string_view word : words.subspan(1)) {
            if (!isOneOf(word, {"scatter", "settled", "priority", "total", "done"}))
                return "uses takes scatter, settled, priority, total and done";
            program.uses.insert(toLower(word));
        }
    } else if (words.size() == 1 && (first == "monotone" || first == "flood" || first == "edgestate")) {
        (first == "monotone" ? program.isMonotone : first == "flood" ? program.isFlood : program.hasEdgeState) = true;
    } else if (words.size() == 1 && first == "linear") {
        program.isLinear = true;
    } else {
        return "there are gather, reduce, param, column, edgecolumn, output, monotone, flood, linear, edgestate and "
               "uses";
    }
    return {};
}

/// With blanks in place of its comments, and the same lines.
std::string withoutComments(std::string text)
{
    for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
        const bool isBlock = text[at + 1] == '*';
        if (!isBlock && text[at + 1] != '/')
            continue;
        const std::size_t close = text.find(isBlock ? "*/" : "\n", at + 2);
        for (std::size_t i = at; i < (close == std::string::npos ? text.size() : close + (isBlock ? 2 : 0)); ++i)
            text[i] = text[i] == '\n' ? '\n' : ' ';
    }
    return text;
}

/// Where a name stands before a bracket, outside all braces.
std::size_t definitionOf(std::string_view code, std::string_view function)
{
    for (std::size_t at = code.find(function); at != code.npos; at = code.find(function, at + 1)) {
        const std::string_view before = code.substr(0, at);
        if (at > 0 && (isBlank(code[at - 1]) || code[at - 1] == '*') &&
            trimmed(code.substr(at + function.size())).starts_with('(') &&
            std::ranges::count(before, '{') == std::ranges::count(before, '}'))
            return at;
    }
    return code.npos;
}

/// A compiler would take such a call for that of a function which comes later.
void refuseUndeclaredColumns(const VertexProgram& program, std::string_view code)
{
    constexpr std::string_view prefix = "column_";
    for (std::size_t at = code.find(prefix); at != code.npos; at = code.find(prefix, at + 1)) {
        const std::size_t end = std::min(code.find_first_not_of(nameCharacters, at), code.size());
        const std::string_view call = code.substr(at, end - at);
        if (at > 0 && nameCharacters.find(code[at - 1]) == code.npos && trimmed(code.substr(end)).starts_with('(') &&
            std::ranges::count(program.columns, call.substr(prefix.size())) == 0 &&
            definitionOf(code, call) == code.npos && !contains(code, fmt::format("define {}", call)))
            throw InputError("{}, line {}: {} needs the line '#pragma spectau column {}'", program.name,
                             1 + std::ranges::count(code.substr(0, at), '\n'), call, call.substr(prefix.size()));
    }
}

} // namespace

VertexProgram VertexProgram::parse(std::string name, std::string text)
{
    if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    VertexProgram program{std::move(name), std::move(text)};
    const std::string code = withoutComments(program.text);
    const auto lineAt = [&](const char* place) { return 1 + std::count(code.data(), place, '\n'); };
    for (const std::string_view line : split(code, "\n")) {
        const std::vector<std::string_view> words = split(line.substr(1), " \t,");
        if (line[0] != '#' || words.size() < 2 || words[0] != "pragma" || words[1] != "spectau")
            continue;
        if (const std::string fault = declare(program, std::span(words).subspan(2)); !fault.empty())
            throw InputError("{}, line {}: {} is not understood; {}", program.name, lineAt(line.data()), inQuotes(line),
                             fault);
    }
    if (program.reduce.empty())
        throw InputError("{}: it needs a line such as '#pragma spectau reduce sum'", program.name);
    if (program.isLinear && (program.reduce != "sum" || program.hasEdgeState))
        throw InputError("{}: a linear program must have 'reduce sum', and no edge state", program.name);
    if ((program.isLinear || program.isFlood) && !program.edgeColumns.empty())
        throw InputError("{}: a program that reads columns of the edges cannot be linear or a flood", program.name);
    // One that the engine never calls would give a wrong answer without a word.
    for (const char* function : {"scatter", "settled", "priority", "total", "done"})
        if (const std::size_t at = definitionOf(code, function); at != code.npos && !program.uses.contains(function))
            throw InputError("{0}, line {1}: {2} would never be called; add '#pragma spectau uses {2}'", program.name,
                             lineAt(code.data() + at), function);
    refuseUndeclaredColumns(program, code);
    program.canStay = usesName(code, "STAY");
    for (const char* type : {"double", "double2", "double3", "double4", "double8", "double16"})
        program.namesDoubles |= usesName(code, type);
    if (program.isFlood) {
        program.isMonotone = true;
        program.gather = "both";
    }
    return program;
}

VertexProgram VertexProgram::builtIn(const std::string& name)
{
    VertexProgram program =
        parse(name + ".cl", std::string(embeddedSource(fmt::format("resources/programs/{}.cl", name))));
    program.isBuiltIn = true;
    return program;
}

std::vector<Choice> VertexProgram::builtIns()
{
    return {{"widest-path", "Widest path"},
            {"bfs", "Hops (BFS)"},
            {"sssp", "Shortest paths"},
            {"components", "Components"},
            {"pagerank", "PageRank"},
            {"eigenvector", "Eigenvector centrality"},
            {"diffusion", "Diffusion of a column"},
            {"cascade", "Cascade, with edge state"}};
}

VertexProgram VertexProgram::of(const std::string& file, const std::string& text)
{
    if (!text.empty())
        return parse(file.empty() ? "program.cl" : file.substr(file.rfind('/') + 1), text);
    if (std::ranges::count(builtIns(), file, &Choice::name) == 0)
        throw UsageError("a vertex program is needed").withRemedy("name its file with --program");
    return builtIn(file);
}

bool VertexProgram::isFreeToReorder() const
{
    return isMonotone && isOneOf(reduce, {"min", "max", "any"}) && !uses.contains("scatter") && !hasEdgeState;
}

device::Source VertexProgram::source(bool usesDoubles) const
{
    std::string fields;
    std::string loads;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        fields +=
            fmt::format("{} {}; ", parameters[i].type == "vertex" ? "uint" : parameters[i].type, parameters[i].name);
        loads += fmt::format("(gasTarget).{} = {}OfFloat64(gasValues[{}]); ", parameters[i].name,
                             parameters[i].type == "real" ? "term" : "whole", i);
    }
    // The columns follow the parameters.
    std::string readers;
    for (std::size_t i = 0; i < columns.size(); ++i)
        readers += fmt::format("#define column_{}(c, id) termOfFloat64((c)->gasColumns[{}ul * (c)->n + (id)])\n",
                               columns[i], i);
    std::string edgeFields;
    std::string edgeLoads;
    for (std::size_t i = 0; i < edgeColumns.size(); ++i) {
        edgeFields += fmt::format("real {}; ", edgeColumns[i]);
        edgeLoads += fmt::format("(gasTarget).{} = termOfFloat64(gasValues[{}]); ", edgeColumns[i], i);
    }
    std::string outputFields;
    for (std::size_t i = 0; i < outputs.size(); ++i)
        outputFields += fmt::format("gasWhich == {} ? (real)(gasState).{} : ", i + 1, outputs[i]);
    device::Source source{{"graph/contract.cl", "graph/queue_*.cl", "graph/vertices.cl", "graph/steps_*.cl",
                           "graph/engine.cl", "graph/flood.cl", "graph/relax.cl"},
                          {{"GAS_GATHER_OUT", gather == "out"},
                           {"GAS_GATHER_BOTH", gather == "both"},
                           {"GAS_REDUCE_" + toUpper(reduce), 1},
                           {"GAS_EDGE_STATE", hasEdgeState},
                           {"GAS_PARAMETERS", parameters.size()},
                           {"GAS_COLUMNS", columns.size()},
                           {"GAS_EDGE_COLUMNS", edgeColumns.size()},
                           {"GAS_LINEAR", isLinear},
                           {"GAS_MAY_PUSH", isFreeToReorder()},
                           {"GAS_FLOOD", isFlood && isFreeToReorder()}}};
    for (const std::string& function : uses)
        source.constants["GAS_USES_" + toUpper(function)] = 1;
    source.inserted =
        fmt::format("#define GAS_PARAMETER_FIELDS {}\n#define GAS_LOAD_PARAMETERS(gasTarget, gasValues) {}\n"
                    "#define GAS_EDGE_FIELDS {}\n#define GAS_LOAD_EDGE(gasTarget, gasValues) {}\n"
                    "#define GAS_OUTPUT(gasState, gasWhich) ({} value(&(gasState)))\n"
                    "{}GAS_DECLARE_TYPES\n#line 1 \"{}\"\n{}\n",
                    fields, loads, edgeFields, edgeLoads, outputFields, readers, compiledName, text);
    source.usesDoubles = usesDoubles;
    return source;
}

bool VertexProgram::hasErrorInSource(std::string_view log)
{
    return std::ranges::any_of(split(log, "\n"), [](std::string_view line) {
        return contains(line, "error") && (contains(line, compiledName) || contains(line, "graph/"));
    });
}

std::string VertexProgram::explained(std::string_view log) const
{
    std::vector<std::string> own;
    for (const std::string_view line : split(log, "\n")) {
        const std::size_t at = line.find(compiledName);
        if (at == line.npos || !contains(line, "error"))
            continue;
        // "FILE:3:5: error: what" by Clang, "error: FILE:3:5: what" by PoCL, "FILE(3): error: what" by others.
        std::string_view rest = line.substr(at + compiledName.size() + 1);
        const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
        rest = rest.substr(std::min(rest.size(), rest.find(": ")));
        for (const std::string_view start : {": ", "error: "})
            rest.remove_prefix(rest.starts_with(start) ? start.size() : 0);
        own.push_back(fmt::format("{}, line {}: {}", name, number, rest));
    }
    own.resize(std::min<std::size_t>(own.size(), 5));
    if (!own.empty())
        return joined(own, "\n");

    // The engine's own text has failed, so the program lacks something or has it in another form.
    const std::string code = withoutComments(text);
    std::vector<std::string> needed{"identity", "init", "gather", "apply", "value"};
    needed.insert(needed.end(), uses.begin(), uses.end());
    if (reduce == "custom")
        needed.emplace_back("combine");
    std::erase_if(needed, [&](const std::string& function) { return definitionOf(code, function) != code.npos; });
    if (std::ranges::count(code, '{') != std::ranges::count(code, '}'))
        return fmt::format("{}, line {}: a brace is not closed", name, 1 + std::ranges::count(trimmed(code), '\n'));
    if (!needed.empty())
        return fmt::format("{}: it must define {}", name, listed(needed, 10));
    for (const std::string& output : outputs)
        if (contains(log, fmt::format("'{}'", output)) || !usesName(code.substr(code.find('{')), output))
            return fmt::format("{}: its output {} must be a number in its Vertex", name, inQuotes(output));
    std::vector<std::string_view> lines = split(log, "\n");
    std::erase_if(lines, [](std::string_view line) { return !contains(line, "error"); });
    const std::string_view first = lines.empty() ? log : lines[0];
    return fmt::format("{}: a type or a function is not as the contract has it: {}", name,
                       trimmed(first.substr(first.find(": ", first.find(".cl")) + 1)));
}

Settings assignmentsIn(std::string_view text)
{
    Settings values;
    for (const std::string_view assignment : split(text, ";")) {
        const std::size_t sign = assignment.find('=');
        if (sign == assignment.npos)
            throw UsageError("--param takes NAME=VALUE, not {}", inQuotes(assignment));
        values[std::string(trimmed(assignment.substr(0, sign)))] = trimmed(assignment.substr(sign + 1));
    }
    return values;
}

} // namespace spectau::graph
