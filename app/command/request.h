#pragma once

#include "pipeline/export/export.h"
#include "pipeline/invocation.h"
#include "project/report_options.h"

#include <iosfwd>

namespace spectau::command {

/// A command line, parsed.
struct Request {
    std::string command;
    /// Its path is for `examples` a folder, for `noise` the output, and for `run` the project.
    pipeline::Source source;
    std::vector<pipeline::Invocation> chain; ///< The analysis, after any that feed it.
    Settings noise;
    Settings deviceOptions;
    std::vector<std::filesystem::path> inputs; ///< For `run`: the files to take in place of the project's.
    std::filesystem::path out;
    std::filesystem::path plot;
    std::optional<double> plotWidth; ///< In millimetres, for a figure that is laid out for print.
    Settings style;                  ///< Values for the controls of the plot.
    std::filesystem::path report;
    std::string sections; ///< Of the report; empty for the usual ones, or the project's.
    std::filesystem::path sheet;
    std::vector<project::Field> fields;
    std::filesystem::path project;
    std::map<const pipeline::Export*, std::filesystem::path> exports; ///< Those that are asked for.
    bool follows = false;
    std::filesystem::path recording; ///< Where a pipe or a serial port that is followed is kept.
    std::optional<std::int64_t> baud;
    bool requiresPass = false;
    bool allowsPrograms = false; ///< For `run`. A program on the command line is the user's own wish.
    bool embeds = false;
    bool json = false;

    [[nodiscard]] bool wantsFigures() const { return !plot.empty() || !report.empty() || !sheet.empty(); }
    /// Adds the fields to those that the result has, or puts them in the place of those with their names.
    void addFieldsTo(project::ResultMetadata& metadata) const;
    /// Every file that a flag other than --out has it write, partner files too.
    [[nodiscard]] std::vector<std::filesystem::path> outputs() const;
};

/// Throws UsageError if two of the paths are one file.
void refuseSharedOutputs(std::vector<std::filesystem::path> paths);

struct FlagHelp {
    std::string name, placeholder, help, group; ///< A positional argument has no dashes, and a switch no placeholder.
};

struct CommandHelp {
    std::string name, title, about;
    std::vector<FlagHelp> flags;
};

/// What --help says of each command.
[[nodiscard]] std::vector<CommandHelp> commandHelp();

/// The flags of each command come from its described parameters. Returns nothing if help or the version was asked
/// for, and written to `out`. Throws UsageError.
[[nodiscard]] std::optional<Request> parseArguments(const std::vector<std::string>& arguments, std::ostream& out);

} // namespace spectau::command
