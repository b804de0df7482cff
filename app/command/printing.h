#pragma once

#include "command/command.h"

#include <iosfwd>

/// What the command line shows to a person.
namespace spectau::command {

/// With no control character but the line feed, so that a name from a file cannot steer the terminal.
[[nodiscard]] std::string printable(std::string text);

/// The summary and the main table; and the warnings, on the other stream.
void printRecord(const pipeline::AnalysisRecord& record, std::ostream& out, std::ostream& errors);

/// All of it if it is short, else its first rows.
void printTable(const ResultTable& shown, std::ostream& out);

/// Throws DeviceError if there is no device.
void printDevices(std::ostream& out);

/// One line on a terminal, rewritten as the job goes on, and erased at the end.
class ProgressLine {
public:
    explicit ProgressLine(std::ostream& stream) : m_stream(stream) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { erase(); }

    void show(const Progress& progress);
    /// Ends one job; the next starts anew.
    void erase();

private:
    std::ostream& m_stream;
    bool m_isShown = false;
    TimeLeft m_timeLeft;
};

/// It shows progress on the line, if the environment has a terminal, and warns of a long job in any case.
[[nodiscard]] JobControl controlOf(const Environment& environment, ProgressLine& line, bool allowsPrograms);

} // namespace spectau::command
