#include "ui/shell/report_pane.h"

#include "ui/report/report.h"
#include "ui/shell/appearance.h"

#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {

ReportPane::ReportPane(std::shared_ptr<const OpenResult> result, QWidget* parent)
    : QWidget(parent), m_result(std::move(result)), m_browser(new QTextBrowser)
{
    m_browser->setAccessibleName("Report");
    m_browser->setFrameShape(QFrame::NoFrame);
    m_browser->setAcceptDrops(false);
    m_browser->setStyleSheet("QTextBrowser { background: white; }");
    QToolButton* save = toolButton("export", "Export", "Save this report as HTML or PDF (Ctrl+E)");

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 4, 8, 4);
    bar->addStretch();
    bar->addWidget(save);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_browser, 1);

    m_refill.setSingleShot(true);
    m_refill.setInterval(200);
    connect(&m_refill, &QTimer::timeout, this, &ReportPane::fill);
    connect(save, &QToolButton::clicked, this, &ReportPane::exportRequested);
}

void ReportPane::showEvent(QShowEvent* /*event*/)
{
    fill();
}

void ReportPane::resizeEvent(QResizeEvent* /*event*/)
{
    m_refill.start();
}

void ReportPane::fill()
{
    if (!isVisible() || std::exchange(m_filledWidth, width()) == width())
        return;
    constexpr int margin = 20;
    const int scrolled = m_browser->verticalScrollBar()->value();
    fillReport(*m_browser->document(), m_result->outcome, m_result->presentation, width() - 2 * margin - 24,
               devicePixelRatioF());
    m_browser->document()->setDocumentMargin(margin);
    m_browser->verticalScrollBar()->setValue(scrolled);
}

} // namespace spectau::ui
