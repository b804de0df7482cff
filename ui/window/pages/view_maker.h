#pragma once

#include "ui/document/jobs.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// Makes a figure anew for its view's controls, in the background. While one is being made, only the latest wish waits.
class ViewMaker : public QObject {
    Q_OBJECT

public:
    ViewMaker(Jobs& jobs, QObject* parent) : QObject(parent), m_jobs(jobs) {}

    /// `kept` is the part of the overrides that the view names.
    void make(const Figure& figure, const Settings& settings, const Settings& kept);

signals:
    /// With the name, the title and the view of the figure that it replaces.
    void made(const spectau::ui::Figure& figure);
    void failed(const QString& message);

private:
    void startWaiting();

    Jobs& m_jobs;
    std::function<Figure()> m_waiting;
    bool m_isBusy = false;
};

} // namespace spectau::ui
