#pragma once

#include "ui/plot/view/figure_view.h"
#include "ui/window/pages/page_content.h"

class QMenu;

namespace spectau::ui {

class FigureBar;
class ViewBar;
class ViewMaker;

/// One of several figures, under the controls of its view. It follows the document's edits and selection, and makes
/// them.
class FigurePane : public QWidget {
    Q_OBJECT

public:
    /// `commands` end its context menu.
    FigurePane(Workbench& workbench, FigureSet set, QList<QAction*> commands, QWidget* parent = nullptr);

    [[nodiscard]] FigureView& view() const { return *m_view; }
    /// It is hidden, until the page takes it into its row of tabs.
    [[nodiscard]] QWidget* bar() const;
    /// The figure that is shown, without its edits.
    [[nodiscard]] const Figure& plainFigure() const { return m_set.figures[m_shown]; }
    [[nodiscard]] Item owner() const { return m_set.owner; }

    /// Does nothing if there is none of that name.
    void showFigure(const QString& name);
    /// The same figures with newer numbers. The zoom stays.
    void setFigures(std::vector<Figure> figures);
    /// Draws the series of these panels, too, in those that have the same keys.
    void setAdditions(std::vector<Panel> panels);
    void setTool(FigureView::Tool tool);
    /// Labels the selected points of this figure, or says why not.
    void labelSelection();
    /// To the current panel, at these shares of its plot; and opens it for editing.
    void addNote(PlotNote::Form form, QPointF shares);
    /// Puts the cursor in the search box. Returns false if the figure has none.
    bool startSearch();

signals:
    void figureChosen(const QString& name);
    void toolChosen(spectau::ui::FigureView::Tool tool);
    /// Of a note, if its scope is given.
    void editRequested(const QString& note = {});
    void exportRequested();
    void announced(const QString& message);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// The dataset's selection, in the rows and columns that these figures have.
    [[nodiscard]] Selection selection() const;
    void select(const Selection& selected);
    void connectBar();
    void connectEditing();
    void followEdits();
    [[nodiscard]] Figure shownFigure() const;
    /// The controls of the figure that is shown, as they stand.
    [[nodiscard]] Settings viewSettings() const;
    void changeView(const Settings& changes);
    void showControls();
    void remake();
    void addStepButton(const View::StepOffer& offer);
    void addSearchBox(const QString& name);
    void findVertices(const Network& network, const QString& text);
    void find(const QString& text);
    void cutInto(std::size_t clusters);
    void copyNames(QStringList names);
    void endSearch();
    void display(std::size_t index);
    void offerNotes(QMenu& menu, QPointF shares);
    void showMenu(QPoint place, const std::optional<Probe>& probe);

    Document& m_document;
    Runner& m_runner;
    Datasets& m_datasets;
    FigureSet m_set;
    QList<QAction*> m_commands;
    FigureOverrides m_overrides;
    std::vector<Panel> m_additions;
    std::size_t m_shown = 0;
    FigureView* m_view;
    ViewMaker* m_maker;
    ViewBar* m_controls = nullptr;
    std::pair<QString, std::size_t> m_lastSearch;               ///< Its text, and the match that is shown.
    std::optional<std::pair<std::string, Action>> m_lastChange; ///< So that a slider's drag is one step to undo.
    FigureBar* m_bar;
};

} // namespace spectau::ui
