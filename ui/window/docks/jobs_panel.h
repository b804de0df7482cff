#pragma once

#include "ui/document/jobs.h"

#include <QElapsedTimer>
#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace spectau::ui {

/// The bottom dock: a row for each job, with its progress, its convergence, the time left and Cancel. While there is
/// none, the last message.
class JobsPanel : public QWidget {
    Q_OBJECT

public:
    explicit JobsPanel(Jobs& jobs, QWidget* parent = nullptr);

    void showMessage(const QString& message);

private:
    void addRow(JobId id, const QString& title, bool canStopAndKeep);
    void showRows();

    Jobs& m_jobs;
    QVBoxLayout* m_rows;
    QLabel* m_message;
    QElapsedTimer m_sinceMessage;
    QLabel* m_waiting;
    std::map<JobId, QWidget*> m_widgets;
};

} // namespace spectau::ui
