#include "ui/jobs/jobs.h"

#include "base/error.h"

namespace spectau::ui {

Jobs::~Jobs()
{
    for (auto& [id, active] : m_active)
        active.cancel.request_stop();
    for (QThreadPool& lane : m_lanes)
        lane.waitForDone();
}

int Jobs::submit(Job job)
{
    const int id = ++m_lastId;
    const Active& active = m_active.emplace(id, Active{std::move(job)}).first->second;
    // A job on small data may still be set to run for long. The next one then takes the other thread, if that is free.
    const auto isBusy = [&](Lane which) { return m_lanes[std::size_t(which)].activeThreadCount() > 0; };
    const bool overtakes = active.job.lane == Lane::Quick && isBusy(Lane::Quick) && !isBusy(Lane::Long);
    QThreadPool& lane = m_lanes[std::size_t(overtakes ? Lane::Long : active.job.lane)];
    lane.setMaxThreadCount(1);
    lane.start([this, id, work = active.job.work,
                supervisor = Supervisor{active.cancel.get_token(), active.keep.get_token()}] {
        execute(id, work, supervisor);
    });
    if (!active.job.title.isEmpty())
        emit added(id, active.job.title, active.job.canStopAndKeep);
    return id;
}

void Jobs::execute(int id, const std::function<Delivery(const Supervisor&)>& work, Supervisor supervisor)
{
    if (supervisor.cancel.stop_requested())
        return;
    const auto onGuiThread = [this](auto action) {
        QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
    };
    supervisor.onProgress = [&](const Progress& progress) {
        onGuiThread([this, id, progress] {
            emit progressed(id, progress.fraction.value_or(-1), QString::fromStdString(progress.text));
        });
    };
    supervisor.onProgress({{}, "starting"});

    std::function<void(const Job&)> conclude;
    try {
        conclude = [delivery = work(supervisor)](const Job&) {
            if (delivery)
                delivery();
        };
    } catch (const std::exception&) {
        conclude = [message = QString::fromUtf8(currentError().what())](const Job& job) {
            if (job.onFailure)
                job.onFailure(message);
        };
    }
    onGuiThread([this, id, conclude] { finish(id, conclude); });
}

void Jobs::finish(int id, const std::function<void(const Job&)>& conclude)
{
    const auto active = m_active.extract(id);
    if (active.empty())
        return;
    conclude(active.mapped().job);
    emit ended(id);
}

void Jobs::cancel(int id)
{
    if (const auto active = m_active.find(id); active != m_active.end())
        active->second.cancel.request_stop();
    finish(id, [](const Job& job) {
        if (job.onCancel)
            job.onCancel();
    });
}

void Jobs::cancelAll()
{
    std::vector<int> shown;
    for (const auto& [id, active] : m_active)
        if (!active.job.title.isEmpty())
            shown.push_back(id);
    for (const int id : shown)
        cancel(id);
}

void Jobs::stopAndKeep(int id)
{
    if (const auto active = m_active.find(id); active != m_active.end())
        active->second.keep.request_stop();
}

} // namespace spectau::ui
