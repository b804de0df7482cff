#include "base/error.h"
#include "base/system.h"
#include "command/command.h"
#include "ui/plot/figure_export.h"
#include "ui/report/report.h"
#include "ui/shell/appearance.h"
#include "ui/shell/main_window.h"

#include <QApplication>

#include <iostream>

namespace {

using namespace spectau;

void writeFigures(catalog::Outcome outcome, const command::Request& request)
{
    if (!request.report.empty())
        outcome.input.summary = summarise(*outcome.input.data);
    const ui::Presentation presentation = ui::presentResult(outcome);
    if (!request.plot.empty() && presentation.figures.empty())
        throw UsageError("this analysis has no figure for --plot; use --report");
    if (!request.plot.empty())
        ui::saveFigure(presentation.figures.front(), request.plot);
    if (!request.report.empty())
        ui::saveReport(outcome, presentation, request.report);
}

/// Runs a command of spectau-cli that needs figures, with no display.
int runCommand(const std::vector<std::string>& arguments, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qputenv("QT_LOGGING_RULES", "*=false"); // The error stream is for the command's one message.
    int count = 1;
    const QApplication application(count, argv);
    ui::prepareApplication();
    command::Environment environment = command::Environment::ofProcess();
    environment.writeFigures = writeFigures;
    return command::execute(arguments, environment);
}

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

int main(int argc, char** argv)
{
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == command::delegationFlag)
        return runCommand({argv + 2, argv + argc}, argv);
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << "spectau " << system::version() << '\n'
                  << (first == "--version" ? ""
                                           : "Usage: spectau [FILE...]\nOpens the window. spectau-cli runs the same "
                                             "analyses with no display.\n");
        return 0;
    }
    if (!hasDisplay()) {
        std::cerr << "spectau: there is no display to open the window on; spectau-cli works without one\n";
        return int(ExitStatus::Usage);
    }

    const QApplication application(argc, argv);
    ui::prepareApplication();
    ui::MainWindow window;
    window.show();
    std::vector<std::filesystem::path> files;
    for (int i = 1; i < argc; ++i)
        files.push_back(std::filesystem::current_path() / argv[i]);
    window.workbench().open(files);
    return QApplication::exec();
}
