#pragma once

#include "base/error.h"
#include "command/request.h"
#include "project/project.h"

namespace spectau::command {

/// What needs Qt.
struct FigureWriter {
    /// The result's main figure, with its edits and these values of its controls; for print if it has a width, in mm.
    std::function<void(const project::SavedResult&, const std::filesystem::path&, std::optional<double> width,
                       const Settings& style)>
        plot;
    /// One report on all the results of a project.
    std::function<void(const project::Project&, const std::filesystem::path&)> report;
    std::function<void(const project::SavedResult&, const std::filesystem::path&)> sheet;
};

/// What differs between the programs that run commands, and in tests.
struct Environment {
    std::ostream& out;
    std::ostream& errors;
    bool showsProgress = false;
    std::stop_token cancel = {};
    /// Called before any work if --plot, --report or --sheet is given. It may hand the whole command to another
    /// program.
    std::function<void()> beforeFigures = {};
    FigureWriter figures = {};

    /// The standard streams, with progress on a terminal, and cancelled by SIGINT.
    [[nodiscard]] static Environment ofProcess();
};

/// Under MPI, the first rank alone writes and prints.
[[nodiscard]] inline bool isFirstRank()
{
    return device::Ranks::world().index() == 0;
}

/// NoPass if --require-pass is given, and the result's verdict is none. A result with no verdict passes.
[[nodiscard]] ExitStatus statusOf(const Result& result, const Request& request);

/// The flag with which spectau-cli asks the desktop program to run a command for it.
inline constexpr std::string_view delegationFlag = "--run-command";

/// Runs one command line, given without the program's name, and returns its exit status.
/// An error is one message on the error stream.
[[nodiscard]] int execute(const std::vector<std::string>& arguments, const Environment& environment);

} // namespace spectau::command
