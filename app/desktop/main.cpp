#include "base/error.h"
#include "base/platform/environment.h"
#include "base/platform/paging.h"
#include "base/platform/system.h"
#include "command/command.h"
#include "ui/plot/render/figure_export.h"
#include "ui/report/report.h"
#include "ui/report/sheet.h"
#include "ui/widgets/appearance.h"
#include "ui/window/main_window.h"

#include <QApplication>

#include <iostream>

namespace {

using namespace spectau;

ui::ReportItem itemOf(const project::SavedResult& result)
{
    return ui::reportItemOf(result, result.record.recipe.input.name());
}

void writePlot(project::SavedResult result, const std::filesystem::path& path, std::optional<double> width,
               const Settings& style)
{
    if (!style.empty())
        if (const std::vector<ui::Figure> plain = ui::presentResult(result.record).figures; !plain.empty())
            result.metadata.overrides = ui::withControlsSet(result.metadata.overrides, plain[0], style);
    const std::vector<ui::Figure> figures = itemOf(result).presentation.figures;
    if (figures.empty())
        throw UsageError("this analysis has no figure for --plot").withRemedy("use --report");
    const auto [figure, size] =
        width ? ui::forPrint(figures[0], *width) : ui::SizedFigure{figures[0], ui::exportSize(figures[0])};
    ui::saveFigure(figure, size, path);
}

void writeSheet(const project::SavedResult& result, const std::filesystem::path& path)
{
    ui::saveSheet(itemOf(result), path);
}

void writeReport(const project::Project& project, const std::filesystem::path& path)
{
    ui::saveReport(ui::reportOf(project), path);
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
    environment.figures = {writePlot, writeReport, writeSheet};
    return command::execute(arguments, environment);
}

/// A system with no desktop may have none of its own.
void useCarriedFontSetup()
{
    const std::filesystem::path carried = system::programDirectory() / "../share/spectau/fonts.conf";
    if (std::error_code ignored; exists(carried, ignored) && !std::filesystem::exists("/etc/fonts/fonts.conf", ignored))
        system::setEnvironmentDefaults({{"FONTCONFIG_FILE", carried}});
}

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

int main(int argc, char** argv)
{
    system::prepareHeap();
    useCarriedFontSetup();
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == command::delegationFlag)
        return runCommand({argv + 2, argv + argc}, argv);
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << "spectau " << system::version() << '\n'
                  << (first == "--version" ? ""
                                           : "Usage: spectau [FILE...]\nOpens the window, on data files or a project. "
                                             "spectau-cli runs the same "
                                             "analyses with no display.\n");
        return 0;
    }
    if (!hasDisplay()) {
        std::cerr << "spectau: there is no display to open the window on; spectau-cli works without one\n";
        return int(ExitStatus::Usage);
    }

    system::guardProcess();
    const QApplication application(argc, argv);
    ui::prepareApplication();
    ui::MainWindow window;
    window.show();
    std::vector<std::filesystem::path> files;
    for (int i = 1; i < argc; ++i)
        files.push_back(std::filesystem::current_path() / argv[i]);
    if (files.empty())
        window.workbench().datasets().prepareKernels();
    window.open(files);
    return QApplication::exec();
}
