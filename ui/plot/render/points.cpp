#include "ui/plot/render/points.h"

#include "ui/plot/render/text.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr std::size_t mostDrawnSingly = 3000;

/// Of the markers in a crowd of more than that.
double tinyRadiusIn(std::size_t crowd)
{
    return crowd > 50'000 ? 1.1 : 1.8;
}

/// The points in view of a series and of its fellow groups, which are the others that stand for the same kind of item.
std::size_t crowdOf(const Series& series, const std::vector<Series>& all, const Projection& projection)
{
    const auto domainOf = [](const Series& each) {
        return each.style == Series::Style::Points && each.link ? std::optional(each.link->domain) : std::nullopt;
    };
    std::size_t crowd = 0;
    for (const Series& other : all)
        if (&other == &series || (domainOf(series) && domainOf(other) == domainOf(series)))
            crowd += visibleRange(other, projection.x).size();
    return crowd;
}

/// The points of a range; with `only`, just the marked ones.
struct Points {
    const Series& series;
    Range range;
    const IndexSet* only = nullptr;

    [[nodiscard]] bool has(std::size_t i) const { return !only || !series.link || only->has(series.link->item(i)); }
};

void drawErrorBar(const Canvas& canvas, const Series& series, std::size_t i)
{
    const QPointF top = canvas.projection.at(series.x[i], series.upper[i]);
    const QPointF bottom = canvas.projection.at(series.x[i], series.lower[i]);
    const QPointF cap(3, 0);
    for (const QLineF& line : {QLineF(top, bottom), QLineF(top - cap, top + cap), QLineF(bottom - cap, bottom + cap)})
        if (const auto piece = isFinite(top) && isFinite(bottom) ? clipped(line, canvas.projection.area) : std::nullopt)
            canvas.painter.drawLine(*piece);
}

/// How many points fall on each pixel of a layer. It stops counting where more would not show.
std::vector<std::uint8_t> countsOf(const Points& points, const Projection& projection, QSize size)
{
    const auto mappingOf = [](const Scale& scale, double length, bool flips) {
        const bool falls = scale.axis().isReversed != flips;
        return std::pair(falls ? scale.range().high : scale.range().low,
                         (falls ? -length : length) / scale.range().width());
    };
    const auto [originX, perX] = mappingOf(projection.x, size.width(), false);
    const auto [originY, perY] = mappingOf(projection.y, size.height(), true);
    const double width = size.width();
    const double height = size.height();
    std::vector<std::uint8_t> counts(std::size_t(size.width()) * std::size_t(size.height()));
    for (std::size_t i = points.range.begin; i < points.range.end; ++i) {
        const double x = (projection.x.toOwn(points.series.x[i]) - originX) * perX;
        const double y = (projection.y.toOwn(points.series.y[i]) - originY) * perY;
        if (x >= 0 && y >= 0 && x < width && y < height && points.has(i)) {
            std::uint8_t& count = counts[std::size_t(int(y)) * std::size_t(size.width()) + std::size_t(int(x))];
            count += count < 15 ? 1 : 0;
        }
    }
    return counts;
}

/// Markers that overlap add their optical densities, so the cost is that of the pixels hit, not of the points.
void stampPoints(const Canvas& canvas, const Points& points, std::size_t crowd)
{
    const Series& series = points.series;
    const double radius = tinyRadiusIn(crowd) * series.look.markerScale * canvas.resolution;
    const auto reach = std::size_t(std::ceil(1.25 * radius - 0.5));
    const std::size_t side = 2 * reach + 1;
    QImage stamp(QSize(1, 1) * int(side), QImage::Format_Alpha8);
    stamp.fill(0);
    {
        QPainter painter(&stamp);
        painter.setRenderHint(QPainter::Antialiasing);
        drawMarker(painter, QRectF(stamp.rect()).center(), series.marker(), radius, Qt::transparent, Qt::black);
    }
    constexpr int opaque = 16; // The density of one whole marker, which lets half of what is below it through.
    std::vector<std::uint16_t> weights;
    for (std::size_t i = 0; i < side * side; ++i)
        weights.push_back(std::uint16_t((stamp.constScanLine(int(i / side))[i % side] * opaque + 128) / 255));

    const QRectF& area = canvas.projection.area;
    QImage layer((area.size() * canvas.resolution).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    const auto width = std::size_t(layer.width());
    const auto height = std::size_t(layer.height());
    const std::vector<std::uint8_t> counts = countsOf(points, canvas.projection, layer.size());
    const std::size_t pitch = width + 2 * reach;
    std::vector<std::uint32_t> density(pitch * (height + 2 * reach));
    for (std::size_t y = 0; y < height; ++y)
        for (std::size_t x = 0; x < width; ++x)
            if (const std::uint32_t here = counts[y * width + x]; here > 0)
                for (std::size_t dy = 0; dy < side; ++dy)
                    for (std::size_t dx = 0; dx < side; ++dx)
                        density[(y + dy) * pitch + x + dx] += here * weights[dy * side + dx];

    std::array<QRgb, 8 * opaque + 1> shades{};
    for (std::size_t d = 0; d < shades.size(); ++d)
        shades[d] = qPremultiply(faded(canvas.theme.colourOf(series), 1 - std::exp2(-double(d) / opaque)).rgba());
    for (std::size_t y = 0; y < height; ++y)
        std::ranges::transform(std::span(density).subspan((y + reach) * pitch + reach, width),
                               reinterpret_cast<QRgb*>(layer.scanLine(int(y))),
                               [&](std::size_t d) { return shades[std::min(d, shades.size() - 1)]; });
    canvas.painter.drawImage(area, layer);
}

/// `count` is the number of these points, and `crowd` that of all among which they stand.
void drawSome(const Canvas& canvas, const Points& points, std::size_t count, std::size_t crowd)
{
    if (count > mostDrawnSingly)
        return stampPoints(canvas, points, crowd);
    const Series& series = points.series;
    const bool onLine = series.style == Series::Style::LineAndPoints;
    const bool crowded = crowd > 200;
    const QColor colour = canvas.theme.colourOf(series);
    const QColor outline = points.only ? canvas.theme.text : crowded ? QColor(Qt::transparent) : colour;
    double radius = crowded ? 2.3 : onLine ? 2.7 : series.markers.empty() ? 3.4 : 4.2;
    double opacity = crowded ? 0.55 : 0.75;
    if (crowd > mostDrawnSingly) {
        radius = tinyRadiusIn(crowd);
        opacity = 0.5;
    }
    radius *= series.look.markerScale;
    const QColor fill = faded(colour, onLine || points.only ? 1 : opacity);
    for (std::size_t i = points.range.begin; i < points.range.end; ++i) {
        if (!points.has(i))
            continue;
        if (!series.lower.empty()) {
            canvas.painter.setPen(QPen(colour, 1.2, Qt::SolidLine, Qt::FlatCap));
            drawErrorBar(canvas, series, i);
        }
        const QPointF at = canvas.projection.at(series.x[i], series.y[i]);
        if (isFinite(at) && canvas.projection.area.adjusted(-0.5, -0.5, 0.5, 0.5).contains(at))
            drawMarker(canvas.painter, at, series.markers.empty() ? series.marker() : series.markers[i], radius,
                       crowded && points.only ? fill : outline,
                       !series.hollow.empty() && series.hollow[i] ? canvas.theme.plot : fill);
    }
}

using PlacedTexts = std::vector<std::pair<QPointF, QString>>;

PlacedTexts namesInView(const Projection& projection, const std::vector<Series>& all)
{
    constexpr std::size_t most = 40;
    PlacedTexts names;
    for (const Series& series : all) {
        for (std::size_t i = 0; series.label && series.style == Series::Style::Points && i < series.x.size(); ++i) {
            const QPointF at = projection.at(series.x[i], series.y[i]);
            if (!isFinite(at) || !projection.area.contains(at))
                continue;
            if (names.size() == most)
                return {};
            names.emplace_back(at, series.label(i));
        }
    }
    return names;
}

} // namespace

void drawPoints(const Canvas& canvas, const Series& series, const std::vector<Series>& all)
{
    const Range range = visibleRange(series, canvas.projection.x);
    if (series.style == Series::Style::LineAndPoints && range.size() > 150) {
        if (!series.lower.empty())
            drawBand(canvas, series); // So many error bars would be a smear anyway.
        return;
    }
    const IndexSet* marks = canvas.marksFor(series);
    const std::size_t crowd = crowdOf(series, all, canvas.projection);
    canvas.painter.setOpacity(marks ? 0.22 : 1);
    drawSome(canvas, {series, range}, range.size(), crowd);
    canvas.painter.setOpacity(1);
    if (marks)
        drawSome(canvas, {series, range, marks}, std::min(range.size(), marks->count()),
                 std::min(crowd, marks->count()));
}

void drawPointLabels(const Canvas& canvas, const std::vector<Series>& all, bool namesAll, QList<QRectF> taken)
{
    const QRectF& area = canvas.projection.area;
    PlacedTexts labels;
    bool areChosen = false;
    for (const Series& series : all) {
        areChosen |= !series.chosenLabels.empty();
        for (const auto& [i, text] : series.chosenLabels)
            if (const QPointF at = canvas.projection.at(series.x[i], series.y[i]);
                isFinite(at) && area.adjusted(-1, -1, 1, 1).contains(at))
                labels.emplace_back(at, text);
    }
    // In print, groups speak for their points.
    const bool hasGroups = std::ranges::count(all, Series::Grouping::Points, &Series::grouping) > 1;
    if (!areChosen && namesAll && !(hasGroups && canvas.theme.hasOneTextSize))
        labels = namesInView(canvas.projection, all);

    for (const auto& label : labels)
        taken.emplace_back(label.first - QPointF(4, 4), QSizeF(8, 8));
    canvas.painter.setFont(canvas.theme.font(11));
    const QFontMetricsF metrics(canvas.theme.font(11));
    for (const auto& label : labels) {
        const QPointF at = label.first;
        const QString text = elided(label.second, canvas.painter.font(), areChosen ? 240 : 130);
        const QSizeF size(textWidth(text, canvas.painter.font()), metrics.height());

        // A chosen label moves further out, on a leader, until it is free.
        std::optional<QRectF> place;
        for (int ring = 0; ring < (areChosen ? 6 : 1) && !place; ++ring) {
            const double gap = (areChosen ? 9 : 7) + 14.0 * ring;
            for (const QPointF way : {QPointF(1, 0), {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}) {
                QRectF box({}, size);
                box.moveCenter(at +
                               QPointF(way.x() * (gap + size.width() / 2), way.y() * (gap - 2 + size.height() / 2)));
                if (!areChosen && way.x() * way.y() != 0) // With no leader it must stay close.
                    box.translate(-way.x() * (gap + 2), 0);
                if (!place && area.contains(box) &&
                    std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                    place = box;
            }
        }
        if (!place)
            continue;
        canvas.painter.setPen(QPen(areChosen ? canvas.theme.text : canvas.theme.muted, 0.8));
        if (areChosen) {
            QLineF leader(at, {std::clamp(at.x(), place->left() - 1, place->right() + 1),
                               std::clamp(at.y(), place->top(), place->bottom())});
            leader.setP1(leader.pointAt(4.5 / leader.length()));
            canvas.painter.fillRect(place->adjusted(-1, 0, 1, 0), faded(canvas.theme.plot, 0.75));
            canvas.painter.setBrush(Qt::NoBrush);
            canvas.painter.drawEllipse(at, 4.5, 4.5);
            canvas.painter.drawLine(leader);
        }
        drawText(canvas.painter, QPointF(place->left(), place->top() + metrics.ascent()), text);
        taken.push_back(*place);
    }
}

} // namespace spectau::ui
