#include "ui/shell/table_pane.h"

#include "base/text.h"
#include "ui/shell/appearance.h"
#include "ui/shell/table_model.h"

#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {

TableView::TableView(QWidget* parent) : QTableView(parent)
{
    setWordWrap(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(ContiguousSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicatorClearable(true);
    horizontalHeader()->setResizeContentsPrecision(40);
    horizontalHeader()->setMaximumSectionSize(scaled(320));
    horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    verticalHeader()->setHighlightSections(false);
}

void TableView::setTable(const ResultTable& table, std::optional<Qt::SortOrder> ranking)
{
    const std::unique_ptr<QAbstractItemModel> old(model());
    setSortingEnabled(false);
    setModel(new TableModel(table, this));
    setAccessibleName(qText(table.title));
    horizontalHeader()->setSortIndicator(ranking ? 1 : -1, ranking.value_or(Qt::AscendingOrder));
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false); // It would cover a heading that is set to the right.
    verticalHeader()->setVisible(ranking.has_value());
    for (int column = 0; column < std::min(model()->columnCount(), 200); ++column)
        setColumnWidth(column, std::max(horizontalHeader()->sectionSizeHint(column) + scaled(16),
                                        sizeHintForColumn(column) + scaled(12)));
}

const ResultTable& TableView::table() const
{
    return qobject_cast<const TableModel*>(model())->table();
}

QString TableView::selectionText() const
{
    const QItemSelection selection = selectionModel()->selection();
    const QItemSelectionRange range =
        selection.isEmpty() ? QItemSelectionRange(model()->index(0, 0),
                                                  model()->index(model()->rowCount() - 1, model()->columnCount() - 1))
                            : selection.first();
    QString text;
    for (int row = range.top() - (range.height() > 1 ? 1 : 0); row <= range.bottom(); ++row) {
        for (int column = range.left(); column <= range.right(); ++column) {
            const QVariant cell = row < range.top() ? model()->headerData(column, Qt::Horizontal, TableModel::exactRole)
                                                    : model()->index(row, column).data(TableModel::exactRole);
            text += cell.toString().simplified() + (column < range.right() ? '\t' : '\n');
        }
    }
    return text;
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape)
        clearSelection();
    QTableView::keyPressEvent(event);
}

TablePane::TablePane(std::vector<ResultTable> tables, QWidget* parent)
    : QWidget(parent), m_tables(std::move(tables)), m_size(plainLabel({}, "muted")), m_view(new TableView)
{
    auto* chooser = new QComboBox;
    chooser->setObjectName("tableChooser");
    chooser->setAccessibleName("Table");
    for (const ResultTable& table : m_tables)
        chooser->addItem(qText(table.title));
    QToolButton* save = toolButton("export", "Export", "Save this table as CSV (Ctrl+E)");

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 4, 8, 4);
    bar->setSpacing(8);
    bar->addWidget(chooser);
    bar->addWidget(m_size, 1);
    bar->addWidget(save);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_view, 1);
    chooser->setVisible(m_tables.size() > 1);

    connect(chooser, &QComboBox::currentIndexChanged, this, &TablePane::showTable);
    connect(save, &QToolButton::clicked, this, &TablePane::exportRequested);
    showTable(0);
}

void TablePane::showTable(int index)
{
    const ResultTable& table = m_tables[std::size_t(index)];
    m_view->setTable(table);
    m_size->setText(qText(counted(table.table.rows(), "row")));
}

} // namespace spectau::ui
