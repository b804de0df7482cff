#pragma once

#include "ui/document/entry.h"
#include "ui/widgets/parameter_form.h"

class QCheckBox;
class QLabel;
class QMenu;
class QVBoxLayout;

namespace spectau::ui {

/// A dataset's steps in order, each with its settings and its effect, and a button to add one.
class StepList : public QWidget {
    Q_OBJECT

public:
    explicit StepList(QWidget* parent = nullptr);

    void setData(const OpenData& opened);
    /// Of the last step that has one of this name, or that step's switch. Null if there is none.
    [[nodiscard]] QWidget* fieldOf(const std::string& name) const;
    /// Adds the step that has this parameter, if there is one for the data.
    void addStepWith(const std::string& name);

signals:
    /// The list as the user now wants it; not checked. `label` says what they did.
    void edited(const spectau::catalog::Steps& steps, const QString& label);

private:
    struct Card {
        QWidget* frame;
        QCheckBox* isOn;
        ParameterForm* form;
        QLabel* effect;
    };

    void addCard(const steps::Step& step);
    [[nodiscard]] catalog::Steps wanted() const;

    Kind m_kind = Kind::Cube;
    catalog::Steps m_steps;
    std::vector<Card> m_cards;
    QVBoxLayout* m_column;
    QMenu* m_menu;
};

} // namespace spectau::ui
