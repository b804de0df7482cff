#include "ui/widgets/tidy_style.h"

#include <QAbstractScrollArea>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QStyleOption>

namespace spectau::ui {

TidyStyle::TidyStyle(const QString& base) : QProxyStyle(base)
{
    qApp->installEventFilter(this);
}

void TidyStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    sharePalette(option);
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void TidyStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    sharePalette(option);
    QProxyStyle::drawControl(element, option, painter, widget);
}

void TidyStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    sharePalette(option);
    QProxyStyle::drawComplexControl(control, option, painter, widget);
}

/// The names of cached pictures hold an icon's identity too, and each dialog asks for its icons anew.
QIcon TidyStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const
{
    if (!m_icons.contains(which))
        m_icons[which] = QProxyStyle::standardIcon(which, option, widget);
    return m_icons[which];
}

/// Styles name their cached pictures by the identity of the palette, a style sheet makes a new palette for each
/// widget, and QPixmapCache never forgets a name. So an option gets the first palette that had the same colours.
void TidyStyle::sharePalette(const QStyleOption* option) const
{
    if (!option)
        return;
    auto known = std::ranges::find_if(m_palettes, [&](const QPalette& each) {
        return each.resolveMask() == option->palette.resolveMask() && each == option->palette;
    });
    if (known == m_palettes.end())
        known = m_palettes.insert(known, option->palette);
    known->setCurrentColorGroup(option->palette.currentColorGroup());
    // An option cannot be copied without knowing its type, and its value stays the same.
    const_cast<QStyleOption*>(option)->palette = *known;
}

bool TidyStyle::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ChildAdded &&
        (qobject_cast<QComboBox*>(watched) || qobject_cast<QAbstractSpinBox*>(watched) ||
         qobject_cast<QAbstractScrollArea*>(watched)))
        connect(watched, &QObject::destroyed, this, &TidyStyle::enrolParts, Qt::UniqueConnection);
    return false;
}

/// A style sheet keeps rules for each widget that it is asked about, but follows to its end only one that it styles,
/// which the editor, popup or viewport of another widget is not. Once the owner is being destroyed they count as
/// widgets in their own right, and one more question has them followed.
void TidyStyle::enrolParts(QObject* owner)
{
    for (const QWidget* part : owner->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        if (!part->testAttribute(Qt::WA_StyleSheet))
            static_cast<void>(part->style()->styleHint(SH_EtchDisabledText, nullptr, part));
}

} // namespace spectau::ui
