#include "ui/window/pages/page.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/wording.h"
#include "ui/window/pages/report_pane.h"
#include "ui/window/pages/span_preview.h"

#include <fmt/core.h>

#include <QApplication>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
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

QString textOf(const Selection& selection, const DatasetNode& node)
{
    QStringList parts;
    for (const Domain domain : {Domain::Rows, Domain::Columns})
        if (selection[domain].count() > 0)
            parts << qText(grouped(selection[domain].count()) + " of " + grouped(node.countOf(domain)) + " " +
                           node.pluralOf(domain));
    return parts.join(", ") + "  ▾";
}

/// With four digits; the report and the tables have more.
QString briefly(SummaryField field)
{
    if (auto* number = std::get_if<double>(&field.value); number && field.unit.empty() && std::abs(*number) < 1000)
        *number = toNumber(fmt::format("{:.4g}", *number)).value_or(*number);
    return qText(field.shown());
}

/// A short field stays on one line. A long one, such as a list of failures, wraps between its words.
QString htmlOf(const SummaryField& field)
{
    constexpr qsizetype longestUnbroken = 60;
    constexpr qsizetype longest = 300;
    QString value = briefly(field);
    if (value.size() > longest) {
        const qsizetype blank = value.lastIndexOf(' ', longest);
        value = value.left(blank > 0 ? blank : longest) + " …";
    }
    return QString("<span style='white-space: %1'>%2 <b>%3</b></span>")
        .arg(value.size() > longestUnbroken ? "normal" : "nowrap", qText(field.label).toHtmlEscaped(),
             value.toHtmlEscaped());
}

QString stripOf(const Summary& fields)
{
    QStringList parts{verdictBadge(fields)};
    parts.removeAll(QString());
    for (const SummaryField& field : fields)
        if (!field.label.empty() && field.key != "mask" && field.key != "mask_verdict")
            parts << htmlOf(field);
    return parts.join(" &nbsp;&nbsp;&nbsp; ");
}

/// Below a result there is no height for controls, or for two panels one above the other.
FigureSet flattened(FigureSet set)
{
    std::erase_if(set.figures, [](const Figure& figure) { return figure.isUnfinished; });
    // Of a table's figures, only the heat map shows single rows.
    if (const Figure& last = set.figures.back(); last.panels[0].image && last.panels[0].image->hooks.search)
        set.figures.erase(set.figures.begin(), set.figures.end() - 1);
    for (Figure& figure : set.figures) {
        figure.view.reset();
        if (std::erase_if(figure.panels, [](const Panel& panel) { return bool(panel.hooks.onSpan); }) > 0)
            figure.panels.back().area.setBottom(1);
        if (figure.sharesX && figure.panels.size() == 2) {
            figure.panels[0].area = {0, 0, 0.5, 1};
            figure.panels[1].area = {0.5, 0, 0.5, 1};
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
    column->setSpacing(2);
    if (m_content.figures.empty() && m_content.results.empty()) {
        setFocusPolicy(Qt::ClickFocus); // To hold the focus for the page that follows.
        showMessage();
        return;
    }
    addHeader();
    addTabs();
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

void Page::addHeader()
{
    QLabel* heading = paragraph(m_content.title);
    heading->setObjectName("pageTitle");
    scaleFont(*heading, 1.2, QFont::DemiBold);
    auto* column = new QVBoxLayout;
    column->setContentsMargins(16, 10, 16, 0);
    column->setSpacing(3);
    auto* top = new QHBoxLayout;
    top->addWidget(heading, 1);
    column->addLayout(top);

    if (const QString strip = stripOf(m_content.fields); !strip.isEmpty()) {
        m_fields = paragraph(strip, "muted");
        m_fields->setTextFormat(Qt::RichText);
        column->addWidget(m_fields);
    }
    if (!m_content.remark.isEmpty())
        column->addWidget(paragraph(m_content.remark, "muted"));
    if (!m_content.notices.empty())
        addBanner(*top, *column);
    qobject_cast<QVBoxLayout*>(layout())->addLayout(column);
}

void Page::addBanner(QBoxLayout& top, QBoxLayout& column)
{
    auto* banner = new Banner(m_content.notices);
    QToolButton* unfold =
        toolButton("warning", qText(pluralise(m_content.notices.size(), "notice")), "Show them again");
    unfold->setProperty("role", "marked");
    top.addWidget(unfold, 0, Qt::AlignTop);
    column.addSpacing(3);
    column.addWidget(banner);

    // It stays folded only while it says the same.
    std::string text;
    for (const Message& notice : m_content.notices)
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
    m_tabs = new QTabWidget;
    m_tabs->setObjectName("tabs");
    m_tabs->tabBar()->setAccessibleName("Views");
    for (const QString& name : names) {
        auto* holder = new QWidget;
        (new QVBoxLayout(holder))->setContentsMargins({});
        m_tabs->addTab(holder, name);
    }
    if (!m_layout.contains((m_content.kind + "/below").toStdString()))
        chooseBelow(usualBelow());
    m_tabs->setCornerWidget(makeCorner());
    m_splitter = new QSplitter(Qt::Vertical);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_tabs);
    qobject_cast<QVBoxLayout*>(layout())->addWidget(m_splitter, 1);

    const auto turn = [this](int tab) {
        (void)paneOf(tab);
        m_isBelowActive = false;
        showBelow();
    };
    const qsizetype wanted = names.indexOf(qText(m_layout["tab"]));
    m_tabs->setCurrentIndex(wanted >= 0 ? int(wanted) : int(m_content.mainFigures));
    turn(m_tabs->currentIndex());
    connect(m_tabs, &QTabWidget::currentChanged, this, [=, this](int tab) {
        m_layout["tab"] = names[tab].toStdString();
        turn(tab);
    });
    connect(m_splitter, &QSplitter::splitterMoved, this,
            [this](int position) { stored("split") = std::to_string(100 * position / m_splitter->height()); });
}

QWidget* Page::makeCorner()
{
    auto* corner = new QWidget;
    auto* row = new QHBoxLayout(corner);
    row->setContentsMargins(0, 0, 8, 1);
    row->setSpacing(4);

    QToolButton* selected = toolButton("select", "selection", "What is selected, and what can be done with it");
    selected->setProperty("role", "marked");
    selected->setMenu(m_commands.selection);
    selected->setPopupMode(QToolButton::InstantPopup);
    row->addWidget(selected);
    row->addSpacing(8);
    const auto showSelection = [this, selected] {
        const Selection selection = m_workbench.document().selection(linkedNode());
        selected->setVisible(!selection.isEmpty());
        if (!selection.isEmpty())
            selected->setText(textOf(selection, *m_workbench.document().node(linkedNode())));
        selected->setAccessibleName("Selected: " + selected->text());
    };
    connect(&m_workbench.document(), &Document::selectionChanged, selected, showSelection);
    showSelection();

    std::vector<Below> choices;
    if (m_content.mainFigures > 0)
        choices.push_back(Below::Data);
    if (hasTables() && hasFigures())
        choices.push_back(Below::Table);
    if (!choices.empty())
        row->addWidget(plainLabel("Show below ", "muted"));
    for (const Below choice : choices) {
        const QString name = belowNames[std::size_t(choice)];
        auto* button = new QToolButton;
        button->setObjectName("below" + name);
        button->setProperty("role", "toggle");
        button->setText(name);
        button->setAccessibleName("Show the " + name.toLower() + " below");
        button->setToolTip(
            toolTipOf("See the " + name.toLower() + " together with the figure. A selection shows in both"));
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
    auto* pane = new FigurePane(m_workbench, isBelow ? flattened(set) : set, !isBelow, m_commands.figure);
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
    connect(pane, &FigurePane::editRequested, this, [=, this] { own(), emit editRequested(); });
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
    QLayout* holder = m_tabs->widget(tab)->layout();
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
        pane = report;
    }
    holder->addWidget(pane);
    return pane;
}

Page::Below Page::usualBelow() const
{
    if (m_content.results.size() > 1)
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
        return isUnasked ? 68 : 58;
    return isUnasked ? 72 : 64;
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
    QLayoutItem* held = m_tabs->currentWidget()->layout()->itemAt(0);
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
    if (!m_fields || !std::ranges::equal(next.figures, m_content.figures, haveSameFigures) ||
        next.linkedNode != m_content.linkedNode ||
        !std::ranges::equal(next.notices, m_content.notices, {}, &Message::text, &Message::text))
        return false;
    m_content = std::move(next);
    m_fields->setText(stripOf(m_content.fields));
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        QLayout* holder = m_tabs->widget(tab)->layout();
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
        m_tabs->setCurrentWidget(figure()->parentWidget());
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
