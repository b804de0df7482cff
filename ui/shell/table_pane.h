#pragma once

#include "analysis/result.h"

#include <QTableView>

class QComboBox;
class QLabel;

namespace spectau::ui {

/// A sortable table. A click on a heading sorts; a third gives the original order back.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(QWidget* parent = nullptr);

    /// With `ranking` it starts sorted by its first numeric column, and its rows are numbered.
    void setTable(const ResultTable& table, std::optional<Qt::SortOrder> ranking = {});
    [[nodiscard]] const ResultTable& table() const;

    /// The selected cells, or with no selection the table, as text with tabs under their headings.
    [[nodiscard]] QString selectionText() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

/// One of several tables, with a list to choose from.
class TablePane : public QWidget {
    Q_OBJECT

public:
    explicit TablePane(std::vector<ResultTable> tables, QWidget* parent = nullptr);

    [[nodiscard]] TableView& view() const { return *m_view; }

signals:
    void exportRequested();

private:
    void showTable(int index);

    std::vector<ResultTable> m_tables;
    QLabel* m_size;
    TableView* m_view;
};

} // namespace spectau::ui
