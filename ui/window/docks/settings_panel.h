#pragma once

#include "ui/document/workbench.h"
#include "ui/widgets/section.h"
#include "ui/window/docks/run_estimate.h"
#include "ui/window/docks/step_list.h"

class QComboBox;
class QPushButton;

namespace spectau::ui {

/// The analysis of the dataset that is shown, its parameters, the dataset's steps and the analysis's own, and Run.
class SettingsPanel : public ScrollingColumn {
    Q_OBJECT

public:
    explicit SettingsPanel(Workbench& workbench, QWidget* parent = nullptr);

    /// Checks the fields, and starts the analysis or says what is wrong.
    void run();
    /// Leads to the field of a parameter. For one of a step that is not in the list, it adds the step.
    void revealSetting(const QString& name);
    /// Sets one of the analysis's parameters, and runs it.
    void runWith(const std::string& name, const std::string& value);
    /// The one that the form shows.
    [[nodiscard]] const std::string& analysis() const { return m_analysis; }

signals:
    void importRequested();
    void programRequested();

private:
    /// Without their defaults. If one is wrong, it says so and gives nothing.
    [[nodiscard]] std::optional<Settings> checkedValues();
    [[nodiscard]] std::optional<pipeline::Steps> checkedSteps(pipeline::Steps steps);
    void follow();
    void listGoals();
    void chooseGoal();
    void showGoal();
    void showAnalysis(const std::string& name, const Settings& settings, const pipeline::Steps& ownSteps);
    /// An advanced setting may depend on a main one.
    void showAdvancedThatApply();
    /// Hands the forms' values and these own steps to the runner, if they are right.
    void setUp(const pipeline::Steps& ownSteps);
    void showState();
    void showEstimate();
    /// Adds the text of the program that the values name. Throws InputError.
    void addProgram(const Parameter& code, Settings& values);
    void showError(const QString& message);
    void setSteps(const pipeline::Steps& wanted, const QString& label);

    Workbench& m_workbench;
    Item m_item;
    std::shared_ptr<const DatasetNode> m_node;
    std::string m_analysis;
    Settings m_shownSettings; ///< As the form was given them, with a program's text, which it has no field for.
    QComboBox* m_analyses;
    ParameterForm* m_main;
    ParameterForm* m_advanced;
    Section* m_advancedSection;
    StepList* m_steps;
    Section* m_stepSection;
    StepList* m_ownSteps;
    Section* m_ownStepSection;
    QToolButton* m_import;
    QToolButton* m_write;
    QLabel* m_error;
    QLabel* m_hint;
    RunEstimate* m_estimate;
    QPushButton* m_keep;
    QPushButton* m_run;
};

} // namespace spectau::ui
