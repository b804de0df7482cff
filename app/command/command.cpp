#include "command/command.h"

#include "analyses/clock/generator.h"
#include "analyses/clock/verdict.h"
#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"
#include "command/follow.h"
#include "command/manual.h"
#include "command/printing.h"
#include "command/run_project.h"
#include "pipeline/catalog.h"
#include "pipeline/examples/examples.h"
#include "pipeline/export/result_files.h"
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

ExitStatus deliver(pipeline::AnalysisRecord record, const Request& request, const Environment& environment)
{
    if (request.requiresPass && !clock::VerdictView::of(record.result.summary))
        refuseUnused("require-pass", "there is no --mask or --limit to pass");
    throwIfStopped(environment.cancel);
    device::Ranks::world().waitForAll(); // Nothing is written unless every rank has come through.
    if (!isFirstRank())
        return ExitStatus::Done;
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
        environment.figures.plot({record}, request.plot, request.plotWidth, request.style);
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
    return statusOf(record.result, request);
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
        return follow(request, environment, [&](const Request& followed, const pipeline::Loaded& loaded) {
            return deliver(compute(followed, environment, &loaded), followed, environment);
        });
    } else {
        return deliver(compute(request, environment), request, environment);
    }
    return ExitStatus::Done;
}

} // namespace

ExitStatus statusOf(const Result& result, const Request& request)
{
    const std::optional<clock::VerdictView> verdict = clock::VerdictView::of(result.summary);
    return request.requiresPass && verdict && !verdict->passes ? ExitStatus::NoPass : ExitStatus::Done;
}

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
