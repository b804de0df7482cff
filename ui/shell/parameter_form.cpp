#include "ui/shell/parameter_form.h"

#include "base/text.h"
#include "ui/shell/appearance.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace spectau::ui {

ParameterForm::ParameterForm(QWidget* parent) : QWidget(parent)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
}

void ParameterForm::setParameters(const std::vector<Parameter>& parameters, const Settings& values, Settings context)
{
    // A field may be what asked for this, and be in the middle of its signal.
    for (const Field& field : std::exchange(m_fields, {})) {
        for (QObject* child : field.row->findChildren<QObject*>()) {
            child->disconnect(this);
            child->setObjectName({});
        }
        field.row->hide();
        field.row->deleteLater();
    }
    m_context = std::move(context);
    for (const Parameter& parameter : parameters) {
        const auto given = values.find(parameter.name);
        addField(parameter, given != values.end()    ? given->second
                            : parameter.isRequired() ? parameter.suggestion
                                                     : parameter.initial);
    }
    showWhatApplies();
}

void ParameterForm::addField(const Parameter& parameter, const std::string& value)
{
    using Type = Parameter::Type;
    Field field{parameter, new QWidget(this), nullptr, {}};
    if (parameter.type == Type::Switch)
        makeSwitch(field, value);
    else if (parameter.type == Type::ManyOf)
        makeBoxes(field, value);
    else if (!parameter.choices.empty())
        makeList(field, value);
    else
        makeLine(field, value);
    field.editor->setObjectName(qText(parameter.name));
    field.row->setToolTip(toolTipOf(qText(parameter.help)));

    auto* column = new QVBoxLayout(field.row);
    column->setContentsMargins({});
    column->setSpacing(2);
    if (parameter.type != Type::Switch) {
        QLabel* label = plainLabel(qText(parameter.label), "muted");
        label->setBuddy(field.editor);
        column->addWidget(label);
    }
    column->addWidget(field.editor);
    layout()->addWidget(field.row);
    m_fields.push_back(std::move(field));
}

void ParameterForm::makeSwitch(Field& field, const std::string& value)
{
    auto* box = new QCheckBox(qText(field.parameter.label));
    box->setChecked(value == "true");
    connect(box, &QCheckBox::clicked, this, [this, opposite = field.parameter.opposite] {
        if (auto* other = qobject_cast<QCheckBox*>(fieldOf(opposite)))
            other->setChecked(false);
        onEdited();
    });
    field.editor = box;
    field.read = [box] { return box->isChecked() ? "true" : "false"; };
}

void ParameterForm::makeList(Field& field, const std::string& value)
{
    const Parameter& parameter = field.parameter;
    auto* list = new QComboBox;
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    if (!parameter.whenUnset.empty())
        list->addItem(qText(capitalised(parameter.whenUnset)), QString());
    for (const Choice& choice : parameter.choices)
        list->addItem(qText(choice.label), qText(choice.name));
    list->setCurrentIndex(std::max(0, list->findData(qText(value))));
    if (parameter.type == Parameter::Type::Text) {
        list->setEditable(true);
        list->setInsertPolicy(QComboBox::NoInsert);
        if (!value.empty() && list->findData(qText(value)) < 0)
            list->setEditText(qText(value));
        connect(list->lineEdit(), &QLineEdit::returnPressed, this, &ParameterForm::returnPressed);
    }
    connect(list, &QComboBox::activated, this, &ParameterForm::onEdited);
    field.editor = list;
    field.read = [list] {
        const int index = list->findText(list->currentText());
        return (index < 0 ? list->currentText().trimmed() : list->itemData(index).toString()).toStdString();
    };
}

void ParameterForm::makeBoxes(Field& field, const std::string& value)
{
    field.editor = new QWidget;
    auto* grid = new QGridLayout(field.editor);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    const auto chosen = split(value, ",");
    for (const Choice& choice : field.parameter.choices) {
        auto* box = new QCheckBox(qText(choice.label));
        box->setObjectName(qText(choice.name));
        box->setChecked(std::ranges::count(chosen, choice.name) > 0);
        connect(box, &QCheckBox::clicked, this, &ParameterForm::onEdited);
        grid->addWidget(box, grid->count() / 3, grid->count() % 3);
    }
    field.editor->setFocusProxy(grid->itemAt(0)->widget());
    field.read = [boxes = field.editor->findChildren<QCheckBox*>()] {
        std::string names = ","; // So that no box ticked is an error, and not the default.
        for (const QCheckBox* box : boxes)
            names += box->isChecked() ? box->objectName().toStdString() + "," : "";
        return names;
    };
}

void ParameterForm::makeLine(Field& field, const std::string& value)
{
    auto* line = new QLineEdit(qText(value.empty() ? value : field.parameter.shown(value)));
    line->setPlaceholderText(
        qText(capitalised(field.parameter.whenUnset.empty() ? field.parameter.initial : field.parameter.whenUnset)));
    connect(line, &QLineEdit::editingFinished, this, [this, line] {
        if (line->isModified()) {
            line->setModified(false);
            onEdited();
        }
    });
    connect(line, &QLineEdit::returnPressed, this, &ParameterForm::returnPressed);
    field.editor = line;
    field.read = [line] { return line->text().trimmed().toStdString(); };
}

void ParameterForm::showWhatApplies()
{
    Settings all = m_context;
    for (const Field& field : m_fields)
        if (const std::string value = field.read(); !value.empty())
            all[field.parameter.name] = value;
    for (const Field& field : m_fields)
        field.row->setVisible(field.parameter.appliesWith(all));
}

void ParameterForm::onEdited()
{
    showWhatApplies();
    emit edited();
}

Settings ParameterForm::values() const
{
    Settings settings;
    for (const Field& field : m_fields) {
        const std::string value = field.read();
        if (!field.row->isHidden() && (value.empty() ? field.parameter.isRequired() : value != field.parameter.initial))
            settings[field.parameter.name] = value;
    }
    return settings;
}

QWidget* ParameterForm::fieldOf(const std::string& name) const
{
    const auto found = std::ranges::find(m_fields, name, [](const Field& field) { return field.parameter.name; });
    return found == m_fields.end() ? nullptr : found->editor;
}

} // namespace spectau::ui
