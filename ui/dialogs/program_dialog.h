#pragma once

#include "ui/document/workbench.h"

#include <QDialog>

class QLabel;

namespace spectau::ui {

class CodeEditor;
class ParameterForm;

/// Writing and running a vertex program on one graph. It stays open beside the window, which shows the results.
class ProgramDialog : public QDialog {
    Q_OBJECT

public:
    /// It starts with the program of the result that is shown, else with the entry's last one, else with a template.
    ProgramDialog(Workbench& workbench, int entry, QWidget* parent);

    /// Keeps the text in the entry's settings, so that closing loses nothing.
    void reject() override;

private:
    [[nodiscard]] QLayout* makeFileBar();
    void load(const std::string& name, const std::string& text);
    void showParameters();
    void showFault(const QString& message);
    [[nodiscard]] Settings settings() const;
    void run(bool recordsSteps);

    Workbench& m_workbench;
    int m_entry;
    std::string m_name;
    Settings m_values;
    CodeEditor* m_editor;
    ParameterForm* m_form;
    QLabel* m_noParameters;
    QLabel* m_fault;
    QLabel* m_state;
};

} // namespace spectau::ui
