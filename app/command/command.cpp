#include "command/command.h"

#include "base/error.h"
#include "catalog/result_files.h"
#include "command/printing.h"
#include "examples/examples.h"

#include <iostream>

namespace spectau::command {
namespace {

catalog::Outcome compute(const Request& request, const Environment& environment)
{
    if (request.command == "info")
        return catalog::describeFile(catalog::load(request.recipe.input, {}, environment.cancel));
    ProgressLine line(environment.errors);
    Supervisor supervisor{.cancel = environment.cancel};
    if (environment.showsProgress)
        supervisor.onProgress = [&line](const Progress& progress) { line.show(progress); };
    return catalog::run(request.recipe, request.team, supervisor);
}

void analyse(const Request& request, const Environment& environment)
{
    const bool wantsFigures = !request.plot.empty() || !request.report.empty();
    if (wantsFigures && environment.beforeFigures)
        environment.beforeFigures();
    if (wantsFigures && !environment.writeFigures)
        throw OutputError("--plot and --report need the program spectau in the same folder as spectau-cli; build or "
                          "install it there");

    const catalog::Outcome outcome = compute(request, environment);
    if (environment.cancel.stop_requested())
        throw Cancelled();
    if (!request.out.empty())
        catalog::writeResult(outcome, request.out);
    if (wantsFigures)
        environment.writeFigures(outcome, request);

    if (request.json) {
        environment.out << catalog::jsonOf(outcome);
        return;
    }
    for (const Notice& assumption : outcome.input.assumptions)
        environment.errors << "Note: " << assumption.text << '\n';
    for (const Notice& warning : outcome.result.warnings)
        environment.errors << "Warning: " << warning.text << '\n';
    printOutcome(outcome, environment.out);
}

void dispatch(const Request& request, const Environment& environment)
{
    if (request.command == "devices") {
        printDevices(environment.out);
    } else if (request.command == "examples") {
        for (const examples::Example& example : examples::all())
            environment.out << examples::write(example, request.recipe.input.path).string() << '\n';
    } else {
        analyse(request, environment);
    }
}

} // namespace

Environment Environment::ofProcess()
{
    return {std::cout, std::cerr, system::errorStreamIsTerminal(), system::stopOnInterrupt()};
}

int execute(const std::vector<std::string>& arguments, const Environment& environment)
{
    try {
        if (const std::optional<Request> request = parseArguments(arguments, environment.out))
            dispatch(*request, environment);
        if (!environment.out.flush())
            throw OutputError("the standard output cannot be written");
        return int(ExitStatus::Done);
    } catch (const std::exception&) {
        const Error error = currentError();
        environment.errors << "spectau-cli: " << error.what() << '\n';
        return int(error.status());
    }
}

} // namespace spectau::command
