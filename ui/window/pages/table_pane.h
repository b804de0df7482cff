#pragma once

#include "ui/window/pages/page_content.h"
#include "ui/window/pages/table_view.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace spectau::ui {

/// One of several tables, with a search field. It shows and sets the selection, in the tables that are linked.
class TablePane : public QWidget {
    Q_OBJECT

public:
    TablePane(Workbench& workbench, TableSet set, QWidget* parent = nullptr);

    [[nodiscard]] TableView& view() const { return *m_view; }
    /// Does nothing if there is none of that name.
    void showTable(const QString& name);
    [[nodiscard]] const ShownTable& shown() const;
    void startSearch();

signals:
    void tableChosen(const QString& name);
    void exportRequested();

private:
    [[nodiscard]] std::optional<Domain> domain() const;
    void display();
    void showSelection();
    void showCount();

    Document& m_document;
    TableSet m_set;
    QComboBox* m_chooser;
    QLineEdit* m_search;
    QCheckBox* m_onlySelected;
    QLabel* m_size;
    TableView* m_view;
};

} // namespace spectau::ui
