#include "command/request.h"

#include "analyses/clock/generator.h"
#include "base/text.h"
#include "pipeline/catalog.h"
#include "project/project.h"

#include <CLI/CLI.hpp>

#include <set>

namespace spectau::command {
namespace {

constexpr std::string_view feedFlag = "--feed";

std::string placeholderOf(const Parameter& parameter)
{
    using Type = Parameter::Type;
    std::vector<std::string> names;
    names.reserve(parameter.choices.size());
    for (const Choice& choice : parameter.choices)
        names.push_back(choice.name);
    if (parameter.type == Type::OneOf || parameter.type == Type::ManyOf)
        return joined(names, parameter.type == Type::OneOf ? "|" : ",");
    if (parameter.isFile)
        return names.empty() ? "FILE" : "NAME|FILE";
    if (!parameter.unit.empty())
        return parameter.unit == "s" ? "SECONDS" : toUpper(parameter.unit);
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
                "--" + name,
                [&settings, name, adds = parameter.accumulates](const std::string& value) {
                    std::string& held = settings[name];
                    held = adds && !held.empty() ? held + "; " + value : value;
                },
                parameter.help + note)
            ->type_name(placeholderOf(parameter))
            ->group(group)
            ->trigger_on_parse();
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

void addOutputFlags(CLI::App& command, Request& request, const std::string& outHelp, const std::string& jsonHelp)
{
    addPath(command, "--out", request.out, "DIR", outHelp);
    command.add_flag("--json", request.json, jsonHelp)->group("Output");
}

void addOutputFlags(CLI::App& command, Request& request)
{
    addOutputFlags(command, request, "Write result.json and the tables there", "Print result.json, and nothing else");
}

/// How plots, reports and sheets look.
void addLayoutFlags(CLI::App& command, Request& request)
{
    const auto add = [&](const std::string& name, const std::string& placeholder, const std::string& help,
                         const std::function<void(const std::string&)>& take) {
        command.add_option_function<std::string>(name, take, help)
            ->type_name(placeholder)
            ->group("Output")
            ->trigger_on_parse();
    };
    add("--plot-width", "MM",
        "Lay the plot out for print, with text of 7 pt: 89 for a journal's column, 183 for its page",
        [&request](const std::string& text) {
            const Parameter width{.type = Parameter::Type::Real, .name = "plot-width", .minimum = 40, .maximum = 600};
            request.plotWidth = toNumber(width.checked(text));
        });
    add("--style", "NAME=VALUE",
        "Sets one of the controls that stand above the plot in the window, as in colour=degree; it may be repeated",
        [&request](const std::string& text) {
            const std::size_t sign = text.find('=');
            if (sign == std::string::npos)
                throw UsageError("--style must be NAME=VALUE, not {}", inQuotes(text));
            request.style[std::string(trimmed(text.substr(0, sign)))] = trimmed(text.substr(sign + 1));
        });
    const Parameter& sections = project::sectionsParameter();
    add("--" + sections.name, placeholderOf(sections), sections.help,
        [&](const std::string& text) { request.sections = sections.checked(text); });
    add("--field", "NAME=VALUE", "A line for the head of the sheet and the report; it may be repeated",
        [&request](const std::string& text) {
            const std::size_t sign = text.find('=');
            if (sign == std::string::npos || trimmed(text.substr(0, sign)).empty())
                throw UsageError("--field must be NAME=VALUE, not {}", inQuotes(text));
            request.fields.push_back(
                {std::string(trimmed(text.substr(0, sign))), std::string(trimmed(text.substr(sign + 1)))});
        });
}

void addFileFlags(CLI::App& command, Request& request, const std::vector<Kind>& kinds)
{
    addPath(command, "FILE", request.source.path, "",
            "The data; it may be compressed, or alone in a zip or tar archive");
    std::vector<Parameter> reading = parametersOf<io::ReadOptions>();
    addFlags(command, "Reading the file", reading, request.source.options);
    // Flags for other kinds of data are not shown, but are known, so that their refusal can say what they are for.
    for (const Parameter& parameter : reading)
        if (!kinds.empty() && std::ranges::none_of(kinds, [&](Kind kind) {
                return parameter.appliesWith({{"kind", std::string(nameOf(kind))}});
            }))
            command.get_option("--" + parameter.name)->group("");
}

void addExportFlags(CLI::App& command, const Analysis& analysis, Request& request)
{
    for (const pipeline::Export* each : catalog::exportsOf(analysis)) {
        const auto set = [&request, each](const std::string& path) { request.exports[each] = path; };
        command
            .add_option_function<std::string>(each->flag(), set,
                                              each->help + ": " + io::endingsInWords(each->fileTypes))
            ->type_name("FILE")
            ->group("Output");
    }
}

void addPassFlag(CLI::App& command, Request& request)
{
    command
        .add_flag("--require-pass", request.requiresPass,
                  "End with status 4 unless the verdict of a mask or a limit is a pass")
        ->group("Output");
}

void addBenchFlags(CLI::App& command, Request& request)
{
    command
        .add_flag("--follow", request.follows,
                  "Run again whenever the file has grown, until interrupted. FILE may also be a serial port or a pipe, "
                  "or - for the standard input")
        ->group("Output");
    addPath(command, "--record-to", request.recording, "FILE",
            "The new file in which the readings of a port or a pipe are kept; by default one in this folder, named by "
            "the time");
    command.add_option("--baud", request.baud, "The speed of a serial port; by default it stays as it is")
        ->type_name("N")
        ->group("Output");
    addPassFlag(command, request);
}

/// What the flags of one analysis gather in while they are parsed.
struct Pending {
    pipeline::Invocation invocation;
    Settings stepFlags; ///< Since the last --then.

    void endSteps() { invocation.stepFlags.push_back(std::exchange(stepFlags, {})); }
};

void addAnalysis(CLI::App& program, const Analysis& analysis, Request& request, Pending& pending)
{
    CLI::App& command = *program.add_subcommand(analysis.name, analysis.title)->footer(analysis.method);
    addFlags(command, "Analysis", analysis.parameters, pending.invocation.parameters);
    command
        .add_flag("--" + pipeline::suggestedFlag().name, pending.invocation.takesProposal,
                  pipeline::suggestedFlag().help)
        ->group("Preparing the data");
    addFlags(command, "Preparing the data", catalog::stepParametersFor(analysis), pending.stepFlags);
    command
        .add_flag_callback(
            "--then", [&] { pending.endSteps(); }, "Apply the steps before this first, and then those after it")
        ->group("Preparing the data")
        ->trigger_on_parse();
    if (request.chain.empty())
        addFileFlags(command, request, analysis.kinds);
    addOutputFlags(command, request);
    addPath(command, "--plot", request.plot, "FILE", "Write the main figure, as .png, .svg or .pdf");
    addPath(command, "--report", request.report, "FILE", "Write a report, as .html or .pdf");
    addPath(command, "--sheet", request.sheet, "FILE",
            "Write one page with the figure, the key numbers and any verdict, as .pdf");
    addLayoutFlags(command, request);
    addPath(command, "--save-project", request.project, "FILE",
            "Write a .spectau project with the result and its recipe");
    addExportFlags(command, analysis, request);
    if (analysis.kinds == std::vector{Kind::Clock})
        addBenchFlags(command, request);
    command.add_flag("--embed", request.embeds, "Put a copy of every file that is read into that project")
        ->group("Output");
    command
        .add_option(
            std::string(feedFlag),
            "Hand this table of the result to the analysis that follows, as in: --feed scores cluster --clusters 4")
        ->type_name("TABLE")
        ->group("Output");
    addFlags(command, "Devices", parametersOf<device::DeviceOptions>(), request.deviceOptions);
    // A script may give these to every analysis, iterative or not.
    for (const char* flag : {"--iterations", "--tolerance", "--seed"})
        if (!command.get_option_no_throw(flag))
            command.add_option(flag)->group("");
}

void addRun(CLI::App& program, Request& request)
{
    CLI::App& command = *program.add_subcommand("run", "Compute the results of a project again");
    addPath(command, "PROJECT", request.source.path, "", "A .spectau file");
    command
        .add_option_function<std::vector<std::string>>(
            "--input",
            [&](const std::vector<std::string>& files) { request.inputs.assign(files.begin(), files.end()); },
            "Apply the recipes to each of these files, and write summary.csv")
        ->type_name("FILE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    command.add_flag("--allow-programs", request.allowsPrograms,
                     "Run the vertex programs that the project holds. They are code: allow only what you trust");
    addOutputFlags(command, request, "Write the results to DIR/1, DIR/2...; with --input, to DIR/<file name>/1...",
                   "Print a list of every result.json, and nothing else");
    addPath(command, "--plot", request.plot, "NAME",
            "Write each result's main figure into its folder, as .png, .svg or .pdf");
    addPath(command, "--report", request.report, "FILE",
            "Write a report on all results, as .html or .pdf; with --input, one into each file's folder");
    addPath(command, "--sheet", request.sheet, "NAME", "Write each result's one-page sheet into its folder, as .pdf");
    addLayoutFlags(command, request);
    addPassFlag(command, request);
    addFlags(command, "Devices", parametersOf<device::DeviceOptions>(), request.deviceOptions);
}

void addNoise(CLI::App& program, Request& request)
{
    CLI::App& command = *program.add_subcommand("noise", "Generate a clock record with power-law noise");
    addPath(command, "FILE", request.source.path, "",
            "Where to write its phase: .txt or .csv, .dat for Stable32, or .npy");
    addFlags(command, "Noise", parametersOf<clock::NoiseParameters>(), request.noise);
}

void checkEnding(const std::filesystem::path& path, std::string_view flag,
                 std::initializer_list<std::string_view> endings)
{
    if (!path.empty() && !isOneOf(path.extension().string(), endings))
        throw UsageError("{} needs a file that ends in {}, not {}", flag,
                         joined({endings.begin(), endings.end()}, " or "), inQuotes(path.filename().string()));
}

void check(const Request& request)
{
    checkEnding(request.plot, "--plot", {".png", ".svg", ".pdf"});
    checkEnding(request.report, "--report", {".html", ".pdf"});
    checkEnding(request.sheet, "--sheet", {".pdf"});
    if (request.plotWidth && request.plot.empty())
        refuseUnused("plot-width", "there is no --plot");
    if (!request.style.empty() && request.plot.empty())
        refuseUnused("style", "there is no --plot");
    if (!request.sections.empty() && request.report.empty() && request.project.empty())
        refuseUnused("sections", "there is no --report");
    if (!request.fields.empty() && request.sheet.empty() && request.report.empty() && request.project.empty())
        refuseUnused("field", "there is no --sheet or --report");
    if (request.command == "run" && !request.sheet.empty() && request.out.empty())
        throw UsageError("--sheet needs --out here, since it writes into the folders of the results");
    if (request.command == "run" && !request.sheet.empty() && request.sheet.filename() == request.plot.filename())
        throw UsageError("--sheet and --plot need two names");
    checkEnding(request.project, "--save-project", {project::ending});
    if (request.command == "noise")
        (void)io::indexOfType(io::typesOf(catalog::clockWriters()), request.source.path);
    if (!request.follows && (request.baud || !request.recording.empty()))
        refuseUnused(request.baud ? "baud" : "record-to", "there is no --follow");
    if (request.follows && request.chain.size() > 1)
        throw UsageError("--follow cannot be used with --feed");
    for (const auto& [what, path] : request.exports) {
        if (what->kind == Kind::Clock && request.chain.size() > 1)
            throw UsageError("{} cannot be used with --feed", what->flag());
        try {
            (void)io::indexOfType(what->fileTypes, path);
        } catch (const UsageError& error) {
            throw UsageError("{} {}", what->flag(), error.message());
        }
    }
    if (request.embeds && request.project.empty())
        throw UsageError("--embed needs --save-project");
    if (request.command == "run" && request.out.empty() &&
        (!request.plot.empty() || (!request.report.empty() && !request.inputs.empty())))
        throw UsageError("{} needs --out here, since it writes into the folders of the results",
                         request.plot.empty() ? "--report" : "--plot");
    std::vector<std::filesystem::path> written = request.outputs();
    if (!request.out.empty())
        written.push_back(request.out);
    if (request.command != "run")
        refuseSharedOutputs(written);
    if (!request.chain.empty())
        pipeline::checkChain(request.source, request.chain);
}

/// If `wanted` is an analysis or info, the other analyses are left out: making all their flags takes longer than a
/// small job.
void addCommands(CLI::App& program, Request& request, Pending& pending, std::string_view wanted = {})
{
    program.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)->group("Options");
    program.set_version_flag("--version", fmt::format("spectau-cli {}", system::version()));
    program.require_subcommand(0, 1);
    if (request.chain.empty()) {
        program.add_subcommand("devices", "List the OpenCL devices");
        addPath(*program.add_subcommand("examples", "Write synthetic example files"), "DIR", request.source.path, "",
                "Where to write them");
        CLI::App& info = *program.add_subcommand("info", "Say what a file holds");
        addFileFlags(info, request, {});
        addOutputFlags(info, request);
        addRun(program, request);
        addNoise(program, request);
        addPath(*program.add_subcommand("manual", "Print all commands and flags, or a script that completes them"),
                "FORM", request.source.path, "", "markdown, man, bash, fish or matlab");
    }
    const bool isNamed = wanted == "info" || std::ranges::count(catalog::analyses(), wanted, &Analysis::name) > 0;
    for (const Analysis& analysis : catalog::analyses())
        if (!isNamed || analysis.name == wanted)
            addAnalysis(program, analysis, request, pending);
    program.footer("'spectau-cli COMMAND --help' lists a command's flags.");
}

/// One command, or one analysis of a chain. Returns false if it asked for help or the version. `outputFlags` are those
/// that the chain has had so far.
bool parseOne(const std::vector<std::string>& arguments, Request& request, std::set<std::string>& outputFlags,
              std::ostream& out)
{
    Pending pending;
    CLI::App program("Spectral and timing analysis on OpenCL devices, with no display.", "spectau-cli");
    addCommands(program, request, pending, arguments.empty() ? std::string_view() : arguments[0]);
    try {
        program.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& shown) {
        program.exit(shown, out);
        return false;
    } catch (const CLI::ParseError& error) {
        if (program.get_subcommands().empty() && !arguments.empty())
            throw UsageError("{} is not a command; 'spectau-cli --help' lists them", inQuotes(arguments[0]));
        throw UsageError("{}", error.what())
            .withRemedy("see 'spectau-cli {} --help'", program.get_subcommands().at(0)->get_name());
    }
    if (program.get_subcommands().empty())
        throw UsageError("a command is needed; 'spectau-cli --help' lists them");
    const CLI::App& command = *program.get_subcommands()[0];
    request.command = command.get_name();
    const CLI::Option* feed = command.get_option_no_throw(std::string(feedFlag));
    if (!feed)
        return true;
    if (*feed)
        throw UsageError("write --feed TABLE, with a space, and then the next analysis");
    for (const CLI::Option* flag : command.get_options())
        if (flag->get_group() == "Output" && *flag && flag->get_expected_min() > 0 &&
            !outputFlags.insert(flag->get_name()).second)
            throw UsageError("{} is given before and after --feed, but only the last analysis is written",
                             flag->get_name())
                .withRemedy("give it once, or run each analysis by itself");
    pending.endSteps();
    pending.invocation.analysis = request.command;
    pending.invocation.parameters =
        pipeline::withProgramChosen(catalog::analysis(pending.invocation.analysis), pending.invocation.parameters);
    request.chain.push_back(pending.invocation);
    return true;
}

} // namespace

void Request::addFieldsTo(project::ResultMetadata& metadata) const
{
    std::vector<project::Field> all = project::fieldsIn(metadata.overrides);
    for (const project::Field& field : fields) {
        if (const auto same = std::ranges::find(all, field.name, &project::Field::name); same != all.end())
            *same = field;
        else
            all.push_back(field);
    }
    project::setFields(metadata.overrides, all);
}

std::vector<std::filesystem::path> Request::outputs() const
{
    std::vector<std::filesystem::path> paths{plot, report, sheet, project};
    for (const auto& [what, path] : exports)
        std::ranges::move(io::filesWrittenFor(what->fileTypes, path), std::back_inserter(paths));
    std::erase(paths, std::filesystem::path());
    return paths;
}

void refuseSharedOutputs(std::vector<std::filesystem::path> paths)
{
    for (std::filesystem::path& path : paths) {
        std::error_code error;
        const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
        const std::filesystem::path real = weakly_canonical(whole, error);
        path = error ? whole : real;
    }
    std::ranges::sort(paths);
    if (const auto twice = std::ranges::adjacent_find(paths); twice != paths.end())
        throw UsageError("two outputs would be written to {}", twice->string())
            .withRemedy("give each a name of its own");
}

std::vector<CommandHelp> commandHelp()
{
    Request request;
    Pending pending;
    CLI::App program;
    addCommands(program, request, pending);
    std::vector<CommandHelp> commands;
    for (const CLI::App* command : std::as_const(program).get_subcommands({})) {
        commands.push_back({command->get_name(), command->get_description(), command->get_footer(), {}});
        for (const CLI::Option* flag : command->get_options())
            if (!flag->get_group().empty() && flag != command->get_help_ptr())
                commands.back().flags.push_back({flag->get_name(),
                                                 flag->get_expected_min() > 0 ? flag->get_type_name() : "",
                                                 flag->get_description(), flag->get_group()});
    }
    return commands;
}

std::optional<Request> parseArguments(const std::vector<std::string>& arguments, std::ostream& out)
{
    Request request;
    std::set<std::string> outputFlags;
    for (auto first = arguments.begin();;) {
        const auto feed = std::find(first, arguments.end(), feedFlag);
        if (!parseOne({first, feed}, request, outputFlags, out))
            return std::nullopt;
        if (feed == arguments.end())
            break;
        if (arguments.end() - feed < 3 || request.chain.empty())
            throw UsageError("--feed needs a table and the next analysis, as in: --feed scores cluster --clusters 4");
        request.chain.back().fedTable = feed[1];
        first = feed + 2;
    }
    if (!request.chain.empty())
        request.chain.back().keepsData =
            !(request.exports.empty() && !request.wantsFigures() && request.project.empty());
    check(request);
    return request;
}

} // namespace spectau::command
