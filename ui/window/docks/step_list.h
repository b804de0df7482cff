#pragma once

#include "ui/document/dataset_node.h"
#include "ui/widgets/parameter_form.h"

class QCheckBox;
class QLabel;
class QMenu;
class QVBoxLayout;

namespace spectau::ui {

class StepPreview;

/// What of a table a parameter may name, as its `naming` says.
[[nodiscard]] std::vector<Choice> namesFor(const Parameter& parameter, const Table& table);

/// Steps in order, each with its settings and its effect or its error, and a button to add one.
class StepList : public QWidget {
    Q_OBJECT

public:
    /// Whether the steps prepare a dataset for everything, or follow those for one analysis.
    enum class Scope : std::uint8_t { Dataset, Analysis };

    explicit StepList(Scope scope, QWidget* parent = nullptr);

    /// Shows the dataset's steps.
    void setData(const OpenData& opened);
    /// Shows steps that follow the dataset's. Their effects are not known until they run.
    void setSteps(const OpenData& opened, const pipeline::Steps& steps);
    /// Puts the error on the step that fails, or with null on none.
    void showFailure(const pipeline::Prepared::Failure* failure);
    /// The list as the fields have it; not checked.
    [[nodiscard]] pipeline::Steps wanted() const;
    /// Of the last step that has one of this name, or that step's switch. Null if there is none.
    [[nodiscard]] QWidget* fieldOf(const std::string& name) const;
    /// Adds the step that has this parameter, if there is one for the data.
    void addStepWith(const std::string& name);

signals:
    /// The list as the user now wants it; not checked. `label` says what they did.
    void edited(const spectau::pipeline::Steps& steps, const QString& label);

private:
    struct Card {
        QWidget* frame;
        QCheckBox* isOn;
        ParameterForm* form;
        StepPreview* preview;
        QLabel* effect;
        QLabel* error;
    };

    void addCard(const steps::Step& step);

    Scope m_scope;
    Kind m_kind = Kind::Cube;
    Nouns m_nouns;
    std::vector<const steps::Step*> m_offered;
    pipeline::Steps m_steps;
    std::vector<Card> m_cards;
    QVBoxLayout* m_column;
    QMenu* m_menu;
};

} // namespace spectau::ui
