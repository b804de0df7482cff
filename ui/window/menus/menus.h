#pragma once

#include "pipeline/export/export.h"
#include "ui/window/main_window.h"

class QToolBar;

namespace spectau::ui {

/// The window's commands: its menus, its tool bar, and when each is on offer.
class Menus : public QObject {
    Q_OBJECT

public:
    explicit Menus(MainWindow& window);

    [[nodiscard]] const Page::Commands& pageCommands() const { return m_forPages; }
    void refresh();
    void editProgram();

private:
    /// What there must be for a command to be on offer.
    enum class Needs : std::uint8_t {
        Nothing,
        DatasetNode,
        File,
        Data,
        Clock,
        Cube,
        Image,
        Factors,
        Model,
        TableData,
        TableSelection,
        Graph,
        GraphSelection,
        TwoVertices,
        GeneSelection,
        Figure,
        Table,
        Results,
        OneResult,
        LiveResult,
        Components,
        Selection
    };

    QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                 const std::function<void()>& act);
    void addToBar(QAction* action, const QString& picture, const QString& text);
    [[nodiscard]] bool has(Needs needs) const;
    [[nodiscard]] Item current() const { return m_document.current(); }
    [[nodiscard]] Page& page() const { return *m_window.m_page; }

    /// One that shows only while data of that kind do.
    [[nodiscard]] QMenu* addMenuOf(Kind kind, const QString& title);
    void showSelection();
    void addFileMenu();
    void addExports(QMenu* file);
    /// The catalog's exports of a kind of data, at the end of that kind's menu and in the Export menu.
    void addExportsOf(Kind kind, QMenu* menu);
    [[nodiscard]] bool canExport(const pipeline::Export& what) const;
    void addEditMenu();
    void addSelectionMenu();
    void addViewMenu();
    void addAnalysisMenu();
    void addTableMenu();
    void askForSheet(const std::string& step, const QString& title);
    void askForGenes();
    void askToAnnotate();
    void copySelectedIds();
    void findMarkersOfSelection();
    void addCubeMenu();
    void addRegionCommands(QMenu* menu);
    void listRegions(QMenu* menu);
    /// The selected pixels, as those of the whole image. With none, it says how to select some.
    [[nodiscard]] Ranges selectedPixelsOfWhole();
    void editRegions(const QString& label, DatasetId id, const std::function<void(Settings&)>& change);
    void askForRegion();
    void removeFromRegions();
    void askToRenameRegion(const std::string& name);
    void takeSelectionAsWhite();
    void continueFactorisation();
    void addGraphMenu();
    [[nodiscard]] const Graph& graph() const;
    void askToFilter();
    void addNeighbours();
    void tracePath(bool byWeight);
    /// Of the table's rows, by the result that is shown or else by a new one.
    void makeNetwork();
    /// Of the result that is shown, or else of a new one.
    void openCommunities();
    void showGenesOfSelection();
    void addClockMenu();
    /// Makes a dataset of the records that are chosen in the project, by a step that reads the others into the first.
    void combine(const std::string& step, const std::string& name);
    void addHelpMenu();
    void paste();
    void setEmbedded(const std::vector<DatasetId>& ids, bool isEmbedded);

    MainWindow& m_window;
    Workbench& m_workbench;
    Document& m_document;
    QToolBar* m_bar;
    Page::Commands m_forPages{};
    QAction* m_save = nullptr;
    QAction* m_copyCommand = nullptr;
    QAction* m_undo = nullptr;
    QAction* m_redo = nullptr;
    QAction* m_embed = nullptr;
    QAction* m_follow = nullptr;
    QAction* m_followButton = nullptr;
    QMenu* m_exports = nullptr;
    QMenu* m_selection = nullptr;
    QAction* m_selectionButton = nullptr;
    QAction* m_side = nullptr;
    std::vector<std::pair<QAction*, Kind>> m_ofOneKind;
    std::vector<std::pair<QAction*, Needs>> m_actions;
    std::vector<std::pair<QAction*, const pipeline::Export*>> m_exportActions;
};

} // namespace spectau::ui
