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
    /// It starts with a program that is yet to be run, else with that of the result that is shown, else with the
    /// node's last one, else with a template.
    ProgramDialog(Workbench& workbench, DatasetId node, QWidget* parent);

    void reject() override;

protected:
    /// Ctrl+R runs the program here, and not the window's analysis.
    bool event(QEvent* event) override;

private:
    [[nodiscard]] QLayout* makeFileBar();
    void load(const std::string& name, const std::string& text);
    /// A template's name holds only until its text is edited.
    [[nodiscard]] std::string programName() const;
    void showState(const QString& text);
    void showTitle();
    void showParameters();
    void showFault(const QString& message);
    [[nodiscard]] Settings settings() const;
    /// Each change goes into the node's settings, so that it is saved, recovered and asked about like any other.
    void keep();
    void run(bool recordsSteps);

    Workbench& m_workbench;
    DatasetId m_node;
    std::string m_name;
    std::string m_template; ///< The text that was loaded, if it was a template's.
    Settings m_values;
    std::optional<Settings> m_unedited; ///< What was loaded or last run, until it is edited.
    Action m_typing{"Edit the vertex program"};
    CodeEditor* m_editor;
    ParameterForm* m_form;
    QLabel* m_noParameters;
    QLabel* m_fault;
    QLabel* m_state;
    bool m_isRunning = false;
};

} // namespace spectau::ui
