#include "command/command.h"

#include "analyses/clock/generator.h"
#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"
#include "command/manual.h"
#include "command/printing.h"
#include "command/run_project.h"
#include "pipeline/catalog.h"
#include "pipeline/examples/examples.h"
#include "pipeline/export/result_files.h"
#include "pipeline/growth.h"
#include "project/inputs.h"

#include <iostream>
#include <thread>

namespace spectau::command {
namespace {

pipeline::AnalysisRecord compute(const Request& request, const Environment& environment,
                                 const pipeline::Loaded* loaded = nullptr)
{
    if (request.command == "info") {
        const pipeline::Loaded input = pipeline::load(request.source, {}, environment.cancel);
        pipeline::checkReadingOptions(request.source.options, input);
        return pipeline::describeFile(input);
    }
    ProgressLine line(environment.errors);
    return pipeline::runChain(request.source, request.chain, parsed<device::DeviceOptions>(request.deviceOptions),
                              controlOf(environment, line, true), loaded);
}

/// Throws before anything is written, if an output would take the place of an input or of another output.
void checkOutputs(const Request& request, const Result& result, const io::InputFiles& inputs)
{
    std::vector<std::filesystem::path> paths = request.outputs();
    if (!request.out.empty())
        for (const std::string& name : pipeline::fileNamesOf(result))
            paths.push_back(request.out / name);
    for (const std::filesystem::path& path : paths)
        io::refuseToReplace(inputs, path);
    refuseSharedOutputs(paths);
}

/// The names of the plot, the report and the sheet, where those go into the folder of the result.
std::vector<std::string> figuresBesideResult(const Request& request)
{
    const auto whole = [](const std::filesystem::path& path) {
        std::error_code ignored;
        return weakly_canonical(absolute(path), ignored) / "";
    };
    std::vector<std::string> names;
    for (const std::filesystem::path& path : {request.plot, request.report, request.sheet})
        if (!path.empty() && whole(absolute(path).parent_path()) == whole(request.out))
            names.push_back(path.filename().string());
    return names;
}

void deliver(pipeline::AnalysisRecord record, const Request& request, const Environment& environment)
{
    throwIfStopped(environment.cancel);
    device::Ranks::world().waitForAll(); // Nothing is written unless every rank has come through.
    if (!isFirstRank())
        return;
    const io::InputFiles inputs = pipeline::filesReadBy(record);
    checkOutputs(request, record.result, inputs);
    for (const auto& [what, path] : request.exports) {
        const pipeline::ExportSource source{record.prepared, request.source, record.recipe.steps, {record}, inputs};
        std::ranges::move(pipeline::save(*what, source, path, environment.cancel),
                          std::back_inserter(record.result.warnings));
    }
    io::InputFiles written;
    for (const std::filesystem::path& path : request.outputs())
        written.push_back({path});
    if (!request.out.empty())
        pipeline::writeResult(record, request.out, written, {.figures = figuresBesideResult(request)});
    project::ResultMetadata metadata;
    request.addFieldsTo(metadata);
    if (!request.plot.empty())
        environment.figures.plot({record}, request.plot, request.plotWidth);
    if (!request.sheet.empty())
        environment.figures.sheet({record, metadata}, request.sheet);
    if (!request.report.empty() || !request.project.empty()) {
        // These read all of the input once more, so a plain run goes without them.
        record.input.summary = summarise(*record.input.data);
        io::addChecksums(record.input.files, environment.cancel);
        project::Project project = project::projectOf(record);
        project.datasets[0].spec.isEmbedded |= request.embeds;
        project.datasets[0].results[0].metadata = metadata;
        if (!request.sections.empty())
            project::setSections(project.overrides, request.sections);
        if (!request.project.empty())
            project::save(project, request.project, {.stop = environment.cancel});
        if (!request.report.empty())
            environment.figures.report(project, request.report);
    }
    if (request.json)
        environment.out << pipeline::jsonOf(record);
    else
        printRecord(record, environment.out, environment.errors);
}

/// A log that cannot be read may be new, or in the middle of its rotation, so that is told once and waited out.
void follow(Request request, const Environment& environment)
{
    pipeline::Source& source = request.source;
    source.options["growing"] = "true";
    pipeline::FileWatch watch;
    system::Bytes earlier;
    std::string complaint;
    if (std::error_code ignored; !is_regular_file(source.path, ignored))
        throw InputError("there is no such file to follow")
            .withRemedy("check its name and folder")
            .within(source.path.string());
    for (double pause = 0; !environment.cancel.stop_requested();) {
        for (const Stopwatch waited; waited.seconds() < pause && !environment.cancel.stop_requested();)
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        const Stopwatch worked;
        try {
            if (watch.hasChanged(source.path)) {
                const pipeline::Loaded loaded = pipeline::load(source, {Kind::Clock}, environment.cancel);
                const system::Bytes before = std::exchange(earlier, loaded.files[0].bytes);
                if (!pipeline::continues(before.view, earlier.view))
                    environment.errors
                        << "spectau-cli: the file has started anew; what follows is of its new readings\n";
                deliver(compute(request, environment, &loaded), request, environment);
                environment.out.flush();
                complaint.clear();
            }
        } catch (const InputError& error) {
            if (std::exchange(complaint, error.what()) != error.what())
                environment.errors << "spectau-cli: waiting, since " << printable(error.what()) << '\n';
        }
        pause = std::max(0.5, 3 * worked.seconds());
    }
    throw Cancelled();
}

ExitStatus dispatch(const Request& request, const Environment& environment)
{
    if (request.wantsFigures() && environment.beforeFigures)
        environment.beforeFigures();
    if ((!request.plot.empty() && !environment.figures.plot) ||
        (!request.report.empty() && !environment.figures.report) ||
        (!request.sheet.empty() && !environment.figures.sheet))
        throw OutputError("--plot, --report and --sheet need the program spectau in the same folder as spectau-cli; "
                          "build or install it there");

    // After that, since a process that has started MPI cannot become another program.
    device::Ranks::start();
    if (request.follows && device::Ranks::world().count() > 1)
        throw UsageError("--follow does not work under MPI").withRemedy("run it alone");
    project::removeExpiredCopies();
    if (request.command == "run")
        return runProject(request, environment);
    if (!isFirstRank() && isOneOf(request.command, {"devices", "examples", "manual", "noise"}))
        return ExitStatus::Done;
    if (request.command == "manual") {
        environment.out << manual(request.source.path.string());
    } else if (request.command == "devices") {
        printDevices(environment.out);
    } else if (request.command == "examples") {
        for (const examples::Example& example : examples::all())
            environment.out << examples::write(example, request.source.path).string() << '\n';
    } else if (request.command == "noise") {
        const auto parameters = parsed<clock::NoiseParameters>(request.noise);
        const io::Output output{request.source.path, {parameters.sentence()}};
        for (const Message& loss : io::write(catalog::clockWriters(), clock::generateNoise(parameters), output))
            environment.errors << "Warning: " << loss.text() << '\n';
    } else if (request.follows) {
        follow(request, environment);
    } else {
        deliver(compute(request, environment), request, environment);
    }
    return ExitStatus::Done;
}

} // namespace

Environment Environment::ofProcess()
{
    system::guardProcess();
    return {std::cout, std::cerr, system::errorStreamIsTerminal(), system::stopOnInterrupt()};
}

int execute(const std::vector<std::string>& arguments, const Environment& environment)
{
    try {
        const std::optional<Request> request = parseArguments(arguments, environment.out);
        const ExitStatus status = request ? dispatch(*request, environment) : ExitStatus::Done;
        if (!environment.out.flush())
            throw OutputError("the standard output cannot be written");
        device::Ranks::finish();
        return int(status);
    } catch (const std::exception&) {
        const Error error = currentError();
        const device::Ranks& ranks = device::Ranks::world();
        // Most errors meet every rank. The first then tells it and ends the others, before they can repeat it.
        if (ranks.index() > 0)
            std::this_thread::sleep_for(std::chrono::seconds(3));
        environment.errors << "spectau-cli: " + (ranks.index() > 0 ? fmt::format("rank {}: ", ranks.index()) : "") +
                                  printable(error.what()) + '\n'
                           << std::flush;
        if (ranks.count() > 1)
            device::Ranks::abort(int(error.status()));
        device::Ranks::finish();
        return int(error.status());
    }
}

} // namespace spectau::command
