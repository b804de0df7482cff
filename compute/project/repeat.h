#pragma once

#include "project/project.h"

/// Computing a project's results again, on its own inputs or on others.
namespace spectau::project {

/// Runs recipes one after another, and reads a file once for those that follow each other on it.
class Repeater {
public:
    Repeater(device::DeviceOptions deviceOptions, JobControl control)
        : m_deviceOptions(std::move(deviceOptions)), m_control(std::move(control))
    {
    }

    /// On its own input, with a warning if that has changed since; or on `other`. The new result has the old one's
    /// names for its components or clusters only if the input is the same.
    [[nodiscard]] pipeline::AnalysisRecord repeat(const pipeline::AnalysisRecord& saved,
                                                  const std::filesystem::path& other = {});

private:
    device::DeviceOptions m_deviceOptions;
    JobControl m_control;
    std::optional<pipeline::Loaded> m_last;
    std::vector<Kind> m_lastWanted;
};

/// One row for each file and result: `file,result,status`, then every key of the summaries.
class BatchSummary {
public:
    /// `status` is "ok", or the error.
    void add(const std::string& file, std::size_t result, const std::string& status, const Summary& summary = {});

    [[nodiscard]] ResultTable table() const;

private:
    std::vector<std::string> m_keys{"file", "result", "status"};
    std::vector<Settings> m_rows;
};

} // namespace spectau::project
