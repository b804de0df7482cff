#include "ui/window/pages/report_pane.h"

#include "ui/report/report.h"
#include "ui/widgets/appearance.h"

#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace spectau::ui {

ReportPane::ReportPane(Workbench& workbench, std::vector<Item> results, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_results(std::move(results)), m_notes(new QPlainTextEdit),
      m_browser(new QTextBrowser)
{
    m_notes->setObjectName("notes");
    m_notes->setAccessibleName("Notes");
    m_notes->setPlaceholderText(m_results.size() == 1
                                    ? "Your notes on this result. They are saved with it, and head its report."
                                    : "Your notes on the project. They are saved with it, and head its report.");
    m_notes->setTabChangesFocus(true);
    m_notes->setFixedHeight(2 * fontMetrics().lineSpacing() + 16);
    m_notes->setPlainText(storedNotes());
    m_browser->setAccessibleName("Report");
    m_browser->setFrameShape(QFrame::NoFrame);
    m_browser->setAcceptDrops(false);
    m_browser->setProperty("role", "paper");
    QToolButton* save = toolButton("export", "Export", "Save this report as HTML or PDF");

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 6, 8, 6);
    bar->setSpacing(8);
    bar->addWidget(m_notes, 1);
    bar->addWidget(save, 0, Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_browser, 1);

    m_refill.setSingleShot(true);
    connect(&m_refill, &QTimer::timeout, this, &ReportPane::fill);
    connect(save, &QToolButton::clicked, this, &ReportPane::exportRequested);
    connect(m_notes, &QPlainTextEdit::textChanged, this, &ReportPane::storeNotes);
    connect(&workbench.document(), &Document::changed, this, [this] {
        if (const QSignalBlocker blocker(m_notes); m_notes->toPlainText() != storedNotes())
            m_notes->setPlainText(storedNotes());
        m_refill.start(m_notes->hasFocus() ? 900 : 100);
    });
}

QString ReportPane::storedNotes() const
{
    const Document& document = m_workbench.document();
    const ResultNode* result = m_results.size() == 1 ? document.result(m_results[0]) : nullptr;
    return qText(result ? result->metadata.notes : document.state().notes);
}

void ReportPane::storeNotes()
{
    const std::string text = m_notes->toPlainText().toStdString();
    if (m_results.size() == 1)
        m_workbench.document().editMetadata(m_typing, m_results[0],
                                            [&](project::ResultMetadata& metadata) { metadata.notes = text; });
    else
        m_workbench.document().edit(m_typing, [&](State& state) { state.notes = text; });
}

void ReportPane::showEvent(QShowEvent* /*event*/)
{
    m_refill.start(0);
}

void ReportPane::resizeEvent(QResizeEvent* /*event*/)
{
    m_refill.start(200);
}

void ReportPane::fill()
{
    const std::pair now(width(), m_workbench.document().revision());
    if (!isVisible() || std::exchange(m_filledFor, now) == now)
        return;
    constexpr int margin = 20;
    const int scrolled = m_browser->verticalScrollBar()->value();
    fillReport(*m_browser->document(), m_workbench.reportOn(m_results), width() - 2 * margin - 24, devicePixelRatioF());
    m_browser->document()->setDocumentMargin(margin);
    m_browser->verticalScrollBar()->setValue(scrolled);
}

} // namespace spectau::ui
