#include "ui/plot/marks.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

QColor faded(QColor colour, double opacity)
{
    colour.setAlphaF(float(opacity));
    return colour;
}

QImage layerFor(QSizeF size, double resolution)
{
    QImage image((size * resolution).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    return image;
}

void drawErrorBar(const Canvas& canvas, const Series& series, std::size_t i)
{
    const QPointF top = canvas.projection.at(series.x[i], series.upper[i]);
    const QPointF bottom = canvas.projection.at(series.x[i], series.lower[i]);
    const QPointF cap(3, 0);
    for (const QLineF& line : {QLineF(top, bottom), QLineF(top - cap, top + cap), QLineF(bottom - cap, bottom + cap)})
        if (const auto piece = isFinite(top) && isFinite(bottom) ? clipped(line, canvas.projection.area) : std::nullopt)
            canvas.painter.drawLine(*piece);
}

void stampPoints(const Canvas& canvas, const Series& series, Range range)
{
    const QRectF& area = canvas.projection.area;
    const double radius = (range.size() > 50'000 ? 1.1 : 1.8) * canvas.resolution;
    QImage stamp = layerFor({2 * radius + 2, 2 * radius + 2}, 1);
    const QColor colour = faded(canvas.theme.series(series.colour), 0.5);
    {
        QPainter painter(&stamp);
        painter.setRenderHint(QPainter::Antialiasing);
        drawMarker(painter, QRectF(stamp.rect()).center(), series.colour, radius, Qt::transparent, colour);
    }

    // A pixel that has taken several stamps is opaque, and more would change nothing.
    QImage layer = layerFor(area.size(), canvas.resolution);
    std::vector<std::uint8_t> stamps(std::size_t(layer.width()) * std::size_t(layer.height()));
    QPainter painter(&layer);
    for (std::size_t i = range.begin; i < range.end; ++i) {
        const QPointF at = (canvas.projection.at(series.x[i], series.y[i]) - area.topLeft()) * canvas.resolution;
        if (!(at.x() >= 0 && at.y() >= 0 && at.x() < layer.width() && at.y() < layer.height()))
            continue;
        if (std::uint8_t& count = stamps[std::size_t(at.y()) * std::size_t(layer.width()) + std::size_t(at.x())];
            count < 4) {
            ++count;
            painter.drawImage(int(at.x()) - stamp.width() / 2, int(at.y()) - stamp.height() / 2, stamp);
        }
    }
    painter.end();
    canvas.painter.drawImage(area, layer);
}

} // namespace

QPen linePen(const Series& series, const Theme& theme)
{
    const std::array<QList<qreal>, 4> dashes{{{5, 2.5}, {1, 2}, {6, 2, 1, 2}, {10, 3}}};
    const bool isFaint = series.colour == 4 || series.colour == 5;
    QPen pen(theme.series(series.colour), isFaint ? 2.0 : 1.6, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    if (series.isDashed && series.colour > 0)
        pen.setDashPattern(dashes[std::size_t(series.colour - 1) % dashes.size()]);
    return pen;
}

void drawMarker(QPainter& painter, QPointF centre, int kind, double radius, const QColor& colour, const QColor& fill)
{
    painter.setPen(colour.alpha() == 0 ? QPen(Qt::NoPen)
                                       : QPen(colour, 1.2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.setBrush(fill);
    struct Polygon {
        int corners;
        double turn;
    };
    constexpr std::array<Polygon, 7> polygons{{{0, 0}, {4, 45}, {3, 90}, {4, 0}, {3, 270}, {5, 90}, {3, 0}}};
    const Polygon polygon = polygons[std::size_t(std::max(kind, 0)) % polygons.size()];
    QPolygonF outline;
    for (int corner = 0; corner < polygon.corners; ++corner)
        outline << centre + QLineF::fromPolar(radius * 1.25, polygon.turn + 360.0 * corner / polygon.corners).p2();
    if (outline.isEmpty())
        painter.drawEllipse(centre, radius, radius);
    else
        painter.drawPolygon(outline);
}

void drawPoints(const Canvas& canvas, const Series& series, Range range)
{
    const bool onLine = series.style == Series::Style::LineAndPoints;
    if (onLine && range.size() > 150) {
        if (!series.lower.empty())
            drawBand(canvas, series); // So many error bars would be a smear anyway.
        return;
    }
    if (range.size() > 3000)
        return stampPoints(canvas, series, range);

    const QColor colour = canvas.theme.series(series.colour);
    const bool crowded = range.size() > 200;
    for (std::size_t i = range.begin; i < range.end; ++i) {
        if (!series.lower.empty()) {
            canvas.painter.setPen(QPen(colour, 1.2, Qt::SolidLine, Qt::FlatCap));
            drawErrorBar(canvas, series, i);
        }
        const QPointF at = canvas.projection.at(series.x[i], series.y[i]);
        const bool hollow = !series.hollow.empty() && series.hollow[i];
        if (isFinite(at) && canvas.projection.area.adjusted(-0.5, -0.5, 0.5, 0.5).contains(at))
            drawMarker(canvas.painter, at, series.colour,
                       crowded  ? 2.3
                       : onLine ? 2.7
                                : 3.4,
                       crowded ? QColor(Qt::transparent) : colour,
                       hollow ? canvas.theme.plot
                              : faded(colour, crowded  ? 0.55
                                              : onLine ? 1
                                                       : 0.75));
    }
}

void drawPointLabels(const Canvas& canvas, const std::vector<Series>& all)
{
    constexpr std::size_t mostLabels = 40;
    const QRectF& area = canvas.projection.area;
    std::vector<std::pair<QPointF, QString>> labels;
    std::vector<QRectF> taken;
    for (const Series& series : all) {
        for (std::size_t i = 0; series.label && series.style == Series::Style::Points && i < series.x.size(); ++i) {
            const QPointF at = canvas.projection.at(series.x[i], series.y[i]);
            if (!isFinite(at) || !area.contains(at))
                continue;
            if (labels.size() == mostLabels)
                return;
            labels.emplace_back(at, series.label(i));
            taken.emplace_back(at - QPointF(4, 4), QSizeF(8, 8));
        }
    }

    canvas.painter.setFont(plotFont(11));
    canvas.painter.setPen(canvas.theme.muted);
    const QFontMetricsF metrics(plotFont(11));
    for (const auto& [at, label] : labels) {
        const QString text = metrics.elidedText(label, Qt::ElideMiddle, 130);
        const QSizeF size(metrics.horizontalAdvance(text), metrics.height());
        for (const QPointF offset : {QPointF(7, -size.height() / 2), QPointF(-7 - size.width(), -size.height() / 2),
                                     QPointF(-size.width() / 2, -5 - size.height()), QPointF(-size.width() / 2, 5)}) {
            const QRectF box(at + offset, size);
            if (area.contains(box) &&
                std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
                canvas.painter.drawText(QPointF(box.left(), box.top() + metrics.ascent()), text);
                taken.push_back(box);
                break;
            }
        }
    }
}

void drawTrace(const Canvas& canvas, const Series& series, const Trace& trace)
{
    // Stroking a long zigzag as one path takes seconds; its segments take none.
    QPen pen = linePen(series, canvas.theme);
    if (trace.isDense)
        pen = QPen(pen.color(), 1.1, Qt::SolidLine, Qt::SquareCap);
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
    canvas.painter.setBrush(faded(canvas.theme.series(series.colour), canvas.theme.isDark ? 0.26 : 0.18));
    for (const QPolygonF& outline : outlinesOf(series, canvas.projection))
        canvas.painter.drawPolygon(outline);
}

void drawBars(const Canvas& canvas, const Series& series)
{
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const QRectF bar = barOf(series, i, canvas.projection);
        if (isFinite(bar.topLeft()) && isFinite(bar.bottomRight()) && bar.intersects(canvas.projection.area))
            canvas.painter.fillRect(bar & canvas.projection.area, canvas.theme.series(series.colour));
    }
}

void drawCells(const Canvas& canvas, const QImage& cells)
{
    const Projection& projection = canvas.projection;
    const auto edge = [](double own, int size) { return int(std::clamp(own - 0.5, 0.0, double(size))); };
    const QPoint first(edge(projection.x.range().low, cells.width()), edge(projection.y.range().low, cells.height()));
    const QPoint end(edge(projection.x.range().high + 0.999, cells.width()),
                     edge(projection.y.range().high + 0.999, cells.height()));
    const QRectF whole(projection.at(first.x() + 0.5, first.y() + 0.5), projection.at(end.x() + 0.5, end.y() + 0.5));
    const QRectF shown = whole & projection.area;
    if (shown.isEmpty())
        return;

    QImage visible = cells.copy(QRect(first, end - QPoint(1, 1)));
    const QSizeF room = whole.size() * canvas.resolution;
    if (visible.width() > room.width() || visible.height() > room.height())
        visible = visible.scaled(QSizeF(visible.size()).boundedTo(room).toSize().expandedTo({1, 1}),
                                 Qt::IgnoreAspectRatio, Qt::SmoothTransformation);

    // It is magnified here, since viewers of SVG and PDF would blur a small image.
    QImage layer((shown.size() * canvas.resolution).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    const auto sourceOf = [](int pixel, int pixels, double from, double span, double origin, double extent, int size) {
        return std::clamp(int((from + (pixel + 0.5) * span / pixels - origin) / extent * size), 0, size - 1);
    };
    std::vector<int> columns(std::size_t(layer.width()));
    for (int x = 0; x < layer.width(); ++x)
        columns[std::size_t(x)] =
            sourceOf(x, layer.width(), shown.left(), shown.width(), whole.left(), whole.width(), visible.width());
    for (int y = 0; y < layer.height(); ++y) {
        const int row =
            sourceOf(y, layer.height(), shown.top(), shown.height(), whole.top(), whole.height(), visible.height());
        const auto* source = reinterpret_cast<const QRgb*>(visible.constScanLine(row));
        std::ranges::transform(columns, reinterpret_cast<QRgb*>(layer.scanLine(y)),
                               [&](int column) { return source[column]; });
    }
    canvas.painter.drawImage(shown, layer);
}

} // namespace spectau::ui
