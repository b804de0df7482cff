#include "command/command.h"

#include "base/error.h"
#include "catalog/result_files.h"
#include "command/printing.h"
#include "command/run_project.h"
#include "examples/examples.h"

#include <iostream>

namespace spectau::command {
namespace {

catalog::Outcome compute(const Request& request, const Environment& environment)
{
    if (request.command == "info")
        return catalog::describeFile(catalog::load(request.recipe.input, {}, environment.cancel));
    ProgressLine line(environment.errors);
    return catalog::run(request.recipe, request.team,
                        supervisorOf(environment.cancel, environment.showsProgress ? &line : nullptr));
}

void analyse(const Request& request, const Environment& environment)
{
    catalog::Outcome outcome = compute(request, environment);
    if (environment.cancel.stop_requested())
        throw Cancelled();
    if (!request.out.empty())
        catalog::writeResult(outcome, request.out);
    if (!request.plot.empty())
        environment.figures.plot({outcome}, request.plot);
    if (!request.report.empty() || !request.project.empty()) {
        // These read all of the input once more, so a plain run goes without them.
        outcome.input.summary = summarise(*outcome.input.data);
        io::addChecksums(outcome.input.files, environment.cancel);
        project::Project project = project::projectOf(outcome);
        project.datasets[0].setup.isEmbedded |= request.embeds;
        if (!request.project.empty())
            project::save(project, request.project, true, environment.cancel);
        if (!request.report.empty())
            environment.figures.report(project, request.report);
    }
    if (request.json)
        environment.out << catalog::jsonOf(outcome);
    else
        printOutcome(outcome, environment.out, environment.errors);
}

ExitStatus dispatch(const Request& request, const Environment& environment)
{
    const bool wantsFigures = !request.plot.empty() || !request.report.empty();
    if (wantsFigures && environment.beforeFigures)
        environment.beforeFigures();
    if (wantsFigures && !environment.figures.plot)
        throw OutputError("--plot and --report need the program spectau in the same folder as spectau-cli; build or "
                          "install it there");

    if (request.command == "run")
        return runProject(request, environment);
    if (request.command == "devices") {
        printDevices(environment.out);
    } else if (request.command == "examples") {
        for (const examples::Example& example : examples::all())
            environment.out << examples::write(example, request.recipe.input.path).string() << '\n';
    } else {
        analyse(request, environment);
    }
    return ExitStatus::Done;
}

} // namespace

Environment Environment::ofProcess()
{
    return {std::cout, std::cerr, system::errorStreamIsTerminal(), system::stopOnInterrupt()};
}

int execute(const std::vector<std::string>& arguments, const Environment& environment)
{
    try {
        const std::optional<Request> request = parseArguments(arguments, environment.out);
        const ExitStatus status = request ? dispatch(*request, environment) : ExitStatus::Done;
        if (!environment.out.flush())
            throw OutputError("the standard output cannot be written");
        return int(status);
    } catch (const std::exception&) {
        const Error error = currentError();
        environment.errors << "spectau-cli: " << error.what() << '\n';
        return int(error.status());
    }
}

} // namespace spectau::command
