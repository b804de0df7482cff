#pragma once

#include "ui/document/jobs.h"
#include "ui/window/pages/table_model.h"

#include <QTableView>

namespace spectau::ui {

/// A table to sort and search. A click on a heading, or S, sorts by that column; a third time gives the original order
/// back. A large table is sorted and searched by a job.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(Jobs& jobs, QWidget* parent = nullptr);
    ~TableView() override;

    /// With `ranking` it starts sorted by its first numeric column, and its rows are numbered.
    void setTable(const ResultTable& table, std::optional<Qt::SortOrder> ranking = {});
    [[nodiscard]] const ResultTable& table() const { return m_model->table(); }

    /// -1 gives the table's own order.
    void sortBy(int column, Qt::SortOrder direction);
    void setFilter(const QString& terms, bool onlyMarked);
    void setMarks(const IndexSet& marks);

    /// The selected cells, or with no selection all that is listed, as text with tabs. Empty if that is over two
    /// million.
    [[nodiscard]] QString selectionText() const;

signals:
    /// The user has selected cells in these rows.
    void picked(const spectau::ui::IndexSet& rows);
    void rowsChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    void sortAgainBy(int column);
    void reorder();

    Jobs& m_jobs;
    JobId m_job = JobId::None;
    TableModel* m_model = nullptr;
    int m_sortedBy = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
    QString m_terms;
    bool m_onlyMarked = false;
    IndexSet m_marks;
    bool m_isPicking = false;
};

} // namespace spectau::ui
