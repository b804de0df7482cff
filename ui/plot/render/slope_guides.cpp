#include "ui/plot/render/slope_guides.h"

#include "ui/plot/render/free_room.h"

#include <QPainter>

#include <algorithm>

namespace spectau::ui {

void drawSlopeGuides(const Canvas& canvas, const Panel& panel, const QList<QRectF>& taken)
{
    const Projection& projection = canvas.projection;
    const QRectF& area = projection.area;
    if (panel.guides.empty() || !panel.x.isLog || !panel.y.isLog || area.width() < 330 || area.height() < 150 ||
        canvas.theme.hasOneTextSize)
        return;
    // Lines of slope 1 rise by so many pixels in one. The ends of lines half a slope apart must part their labels.
    const double aspect =
        (area.height() / projection.y.range().width()) / (area.width() / projection.x.range().width());
    const double spacing = 13;
    const double length = 2 * spacing / aspect;
    const double highest = std::ranges::max(panel.guides, {}, &Guide::slope).slope;
    const double lowest = std::ranges::min(panel.guides, {}, &Guide::slope).slope;
    const QFont font = canvas.theme.font(10);
    double widest = 0;
    for (const Guide& guide : panel.guides)
        widest = std::max(widest, QFontMetricsF(font).horizontalAdvance(guide.label));
    QRectF box(area.left() + 4, 0, length + widest + 16, 2 * spacing * (highest - lowest) + 20);
    if (box.width() > 0.6 * area.width())
        return;

    const auto hasRoom = [&] {
        return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); }) &&
               isFree(box, panel.series, projection);
    };
    box.moveBottom(area.bottom() - 2);
    if (!hasRoom())
        box.moveTop(area.top() + 2);
    if (!hasRoom())
        return;

    QPainter& painter = canvas.painter;
    painter.save();
    painter.fillRect(box, faded(canvas.theme.plot, 0.75));
    painter.setFont(font);
    const QPointF origin(box.left() + 6, box.top() + 10 + 2 * spacing * highest);
    for (const Guide& guide : panel.guides) {
        const QPointF end = origin + QPointF(length, -2 * spacing * guide.slope);
        painter.setPen(QPen(faded(canvas.theme.muted, 0.7), 1));
        painter.drawLine(origin, end);
        painter.setPen(canvas.theme.muted);
        painter.drawText(end + QPointF(5, 3.5), guide.label);
    }
    painter.restore();
}

} // namespace spectau::ui
