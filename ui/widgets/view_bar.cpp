#include "ui/widgets/view_bar.h"

#include "ui/widgets/appearance.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QScopedValueRollback>
#include <QSlider>

namespace spectau::ui {

ViewBar::ViewBar(const std::vector<Parameter>& controls, const Settings& values, QWidget* parent) : QWidget(parent)
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(16, 2, 12, 0);
    rows->setSpacing(4);
    for (QHBoxLayout*& each : m_rows) {
        rows->addLayout(each = new QHBoxLayout);
        each->setSpacing(8);
    }
    QHBoxLayout* row = m_rows[0];
    bool hasAnySlider = false;
    for (const Parameter& parameter : controls) {
        Control& control = m_controls.emplace_back(Control{parameter, new QWidget});
        auto* own = new QHBoxLayout(control.holder);
        own->setContentsMargins({});
        own->setSpacing(4);
        const bool hasSlider =
            parameter.type == Parameter::Type::Integer && (parameter.isAdvanced || controls.size() == 1);
        if (parameter.choices.empty()) {
            own->addWidget(plainLabel(qText(parameter.label), "muted"));
            addNumber(control, hasSlider);
        } else {
            auto* list = new QComboBox;
            for (const Choice& choice : parameter.choices)
                list->addItem(qText(choice.label), qText(choice.name));
            own->addWidget(list);
            list->setToolTip(qText(parameter.label));

            list->view()->setMinimumWidth(list->view()->sizeHintForColumn(0) + scaled(30));
            connect(list, &QComboBox::activated, this,
                    [=, this] { report(parameter, list->currentData().toString()); });
            control.write = [list](const QString& value) {
                list->setCurrentIndex(list->findData(value));
                list->setFixedWidth(
                    std::min(scaled(220), list->fontMetrics().horizontalAdvance(list->currentText()) + scaled(33)));
            };
        }
        QWidget* editor = own->itemAt(own->count() - 1)->widget();
        editor->setObjectName(qText("view-" + parameter.name));
        editor->setAccessibleName(qText(parameter.label));
        row->addWidget(control.holder, hasSlider ? 1 : 0);
        hasAnySlider |= hasSlider;
    }
    if (!hasAnySlider)
        row->addStretch();
    m_rows[1]->addStretch();
    m_mayWrap = !hasAnySlider;
    setValues(values);
}

void ViewBar::addNumber(Control& control, bool hasSlider)
{
    const Parameter& parameter = control.parameter;
    auto* box = new QDoubleSpinBox;
    box->setLocale(QLocale::c());
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setDecimals(parameter.type == Parameter::Type::Real ? 1 : 0);
    box->setRange(parameter.minimum, parameter.maximum);
    box->setKeyboardTracking(false);
    box->setFixedWidth(scaled(48));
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
    for (const Control& control : m_controls) {
        control.write(qText(values.at(control.parameter.name)));
        control.holder->setHidden(!control.parameter.appliesWith(values) || control.parameter.choices.size() == 1);
    }
    wrap();
}

void ViewBar::append(QWidget* widget)
{
    m_rows[0]->addWidget(m_last = widget);
    wrap();
}

void ViewBar::resizeEvent(QResizeEvent* /*event*/)
{
    wrap();
}

void ViewBar::wrap()
{
    int left = width() - 28 - (m_last ? m_last->minimumWidth() + 8 : 0);
    int shown = 0;
    int fitting = 0;
    for (const Control& control : m_controls) {
        control.holder->layout()->invalidate();
        if (control.holder->isHidden())
            continue;
        left -= control.holder->sizeHint().width() + 8;
        ++shown;
        fitting += !m_mayWrap || left >= -8 || shown == 1 ? 1 : 0;
    }
    fitting -= shown > 3 && fitting == shown - 1 ? 1 : 0; // One alone on a row looks lost.

    std::array<int, 2> counts{};
    for (const Control& control : m_controls) {
        fitting -= control.holder->isHidden() ? 0 : 1;
        const std::size_t row = fitting < 0 ? 1 : 0;
        if (m_rows[row]->indexOf(control.holder) != counts[row]) {
            m_rows[1 - row]->removeWidget(control.holder);
            m_rows[row]->removeWidget(control.holder);
            m_rows[row]->insertWidget(counts[row], control.holder);
        }
        ++counts[row];
    }
}

} // namespace spectau::ui
