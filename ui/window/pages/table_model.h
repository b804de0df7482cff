#pragma once

#include "ui/figures/number_format.h"
#include "ui/figures/table_rows.h"

#include <QAbstractTableModel>

namespace spectau::ui {

/// A table for a view. It reads cells as they are shown, so its size costs nothing.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit TableModel(ResultTable table, QObject* parent = nullptr);

    [[nodiscard]] const ResultTable& table() const { return m_shown; }
    /// The table's own row for one of the model's.
    [[nodiscard]] std::uint32_t rowOf(int row) const
    {
        return m_order ? (*m_order)[std::size_t(row)] : std::uint32_t(row);
    }

    /// The rows to show; without any, all in their own order. The heading of `sortedBy` gets an arrow.
    void setOrder(std::optional<RowOrder> order, int sortedBy, Qt::SortOrder direction);
    /// Marked rows are tinted, and bold.
    void setMarks(IndexSet marks);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] bool isNumeric(int column) const
    {
        return column > 0 && std::size_t(column) <= m_shown.table.columns();
    }

    ResultTable m_shown;
    std::vector<NumberFormat> m_formats;
    std::optional<RowOrder> m_order;
    IndexSet m_marks;
    int m_sortedBy = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
    mutable std::size_t m_cachedRow = SIZE_MAX;
    mutable std::vector<double> m_cachedValues;
};

} // namespace spectau::ui
