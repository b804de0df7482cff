#pragma once

#include "analyses/common/run.h"
#include "ui/document/ids.h"

#include <QObject>

#include <atomic>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <thread>

namespace spectau::ui {

/// Runs work off the GUI thread. Each lane is a queue that runs its jobs in turn, so that a long analysis never holds
/// up a file or a quick one. Everything here but the work itself happens on the GUI thread.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// A job in Loading or Quick that proves slow lets the next one start beside it.
    enum class Lane : std::uint8_t { Loading, Quick, Long, Saving };

    /// What a job is for, by which it can be found again. An Arrival brings datasets that have no nodes yet.
    enum class Purpose : std::uint8_t { Other, Arrival, FirstReading, Edit, LiveRun };

    /// What is to be done on the GUI thread with the work's answer.
    using Delivery = std::function<void()>;

    struct Job {
        QString title; ///< Without one the job is not shown.
        Lane lane;
        std::function<Delivery(const JobControl&)> work;
        std::function<void(const Message&)> onFailure = {};
        std::function<void()> onCancel = {};
        bool canStopAndKeep = false;
        DatasetId node = DatasetId::None; ///< The dataset that it works on.
        Purpose purpose = Purpose::Other;
    };

    explicit Jobs(QObject* parent = nullptr);
    ~Jobs() override { shutDown(); }

    /// Returns the job's id, which is never None. Exactly one of its delivery, onFailure and onCancel is called.
    JobId submit(Job job);
    /// Takes effect at once for the window: the job's answer is dropped, even if it is already on its way.
    void cancel(JobId id);
    void cancelIf(const std::function<bool(const Job&)>& test);
    /// The oldest such job, or null.
    [[nodiscard]] const Job* find(const std::function<bool(const Job&)>& test) const;
    [[nodiscard]] bool any(const std::function<bool(const Job&)>& test) const { return find(test) != nullptr; }
    void stopAndKeep(JobId id);
    /// Cancels all jobs without a word to anyone, and waits for their threads.
    void shutDown();
    /// For a job's work to call, with what it has to show before its answer.
    void onGuiThread(Delivery action);

    /// Whether no job is waiting or running, other than cancelled ones.
    [[nodiscard]] bool isIdle() const { return m_active.empty(); }
    /// With those of cancelled jobs that have not yet noticed.
    [[nodiscard]] int busyThreads() const;

signals:
    void added(JobId id, const QString& title, bool canStopAndKeep);
    void progressed(JobId id, const spectau::Progress& progress);
    /// Before its work starts, the job has found that it will take long.
    void foundLong(JobId id, const spectau::Message& message);
    void ended(JobId id);
    void posted(QPrivateSignal);

private:
    struct Active {
        enum class Stage : std::uint8_t { Waiting, Running, Slow };

        Job job;
        Stage stage = Stage::Waiting;
        std::stop_source cancel = {};
        std::stop_source keep = {};
    };

    struct Worker {
        std::atomic_bool busy = true;
        std::jthread thread;
    };

    [[nodiscard]] bool hasRoom(Lane lane) const;
    void startWaiting();
    void execute(JobId id, const std::function<Delivery(const JobControl&)>& work, JobControl control);
    void deliverNext();
    void finish(JobId id, const std::function<void(const Job&)>& conclude);

    std::map<JobId, Active> m_active;
    JobId m_lastId = JobId::None;
    // The standard library's threads and lock, not Qt's, so that the thread sanitizer sees each hand-over. Nor
    // std::async: its work runs inside pthread_once, where the sanitizer, told to ignore Qt, watches nothing.
    std::list<Worker> m_workers;
    std::mutex m_postLock;
    std::deque<Delivery> m_post;
};

} // namespace spectau::ui
