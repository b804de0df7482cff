#include "ui/window/pages/report_pane.h"

#include "ui/report/report.h"
#include "ui/widgets/appearance.h"
#include "ui/window/dialogs/fields_dialog.h"

#include <QMenu>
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
    bar->addWidget(makeSectionsButton(), 0, Qt::AlignTop);
    if (m_results.size() == 1) {
        QToolButton* fields = toolButton(
            "edit", "Fields", "What heads the report and the sheet, such as the device and its serial number");
        QToolButton* sheet =
            toolButton("file", "Sheet", "Save one page, with the fields, the figure, the key numbers and the verdict");
        connect(fields, &QToolButton::clicked, this, &ReportPane::askForFields);
        connect(sheet, &QToolButton::clicked, this, &ReportPane::sheetRequested);
        bar->addWidget(fields, 0, Qt::AlignTop);
        bar->addWidget(sheet, 0, Qt::AlignTop);
    }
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

QWidget* ReportPane::makeSectionsButton()
{
    QToolButton* button = toolButton("table", "Sections", "Choose what the reports of this project have");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    for (const Choice& section : project::sectionsParameter().choices) {
        QAction* action = menu->addAction(qText(section.label));
        action->setObjectName("section " + qText(section.name));
        action->setData(qText(section.name));
        action->setCheckable(true);
    }
    Document& document = m_workbench.document();
    const auto showTicks = [menu, &document] {
        const QStringList chosen = qText(project::sectionsIn(document.state().overrides)).split(',');
        for (QAction* action : menu->actions())
            action->setChecked(chosen.contains(action->data().toString()));
    };
    showTicks();
    connect(&document, &Document::changed, menu, showTicks);
    connect(menu, &QMenu::triggered, this, [menu, &document] {
        QStringList chosen;
        for (const QAction* action : menu->actions())
            if (action->isChecked())
                chosen << action->data().toString();
        document.editOverrides("Choose sections", {}, [&](FigureOverrides& overrides) {
            project::setSections(overrides, chosen.join(',').toStdString());
        });
    });
    return button;
}

void ReportPane::askForFields()
{
    Document& document = m_workbench.document();
    const Item item = m_results[0];
    editFields(project::fieldsIn(document.overridesOf(item)), window(),
               [&document, item](const std::vector<project::Field>& fields) {
                   if (document.result(item))
                       document.editOverrides("Edit fields", item, [&](FigureOverrides& overrides) {
                           project::setFields(overrides, fields);
                       });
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
