#pragma once

#include "ui/document/workbench.h"

#include <QTimer>
#include <QWidget>

class QPlainTextEdit;
class QTextBrowser;

namespace spectau::ui {

/// A report as it will be exported, on white in either theme, under a field for the user's notes.
class ReportPane : public QWidget {
    Q_OBJECT

public:
    /// On these results; with none, on the whole project.
    ReportPane(Workbench& workbench, std::vector<Item> results, QWidget* parent = nullptr);

signals:
    void exportRequested();
    void sheetRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QString storedNotes() const;
    void storeNotes();
    [[nodiscard]] QWidget* makeSectionsButton();
    void askForFields();
    void fill();

    Workbench& m_workbench;
    std::vector<Item> m_results;
    Action m_typing{"Write notes"};
    QPlainTextEdit* m_notes;
    QTextBrowser* m_browser;
    QTimer m_refill;
    std::pair<int, int> m_filledFor; ///< The width, and the document's revision.
};

} // namespace spectau::ui
