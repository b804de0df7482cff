#pragma once

#include "ui/window/pages/figure_pane.h"

namespace spectau::ui {

/// Keeps the sigma-tau curves of the selected samples over those of the whole record, in a pane that shows a
/// stability result. They are computed in the background, and are no part of the project.
class SpanPreview : public QObject {
    Q_OBJECT

public:
    /// It lives as long as the pane.
    SpanPreview(Workbench& workbench, FigurePane& pane);

    void update();

private:
    Workbench& m_workbench;
    FigurePane& m_pane;
    JobId m_job = JobId::None;
};

} // namespace spectau::ui
