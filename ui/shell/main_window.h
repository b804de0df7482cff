#pragma once

#include "ui/document/workbench.h"

#include <QMainWindow>

class QStackedWidget;

namespace spectau::ui {

class Exporter;
class JobsPanel;
class Page;
class ProjectTree;
class SettingsPanel;

/// Lays out the parts, and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] Workbench& workbench() { return m_workbench; }

    /// Null while the welcome page shows.
    [[nodiscard]] Page* page() const { return m_page; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    /// What the page must have for an action to be on offer.
    enum class Needs : std::uint8_t { Nothing, Entry, Data, Table, Result };

    void addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
    QAction* addCommand(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                        const std::function<void()>& act);
    void addFileMenu(QToolBar* bar);
    void addOtherMenus();
    void addViewMenu();
    void askForFiles();
    void showCurrent();
    void showDocks(bool shown);
    void resetLayout();

    Workbench m_workbench;
    QStackedWidget* m_pages;
    Page* m_page = nullptr;
    ProjectTree* m_tree;
    SettingsPanel* m_settings;
    JobsPanel* m_jobs;
    Exporter* m_exporter;
    QList<QDockWidget*> m_docks;
    QByteArray m_layout; ///< Of the docks, while the welcome page hides them.
    std::vector<std::pair<QAction*, Needs>> m_actions;
};

} // namespace spectau::ui
