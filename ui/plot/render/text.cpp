#include "ui/plot/render/text.h"

#include "ui/plot/model/typeset.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterPath>

namespace spectau::ui {
namespace {

/// Visits each stretch of one size with its font, and its offset from the text's start. Returns the whole width.
template <typename Visit>
double forEachStretch(const QString& text, const QFont& font, const Visit& visit)
{
    QFont own = font;
    QPointF offset;
    qsizetype begin = 0;
    for (qsizetype end = 0; end <= text.size(); ++end) {
        const QChar next = end < text.size() ? text[end] : scriptEnd;
        if (next < subscriptStart || next > scriptEnd)
            continue;
        if (const QString stretch = text.mid(begin, end - begin); !stretch.isEmpty()) {
            visit(stretch, own, offset);
            offset.rx() += QFontMetricsF(own).horizontalAdvance(stretch);
        }
        begin = end + 1;
        own = font;
        offset.setY(0);
        if (next != scriptEnd) {
            own.setPixelSize(qRound(0.75 * font.pixelSize()));
            offset.setY((next == subscriptStart ? 0.22 : -0.38) * font.pixelSize());
        }
    }
    return offset.x();
}

} // namespace

double textWidth(const QString& text, const QFont& font)
{
    return forEachStretch(text, font, [](const QString&, const QFont&, QPointF) {});
}

QString elided(const QString& text, const QFont& font, double width, Qt::TextElideMode mode)
{
    return textWidth(text, font) <= width ? text : QFontMetricsF(font).elidedText(plainText(text), mode, width);
}

void drawText(QPainter& painter, QPointF start, const QString& text)
{
    const QFont font = painter.font();
    forEachStretch(text, font, [&](const QString& stretch, const QFont& own, QPointF offset) {
        painter.setFont(own);
        painter.drawText(start + offset, stretch);
    });
    painter.setFont(font);
}

void drawRim(QPainter& painter, QPointF start, const QString& text, const QColor& rim)
{
    QPainterPath outline;
    forEachStretch(text, painter.font(), [&](const QString& stretch, const QFont& own, QPointF offset) {
        outline.addText(start + offset, own, stretch);
    });
    painter.strokePath(outline, QPen(rim, 2.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void drawRimmedText(QPainter& painter, QPointF start, const QString& text, const QColor& rim)
{
    drawRim(painter, start, text, rim);
    drawText(painter, start, text);
}

} // namespace spectau::ui
