#pragma once

#include "ui/window/pages/figure_pane.h"
#include "ui/window/pages/table_pane.h"

#include <QFrame>

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace spectau::ui {

class Headline;

/// The document's current dataset, result or comparison: its headline, a row of tabs and tools, the tab's view, and
/// below that a second view if one is wanted, and any problems. A file that has not been read shows why.
class Page : public QFrame {
    Q_OBJECT

public:
    enum class Content : std::uint8_t { Nothing, Figure, Table, Report, Sheet };

    /// The window's commands that a page offers in its own menus.
    struct Commands {
        QList<QAction*> figure;
        QList<QAction*> table;
    };

    /// `layout` holds the tab, the figures, the tool and the second view from one page to the next.
    Page(Workbench& workbench, Settings& layout, Commands commands, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<Item>& results() const { return m_content.results; }
    /// The node whose selection it shows, if any.
    [[nodiscard]] DatasetId linkedNode() const { return m_content.linkedNode; }
    [[nodiscard]] bool hasFigures() const { return !m_content.figures.empty(); }
    [[nodiscard]] bool hasTables() const { return !m_content.tables.tables.empty(); }

    /// What the second view holds if that has the focus, else the current tab.
    [[nodiscard]] Content content() const;
    /// That one if it is of this sort, else the page's main one. Null if there is none.
    [[nodiscard]] FigurePane* figure();
    [[nodiscard]] TablePane* table();

    /// Takes up what a followed file has added, and keeps the zoom. Returns false if the page must be built anew.
    [[nodiscard]] bool grow();

    void showTab(int index);
    /// Gives the focus to the plot, the table or the report.
    void focusContent();
    /// Turns to a figure, or to a table's search field, unless one is in view.
    void showFigure();
    void startSearch();

signals:
    /// What figure() gives may have changed, or the figure in it.
    void figureChanged();
    /// Of a note, if its scope is given.
    void editRequested(const QString& note);
    void exportRequested(spectau::ui::Page::Content content);
    /// For a setting, or "run" or "locate".
    void changeRequested(const QString& setting);
    void alternativeChosen(const QString& setting, const QString& value);
    void adviceTaken();
    void announced(const QString& message);

private:
    /// What the second view holds.
    enum class Below : std::uint8_t { Nothing, Data, Table };

    [[nodiscard]] std::string& stored(const QString& key)
    {
        return m_layout[(m_content.kind + "/" + key).toStdString()];
    }
    [[nodiscard]] QWidget* activePane() const;
    [[nodiscard]] int tableTab() const { return int(m_content.figures.size()); }
    void showMessage();
    void addHeadline();
    void addQuestions();
    void addBanner();
    void addTabs();
    [[nodiscard]] QWidget* makeBelowButtons();
    [[nodiscard]] QWidget* paneOf(int tab);
    [[nodiscard]] QWidget* makeFigurePane(const FigureSet& set, bool isBelow);
    [[nodiscard]] QWidget* makeTablePane(bool isBelow);
    [[nodiscard]] Below usualBelow() const;
    /// What the user has chosen for pages of this kind.
    [[nodiscard]] Below chosenBelow();
    void chooseBelow(Below choice);
    /// Whether the page has that, and the current tab is another view than that.
    [[nodiscard]] bool suitsTab(Below choice) const;
    /// The percentage of the height that the tabs get at first.
    [[nodiscard]] int usualShareAbove(Below choice) const;
    void showBelow();
    void removeBelow();

    Workbench& m_workbench;
    Settings& m_layout;
    Commands m_commands;
    PageContent m_content;
    QSplitter* m_splitter = nullptr;
    Headline* m_headline = nullptr;
    QTabBar* m_tabs = nullptr;
    QStackedWidget* m_panes = nullptr; ///< A holder for each tab.
    QStackedWidget* m_bars = nullptr;  ///< An empty one, and those of the figure panes.
    QWidget* m_below = nullptr;
    Below m_shownBelow = Below::Nothing;
    bool m_isBelowActive = false;
};

} // namespace spectau::ui
