#include "ui/window/pages/page.h"

#include "base/text.h"
#include "ui/plot/render/print_layout.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/wording.h"
#include "ui/window/pages/headline.h"
#include "ui/window/pages/question_bar.h"
#include "ui/window/pages/report_pane.h"
#include "ui/window/pages/span_preview.h"

#include <QApplication>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::array toolNames{"pan", "zoom", "box", "lasso"};
/// In the order of Page::Below, as a layout and the buttons have them.
constexpr std::array belowNames{"", "Data", "Table"};

FigureView::Tool toolNamed(const std::string& name)
{
    return FigureView::Tool(std::size_t(std::ranges::find(toolNames, name) - toolNames.begin()) % toolNames.size());
}

/// Below a result there is no height for controls, or for two panels one above the other.
FigureSet flattened(FigureSet set)
{
    std::erase_if(set.figures,
                  [](const Figure& figure) { return figure.isUnfinished || (figure.view && figure.view->isPending); });
    // Of a table's figures, only the heat map shows single rows.
    if (const Figure& last = set.figures.back(); last.panels[0].image && last.panels[0].image->hooks.search)
        set.figures.erase(set.figures.begin(), set.figures.end() - 1);
    for (Figure& figure : set.figures) {
        figure.view.reset();
        if (std::erase_if(figure.panels, isControl) > 0)
            figure.panels.back().area.setBottom(1);
        if (figure.sharesX && figure.panels.size() == 2) {
            figure.panels[0].area = {0, 0, 0.5, 1};
            figure.panels[1].area = {0.5, 0, 0.5, 1};
            for (Panel& panel : figure.panels)
                panel.y.title = std::exchange(panel.title, {});
        }
    }
    return set;
}

} // namespace

Page::Page(Workbench& workbench, Settings& layout, Commands commands, QWidget* parent)
    : QFrame(parent), m_workbench(workbench), m_layout(layout), m_commands(std::move(commands)),
      m_content(PageContent::of(workbench))
{
    setObjectName("page");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    if (m_content.figures.empty() && m_content.results.empty()) {
        setFocusPolicy(Qt::ClickFocus); // To hold the focus for the page that follows.
        showMessage();
        return;
    }
    addHeadline();
    addQuestions();
    addTabs();
    addBanner();
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (isAncestorOf(now) &&
            std::exchange(m_isBelowActive, m_below && m_below->isAncestorOf(now)) != m_isBelowActive)
            emit figureChanged();
    });
}

void Page::showMessage()
{
    const DatasetId id = m_workbench.document().current().node;
    const Status status = m_workbench.document().status(id);
    const std::filesystem::path path = m_workbench.document().node(id)->source.path;
    const bool isReading = status.isReading || status.error.empty();
    QLabel* heading =
        paragraph(isReading ? "Reading " + m_content.title + "…"
                            : m_content.title + (status.isMissing ? " was not found" : " could not be read"));
    scaleFont(*heading, 1.3, QFont::DemiBold);
    QLabel* message = paragraph(isReading ? QString() : forWindow(status.error, path), "error");
    message->setObjectName("pageMessage");

    auto* column = new QVBoxLayout;
    column->setContentsMargins(scaled(64), 0, scaled(64), 0);
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(iconLabel(isReading ? "file" : "warning", {scaled(40), scaled(40)}), 0, Qt::AlignHCenter);
    for (QLabel* label : {heading, message, paragraph(qText(path.string()), "muted")}) {
        label->setAlignment(Qt::AlignHCenter);
        column->addWidget(label);
    }
    if (!isReading) {
        auto* mend = new QPushButton(status.isMissing ? "Locate the file…" : "Import options…");
        mend->setObjectName("mend");
        connect(mend, &QPushButton::clicked, this,
                [this, status] { emit changeRequested(status.isMissing ? "locate" : "kind"); });
        column->addWidget(mend, 0, Qt::AlignHCenter);
    }
    if (status.firstLook) {
        auto* view = new FigureView;
        view->setFigure(*status.firstLook, currentTheme());
        column->addWidget(view, 30);
    }
    column->addStretch(3);
    qobject_cast<QVBoxLayout*>(layout())->addLayout(column);
}

void Page::addHeadline()
{
    m_headline = new Headline;
    m_headline->setContent(m_content);
    layout()->addWidget(m_headline);
    connect(m_headline, &Headline::changeRequested, this, &Page::changeRequested);
    connect(m_headline, &Headline::alternativeChosen, this, &Page::alternativeChosen);
    connect(m_headline, &Headline::adviceTaken, this, &Page::adviceTaken);
}

void Page::addQuestions()
{
    const DatasetId id = m_workbench.document().current().node;
    const std::shared_ptr<const OpenData> dataset = m_workbench.document().node(id)->data;
    if (!dataset || dataset->questions.empty() || m_content.results.size() > 1)
        return;
    auto* bar = new QuestionBar(dataset->questions);
    layout()->addWidget(bar);
    connect(bar, &QuestionBar::answered, this, [this, id](const std::vector<pipeline::Question::Answer>& answers) {
        m_workbench.datasets().answer(id, answers);
    });
}

void Page::addBanner()
{
    Messages problems = m_content.notices;
    std::erase_if(problems, [](const Message& notice) { return notice.kind != Message::Kind::Problem; });
    if (problems.empty())
        return;
    auto* banner = new Banner(problems);
    QToolButton* unfold = toolButton("warning", qText(pluralise(problems.size(), "warning")), "Show them again");
    unfold->setProperty("role", "marked");
    m_headline->append(unfold);
    layout()->addWidget(banner);

    // It stays folded only while it says the same.
    std::string text;
    for (const Message& notice : problems)
        text += notice.text();
    const std::string key = "folded/" + io::sha256Of(text).substr(0, 12);
    const auto fold = [=, this](bool isFolded) {
        banner->setVisible(!isFolded);
        unfold->setVisible(isFolded);
        if (isFolded)
            m_layout[key] = "true";
        else
            m_layout.erase(key);
    };
    (m_layout.contains(key) ? static_cast<QWidget*>(banner) : unfold)->hide();
    connect(banner, &Banner::dismissed, this, [=] { fold(true); });
    connect(unfold, &QToolButton::clicked, this, [=] { fold(false); });
    connect(banner, &Banner::changeRequested, this, &Page::changeRequested);
}

void Page::addTabs()
{
    QStringList names;
    for (const FigureSet& set : m_content.figures)
        names << set.tab;
    if (hasTables())
        names << (m_content.tables.tables.size() > 1 ? "Tables" : "Table");
    if (!m_content.results.empty())
        names << "Report";

    // A tab's pane is made when it is first wanted.
    m_tabs = new QTabBar;
    m_tabs->setObjectName("tabs");
    m_tabs->setAccessibleName("Views");
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_panes = new QStackedWidget;
    for (const QString& name : names) {
        auto* holder = new QWidget;
        (new QVBoxLayout(holder))->setContentsMargins({});
        m_panes->addWidget(holder);
        m_tabs->addTab(name);
    }
    if (!m_layout.contains((m_content.kind + "/below").toStdString()))
        chooseBelow(usualBelow());
    m_bars = new QStackedWidget;
    m_bars->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bars->addWidget(new QWidget);
    auto* tabRow = new QFrame;
    tabRow->setObjectName("viewRow");
    auto* row = new QHBoxLayout(tabRow);
    row->setContentsMargins(4, 0, 6, 0);
    row->setSpacing(10);
    row->addWidget(m_tabs, 0, Qt::AlignBottom);
    row->addWidget(m_bars, 1);
    row->addWidget(makeBelowButtons());
    layout()->addWidget(tabRow);
    tabRow->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_splitter = new QSplitter(Qt::Vertical);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_panes);
    qobject_cast<QVBoxLayout*>(layout())->addWidget(m_splitter, 1);

    const auto turn = [this](int tab) {
        const auto* figures = qobject_cast<FigurePane*>(paneOf(tab));
        m_panes->setCurrentIndex(tab);
        m_bars->setCurrentWidget(figures ? figures->bar() : m_bars->widget(0));
        m_isBelowActive = false;
        showBelow();
    };
    const qsizetype wanted = names.indexOf(qText(m_layout["tab"]));
    m_tabs->setCurrentIndex(wanted >= 0 ? int(wanted) : int(m_content.mainFigures));
    turn(m_tabs->currentIndex());
    connect(m_tabs, &QTabBar::currentChanged, this, [=, this](int tab) {
        m_layout["tab"] = names[tab].toStdString();
        turn(tab);
    });
    connect(m_splitter, &QSplitter::splitterMoved, this,
            [this](int position) { stored("split") = std::to_string(100 * position / m_splitter->height()); });
}

QWidget* Page::makeBelowButtons()
{
    auto* corner = new QWidget;
    auto* row = new QHBoxLayout(corner);
    row->setContentsMargins({});
    row->setSpacing(3);
    std::vector<Below> choices;
    if (m_content.mainFigures > 0)
        choices.push_back(Below::Data);
    if (hasTables() && hasFigures())
        choices.push_back(Below::Table);
    for (const Below choice : choices) {
        const QString name = belowNames[std::size_t(choice)];
        auto* button = new QToolButton;
        button->setObjectName("below" + name);
        button->setProperty("role", "toggle");
        button->setText("+ " + name);
        button->setAccessibleName("Show the " + name.toLower() + " below");
        button->setToolTip(toolTipOf("See the " + name.toLower() + " below the figure. A selection shows in both"));
        button->setCheckable(true);
        button->setChecked(chosenBelow() == choice);
        row->addWidget(button);
        connect(button, &QToolButton::clicked, this, [=, this](bool isOn) {
            for (QToolButton* other : corner->findChildren<QToolButton*>())
                other->setChecked(other == button && isOn);
            chooseBelow(isOn ? choice : Below::Nothing);
            showBelow();
        });
    }
    return corner;
}

QWidget* Page::makeFigurePane(const FigureSet& set, bool isBelow)
{
    auto* pane = new FigurePane(m_workbench, isBelow ? flattened(set) : set, m_commands.figure);
    if (!isBelow)
        m_bars->addWidget(pane->bar());
    if (m_content.standsOverData && set.owner.result != ResultId::None)
        new SpanPreview(m_workbench, *pane);
    pane->showFigure(qText(stored(set.tab)));
    pane->setTool(toolNamed(m_layout["tool"]));
    connect(pane, &FigurePane::figureChosen, this, [this, tab = set.tab](const QString& name) {
        stored(tab) = name.toStdString();
        emit figureChanged();
    });
    connect(pane, &FigurePane::toolChosen, this, [this](FigureView::Tool tool) {
        m_layout["tool"] = toolNames[std::size_t(tool)];
        for (FigurePane* each : findChildren<FigurePane*>())
            each->setTool(tool);
    });
    const auto own = [this] {
        if (std::exchange(m_isBelowActive, false))
            emit figureChanged();
    };
    connect(pane, &FigurePane::editRequested, this,
            [=, this](const QString& note) { own(), emit editRequested(note); });
    connect(pane, &FigurePane::exportRequested, this, [=, this] { own(), emit exportRequested(Content::Figure); });
    connect(pane, &FigurePane::announced, this, &Page::announced);
    return pane;
}

QWidget* Page::makeTablePane(bool isBelow)
{
    const std::vector<ShownTable>& tables = m_content.tables.tables;
    const QString key = isBelow ? "table below" : "table";
    auto* pane = new TablePane(m_workbench, m_content.tables);
    const auto linked = std::ranges::find_if(tables, [](const ShownTable& table) { return table.domain.has_value(); });
    pane->showTable(qText(stored(key).empty() && isBelow && linked != tables.end() ? linked->name : stored(key)));
    pane->view().addActions(m_commands.table);
    pane->view().setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(pane, &TablePane::tableChosen, this,
            [this, key](const QString& name) { stored(key) = name.toStdString(); });
    connect(pane, &TablePane::exportRequested, this, [this, isBelow] {
        m_isBelowActive = isBelow;
        emit exportRequested(Content::Table);
    });
    return pane;
}

QWidget* Page::paneOf(int tab)
{
    QLayout* holder = m_panes->widget(tab)->layout();
    if (holder->count() > 0)
        return holder->itemAt(0)->widget();
    QWidget* pane = nullptr;
    if (tab < tableTab()) {
        pane = makeFigurePane(m_content.figures[std::size_t(tab)], false);
    } else if (tab == tableTab() && hasTables()) {
        pane = makeTablePane(false);
    } else {
        auto* report = new ReportPane(m_workbench, m_content.results);
        connect(report, &ReportPane::exportRequested, this, [this] { emit exportRequested(Content::Report); });
        connect(report, &ReportPane::sheetRequested, this, [this] { emit exportRequested(Content::Sheet); });
        pane = report;
    }
    holder->addWidget(pane);
    return pane;
}

Page::Below Page::usualBelow() const
{
    if (m_content.results.size() > 1 || m_content.standsOverTable)
        return Below::Table;
    return m_content.standsOverData ? Below::Data : Below::Nothing;
}

Page::Below Page::chosenBelow()
{
    const auto found = std::ranges::find(belowNames, stored("below"));
    return found == belowNames.end() ? Below::Nothing : Below(found - belowNames.begin());
}

void Page::chooseBelow(Below choice)
{
    stored("below") = belowNames[std::size_t(choice)];
}

bool Page::suitsTab(Below choice) const
{
    const int tab = m_tabs->currentIndex();
    if (choice == Below::Data)
        return m_content.mainFigures > 0 && tab > 0 && tab <= tableTab();
    return choice == Below::Table && hasTables() && tab < tableTab();
}

int Page::usualShareAbove(Below choice) const
{
    // A second view that the user has not asked for gets less room.
    const bool isUnasked = choice == usualBelow();
    if (choice == Below::Data)
        return isUnasked ? 74 : 60;
    return isUnasked && !m_content.standsOverTable ? 72 : 62;
}

void Page::removeBelow()
{
    m_isBelowActive = false;
    m_shownBelow = Below::Nothing;
    delete std::exchange(m_below, nullptr);
}

void Page::showBelow()
{
    const Below wanted = suitsTab(chosenBelow()) ? chosenBelow() : Below::Nothing;
    if (wanted != m_shownBelow)
        removeBelow();
    if (wanted != Below::Nothing && !m_below) {
        m_shownBelow = wanted;
        m_below = wanted == Below::Data ? makeFigurePane(m_content.figures[0], true) : makeTablePane(true);
        const std::int64_t split = toInteger(stored("split")).value_or(usualShareAbove(wanted));
        const int share = int(std::clamp<std::int64_t>(split, 10, 90));
        m_splitter->addWidget(m_below);
        m_splitter->setSizes({100 * share, 100 * (100 - share)});
    }
    emit figureChanged();
}

QWidget* Page::activePane() const
{
    if (!m_tabs)
        return nullptr;
    if (m_isBelowActive && m_below)
        return m_below;
    // The focus may move while a tab is being turned to, before it has its pane.
    QLayoutItem* held = m_panes->currentWidget()->layout()->itemAt(0);
    return held ? held->widget() : nullptr;
}

Page::Content Page::content() const
{
    QWidget* pane = activePane();
    if (qobject_cast<FigurePane*>(pane))
        return Content::Figure;
    if (qobject_cast<TablePane*>(pane))
        return Content::Table;
    return pane ? Content::Report : Content::Nothing;
}

FigurePane* Page::figure()
{
    if (content() == Content::Figure || !hasFigures())
        return qobject_cast<FigurePane*>(activePane());
    const int tab = m_tabs->currentIndex();
    return qobject_cast<FigurePane*>(
        paneOf(tab < tableTab() ? tab : std::min(int(m_content.mainFigures), tableTab() - 1)));
}

TablePane* Page::table()
{
    if (content() == Content::Table || !hasTables())
        return qobject_cast<TablePane*>(activePane());
    return qobject_cast<TablePane*>(qobject_cast<TablePane*>(m_below) ? m_below : paneOf(tableTab()));
}

bool Page::grow()
{
    PageContent next = PageContent::of(m_workbench);
    const auto haveSameFigures = [](const FigureSet& a, const FigureSet& b) {
        return std::ranges::equal(a.figures, b.figures, {}, &Figure::name, &Figure::name);
    };
    if (!m_headline || !std::ranges::equal(next.figures, m_content.figures, haveSameFigures) ||
        next.linkedNode != m_content.linkedNode ||
        !std::ranges::equal(next.notices, m_content.notices, {}, &Message::text, &Message::text))
        return false;
    m_content = std::move(next);
    m_headline->setContent(m_content);
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        QLayout* holder = m_panes->widget(tab)->layout();
        QWidget* pane = holder->count() > 0 ? holder->itemAt(0)->widget() : nullptr;
        if (auto* figures = qobject_cast<FigurePane*>(pane))
            figures->setFigures(m_content.figures[std::size_t(tab)].figures);
        else if (tab != m_tabs->currentIndex())
            delete pane; // A table or a report holds still while it is read, and is made anew when it is next wanted.
    }
    if (auto* figures = qobject_cast<FigurePane*>(m_below)) {
        figures->setFigures(flattened(m_content.figures[0]).figures);
    } else if (m_below && !m_isBelowActive) {
        removeBelow();
        showBelow();
    }
    return true;
}

void Page::showTab(int index)
{
    if (m_tabs && index < m_tabs->count()) {
        m_tabs->setCurrentIndex(index);
        focusContent();
    }
}

void Page::focusContent()
{
    // A focus proxy would do this too, but Tab would then skip all that lies before it.
    const auto views = m_tabs ? activePane()->findChildren<QAbstractScrollArea*>(Qt::FindDirectChildrenOnly)
                              : QList<QAbstractScrollArea*>();
    (views.isEmpty() ? static_cast<QWidget*>(this) : views.back())->setFocus();
}

void Page::showFigure()
{
    if (hasFigures() && !figure()->isVisible())
        m_tabs->setCurrentIndex(m_panes->indexOf(figure()->parentWidget()));
}

void Page::startSearch()
{
    if (content() == Content::Figure && figure()->startSearch())
        return;
    if (!table()->isVisible())
        m_tabs->setCurrentIndex(tableTab());
    table()->startSearch();
}

} // namespace spectau::ui
