#include "ui/widgets/parameter_form.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/searchable_list.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QScrollArea>

namespace spectau::ui {

namespace {

bool looksAlike(const Parameter& a, const Parameter& b)
{
    return a.name == b.name && a.label == b.label && a.help == b.help && a.initial == b.initial && a.unit == b.unit &&
           (a.choices.empty() || a.whenUnset == b.whenUnset) &&
           std::ranges::equal(a.choices, b.choices, {}, &Choice::label, &Choice::label);
}

bool isBeingTyped(const QLineEdit* line)
{
    return line && line->hasFocus() && line->isModified();
}

void collectTabStops(QLayout& layout, QWidgetList& stops);

void collectTabStops(QWidget& widget, QWidgetList& stops)
{
    if (auto* scroller = qobject_cast<QScrollArea*>(&widget))
        collectTabStops(*scroller->widget(), stops);
    else if ((widget.focusPolicy() & Qt::TabFocus) && !qobject_cast<QDialog*>(&widget))
        stops << &widget;
    else if (widget.layout())
        collectTabStops(*widget.layout(), stops);
}

void collectTabStops(QLayout& layout, QWidgetList& stops)
{
    for (int i = 0; i < layout.count(); ++i) {
        if (QWidget* widget = layout.itemAt(i)->widget())
            collectTabStops(*widget, stops);
        else if (QLayout* inner = layout.itemAt(i)->layout())
            collectTabStops(*inner, stops);
    }
}

} // namespace

void orderTabStops(QWidget& container)
{
    QWidgetList stops;
    collectTabStops(container, stops);
    for (qsizetype i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

ParameterForm::ParameterForm(Labels labels, QWidget* parent) : QWidget(parent), m_labels(labels)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(labels == Labels::Above ? 8 : 4);
}

void ParameterForm::setParameters(const std::vector<Parameter>& parameters, const Settings& values, Settings context)
{
    if (!std::ranges::equal(m_fields, parameters, looksAlike, &Field::parameter)) {
        for (const Field& field : std::exchange(m_fields, {}))
            retire(field.row, this);
        for (const Parameter& parameter : parameters)
            addField(parameter);
    }
    m_context = std::move(context);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = m_fields[i].parameter = parameters[i];
        const auto given = values.find(parameter.name);
        m_fields[i].write(given != values.end()    ? given->second
                          : parameter.isRequired() ? parameter.suggestion
                                                   : parameter.initial);
        if (auto* line = qobject_cast<QLineEdit*>(m_fields[i].editor))
            line->setPlaceholderText(
                qText(capitalised(parameter.whenUnset.empty() ? parameter.initial : parameter.whenUnset)));
    }
    showWhatApplies();
}

void ParameterForm::setContext(Settings context)
{
    m_context = std::move(context);
    showWhatApplies();
}

void ParameterForm::addField(const Parameter& parameter)
{
    using Type = Parameter::Type;
    Field field{parameter, new QWidget(this)};
    if (parameter.type == Type::Switch)
        makeSwitch(field);
    else if (parameter.type == Type::ManyOf)
        makeBoxes(field);
    else if (!parameter.choices.empty())
        makeList(field);
    else
        makeLine(field);
    field.editor->setObjectName(qText(parameter.name));
    field.editor->setAccessibleName(qText(parameter.label));
    field.editor->setAccessibleDescription(qText(parameter.help));
    field.row->setToolTip(toolTipOf(qText(parameter.help)));

    const bool isShort = parameter.type == Type::Integer || parameter.type == Type::Real;
    const bool isBeside = m_labels == Labels::Beside || (m_labels == Labels::BesideNumbers && isShort);
    auto* box = new QBoxLayout(isBeside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom, field.row);
    box->setContentsMargins({});
    box->setSpacing(2);
    if (parameter.type != Type::Switch) {
        QLabel* label = plainLabel(qText(parameter.label), "muted");
        label->setBuddy(field.editor);
        label->setWordWrap(isBeside);
        if (isBeside) {
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
            field.editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        }
        box->addWidget(label, !isBeside ? 0 : m_labels == Labels::Beside ? 2 : 5);
    }
    box->addWidget(field.editor, isBeside ? 3 : 0);
    layout()->addWidget(field.row);
    m_fields.push_back(std::move(field));
}

void ParameterForm::makeSwitch(Field& field)
{
    auto* box = new QCheckBox(qText(field.parameter.label));
    connect(box, &QCheckBox::clicked, this, [this, opposite = field.parameter.opposite] {
        if (auto* other = qobject_cast<QCheckBox*>(fieldOf(opposite)))
            other->setChecked(false);
        onEdited();
    });
    field.editor = box;
    field.read = [box] { return box->isChecked() ? "true" : "false"; };
    field.write = [box](const std::string& value) { box->setChecked(value == "true"); };
}

void ParameterForm::makeList(Field& field)
{
    const Parameter& parameter = field.parameter;
    auto* list = new SearchableList;
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    if (!parameter.whenUnset.empty())
        list->addItem(qText(capitalised(parameter.whenUnset)), QString());
    for (const Choice& choice : parameter.choices)
        list->addItem(qText(choice.label), qText(choice.name));
    if (parameter.type == Parameter::Type::Text) {
        list->setEditable(true);
        list->setInsertPolicy(QComboBox::NoInsert);
        followTyping(list->lineEdit());
        addBrowser(list->lineEdit(), parameter);
    }
    if (parameter.naming == Parameter::Naming::Clocks && parameter.choices.size() > 1) {
        list->allowSeveralFrom(list->findData("all") + 1);
        connect(list, &SearchableList::severalChosen, this, &ParameterForm::onEdited);
    }
    connect(list, &QComboBox::activated, this, &ParameterForm::onEdited);
    field.editor = list;
    field.read = [list] {
        const int index = list->findText(list->currentText());
        return (index < 0 ? list->currentText().trimmed() : list->itemData(index).toString()).toStdString();
    };
    field.write = [list](const std::string& value) {
        if (isBeingTyped(list->lineEdit()) ||
            (list->hasFocus() && list->isEditable() && list->lineEdit()->isModified()))
            return;
        const int index = list->findData(qText(value));
        list->setCurrentIndex(std::max(0, index));
        if (list->isEditable()) {
            list->setEditText(index < 0 && !value.empty() ? qText(value) : list->itemText(list->currentIndex()));
            list->lineEdit()->setCursorPosition(value.starts_with('/') ? int(value.size()) : 0);
        }
    };
}

void ParameterForm::makeBoxes(Field& field)
{
    field.editor = new QWidget;
    auto* grid = new QGridLayout(field.editor);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(0);
    grid->setVerticalSpacing(3);
    constexpr int columns = 3;
    for (int place = 0; const Choice& choice : field.parameter.choices) {
        auto* box = new QCheckBox(qText(choice.label));
        box->setObjectName(qText(choice.name));
        connect(box, &QCheckBox::clicked, this, &ParameterForm::onEdited);
        grid->addWidget(box, place / columns, place % columns);
        ++place;
    }
    field.editor->setFocusProxy(grid->itemAt(0)->widget());
    const QList<QCheckBox*> boxes = field.editor->findChildren<QCheckBox*>();
    field.read = [boxes] {
        std::string names = ","; // So that no box ticked is an error, and not the default.
        for (const QCheckBox* box : boxes)
            names += box->isChecked() ? box->objectName().toStdString() + "," : "";
        return names;
    };
    field.write = [boxes](const std::string& value) {
        for (QCheckBox* box : boxes)
            box->setChecked(std::ranges::count(split(value, ","), box->objectName().toStdString()) > 0);
    };
}

void ParameterForm::makeLine(Field& field)
{
    auto* line = new QLineEdit;
    followTyping(line);
    addBrowser(line, field.parameter);
    // A lasso's list of rows may run to megabytes, which a line edit would cut short.
    const auto whole = std::make_shared<std::string>();
    field.editor = line;
    field.read = [line, whole] { return line->isReadOnly() ? *whole : line->text().trimmed().toStdString(); };
    field.write = [line, whole, parameter = field.parameter](const std::string& value) {
        const bool isLong = value.size() > 10'000;
        const QString text = qText(value.empty() || (parameter.isFile && !isLong) ? value
                                   : isLong                                       ? value.substr(0, 100) + "…"
                                                                                  : parameter.shown(value));
        *whole = value;
        line->setReadOnly(isLong);
        if (!isBeingTyped(line) && line->text() != text) {
            line->setText(text);
            line->setCursorPosition(parameter.isFile ? int(text.size()) : 0);
        }
    };
}

void ParameterForm::addBrowser(QLineEdit* line, const Parameter& parameter)
{
    if (!parameter.isFile)
        return;
    QAction* browse = line->addAction(icon("open"), QLineEdit::TrailingPosition);
    browse->setObjectName(qText("browse " + parameter.name));
    browse->setToolTip("Choose a file…");
    const auto use = [this, field = QPointer(line)](const Paths& paths) {
        if (!field)
            return;
        field->setText(qText(joined({paths.begin(), paths.end()}, ";")));
        onEdited();
    };
    connect(browse, &QAction::triggered, this,
            [=, this] { askForFiles(window(), qText(parameter.label), "open", {}, parameter.choices.empty(), use); });
}

void ParameterForm::followTyping(QLineEdit* line)
{
    connect(line, &QLineEdit::editingFinished, this, [this, line] {
        if (line->isModified()) {
            line->setText(line->text()); // From now on Ctrl+Z is the project's, and no longer this field's.
            onEdited();
        }
    });
    connect(line, &QLineEdit::textEdited, this, &ParameterForm::typed);
    connect(line, &QLineEdit::returnPressed, this, &ParameterForm::returnPressed);
    line->installEventFilter(this);
}

bool ParameterForm::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    auto* line = qobject_cast<QLineEdit*>(watched);
    const auto* key = static_cast<QKeyEvent*>(event);
    // A field would take Export's keys for a move to its end. What has been typed goes into the export.
    if (key->keyCombination() == (Qt::CTRL | Qt::Key_E)) {
        emit line->editingFinished();
        return true;
    }
    return !line->isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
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
