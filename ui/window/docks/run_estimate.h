#pragma once

#include "ui/document/workbench.h"

#include <QLabel>

namespace spectau::ui {

/// Says what the cost model expects of a run, where that is long enough to matter.
class RunEstimate : public QLabel {
    Q_OBJECT

public:
    explicit RunEstimate(Workbench& workbench, QWidget* parent = nullptr);

    /// `dataset` may be null, and the parameters need not be right.
    void follow(const std::shared_ptr<const OpenData>& dataset, pipeline::Steps ownSteps, std::string analysis,
                Settings parameters);

private:
    void reckon();

    Workbench& m_workbench;
    std::weak_ptr<const OpenData> m_data;
    pipeline::Steps m_ownSteps;
    std::string m_analysis;
    Settings m_parameters;
    JobId m_job = JobId::None;
};

} // namespace spectau::ui
