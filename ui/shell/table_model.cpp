#include "ui/shell/table_model.h"

#include "base/text.h"
#include "io/writers.h"
#include "ui/present/presentation.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::ui {

TableModel::TableModel(ResultTable table, QObject* parent) : QAbstractTableModel(parent), m_shown(std::move(table)) {}

int TableModel::rowCount(const QModelIndex& parent) const
{
    // A view keeps its height in an int of pixels.
    return parent.isValid() ? 0 : int(std::min<std::size_t>(m_shown.table.rows(), 50'000'000));
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_shown.headings.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (isNumeric(index.column()) ? Qt::AlignRight : Qt::AlignLeft));
    if (role != Qt::DisplayRole && role != exactRole)
        return {};
    const Table& table = m_shown.table;
    const std::size_t row = m_order.empty() ? std::size_t(index.row()) : m_order[std::size_t(index.row())];
    const auto column = std::size_t(index.column());
    if (!isNumeric(index.column())) {
        const std::string text = column == 0 ? m_shown.shownIds.value_or(table.ids)[row]
                                             : table.rowAnnotations[column - 1 - table.columns()].values[row];
        return qText(role == exactRole ? io::inertText(text) : text);
    }
    if (std::exchange(m_cachedRow, row) != row)
        m_cachedValues = table.values.row(row);
    const double value = m_cachedValues[column - 1];
    if (role != exactRole || std::isnan(value))
        return qText(readable(value));
    return qText(table.values.type() == ValueType::F32 ? fmt::format("{}", float(value)) : fmt::format("{}", value));
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical)
        return role == Qt::DisplayRole ? QVariant(section + 1) : QVariant();
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (isNumeric(section) ? Qt::AlignRight : Qt::AlignLeft));
    const std::string& heading = m_shown.headings[std::size_t(section)];
    const char* arrow = section != m_sortedBy ? "" : m_direction == Qt::AscendingOrder ? " ↑" : " ↓";
    return role == Qt::DisplayRole ? qText(heading + arrow)
           : role == exactRole     ? qText(io::inertText(heading))
                                   : QVariant();
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    m_sortedBy = column;
    m_direction = order;
    m_order = column < 0 ? std::vector<std::uint32_t>() : sortedRows(m_shown, std::size_t(column), order);
    endResetModel();
}

} // namespace spectau::ui
