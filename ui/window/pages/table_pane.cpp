#include "ui/window/pages/table_pane.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QVBoxLayout>

namespace spectau::ui {

TablePane::TablePane(Workbench& workbench, TableSet set, QWidget* parent)
    : QWidget(parent), m_document(workbench.document()), m_set(std::move(set)), m_chooser(new QComboBox),
      m_search(new QLineEdit), m_onlySelected(new QCheckBox("Selected only")), m_size(plainLabel({}, "muted")),
      m_view(new TableView(workbench.jobs()))
{
    m_chooser->setObjectName("tableChooser");
    m_chooser->setAccessibleName("Table");
    for (const ShownTable& table : m_set.tables)
        m_chooser->addItem(qText(table.title), qText(table.name));
    m_search->setObjectName("search");
    m_search->setAccessibleName("Search the table");
    m_search->setPlaceholderText("Search");
    m_search->setToolTip(
        toolTipOf("Ids or text, with commas between several. >0.5, <0 or =3 compares the numbers of the "
                  "sorted column, or else of the first (Ctrl+F)"));
    m_search->setMaximumWidth(scaled(170));
    m_onlySelected->setObjectName("onlySelected");
    m_size->setObjectName("rowCount");
    m_size->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* feed =
        toolButton("table", "Use as dataset", "Make this table a dataset, to run another analysis on it");
    QToolButton* save = toolButton("export", "Export", "Save all of this table as CSV (Ctrl+E)");

    auto* bar = new QWidget;
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 4, 8, 4);
    row->setSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_chooser, m_search, m_onlySelected, m_size, feed, save})
        row->addWidget(widget, widget == m_size ? 1 : 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(m_view, 1);
    m_chooser->setVisible(m_set.tables.size() > 1);
    feed->setVisible(m_set.owner.result != ResultId::None);

    const auto filter = [this] { m_view->setFilter(m_search->text(), m_onlySelected->isChecked()); };
    connect(m_search, &QLineEdit::textChanged, this, filter);
    connect(m_onlySelected, &QCheckBox::toggled, this, filter);
    connect(m_chooser, &QComboBox::currentIndexChanged, this, &TablePane::display);
    connect(m_chooser, &QComboBox::activated, this, [this] { emit tableChosen(qText(shown().name)); });
    connect(feed, &QToolButton::clicked, this,
            [this, &workbench] { workbench.datasets().openTable(m_set.owner, shown().name); });
    connect(save, &QToolButton::clicked, this, [this] {
        m_view->setFocus();
        emit exportRequested();
    });
    connect(m_view, &TableView::rowsChanged, this, &TablePane::showCount);
    connect(m_view, &TableView::picked, this, [this](const IndexSet& rows) {
        if (const std::optional<Domain> own = domain())
            m_document.setSelection(m_set.linkedNode, m_set.items.inDataset({*own, rows}));
    });
    connect(&m_document, &Document::selectionChanged, this, [this](DatasetId id) {
        if (id == m_set.linkedNode)
            showSelection();
    });
    display();
}

const ShownTable& TablePane::shown() const
{
    return m_set.tables[std::size_t(m_chooser->currentIndex())];
}

std::optional<Domain> TablePane::domain() const
{
    return m_set.linkedNode != DatasetId::None ? shown().domain : std::nullopt;
}

void TablePane::showTable(const QString& name)
{
    if (const int index = m_chooser->findData(name); index >= 0)
        m_chooser->setCurrentIndex(index);
}

void TablePane::startSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void TablePane::display()
{
    m_view->setTable(shown(), m_chooser->currentIndex() == 0 ? m_set.ranking : std::nullopt);
    showSelection();
}

void TablePane::showSelection()
{
    const std::optional<Domain> own = domain();
    const IndexSet marks = own ? m_set.items.inResult(m_document.selection(m_set.linkedNode))[*own] : IndexSet();
    m_onlySelected->setVisible(marks.count() > 0);
    if (own)
        m_view->setMarks(marks);
}

void TablePane::showCount()
{
    const auto listed = std::size_t(m_view->model()->rowCount());
    const std::size_t all = shown().table.rows();
    m_size->setText(qText((listed < all ? grouped(listed) + " of " : "") + pluralise(all, "row")));
}

} // namespace spectau::ui
