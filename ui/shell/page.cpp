#include "ui/shell/page.h"

#include "catalog/catalog.h"
#include "ui/shell/appearance.h"
#include "ui/shell/banner.h"
#include "ui/shell/figure_pane.h"
#include "ui/shell/report_pane.h"
#include "ui/shell/table_pane.h"
#include "ui/shell/wording.h"

#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

/// Of the current tab, else of the last tab that has one: a result's come after its data's.
template <typename View>
View* viewIn(const QTabWidget* tabs)
{
    View* view = tabs ? tabs->currentWidget()->findChild<View*>() : nullptr;
    for (int i = tabs ? tabs->count() : 0; !view && i-- > 0;)
        view = tabs->widget(i)->findChild<View*>();
    return view;
}

} // namespace

Page::Page(const Entry& entry, std::shared_ptr<const OpenResult> result, QWidget* parent)
    : QFrame(parent), m_data(entry.data), m_result(std::move(result))
{
    setObjectName("page");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    if (!m_data) {
        showMessage(entry);
        return;
    }

    if (m_result)
        addHeader(titleOf(m_result->outcome.recipe) + " of " + entry.name(), m_result->outcome.result.summary,
                  resultNotices());
    else
        addHeader(entry.name(), m_data->loaded.summary, m_data->loaded.notices);
    m_tabs = new QTabWidget;
    m_tabs->setObjectName("tabs");
    layout->addWidget(m_tabs, 1);
    m_tabs->addTab(figuresOf(m_data->presentation), "Data");
    if (!m_result) {
        addTables(m_data->presentation);
        return;
    }

    if (!m_result->presentation.figures.empty())
        m_tabs->addTab(figuresOf(m_result->presentation), "Result");
    addTables(m_result->presentation);
    auto* report = new ReportPane(m_result);
    connect(report, &ReportPane::exportRequested, this, [this] { emit exportRequested(Content::Report); });
    m_tabs->addTab(report, "Report");
    m_tabs->setCurrentIndex(1);
}

Notices Page::resultNotices() const
{
    const catalog::Outcome& outcome = m_result->outcome;
    Notices notices;
    if (outcome.input.data != m_data->loaded.data)
        notices.emplace_back().text =
            "The import options have changed since this was computed. Run it again to use the new ones.";
    Settings used = settingsOf(outcome.recipe);
    const Proposal& proposal = m_data->proposal;
    std::ranges::copy_if(proposal.notices, std::back_inserter(notices), [&](const Notice& notice) {
        return outcome.recipe.analysis == proposal.analysis &&
               used[notice.setting] == proposal.settings.at(notice.setting);
    });
    notices.insert(notices.end(), outcome.result.warnings.begin(), outcome.result.warnings.end());
    return notices;
}

void Page::showMessage(const Entry& entry)
{
    QLabel* heading =
        paragraph(entry.isLoading ? "Reading " + entry.name() + "…" : entry.name() + " could not be read");
    scaleFont(*heading, 1.3, QFont::DemiBold);
    QLabel* message = paragraph(forWindow(entry.error, qText(entry.source.path.string())), "error");
    message->setObjectName("pageMessage");
    QLabel* path = paragraph(qText(entry.source.path.string()), "muted");

    auto* column = new QVBoxLayout;
    column->setContentsMargins(scaled(64), 0, scaled(64), 0);
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(iconLabel(entry.isLoading ? "file" : "warning", {scaled(40), scaled(40)}), 0, Qt::AlignHCenter);
    for (QLabel* label : {heading, message, path}) {
        label->setAlignment(Qt::AlignHCenter);
        column->addWidget(label);
    }
    column->addStretch(3);
    qobject_cast<QVBoxLayout*>(layout())->addLayout(column);
}

void Page::addHeader(const QString& title, const Facts& facts, const Notices& notices)
{
    QLabel* heading = paragraph(title);
    heading->setObjectName("pageTitle");
    scaleFont(*heading, 1.2, QFont::DemiBold);
    QStringList parts;
    for (const Fact& fact : facts)
        if (!fact.label.empty())
            parts << QString("<span style='white-space: nowrap'>%1 <b>%2</b></span>")
                         .arg(qText(fact.label), qText(fact.shown()).left(60).toHtmlEscaped());
    QLabel* strip = paragraph(parts.join(" &nbsp;·&nbsp; "), "muted");
    strip->setTextFormat(Qt::RichText);

    auto* column = new QVBoxLayout;
    column->setContentsMargins(16, 10, 16, 0);
    column->setSpacing(3);
    column->addWidget(heading);
    column->addWidget(strip);
    if (m_result && !m_result->presentation.remark.isEmpty())
        column->addWidget(paragraph(m_result->presentation.remark, "muted"));
    if (!notices.empty()) {
        auto* banner = new Banner(notices);
        connect(banner, &Banner::changeRequested, this, &Page::changeRequested);
        column->addSpacing(3);
        column->addWidget(banner);
    }
    qobject_cast<QVBoxLayout*>(layout())->addLayout(column);
}

QWidget* Page::figuresOf(const Presentation& presentation)
{
    auto* pane = new FigurePane(presentation.figures);
    connect(pane, &FigurePane::exportRequested, this, [this] { emit exportRequested(Content::Figure); });
    if (!presentation.ranking)
        return pane;
    auto* ranked = new TableView;
    ranked->setTable(presentation.tables.front(), presentation.ranking);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(pane);
    splitter->addWidget(ranked);
    splitter->setSizes({6400, 3600});
    splitter->setChildrenCollapsible(false);
    return splitter;
}

void Page::addTables(const Presentation& presentation)
{
    if (presentation.tables.empty())
        return;
    auto* pane = new TablePane(presentation.tables);
    connect(pane, &TablePane::exportRequested, this, [this] { emit exportRequested(Content::Table); });
    m_tabs->addTab(pane, presentation.tables.size() > 1 ? "Tables" : "Table");
}

Page::Content Page::content() const
{
    if (!m_tabs)
        return Content::Nothing;
    const auto* tableView = m_tabs->currentWidget()->findChild<TableView*>();
    if (m_tabs->currentWidget()->findChild<FigureView*>() && !(tableView && tableView->hasFocus()))
        return Content::Figure;
    return tableView ? Content::Table : Content::Report;
}

FigureView* Page::figure() const
{
    return viewIn<FigureView>(m_tabs);
}

TableView* Page::table() const
{
    return viewIn<TableView>(m_tabs);
}

} // namespace spectau::ui
