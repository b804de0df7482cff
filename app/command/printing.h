#pragma once

#include "catalog/recipe.h"

#include <iosfwd>

/// What the command line shows to a person.
namespace spectau::command {

/// The summary, and the main table if it is short.
void printOutcome(const catalog::Outcome& outcome, std::ostream& out);

/// Throws DeviceError if there is no device.
void printDevices(std::ostream& out);

/// One line on a terminal, rewritten as the job goes on, and erased at the end.
class ProgressLine {
public:
    explicit ProgressLine(std::ostream& stream) : m_stream(stream) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    void show(const Progress& progress);

private:
    std::ostream& m_stream;
    bool m_isShown = false;
};

} // namespace spectau::command
