#pragma once

#include "analysis/run.h"

#include <QObject>
#include <QThreadPool>

#include <array>
#include <map>

namespace spectau::ui {

/// Runs work off the GUI thread, on three threads, so that a long analysis never holds up a file or a quick one.
/// Everything here but the work itself happens on the GUI thread.
class Jobs : public QObject {
    Q_OBJECT

public:
    enum class Lane : std::uint8_t { Loading, Quick, Long };

    /// What is to be done on the GUI thread with the work's answer.
    using Delivery = std::function<void()>;

    struct Job {
        QString title; ///< Without one the job is not shown.
        Lane lane;
        std::function<Delivery(const Supervisor&)> work;
        std::function<void(const QString& message)> onFailure = {};
        std::function<void()> onCancel = {};
        bool canStopAndKeep = false;
    };

    using QObject::QObject;

    /// Cancels all jobs, and waits for them.
    ~Jobs() override;

    /// Returns the job's id, which is never 0. Exactly one of its delivery, onFailure and onCancel is called.
    int submit(Job job);

    /// Takes effect at once for the window: the job's answer is dropped, even if it is already on its way.
    void cancel(int id);
    void cancelAll();
    void stopAndKeep(int id);

    /// Whether no job is waiting or running, other than cancelled ones.
    [[nodiscard]] bool isIdle() const { return m_active.empty(); }

signals:
    void added(int id, const QString& title, bool canStopAndKeep);

    /// `fraction` is negative if it is not known.
    void progressed(int id, double fraction, const QString& text);
    void ended(int id);

private:
    struct Active {
        Job job;
        std::stop_source cancel = {};
        std::stop_source keep = {};
    };

    void execute(int id, const std::function<Delivery(const Supervisor&)>& work, Supervisor supervisor);
    void finish(int id, const std::function<void(const Job&)>& conclude);

    std::map<int, Active> m_active;
    int m_lastId = 0;
    std::array<QThreadPool, 3> m_lanes;
};

} // namespace spectau::ui
