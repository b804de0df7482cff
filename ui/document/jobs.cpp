#include "ui/document/jobs.h"

#include "base/error.h"

#include <QTimer>

namespace spectau::ui {

Jobs::Jobs(QObject* parent) : QObject(parent)
{
    connect(this, &Jobs::posted, this, &Jobs::deliverNext, Qt::QueuedConnection);
}

void Jobs::shutDown()
{
    for (auto& [id, active] : std::exchange(m_active, {}))
        active.cancel.request_stop();
    m_workers.clear();
}

int Jobs::busyThreads() const
{
    return int(std::ranges::count_if(m_workers, [](const Worker& each) { return each.busy.load(); }));
}

void Jobs::onGuiThread(Delivery action)
{
    {
        const std::scoped_lock lock(m_postLock);
        m_post.push_back(std::move(action));
    }
    emit posted(QPrivateSignal());
}

void Jobs::deliverNext()
{
    std::unique_lock lock(m_postLock);
    const Delivery action = std::move(m_post.front());
    m_post.pop_front();
    lock.unlock();
    action();
}

JobId Jobs::submit(Job job)
{
    const JobId id = nextId(m_lastId);
    const Job& kept = m_active.emplace(id, Active{std::move(job)}).first->second.job;
    if (!kept.title.isEmpty())
        emit added(id, kept.title, kept.canStopAndKeep);
    startWaiting();
    return id;
}

bool Jobs::hasRoom(Lane lane) const
{
    // Large files that are read side by side add up in memory, so fewer of those may be slow at once.
    int slow = 0;
    for (const auto& [id, active] : m_active) {
        if (active.job.lane == lane && active.stage == Active::Stage::Running)
            return false;
        slow += active.job.lane == lane && active.stage == Active::Stage::Slow ? 1 : 0;
    }
    return slow < (lane == Lane::Loading ? 2 : 6);
}

void Jobs::startWaiting()
{
    for (auto& each : m_active) {
        const JobId id = each.first;
        Active& active = each.second;
        if (active.stage != Active::Stage::Waiting || !hasRoom(active.job.lane))
            continue;
        active.stage = Active::Stage::Running;
        m_workers.remove_if([](const Worker& worker) { return !worker.busy; });
        Worker& worker = m_workers.emplace_back();
        worker.thread =
            std::jthread([this, id, &worker, work = active.job.work,
                          control = JobControl{active.cancel.get_token(), active.keep.get_token()}]() mutable {
                // The work, and the data that it holds, are gone by the time that the worker is idle.
                execute(id, std::exchange(work, {}), control);
                worker.busy = false;
            });
        if (active.job.lane != Lane::Loading && active.job.lane != Lane::Quick)
            continue;
        QTimer::singleShot(500, this, [this, id] {
            if (const auto still = m_active.find(id); still != m_active.end()) {
                still->second.stage = Active::Stage::Slow;
                startWaiting();
            }
        });
    }
}

void Jobs::execute(JobId id, const std::function<Delivery(const JobControl&)>& work, JobControl control)
{
    control.onProgress = [&](const Progress& progress) {
        onGuiThread([this, id, progress] { emit progressed(id, progress); });
    };
    control.onLongJob = [&](const Message& message) {
        onGuiThread([this, id, message] {
            if (m_active.contains(id))
                emit foundLong(id, message);
        });
    };
    control.onProgress({{}, "working"});

    std::function<void(const Job&)> conclude;
    try {
        conclude = [delivery = work(control)](const Job&) {
            if (delivery)
                delivery();
        };
    } catch (const std::exception&) {
        conclude = [message = currentError().message()](const Job& job) {
            if (job.onFailure)
                job.onFailure(message);
        };
    }
    onGuiThread([this, id, conclude = std::move(conclude)] { finish(id, conclude); });
}

void Jobs::finish(JobId id, const std::function<void(const Job&)>& conclude)
{
    const auto active = m_active.extract(id);
    if (active.empty())
        return;
    emit ended(id);
    conclude(active.mapped().job);
    startWaiting();
}

void Jobs::cancel(JobId id)
{
    if (const auto active = m_active.find(id); active != m_active.end())
        active->second.cancel.request_stop();
    finish(id, [](const Job& job) {
        if (job.onCancel)
            job.onCancel();
    });
}

void Jobs::cancelIf(const std::function<bool(const Job&)>& test)
{
    // The last go first, or each would start as the one before it ends.
    std::vector<JobId> chosen;
    for (const auto& [id, active] : m_active)
        if (test(active.job))
            chosen.insert(chosen.begin(), id);
    for (const JobId id : chosen)
        cancel(id);
}

const Jobs::Job* Jobs::find(const std::function<bool(const Job&)>& test) const
{
    const auto found = std::ranges::find_if(m_active, [&](const auto& each) { return test(each.second.job); });
    return found != m_active.end() ? &found->second.job : nullptr;
}

void Jobs::stopAndKeep(JobId id)
{
    if (const auto active = m_active.find(id); active != m_active.end())
        active->second.keep.request_stop();
}

} // namespace spectau::ui
