#include "ui/window/pages/table_model.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"

namespace spectau::ui {

TableModel::TableModel(ResultTable table, QObject* parent)
    : QAbstractTableModel(parent), m_shown(std::move(table)),
      m_formats(NumberFormat::ofColumns(m_shown.table.values, 6))
{
}

void TableModel::setOrder(std::optional<RowOrder> order, int sortedBy, Qt::SortOrder direction)
{
    beginResetModel();
    m_order = std::move(order);
    m_sortedBy = sortedBy;
    m_direction = direction;
    endResetModel();
}

void TableModel::setMarks(IndexSet marks)
{
    m_marks = std::move(marks);
    if (rowCount({}) > 0)
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1), {Qt::BackgroundRole, Qt::FontRole});
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    // A view keeps its height in an int of pixels.
    return parent.isValid() ? 0
                            : int(std::min<std::size_t>(m_order ? m_order->size() : m_shown.table.rows(), 50'000'000));
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_shown.headings.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    const std::size_t row = rowOf(index.row());
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    if (role == Qt::BackgroundRole && m_marks.has(row))
        return markColour();
    if (role == Qt::FontRole && m_marks.has(row) && index.column() == 0) {
        QFont font;
        font.setWeight(QFont::DemiBold);
        return font;
    }
    if (role == Qt::FontRole && isNumeric(index.column()))
        return plotFont(scaled(13)); // Its digits have one width.
    if (role != Qt::DisplayRole)
        return {};

    const Table& table = m_shown.table;
    const auto column = std::size_t(index.column());
    if (column == 0)
        return qText(m_shown.shownIds ? (*m_shown.shownIds)[row] : table.ids[row]);
    if (!isNumeric(index.column()))
        return qText(table.rowAnnotations[column - 1 - table.columns()].values[row]);
    if (std::exchange(m_cachedRow, row) != row)
        m_cachedValues = table.values.row(row);
    return qText(m_formats[column - 1].text(m_cachedValues[column - 1]));
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical)
        return role == Qt::DisplayRole ? QVariant(section + 1) : QVariant();
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (isNumeric(section) ? Qt::AlignRight : Qt::AlignLeft));
    const char* arrow = section != m_sortedBy ? "" : m_direction == Qt::AscendingOrder ? " ↑" : " ↓";
    return role == Qt::DisplayRole ? qText(m_shown.headings[std::size_t(section)] + arrow) : QVariant();
}

} // namespace spectau::ui
