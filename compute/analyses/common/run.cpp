#include "analyses/common/run.h"

#include "base/cancellation.h"
#include "base/parameters.h"

namespace spectau {
namespace {

/// Unwinds the solver from a checkpoint.
struct StoppedEarly : std::exception {
    explicit StoppedEarly(Result kept) : result(std::make_shared<Result>(std::move(kept))) {}
    std::shared_ptr<Result> result;
};

} // namespace

void Run::warn(Phrase cause, std::string parameter, Phrase remedy)
{
    tell({std::move(cause), std::move(parameter), std::move(remedy)});
}

void Run::tell(Message message)
{
    if (std::ranges::count(m_warnings, message.text(), &Message::text) == 0)
        m_warnings.push_back(std::move(message));
}

void Run::passOver(std::string_view setting, const Phrase& reason) const
{
    if (m_control.refusesUnused)
        refuseUnused(setting, reason);
}

void Run::expect(double seconds, const Phrase& advice) const
{
    if (seconds > 90 && m_control.onLongJob)
        m_control.onLongJob({.cause = fmt::format("This will take roughly {}.", roughly(seconds)), .remedy = advice});
}

void Run::throwIfCancelled() const
{
    throwIfStopped(m_control.cancel);
}

bool Run::isReportDue() const
{
    return m_control.onProgress && (!m_sinceReport || m_sinceReport->seconds() >= 0.1);
}

Run Run::part(double from, double to, const std::string& text)
{
    const auto report = [=, this](const Progress& own) {
        checkpoint({from + own.fraction.value_or(0) * (to - from), text});
    };
    return {m_devices, {.cancel = m_control.cancel, .onProgress = report}};
}

void Run::checkpoint(const Progress& progress, const Snapshot& snapshot)
{
    if (isReportDue()) {
        m_control.onProgress(progress);
        m_sinceReport.emplace();
    }
    throwIfCancelled();
    if (snapshot && m_control.stopAndKeep.stop_requested()) {
        m_control.stopAndKeep = {}; // Building the snapshot may pass checkpoints of its own.
        warn(fmt::format("Stopped on request at {}: this result is not final.", progress.text));
        throw StoppedEarly(snapshot());
    }
}

Result Run::execute(const std::function<Result(Run&)>& analysis)
{
    const double preparedBefore = m_devices.secondsPreparing();
    m_devices.beforeCompiling([report = m_control.onProgress] {
        if (report)
            report({{}, "preparing kernels for this device, which is done only once"});
    });
    const Stopwatch watch;
    Result result;
    try {
        result = analysis(*this);
    } catch (const StoppedEarly& stopped) {
        result = std::move(*stopped.result);
        result.isPartial = true;
    }
    result.seconds.compile = m_devices.secondsPreparing();
    result.seconds.compute = watch.seconds() - (result.seconds.compile - preparedBefore);
    result.seconds.predicted = m_devices.secondsPredicted();
    if (!result.isPartial)
        m_devices.noteSeconds(result.seconds.compute);
    result.devices = m_devices.names();
    for (const Message& advice : m_devices.advice())
        warn(advice.cause, advice.parameter, advice.remedy);
    result.warnings.insert(result.warnings.begin(), m_warnings.begin(), m_warnings.end());
    return result;
}

} // namespace spectau
