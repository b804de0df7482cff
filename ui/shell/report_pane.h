#pragma once

#include "ui/document/document.h"

#include <QTimer>
#include <QWidget>

class QTextBrowser;

namespace spectau::ui {

/// A result's report as it will be exported: on white, in either theme. It is drawn when it is first shown.
class ReportPane : public QWidget {
    Q_OBJECT

public:
    explicit ReportPane(std::shared_ptr<const OpenResult> result, QWidget* parent = nullptr);

signals:
    void exportRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fill();

    std::shared_ptr<const OpenResult> m_result;
    QTextBrowser* m_browser;
    QTimer m_refill;
    int m_filledWidth = 0;
};

} // namespace spectau::ui
