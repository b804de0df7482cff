#pragma once

#include "ui/document/workbench.h"

#include <QDialog>

class QListWidget;

namespace spectau::ui {

/// Offers the tables of the project that name vertices of a graph, and any file, and joins the chosen one to them.
class JoinDialog : public QDialog {
    Q_OBJECT

public:
    JoinDialog(Workbench& workbench, DatasetId graph, QWidget* parent);

private:
    struct Candidate {
        QString title, dataset;
        Table table;
        std::size_t matches = 0;
    };

    [[nodiscard]] static std::vector<Candidate> candidatesIn(const State& state, DatasetId graph);
    void list(std::vector<Candidate> candidates, std::size_t vertices);

    std::vector<Candidate> m_candidates;
    QListWidget* m_list;
};

} // namespace spectau::ui
