#include "ui/widgets/section.h"

#include "ui/widgets/appearance.h"

#include <QScrollArea>
#include <QTimer>
#include <QVBoxLayout>

namespace spectau::ui {

Section::Section(const QString& title, std::initializer_list<QWidget*> parts, bool isOpen, QWidget* parent)
    : QWidget(parent), m_header(new QToolButton)
{
    m_header->setObjectName(title);
    m_header->setProperty("role", "section");
    m_header->setText(title);
    m_header->setCheckable(true);
    m_header->setChecked(isOpen);
    m_header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    auto* body = new QWidget;
    auto* inside = new QVBoxLayout(body);
    inside->setContentsMargins({});
    inside->setSpacing(6);
    for (QWidget* part : parts)
        inside->addWidget(part);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_header);
    layout->addWidget(body);

    const auto fold = [this, body](bool open) {
        m_header->setIcon(icon(open ? "opened" : "closed"));
        body->setVisible(open);
    };
    connect(m_header, &QToolButton::toggled, this, fold);
    fold(isOpen);
}

ScrollingColumn::ScrollingColumn(QWidget* parent)
    : QWidget(parent), m_scroller(new QScrollArea), m_column(new QVBoxLayout(new QWidget)), m_foot(new QVBoxLayout)
{
    m_column->setContentsMargins(12, 8, 12, 4);
    m_column->setSpacing(8);
    m_column->parentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_scroller->setWidget(m_column->parentWidget());
    m_scroller->setWidgetResizable(true);
    m_scroller->setFrameShape(QFrame::NoFrame);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_foot->setContentsMargins(12, 8, 12, 12);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_scroller, 1);
    layout->addLayout(m_foot);
    setMinimumWidth(scaled(262));
}

void ScrollingColumn::reveal(QWidget& field)
{
    for (QWidget* outer = &field; outer; outer = outer->parentWidget())
        if (auto* section = qobject_cast<Section*>(outer))
            section->open();
    field.setFocus(Qt::ShortcutFocusReason);
    window()->setAttribute(Qt::WA_KeyboardFocusChange); // Or Fusion would not show the focus of a list or a box.
    QTimer::singleShot(30, &field, [this, &field] { m_scroller->ensureWidgetVisible(&field); }); // Once it is laid out.
}

} // namespace spectau::ui
