#include "ui/plot/render/free_room.h"

#include <algorithm>

namespace spectau::ui {
namespace {

using Style = Series::Style;

bool crosses(QPointF from, QPointF to, const QRectF& box)
{
    return isFinite(from) && isFinite(to) && clipped({from, to}, box).has_value();
}

/// A long line with rising x is judged by its extremes across the box.
bool spansBox(const Series& series, const QRectF& box, const Projection& projection)
{
    Scale across = projection.x;
    across.show(projection.sharesOf(box.topLeft()).x(), projection.sharesOf(box.topRight()).x());
    const SeriesIndex::Extremes extremes = series.index->extremesOf(series.y, visibleRange(series, across));
    const auto pointAt = [&](double y) { return QPointF(box.center().x(), projection.ownToY(projection.y.toOwn(y))); };
    return extremes.low <= extremes.high && crosses(pointAt(extremes.low), pointAt(extremes.high), box);
}

bool touches(const Series& series, const QRectF& box, const Projection& projection)
{
    const bool hasLine = series.style == Style::Line || series.style == Style::LineAndPoints;
    if (hasLine && series.index->isSorted && series.x.size() > 1000)
        return spansBox(series, box, projection);
    const auto at = [&](const Numbers& ys, std::size_t i) { return projection.at(series.x[i], ys[i]); };
    const std::size_t stride = (series.x.size() / 5000) | 1;
    for (std::size_t i = 0; i < series.x.size(); i += stride) {
        const bool isBar = series.style == Style::Bars || series.style == Style::HorizontalBars;
        if (isBar ? barOf(series, i, projection).intersects(box)
                  : crosses(at(series.y, hasLine && i >= stride ? i - stride : i), at(series.y, i), box))
            return true;
        if (!series.lower.empty() && crosses(at(series.lower, i), at(series.upper, i), box))
            return true;
    }
    return std::ranges::any_of(series.outline,
                               [&](QPointF point) { return box.contains(projection.at(point.x(), point.y())); });
}

} // namespace

bool isFree(const QRectF& box, const std::vector<Series>& all, const Projection& projection)
{
    const QRectF wider = box.adjusted(-5, -5, 5, 5);
    return std::ranges::none_of(all, [&](const Series& series) { return touches(series, wider, projection); });
}

QRectF boxIn(Legend corner, QSizeF size, const QRectF& area)
{
    constexpr double inset = 5;
    QRectF box(area.topLeft() + QPointF(inset, inset), size);
    if (corner == Legend::TopRight || corner == Legend::BottomRight)
        box.moveRight(area.right() - inset);
    if (corner == Legend::BottomLeft || corner == Legend::BottomRight)
        box.moveBottom(area.bottom() - inset);
    return box;
}

std::optional<Legend> freeCorner(QSizeF size, const std::vector<Series>& all, const Projection& projection,
                                 const QRectF& taken)
{
    for (const Legend corner : {Legend::TopRight, Legend::TopLeft, Legend::BottomRight, Legend::BottomLeft})
        if (const QRectF box = boxIn(corner, size, projection.area);
            projection.area.contains(box) && !box.intersects(taken) && isFree(box, all, projection))
            return corner;
    return std::nullopt;
}

} // namespace spectau::ui
