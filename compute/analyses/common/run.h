#pragma once

#include "analyses/common/progress.h"
#include "analyses/common/result.h"
#include "data/tensor.h"
#include "device/group/device_group.h"

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace spectau {

/// How a front end follows and steers a job. The functions are called on the job's thread.
struct JobControl {
    std::stop_token cancel = {};      ///< Ends the job with Cancelled.
    std::stop_token stopAndKeep = {}; ///< Ends the job at its next checkpoint, with the result so far.
    std::function<void(const Progress&)> onProgress = {};
    /// Is told, before the work starts, that it will take minutes or more.
    std::function<void(const Message&)> onLongJob = {};
    /// Whether the user has agreed to run this program text. Without it, none runs.
    std::function<bool(const std::string& text)> allowsProgram = {};
    /// The settings have just been typed, so one that these data leave without effect is a mistake. Those of a project
    /// or a form are passed over.
    bool refusesUnused = false;
    /// Reads an image that a parameter names, in any format. The pipeline sets it.
    std::function<Tensor(const std::string& file)> readImage = {};
};

/// What an analysis is given besides its data and parameters.
class Run {
public:
    using Snapshot = std::function<Result()>;

    Run(device::DeviceGroup& devices, JobControl control) : m_devices(devices), m_control(std::move(control)) {}

    [[nodiscard]] device::DeviceGroup& devices() const { return m_devices; }
    /// The same text counts once.
    void warn(Phrase cause, std::string parameter = {}, Phrase remedy = {});
    /// The same for a message of any kind.
    void tell(Message message);

    /// Says that a setting which was given has no effect on these data. It throws as refuseUnused() does, if the
    /// job control asks for that.
    void passOver(std::string_view setting, const Phrase& reason) const;

    /// Tells the job control if the job is expected to take minutes. `advice` says what would be quicker.
    void expect(double seconds, const Phrase& advice) const;

    /// Throws InputError.
    [[nodiscard]] Tensor readImage(const std::string& file) const { return m_control.readImage(file); }

    /// Throws Cancelled on request. Any thread may call it.
    void throwIfCancelled() const;

    /// To be called between iterations. It reports progress at most ten times a second, and ends the analysis if that
    /// is asked for. `snapshot` builds the result as it stands; it is called only if someone wants that.
    void checkpoint(const Progress& progress, const Snapshot& snapshot = {});

    /// Whether the next checkpoint would report its progress, so that a costly one is worth making.
    [[nodiscard]] bool isReportDue() const;

    /// For an analysis within this one. Its progress fills a span of this one's, and it keeps its warnings to itself.
    [[nodiscard]] Run part(double from, double to, const std::string& text);

    /// Runs an analysis, and adds the warnings, the devices and the timings to its result.
    [[nodiscard]] Result execute(const std::function<Result(Run&)>& analysis);

private:
    device::DeviceGroup& m_devices;
    JobControl m_control;
    Messages m_warnings;
    std::optional<Stopwatch> m_sinceReport;
};

} // namespace spectau
