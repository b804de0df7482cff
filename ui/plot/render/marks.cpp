#include "ui/plot/render/marks.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace spectau::ui {

const IndexSet* Canvas::marksFor(const Series& series) const
{
    return series.link && selection[series.link->domain].count() > 0 ? &selection[series.link->domain] : nullptr;
}

QColor faded(QColor colour, double opacity)
{
    colour.setAlphaF(float(opacity));
    return colour;
}

QPen linePen(const Series& series, const Theme& theme)
{
    const std::array<QList<qreal>, 4> patterns{{{5, 2.5}, {1, 2}, {6, 2, 1, 2}, {10, 3}}};
    const bool isFaint = series.colour == 4 || series.colour == 5;
    QPen pen(theme.colourOf(series), series.look.width.value_or(isFaint ? 2.0 : 1.6), Qt::SolidLine, Qt::FlatCap,
             Qt::RoundJoin);
    const Dashes dashes = series.look.dashes.value_or(
        series.isDashed && series.colour > 0 ? Dashes(1 + (series.colour - 1) % 4) : Dashes::Solid);
    if (dashes == Dashes::None)
        pen.setStyle(Qt::NoPen);
    else if (dashes != Dashes::Solid)
        pen.setDashPattern(patterns[std::size_t(dashes) - 1]);
    return pen;
}

void drawMarker(QPainter& painter, QPointF centre, Marker marker, double radius, const QColor& colour,
                const QColor& fill)
{
    if (marker == Marker::None)
        return;
    painter.setPen(colour.alpha() == 0 ? QPen(Qt::NoPen)
                                       : QPen(colour, 1.2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.setBrush(fill);
    drawShape(painter, centre, marker, radius);
}

void drawShape(QPainter& painter, QPointF centre, Marker marker, double radius)
{
    struct Polygon {
        int corners;
        double turn;
    };
    constexpr std::array<Polygon, 7> polygons{{{0, 0}, {4, 45}, {3, 90}, {4, 0}, {3, 270}, {5, 90}, {3, 0}}};
    const Polygon polygon = polygons[std::size_t(marker)];
    QPolygonF outline;
    for (int corner = 0; corner < polygon.corners; ++corner)
        outline << centre + QLineF::fromPolar(radius * 1.25, polygon.turn + 360.0 * corner / polygon.corners).p2();
    if (outline.isEmpty())
        painter.drawEllipse(centre, radius, radius);
    else
        painter.drawPolygon(outline);
}

void drawTrace(const Canvas& canvas, const Series& series, const Trace& trace)
{
    // Stroking a long zigzag as one path takes seconds; its segments take none.
    QPen pen = linePen(series, canvas.theme);
    if (pen.style() == Qt::NoPen)
        return;
    if (trace.isDense)
        pen = QPen(pen.color(), series.look.width.value_or(1.1), Qt::SolidLine, Qt::SquareCap);
    if (series.isBundle && trace.runs.size() > 16)
        pen.setColor(faded(pen.color(), 0.5));
    QList<QLineF> segments;
    canvas.painter.setPen(pen);
    for (const QPolygonF& run : trace.runs) {
        if (run.size() == 1)
            segments.append({run[0] - QPointF(0.8, 0), run[0] + QPointF(0.8, 0)});
        else if (!trace.isDense && run.size() < 200)
            canvas.painter.drawPolyline(run);
        else
            for (qsizetype i = 1; i < run.size(); ++i)
                segments.append({run[i - 1], run[i]});
    }
    canvas.painter.drawLines(segments);
}

void drawBand(const Canvas& canvas, const Series& series)
{
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(faded(canvas.theme.colourOf(series), canvas.theme.isDark ? 0.26 : 0.18));
    for (const QPolygonF& outline : outlinesOf(series, canvas.projection))
        canvas.painter.drawPolygon(outline);
}

void drawUpperLimits(const Canvas& canvas, const Series& series)
{
    if (!canvas.projection.y.axis().isLog)
        return;
    constexpr double length = 16;
    const QColor colour = canvas.theme.colourOf(series);
    canvas.painter.setPen(QPen(colour, 1.4, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    canvas.painter.setBrush(colour);
    double lastDrawn = -HUGE_VAL;
    for (std::size_t i = 0; i < series.lower.size(); ++i) {
        const QPointF top = canvas.projection.at(series.x[i], series.upper[i]);
        // In a long list the arrows would be a smear, so some are passed over.
        if (series.lower[i] != 0 || !isFinite(top) || !canvas.projection.area.contains(top) ||
            std::abs(top.x() - lastDrawn) < 10)
            continue;
        lastDrawn = top.x();
        const QPointF tip = top + QPointF(0, length);
        canvas.painter.drawLine(top - QPointF(4, 0), top + QPointF(4, 0));
        canvas.painter.drawLine(top, tip);
        canvas.painter.drawPolygon(QPolygonF{tip, tip + QPointF(-2.2, -4.5), tip + QPointF(2.2, -4.5)});
    }
}

void drawBars(const Canvas& canvas, const Series& series)
{
    const IndexSet* marks = canvas.marksFor(series);
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const QRectF bar = barOf(series, i, canvas.projection);
        const bool isLeftOut = marks && series.link && !marks->has(series.link->item(i));
        if (isFinite(bar.topLeft()) && isFinite(bar.bottomRight()) && bar.intersects(canvas.projection.area))
            canvas.painter.fillRect(bar & canvas.projection.area,
                                    faded(canvas.theme.colourOf(series), isLeftOut ? 0.25 : 1));
    }
}

void drawBoxes(const Canvas& canvas, const Series& series)
{
    const Projection& projection = canvas.projection;
    const IndexSet* marks = canvas.marksFor(series);
    const auto drawLine = [&](QPointF from, QPointF to) {
        if (const auto line = isFinite(from) && isFinite(to) ? clipped({from, to}, projection.area) : std::nullopt)
            canvas.painter.drawLine(*line);
    };
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const double x = series.x[i];
        const double opacity = marks && series.link && !marks->has(series.link->item(i)) ? 0.25 : 1;
        const QRectF box(projection.at(x - 0.35, series.quartiles[1][i]),
                         projection.at(x + 0.35, series.quartiles[0][i]));
        if (!isFinite(box.topLeft()) || !isFinite(box.bottomRight()))
            continue;
        const QColor colour = canvas.theme.colourOf(series);
        canvas.painter.fillRect(box & projection.area, faded(colour, 0.45 * opacity));
        canvas.painter.setPen(QPen(faded(colour, opacity), std::min(1.0, box.width() / 3), Qt::SolidLine, Qt::FlatCap));
        drawLine(projection.at(x, series.lower[i]), {box.center().x(), box.bottom()});
        drawLine(projection.at(x, series.upper[i]), {box.center().x(), box.top()});
        canvas.painter.setPen(QPen(faded(colour, opacity), 2, Qt::SolidLine, Qt::FlatCap));
        drawLine(projection.at(x - 0.35, series.y[i]), projection.at(x + 0.35, series.y[i]));
    }
}

void drawOutline(const Canvas& canvas, const Series& series)
{
    const auto pixelOf = [&](qsizetype i) {
        return canvas.projection.at(series.outline[i].x(), series.outline[i].y());
    };
    QList<QLineF> lines;
    for (qsizetype i = 1; i < series.outline.size(); ++i)
        if (const auto line = isFinite(pixelOf(i - 1) + pixelOf(i))
                                  ? clipped({pixelOf(i - 1), pixelOf(i)}, canvas.projection.area)
                                  : std::nullopt)
            lines << *line;
    const double width = series.look.width.value_or(1);
    // A region's thick outline has a white rim, so that it shows on a picture of any colour.
    const bool hasRim = width > 1.5;
    if (hasRim) {
        canvas.painter.setPen(QPen(Qt::white, width + 1.8, Qt::SolidLine, Qt::SquareCap));
        canvas.painter.drawLines(lines);
    }
    canvas.painter.setPen(
        QPen(canvas.theme.colourOf(series), width, Qt::SolidLine, hasRim ? Qt::SquareCap : Qt::FlatCap));
    canvas.painter.drawLines(lines);
}

void drawFailingSpans(const Canvas& canvas, const std::vector<Interval>& spans)
{
    const QRectF& area = canvas.projection.area;
    QPainterPath shaded;
    shaded.setFillRule(Qt::WindingFill);
    for (const Interval span : spans)
        shaded.addRect(QRectF(QPointF(canvas.projection.at(span.low, 1).x() - 1, area.top()),
                              QPointF(canvas.projection.at(span.high, 1).x() + 1, area.bottom())) &
                       area);
    canvas.painter.fillPath(shaded, faded(QColor(0xD0, 0x30, 0x30), canvas.theme.isDark ? 0.3 : 0.14));
}

void drawSelectedSpans(const Canvas& canvas, const Series& series)
{
    const IndexSet* marks = canvas.marksFor(series);
    if (!marks || series.x.empty())
        return;
    const QRectF& area = canvas.projection.area;
    const auto pixelOf = [&](std::size_t i) {
        const double x = canvas.projection.at(series.x[std::min(i, series.x.size() - 1)], 0).x() - area.left();
        return std::isnan(x) ? -2 : int(std::clamp(x, -2.0, area.width() + 2));
    };
    std::vector<std::uint8_t> shaded(std::size_t(area.width()));
    for (const Range range : marks->ranges()) {
        const auto [from, to] = std::minmax({pixelOf(range.begin), pixelOf(range.end - 1)});
        for (int x = std::max(from - 1, 0); x <= std::min(to + 1, int(shaded.size()) - 1); ++x)
            shaded[std::size_t(x)] = 1;
    }
    for (const Range run : rangesOf(shaded))
        canvas.painter.fillRect(QRectF(area.left() + double(run.begin), area.top(), double(run.size()), area.height()),
                                faded(canvas.theme.series(4), 0.28));
}

} // namespace spectau::ui
