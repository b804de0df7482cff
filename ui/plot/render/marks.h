#pragma once

#include "ui/plot/model/colours.h"
#include "ui/plot/render/geometry.h"

class QPainter;

/// What Qt Charts lacks, or draws too slowly: bands, bars and dense lines. Points and images have files of their own.
namespace spectau::ui {

struct Canvas {
    QPainter& painter;
    const Projection& projection;
    const Theme& theme;
    double resolution; ///< Device pixels in one of the scene's, for what is drawn as an image.
    const Selection& selection;

    /// Null unless some of what the series stands for is selected.
    [[nodiscard]] const IndexSet* marksFor(const Series& series) const;
};

[[nodiscard]] QColor faded(QColor colour, double opacity);
[[nodiscard]] QPen linePen(const Series& series, const Theme& theme);

void drawMarker(QPainter& painter, QPointF centre, Marker marker, double radius, const QColor& colour,
                const QColor& fill);
void drawTrace(const Canvas& canvas, const Series& series, const Trace& trace);
void drawBand(const Canvas& canvas, const Series& series);
/// An interval that starts at 0 has no lower end on a logarithmic axis. It is drawn as an arrow down from its top.
void drawUpperLimits(const Canvas& canvas, const Series& series);
void drawBars(const Canvas& canvas, const Series& series);
void drawBoxes(const Canvas& canvas, const Series& series);
void drawOutline(const Canvas& canvas, const Series& series);

/// Shades the stretches of a line that are selected.
void drawSelectedSpans(const Canvas& canvas, const Series& series);

/// Each is at least two pixels wide, so that a single sample shows.
void drawFailingSpans(const Canvas& canvas, const std::vector<Interval>& spans);

/// The shape of a marker, with the painter's pen and brush. Corners reach a quarter past the radius.
void drawShape(QPainter& painter, QPointF centre, Marker marker, double radius);

} // namespace spectau::ui
