#pragma once

#include "base/parameters.h"

#include <QWidget>

class QLineEdit;

namespace spectau::ui {

/// Fields for described parameters. Each field's object name is its parameter's name, and its tool tip the help.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    /// BesideNumbers leaves text and lists the whole width.
    enum class Labels : std::uint8_t { Above, Beside, BesideNumbers };

    explicit ParameterForm(Labels labels = Labels::Above, QWidget* parent = nullptr);

    /// A parameter that `values` lacks shows its default. `context` decides which fields apply, with the form's own
    /// values. If the parameters are those that it has, its fields stay, and so does what the user is typing.
    void setParameters(const std::vector<Parameter>& parameters, const Settings& values, Settings context = {});

    void setContext(Settings context);

    /// As typed, not checked. Empty fields, defaults and fields that do not apply are left out.
    [[nodiscard]] Settings values() const;
    [[nodiscard]] bool isEmpty() const { return m_fields.empty(); }
    /// Null if there is none.
    [[nodiscard]] QWidget* fieldOf(const std::string& name) const;

signals:
    /// The user has finished changing a field.
    void edited();
    /// A key has changed a field, which is not yet finished.
    void typed();
    void returnPressed();

protected:
    /// Leaves Ctrl+Z to the window, unless something has been typed.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Field {
        Parameter parameter;
        QWidget* row;
        QWidget* editor = nullptr;
        std::function<std::string()> read = {};
        std::function<void(const std::string&)> write = {};
    };

    void addField(const Parameter& parameter);
    void makeSwitch(Field& field);
    void makeList(Field& field);
    void makeBoxes(Field& field);
    void makeLine(Field& field);
    void followTyping(QLineEdit* line);
    void addBrowser(QLineEdit* line, const Parameter& parameter);
    void showWhatApplies();
    void onEdited();

    Labels m_labels;
    std::vector<Field> m_fields;
    Settings m_context;
};

/// Makes Tab go through the fields within a widget from top to bottom, whenever they were made.
void orderTabStops(QWidget& container);

} // namespace spectau::ui
