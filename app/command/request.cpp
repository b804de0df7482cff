#include "command/request.h"

#include "base/text.h"
#include "catalog/catalog.h"

#include <CLI/CLI.hpp>

namespace spectau::command {
namespace {

std::string placeholderOf(const Parameter& parameter)
{
    using Type = Parameter::Type;
    std::vector<std::string> names;
    names.reserve(parameter.choices.size());
    for (const Choice& choice : parameter.choices)
        names.push_back(choice.name);
    if (parameter.type == Type::OneOf || parameter.type == Type::ManyOf)
        return joined(names, parameter.type == Type::OneOf ? "|" : ",");
    if (!parameter.unit.empty())
        return parameter.unit == "s" ? "SECONDS" : raised(parameter.unit);
    return parameter.type == Type::Integer ? "N" : parameter.type == Type::Real ? "X" : "TEXT";
}

void addFlags(CLI::App& command, const std::string& group, const std::vector<Parameter>& parameters, Settings& settings)
{
    for (const Parameter& parameter : parameters) {
        const std::string& name = parameter.name;
        if (parameter.type == Parameter::Type::Switch) {
            const auto set = [&settings, name, opposite = parameter.opposite] {
                settings.erase(opposite);
                settings[name] = "true";
            };
            command.add_flag_callback("--" + name, set, parameter.help)->group(group)->trigger_on_parse();
            continue;
        }
        const std::string note = parameter.isRequired()      ? " (required)"
                                 : parameter.initial.empty() ? ""
                                                             : " (default: " + parameter.initial + ")";
        command
            .add_option_function<std::string>(
                "--" + name, [&settings, name](const std::string& value) { settings[name] = value; },
                parameter.help + note)
            ->type_name(placeholderOf(parameter))
            ->group(group);
    }
}

void addPath(CLI::App& command, const std::string& name, std::filesystem::path& path, const std::string& placeholder,
             const std::string& help)
{
    CLI::Option* option = command.add_option_function<std::string>(
        name, [&path](const std::string& value) { path = value; }, help);
    if (name.starts_with("--"))
        option->type_name(placeholder)->group("Output");
    else
        option->type_name("")->required()->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

/// What `info` and every analysis have.
void addFileFlags(CLI::App& command, Request& request, const std::vector<Kind>& kinds)
{
    addPath(command, "FILE", request.recipe.input.path, "", "The data; it may be gzipped");
    std::vector<Parameter> reading = parametersOf<io::ReadOptions>();
    addFlags(command, "Reading the file", reading, request.recipe.input.options);
    // Flags for other kinds of data are accepted, so that a script can pass the same ones everywhere, but not shown.
    for (const Parameter& parameter : reading)
        if (!kinds.empty() && std::ranges::none_of(kinds, [&](Kind kind) {
                return parameter.appliesWith({{"kind", std::string(nameOf(kind))}});
            }))
            command.get_option("--" + parameter.name)->group("");
    addPath(command, "--out", request.out, "DIR", "Write result.json and the tables there");
    command.add_flag("--json", request.json, "Print result.json, and nothing else")->group("Output");
}

void addAnalysis(CLI::App& program, const Analysis& analysis, Request& request)
{
    CLI::App& command = *program.add_subcommand(analysis.name, analysis.title)->footer(analysis.method);
    addFlags(command, "Analysis", analysis.parameters, request.recipe.parameters);
    addFlags(command, "Preparing the data", catalog::stepParameters(analysis.kinds), request.recipe.steps);
    addFileFlags(command, request, analysis.kinds);
    addPath(command, "--plot", request.plot, "FILE", "Write the main figure, as .png, .svg or .pdf");
    addPath(command, "--report", request.report, "FILE", "Write a report, as .html or .pdf");
    addFlags(command, "Devices", parametersOf<device::TeamOptions>(), request.team);
    // A script may give these to every analysis, iterative or not.
    for (const char* flag : {"--iterations", "--tolerance", "--seed"})
        if (!command.get_option_no_throw(flag))
            command.add_option(flag)->group("");
}

void checkEnding(const std::filesystem::path& path, std::string_view flag,
                 std::initializer_list<std::string_view> endings)
{
    if (!path.empty() && !isOneOf(path.extension().string(), endings))
        throw UsageError("{} needs a file that ends in {}, not {}", flag,
                         joined({endings.begin(), endings.end()}, " or "), inQuotes(path.filename().string()));
}

} // namespace

std::optional<Request> parseArguments(const std::vector<std::string>& arguments, std::ostream& out)
{
    Request request;
    CLI::App program("Spectral and timing analysis on OpenCL devices, with no display.", "spectau-cli");
    program.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    program.set_version_flag("--version", fmt::format("spectau-cli {}", system::version()));
    program.require_subcommand(0, 1);
    program.add_subcommand("devices", "List the OpenCL devices");
    addPath(*program.add_subcommand("examples", "Write four synthetic example files"), "DIR", request.recipe.input.path,
            "", "Where to write them");
    addFileFlags(*program.add_subcommand("info", "Say what a file holds"), request, {});
    for (const Analysis& analysis : catalog::analyses())
        addAnalysis(program, analysis, request);
    program.footer("'spectau-cli COMMAND --help' lists a command's flags.");

    try {
        program.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& shown) {
        program.exit(shown, out);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        if (program.get_subcommands().empty() && !arguments.empty())
            throw UsageError("{} is not a command; 'spectau-cli --help' lists them", inQuotes(arguments[0]));
        throw UsageError("{}; see 'spectau-cli {} --help'", error.what(), program.get_subcommands().at(0)->get_name());
    }
    if (program.get_subcommands().empty())
        throw UsageError("a command is needed; 'spectau-cli --help' lists them");
    request.command = request.recipe.analysis = program.get_subcommands()[0]->get_name();
    checkEnding(request.plot, "--plot", {".png", ".svg", ".pdf"});
    checkEnding(request.report, "--report", {".html", ".pdf"});
    return request;
}

} // namespace spectau::command
