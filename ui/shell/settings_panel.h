#pragma once

#include "ui/document/workbench.h"
#include "ui/shell/parameter_form.h"

class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;
class QToolButton;

namespace spectau::ui {

/// The right dock: the analysis, its parameters, the steps and the import options of what is shown, and Run.
class SettingsPanel : public QWidget {
    Q_OBJECT

public:
    explicit SettingsPanel(Workbench& workbench, QWidget* parent = nullptr);

    /// Checks the fields, and starts the analysis or says what is wrong.
    void run();

    /// Unfolds, scrolls to and focuses the field of a parameter.
    void reveal(const QString& name);

private:
    struct Section {
        QToolButton* header;
        ParameterForm* form;
    };

    /// What the user has typed for an entry, for each analysis.
    struct Draft {
        std::string analysis;
        std::map<std::string, Settings> settings;
    };

    [[nodiscard]] Section addSection(const QString& title);
    [[nodiscard]] Settings values() const;
    void keepDraft();
    void showCurrent();
    void showAnalysis();
    void showState();
    void showError(const QString& message);
    void reread();

    Workbench& m_workbench;
    int m_entry = 0;
    std::shared_ptr<const OpenData> m_data;
    std::map<int, Draft> m_drafts;
    bool m_isEdited = false; ///< Since the last run.
    QScrollArea* m_scroller;
    QComboBox* m_analyses;
    ParameterForm* m_main;
    ParameterForm* m_steps;
    Section m_advanced{};
    Section m_import{};
    QLabel* m_error;
    QPushButton* m_run;
};

} // namespace spectau::ui
