#pragma once

#include "analysis/result.h"

#include <QAbstractTableModel>

namespace spectau::ui {

/// A table for a view. It reads cells as they are shown, so its size costs nothing.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The role under which a number has all its digits, and text is safe to paste into a spreadsheet.
    static constexpr int exactRole = Qt::UserRole;

    explicit TableModel(ResultTable table, QObject* parent = nullptr);

    [[nodiscard]] const ResultTable& table() const { return m_shown; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// A column of -1 gives the table's own order back.
    void sort(int column, Qt::SortOrder order) override;

private:
    [[nodiscard]] bool isNumeric(int column) const
    {
        return column > 0 && std::size_t(column) <= m_shown.table.columns();
    }

    ResultTable m_shown;
    std::vector<std::uint32_t> m_order;
    int m_sortedBy = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
    mutable std::size_t m_cachedRow = SIZE_MAX;
    mutable std::vector<double> m_cachedValues;
};

} // namespace spectau::ui
