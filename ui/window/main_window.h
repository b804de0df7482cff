#pragma once

#include "ui/window/pages/page.h"
#include "ui/window/project_prompts.h"

#include <QMainWindow>

class QStackedWidget;

namespace spectau::ui {

class Exporter;
class FigurePanel;
class JobsPanel;
class Menus;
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
    /// Data files, folders, or a project.
    void open(const Paths& paths) { m_prompts->open(paths); }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    friend class Menus;

    void addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
    void connectProject();
    void showCurrent();
    void showTitle();
    void showDocks(bool shown);
    void resetLayout();
    /// Gives the list of the project the height of its rows, while it stands over the settings.
    void fitProject();
    /// Folds the docks beside the page away, or brings them back.
    void toggleSide();
    void showSide(QWidget* panel);
    /// Leads to where a setting is changed. "run" and "locate" stand for those commands.
    void changeSetting(const QString& setting);
    /// Takes another value for a setting of the reading or the analysis, and brings the result up to date.
    void applySetting(const QString& setting, const QString& value);
    /// With the scope of a note, at that note.
    void editFigure(const QString& note = {});
    void focusNextPart();

    Workbench m_workbench;
    QStackedWidget* m_pages;
    Page* m_page = nullptr;
    PageBasis m_basis;
    Settings m_pageLayout;
    ResultId m_newestResult = ResultId::None;
    ProjectTree* m_tree;
    SettingsPanel* m_settings;
    FigurePanel* m_figureEditor;
    QTabWidget* m_side;
    JobsPanel* m_jobs;
    Exporter* m_exporter;
    ProjectPrompts* m_prompts;
    Menus* m_menus = nullptr;
    QList<QDockWidget*> m_docks;
    QByteArray m_dockLayout; ///< While the welcome page hides the docks.
    bool m_mayClose = false;
};

} // namespace spectau::ui
