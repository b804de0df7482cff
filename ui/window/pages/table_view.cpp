#include "ui/window/pages/table_view.h"

#include "ui/widgets/appearance.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace spectau::ui {
namespace {

/// A style sheet makes a view pass over its model's backgrounds.
class TintingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (const QVariant tint = index.data(Qt::BackgroundRole); tint.isValid())
            painter->fillRect(option.rect, tint.value<QColor>());
        QStyledItemDelegate::paint(painter, option, index);
    }
};

} // namespace

TableView::TableView(Jobs& jobs, QWidget* parent) : QTableView(parent), m_jobs(jobs)
{
    setWordWrap(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setItemDelegate(new TintingDelegate(this));
    QHeaderView* header = horizontalHeader();
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(40);
    header->setMaximumSectionSize(scaled(320));
    header->setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    verticalHeader()->setHighlightSections(false);

    // A press on a heading would otherwise select the column, and with it every row.
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
    disconnect(header, &QHeaderView::sectionEntered, this, nullptr);
    connect(header, &QHeaderView::sectionClicked, this, &TableView::sortAgainBy);
}

TableView::~TableView()
{
    m_jobs.cancel(m_job);
}

void TableView::setTable(const ResultTable& table, std::optional<Qt::SortOrder> ranking)
{
    const std::unique_ptr<TableModel> old(std::exchange(m_model, new TableModel(table, this)));
    const std::unique_ptr<QItemSelectionModel> oldSelection(selectionModel());
    const QScopedValueRollback quiet(m_isPicking, true);
    m_marks = {};
    setModel(m_model);
    setAccessibleName(qText(table.title));
    verticalHeader()->setVisible(ranking.has_value());
    sortBy(ranking ? 1 : -1, ranking.value_or(Qt::AscendingOrder));
    for (int column = 0; column < std::min(model()->columnCount(), 200); ++column)
        setColumnWidth(column, std::max(horizontalHeader()->sectionSizeHint(column) + scaled(16),
                                        sizeHintForColumn(column) + scaled(16)));
}

void TableView::sortBy(int column, Qt::SortOrder direction)
{
    m_sortedBy = column;
    m_direction = direction;
    reorder();
}

void TableView::sortAgainBy(int column)
{
    if (column != m_sortedBy)
        sortBy(column, Qt::AscendingOrder);
    else
        sortBy(m_direction == Qt::AscendingOrder ? column : -1, Qt::DescendingOrder);
}

void TableView::setFilter(const QString& terms, bool onlyMarked)
{
    m_terms = terms.trimmed();
    m_onlyMarked = onlyMarked;
    reorder();
}

void TableView::reorder()
{
    const bool filtersMarks = m_onlyMarked && m_marks.count() > 0;
    const auto order = [=, shown = table(), column = m_sortedBy, direction = m_direction, terms = m_terms,
                        marks = m_marks]() -> std::optional<RowOrder> {
        if (column < 0 && terms.isEmpty() && !filtersMarks)
            return std::nullopt;
        RowOrder rows = allRows(shown.table);
        std::erase_if(rows, [&](std::uint32_t row) { return filtersMarks && !marks.has(row); });
        keepMatches(rows, shown, terms, std::size_t(std::max(column, 0)));
        if (column >= 0)
            sortRows(rows, shown, std::size_t(column), direction);
        return rows;
    };
    const auto take = [this](std::optional<RowOrder> rows) {
        const int column = currentIndex().column();
        const QScopedValueRollback quiet(m_isPicking, true);
        m_model->setOrder(std::move(rows), m_sortedBy, m_direction);
        selectionModel()->setCurrentIndex(m_model->index(0, column), QItemSelectionModel::NoUpdate);
        unsetCursor();
        emit rowsChanged();
    };
    m_jobs.cancel(m_job);
    if (table().table.rows() < 20'000 || (m_sortedBy < 0 && m_terms.isEmpty() && !filtersMarks))
        return take(order());
    setCursor(Qt::BusyCursor);
    m_job = m_jobs.submit({.lane = Jobs::Lane::Quick, .work = [=](const JobControl&) -> Jobs::Delivery {
                               return [take, rows = order()] { take(rows); };
                           }});
}

void TableView::setMarks(const IndexSet& marks)
{
    m_marks = marks;
    m_model->setMarks(marks);
    if (m_isPicking)
        return;
    const QScopedValueRollback quiet(m_isPicking, true);
    clearSelection();
    if (m_onlyMarked)
        return reorder();
    for (int row = 0; row < m_model->rowCount({}) && marks.count() > 0; ++row)
        if (marks.has(m_model->rowOf(row)))
            return scrollTo(m_model->index(row, std::max(columnAt(0), 0)), PositionAtTop);
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTableView::selectionChanged(selected, deselected);
    // With only the marked rows listed, picking among them would take the others away under the pointer.
    if (m_isPicking || (m_onlyMarked && m_marks.count() > 0))
        return;
    std::vector<std::uint8_t> flags(table().table.rows());
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            flags[m_model->rowOf(row)] = 1;
    const QScopedValueRollback picking(m_isPicking, true);
    emit picked(IndexSet(std::move(flags)));
}

QString TableView::selectionText() const
{
    const QItemSelection selection = selectionModel()->selection();
    std::vector<std::uint8_t> chosen(std::size_t(model()->rowCount()), selection.isEmpty() ? 1 : 0);
    Range columns = selection.isEmpty() ? Range{0, table().headings.size()} : Range{SIZE_MAX, 0};
    for (const QItemSelectionRange& range : selection) {
        std::fill_n(chosen.begin() + range.top(), range.height(), 1);
        columns = {std::min(columns.begin, std::size_t(range.left())),
                   std::max(columns.end, std::size_t(range.right()) + 1)};
    }
    RowOrder rows = indicesOf(rangesOf(chosen));
    if (rows.size() * columns.size() > 2'000'000)
        return {};
    for (std::uint32_t& row : rows)
        row = m_model->rowOf(int(row));
    return tabbedText(table(), rows, columns);
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_S && event->modifiers() == Qt::NoModifier)
        sortAgainBy(std::max(currentIndex().column(), 0));
    else if (event->key() == Qt::Key_Escape)
        clearSelection();
    else if (event->text().isEmpty() || !event->text()[0].isPrint()) // Qt's own search would read every row.
        QTableView::keyPressEvent(event);
}

} // namespace spectau::ui
