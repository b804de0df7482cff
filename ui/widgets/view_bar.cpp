#include "ui/widgets/view_bar.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/searchable_list.h"

#include <QAbstractItemView>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QSlider>

namespace spectau::ui {
namespace {

/// Its value is a number from 1, but it shows that one's place, and takes the number whose place is nearest.
class PlaceBox : public QDoubleSpinBox {
public:
    explicit PlaceBox(const Parameter& parameter) : m_unit(qText(parameter.unit))
    {
        for (const Choice& choice : parameter.choices)
            m_places << qText(choice.label);
    }

    [[nodiscard]] QString textFromValue(double value) const override
    {
        return (m_places.value(qsizetype(value) - 1) + " " + m_unit).trimmed();
    }

    [[nodiscard]] double valueFromText(const QString& text) const override
    {
        bool isNumber = false;
        const double wanted = QString(text).remove(m_unit).toDouble(&isNumber);
        const auto nearest = std::ranges::min_element(
            m_places, {}, [&](const QString& place) { return std::abs(place.toDouble() - wanted); });
        return isNumber ? double(nearest - m_places.begin() + 1) : value();
    }

    QValidator::State validate(QString& /*text*/, int& /*position*/) const override { return QValidator::Acceptable; }

private:
    QStringList m_places;
    QString m_unit;
};

} // namespace

ViewBar::ViewBar(const std::vector<Parameter>& controls, const Settings& values, std::size_t styleControls,
                 QWidget* parent)
    : QWidget(parent), m_row(new QHBoxLayout(this)), m_overflow(new QFrame(this, Qt::Popup)), m_more(linkButton("More"))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_row->setContentsMargins(12, 3, 8, 0);
    m_row->setSpacing(8);
    m_overflow->setProperty("role", "popup");
    new QVBoxLayout(m_overflow);
    connect(m_more, &QToolButton::clicked, this, [this] {
        m_overflow->adjustSize();
        showUnder(*m_overflow, *m_more);
    });
    const auto style = controls.end() - std::ptrdiff_t(styleControls);
    bool hasAnySlider = false;
    for (const Parameter& parameter : std::span(controls.begin(), style)) {
        const bool hasSlider =
            parameter.type == Parameter::Type::Integer && (parameter.isAdvanced || controls.size() == 1);
        m_row->addWidget(addControl(parameter, hasSlider, false), hasSlider ? 1 : 0);
        hasAnySlider |= hasSlider;
    }
    m_row->addWidget(m_more);
    if (styleControls > 0)
        addStyleButton({style, controls.end()});
    if (!hasAnySlider)
        m_row->addStretch();
    setValues(values);
}

QWidget* ViewBar::addControl(const Parameter& parameter, bool hasSlider, bool isOfStyle)
{
    Control& control = m_controls.emplace_back(Control{parameter, new QWidget});
    control.isOfStyle = isOfStyle;
    auto* own = new QHBoxLayout(control.holder);
    own->setContentsMargins({});
    own->setSpacing(4);
    if (parameter.type != Parameter::Type::OneOf && !isOfStyle)
        own->addWidget(plainLabel(qText(parameter.label), "muted"));
    if (parameter.type == Parameter::Type::OneOf)
        addList(control);
    else if (parameter.type == Parameter::Type::Text)
        addText(control);
    else
        addNumber(control, hasSlider);
    QWidget* editor = own->itemAt(own->count() - 1)->widget();
    editor->setObjectName(qText("view-" + parameter.name));
    editor->setAccessibleName(qText(parameter.label));
    return control.holder;
}

void ViewBar::addStyleButton(const std::vector<Parameter>& controls)
{
    m_style = linkButton("Style");
    m_style->setToolTip("Sizes, shapes, labels, edges, and the layout's gravity, spread and rotation");
    m_row->addWidget(m_style);
    // Most pages never show these many controls, so they are made at the first click.
    connect(m_style, &QToolButton::clicked, this, [=, this] {
        if (!m_stylePopup) {
            m_stylePopup = new QFrame(this, Qt::Popup);
            m_stylePopup->setProperty("role", "popup");
            m_stylePopup->setMinimumWidth(scaled(300));
            auto* form = new QFormLayout(m_stylePopup);
            form->setVerticalSpacing(3);
            for (const Parameter& parameter : controls) {
                const bool hasSlider = parameter.type == Parameter::Type::Integer && parameter.isAdvanced;
                form->addRow(plainLabel(qText(parameter.label), "muted"), addControl(parameter, hasSlider, true));
            }
            setValues(m_values);
        }
        m_stylePopup->adjustSize();
        showUnder(*m_stylePopup, m_last ? *m_last : *m_style); // At the side, it hides least of what it changes.
    });
}

void ViewBar::addList(Control& control)
{
    const Parameter& parameter = control.parameter;
    auto* list = new SearchableList;
    for (const Choice& choice : parameter.choices)
        list->addItem(qText(choice.label), qText(choice.name));
    control.holder->layout()->addWidget(list);
    list->setToolTip(qText(parameter.label));
    list->view()->setMinimumWidth(list->view()->sizeHintForColumn(0) + scaled(30));
    connect(list, &QComboBox::activated, this, [=, this] { report(parameter, list->currentData().toString()); });
    control.write = [list, isInRow = !control.isOfStyle](const QString& value) {
        list->setCurrentIndex(list->findData(value));
        if (isInRow)
            list->setFixedWidth(
                std::min(scaled(220), list->fontMetrics().horizontalAdvance(list->currentText()) + scaled(33)));
    };
}

void ViewBar::addNumber(Control& control, bool hasSlider)
{
    const Parameter& parameter = control.parameter;
    QDoubleSpinBox* box = parameter.choices.empty() ? new QDoubleSpinBox : new PlaceBox(parameter);
    box->setLocale(QLocale::c());
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setDecimals(parameter.type == Parameter::Type::Real ? 1 : 0);
    box->setRange(parameter.minimum, parameter.maximum);
    box->setKeyboardTracking(false);
    box->setFixedWidth(scaled(parameter.choices.empty() ? 48 : 82));
    box->setToolTip("Type a number, or use the wheel or the arrow keys");
    if (hasSlider) {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setAccessibleName(qText(parameter.label) + " slider");
        slider->setRange(int(parameter.minimum), int(parameter.maximum));
        connect(slider, &QSlider::valueChanged, box, &QDoubleSpinBox::setValue);
        connect(box, &QDoubleSpinBox::valueChanged, slider, [slider](double value) { slider->setValue(int(value)); });
        control.holder->layout()->addWidget(slider);
    }
    control.holder->layout()->addWidget(box);
    connect(box, &QDoubleSpinBox::valueChanged, this,
            [this, parameter](double value) { report(parameter, QString::number(value)); });
    control.write = [box](const QString& value) { box->setValue(value.toDouble()); };
}

void ViewBar::addText(Control& control)
{
    const Parameter& parameter = control.parameter;
    auto* line = new QLineEdit;
    line->setPlaceholderText(qText(parameter.whenUnset));
    line->setToolTip(qText(parameter.help));
    line->setFixedWidth(scaled(parameter.choices.empty() ? 70 : 240));
    if (!parameter.choices.empty()) {
        auto* menu = new QMenu(line);
        for (const Choice& choice : parameter.choices)
            menu->addAction(qText(choice.label), this, [=, this] { report(parameter, qText(choice.name)); });
        QAction* open = line->addAction(icon("opened"), QLineEdit::TrailingPosition);
        open->setToolTip("Choose a usual one");
        connect(open, &QAction::triggered, menu, [=] { menu->popup(line->mapToGlobal(line->rect().bottomLeft())); });
    }
    control.holder->layout()->addWidget(line);
    control.holder->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    connect(line, &QLineEdit::editingFinished, this, [=, this] {
        if (line->isModified())
            report(parameter, line->text().trimmed());
    });
    control.write = [line](const QString& value) { line->setText(value); };
}

void ViewBar::report(const Parameter& parameter, const QString& value)
{
    Settings changes{{parameter.name, value.toStdString()}};
    for (const Parameter::Condition& condition : parameter.conditions)
        changes[condition.other] = condition.values.at(0);
    if (!m_isWriting)
        emit changed(changes);
}

void ViewBar::setValues(const Settings& values)
{
    const QScopedValueRollback writing(m_isWriting, true);
    m_values = values;
    for (Control& control : m_controls) {
        control.write(qText(values.at(control.parameter.name)));
        control.isOffered = control.parameter.appliesWith(values) &&
                            (control.parameter.choices.size() != 1 || control.parameter.type == Parameter::Type::Text);
    }
    fit();
}

bool ViewBar::isSliding() const
{
    return std::ranges::any_of(findChildren<QSlider*>(), &QSlider::isSliderDown);
}

void ViewBar::append(QWidget* widget)
{
    m_row->addWidget(m_last = widget);
    fit();
}

void ViewBar::resizeEvent(QResizeEvent* /*event*/)
{
    fit();
}

void ViewBar::fit()
{
    const int room =
        width() - 20 - (m_last ? m_last->minimumWidth() + 8 : 0) - (m_style ? m_style->sizeHint().width() + 8 : 0);
    const auto widthOf = [](const Control& control) {
        control.holder->layout()->invalidate();
        return control.isOffered && !control.isOfStyle ? control.holder->sizeHint().width() + 8 : 0;
    };
    int needed = 0;
    for (const Control& control : m_controls)
        needed += widthOf(control);
    const bool overflows = needed > room + 8;
    m_more->setVisible(overflows);

    int left = overflows ? room - m_more->sizeHint().width() : needed;
    for (int place = 0; const Control& control : m_controls) {
        if (control.isOfStyle)
            break;
        left -= widthOf(control);
        if (left >= 0 && control.holder->parentWidget() != this)
            m_row->insertWidget(place, control.holder);
        else if (left < 0 && control.holder->parentWidget() == this)
            m_overflow->layout()->addWidget(control.holder);
        control.holder->setVisible(control.isOffered);
        ++place;
    }
}

} // namespace spectau::ui
