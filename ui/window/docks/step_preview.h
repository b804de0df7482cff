#pragma once

#include "pipeline/preparation.h"

#include <QWidget>

namespace spectau::ui {

/// One spectrum before and after a step, small enough for the step's card.
class StepPreview : public QWidget {
public:
    explicit StepPreview(QWidget* parent = nullptr);

    /// With null, it is hidden.
    void setPreview(const pipeline::Prepared::Preview* preview);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    pipeline::Prepared::Preview m_preview;
};

} // namespace spectau::ui
