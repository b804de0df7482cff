#include "ui/shell/banner.h"

#include "ui/shell/appearance.h"
#include "ui/shell/wording.h"

#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::size_t shownAtFirst = 2;

QToolButton* linkButton(const QString& text)
{
    auto* button = new QToolButton;
    button->setObjectName("link");
    button->setText(text);
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

} // namespace

Banner::Banner(const Notices& notices, QWidget* parent) : QFrame(parent)
{
    setObjectName("banner");
    setAccessibleName("Warnings");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 5, 8, 5);
    layout->setSpacing(3);
    QToolButton* more = notices.size() > shownAtFirst + 1
                            ? linkButton(QString("Show %1 more").arg(notices.size() - shownAtFirst))
                            : nullptr;
    for (std::size_t i = 0; i < notices.size(); ++i) {
        auto* row = new QWidget;
        auto* line = new QHBoxLayout(row);
        line->setContentsMargins({});
        line->addWidget(iconLabel("warning", {scaled(16), scaled(16)}), 0, Qt::AlignTop);
        line->addWidget(paragraph(forWindow(qText(notices[i].text))), 1);
        if (!notices[i].setting.empty()) {
            QToolButton* change = linkButton("Change");
            connect(change, &QToolButton::clicked, this,
                    [this, setting = qText(notices[i].setting)] { emit changeRequested(setting); });
            line->addWidget(change, 0, Qt::AlignTop);
        }
        layout->addWidget(row);
        if (more && i >= shownAtFirst) {
            row->hide();
            connect(more, &QToolButton::clicked, row, &QWidget::show);
        }
    }
    if (more) {
        layout->addWidget(more, 0, Qt::AlignLeft);
        connect(more, &QToolButton::clicked, more, &QWidget::hide);
    }
}

} // namespace spectau::ui
