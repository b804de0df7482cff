#pragma once

#include "base/parallel.h"
#include "ui/plot/model/scale.h"
#include "ui/plot/model/series_index.h"

#include <QLineF>
#include <QPolygonF>

/// Series in pixels. They must have their index. Everything is cut to the plot's area here, because Qt's SVG writer
/// ignores clipping.
namespace spectau::ui {

/// What a line comes to at one zoom.
struct Trace {
    std::vector<QPolygonF> runs; ///< Unbroken stretches.
    bool isDense = false;        ///< Many points share a pixel column, and each column keeps only its extremes.
};

/// The points of a series with rising x that lie in the view, and one more on each side; all of any other series.
[[nodiscard]] Range visibleRange(const Series& series, const Scale& x);

[[nodiscard]] Trace traceOf(const Series& series, const Projection& projection);

/// The outlines of the stretches of a band.
[[nodiscard]] std::vector<QPolygonF> outlinesOf(const Series& series, const Projection& projection);

/// The whole bar at one index, uncut. Bars start at zero, or on a log axis at the edge.
[[nodiscard]] QRectF barOf(const Series& series, std::size_t index, const Projection& projection);

/// The part of a line that lies in a rectangle.
[[nodiscard]] std::optional<QLineF> clipped(const QLineF& line, const QRectF& area);

[[nodiscard]] inline bool isFinite(QPointF point)
{
    return std::isfinite(point.x()) && std::isfinite(point.y());
}

} // namespace spectau::ui
