#pragma once

#include "base/parameters.h"

#include <QWidget>

namespace spectau::ui {

/// Fields for described parameters. Each field's object name is its parameter's name.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    explicit ParameterForm(QWidget* parent = nullptr);

    /// A parameter that `values` lacks shows its default. `context` decides which fields apply, with the form's own
    /// values.
    void setParameters(const std::vector<Parameter>& parameters, const Settings& values, Settings context = {});

    /// As typed, not checked. Empty fields, defaults and fields that do not apply are left out.
    [[nodiscard]] Settings values() const;
    [[nodiscard]] bool isEmpty() const { return m_fields.empty(); }

    /// Null if there is none.
    [[nodiscard]] QWidget* fieldOf(const std::string& name) const;

signals:
    /// The user has finished changing a field.
    void edited();
    void returnPressed();

private:
    struct Field {
        Parameter parameter;
        QWidget* row;
        QWidget* editor;
        std::function<std::string()> read;
    };

    void addField(const Parameter& parameter, const std::string& value);
    void makeSwitch(Field& field, const std::string& value);
    void makeList(Field& field, const std::string& value);
    void makeBoxes(Field& field, const std::string& value);
    void makeLine(Field& field, const std::string& value);
    void showWhatApplies();
    void onEdited();

    std::vector<Field> m_fields;
    Settings m_context;
};

} // namespace spectau::ui
