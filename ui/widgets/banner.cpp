#include "ui/widgets/banner.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QToolButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::size_t shownAtFirst = 2;

} // namespace

Banner::Banner(const Messages& notices, QWidget* parent) : QFrame(parent)
{
    setObjectName("banner");
    setAccessibleName("Warnings");
    QToolButton* dismiss = iconButton("close", "Fold the notices away");
    connect(dismiss, &QToolButton::clicked, this, &Banner::dismissed);
    auto* layout = new QVBoxLayout;
    auto* outer = new QHBoxLayout(this);
    outer->setContentsMargins(8, 4, 4, 4);
    outer->addLayout(layout, 1);
    outer->addWidget(dismiss, 0, Qt::AlignTop);
    layout->setContentsMargins(0, 3, 0, 3);
    layout->setSpacing(3);
    QToolButton* more = notices.size() > shownAtFirst + 1
                            ? linkButton(QString("Show %1 more").arg(notices.size() - shownAtFirst))
                            : nullptr;
    for (std::size_t i = 0; i < notices.size(); ++i) {
        auto* row = new QWidget;
        auto* line = new QHBoxLayout(row);
        line->setContentsMargins({});
        line->addWidget(iconLabel("warning", {scaled(16), scaled(16)}), 0, Qt::AlignTop);
        line->addWidget(paragraph(forWindow(notices[i])), 1, Qt::AlignTop);
        if (!notices[i].parameter.empty()) {
            QToolButton* change = linkButton(notices[i].parameter == "run"      ? "Run again"
                                             : notices[i].parameter == "locate" ? "Locate…"
                                                                                : "Change");
            connect(change, &QToolButton::clicked, this,
                    [this, setting = qText(notices[i].parameter)] { emit changeRequested(setting); });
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
