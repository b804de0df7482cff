#pragma once

#include "ui/plot/colours.h"
#include "ui/plot/geometry.h"

class QPainter;

/// What Qt Charts lacks, or draws too slowly: many points, error bars, bands, images and dense lines.
namespace spectau::ui {

struct Canvas {
    QPainter& painter;
    const Projection& projection;
    const Theme& theme;
    double resolution; ///< Device pixels in one of the scene's, for what is drawn as an image.
};

[[nodiscard]] QPen linePen(const Series& series, const Theme& theme);

void drawMarker(QPainter& painter, QPointF centre, int kind, double radius, const QColor& colour, const QColor& fill);

/// Markers with their error bars. Thousands are stamped into one image, which also keeps vector files small.
void drawPoints(const Canvas& canvas, const Series& series, Range range);

/// Names beside the points, if few are in view, and only where they cover nothing.
void drawPointLabels(const Canvas& canvas, const std::vector<Series>& all);

void drawTrace(const Canvas& canvas, const Series& series, const Trace& trace);
void drawBand(const Canvas& canvas, const Series& series);
void drawBars(const Canvas& canvas, const Series& series);

/// Cells stay sharp when magnified; those that share a pixel are averaged.
void drawCells(const Canvas& canvas, const QImage& cells);

} // namespace spectau::ui
