#pragma once

#include "ui/document/workbench.h"
#include "ui/plot/view/figure_view.h"
#include "ui/widgets/parameter_form.h"
#include "ui/window/dialogs/role_table.h"
#include "ui/window/pages/table_view.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace spectau::ui {

/// How a node's file is read, beside the file's first cells with their roles, or its first lines, and what the options
/// make of them.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// `setting` is the field that starts with the focus.
    ImportDialog(Workbench& workbench, DatasetId node, const QString& setting, QWidget* parent);
    ~ImportDialog() override;

private:
    struct Preview;

    void showForm(const pipeline::Loaded* loaded);
    void preview();
    void display(const Preview& seen);
    void displayBeginning(const Preview& seen);

    Jobs& m_jobs;
    JobId m_job = JobId::None;
    pipeline::Source m_source;
    /// Those of the last reading that succeeded. Until there is one, the file is taken for a table, as most are.
    Settings m_traits{{"kind", "table"}};
    std::map<std::string, std::vector<Choice>> m_offers;
    ParameterForm* m_form;
    QLabel* m_textHeading;
    QPlainTextEdit* m_text;
    RoleTable* m_roles;
    QLabel* m_record;
    QLabel* m_notices;
    QLabel* m_error;
    TableView* m_table;
    FigureView* m_figure;
    QPushButton* m_apply;
};

} // namespace spectau::ui
