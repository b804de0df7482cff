#include "ui/plot/render/geometry.h"

#include <algorithm>

namespace spectau::ui {
namespace {

/// Joins points into runs, cut to an area.
class RunBuilder {
public:
    explicit RunBuilder(const QRectF& area) : m_area(area) {}

    void add(QPointF point)
    {
        const QPointF previous = std::exchange(m_last, point);
        if (!isFinite(point) || !isFinite(previous)) {
            m_isOpen = isFinite(point) && m_area.contains(point);
            if (m_isOpen)
                runs.emplace_back(QList{point});
            return;
        }
        const auto piece = clipped({previous, point}, m_area);
        if (piece && !m_isOpen)
            runs.emplace_back(QList{piece->p1()});
        if (piece)
            runs.back().append(piece->p2());
        m_isOpen = piece && m_area.contains(point);
    }

    std::vector<QPolygonF> runs;

private:
    QRectF m_area;
    QPointF m_last{NAN, NAN};
    bool m_isOpen = false;
};

/// The lowest and the highest point of each pixel column, in their order, so that no spike is lost.
void addExtremes(RunBuilder& builder, const Series& series, Range range, const Projection& projection)
{
    const int columns = int(projection.area.width());
    for (int column = 0; column <= columns && range.size() > 0; ++column) {
        const double edge = projection.x.ownAt(double(column + 1) / columns);
        const auto inColumn = series.x.subspan(range.begin, range.size());
        const std::size_t end =
            column == columns
                ? range.end
                : range.begin + std::size_t(std::ranges::lower_bound(inColumn, edge, {},
                                                                     [&](double x) {
                                                                         return x <= 0 && projection.x.axis().isLog
                                                                                    ? -HUGE_VAL
                                                                                    : projection.x.toOwn(x);
                                                                     }) -
                                            inColumn.begin());
        const auto [low, high, lowest, highest] = series.index->extremesOf(series.y, {range.begin, end});
        if (end > range.begin)
            for (const std::size_t i : {std::min(lowest, highest), std::max(lowest, highest)})
                builder.add(projection.at(series.x[i], series.y[i]));
        range.begin = end;
    }
}

/// Whether the axis has a break between a point and the one before.
bool followsBreak(const Series& series, std::size_t i, const Axis& axis)
{
    return i > 0 && !axis.breaks.empty() &&
           std::ranges::lower_bound(axis.breaks, series.x[i - 1]) != std::ranges::lower_bound(axis.breaks, series.x[i]);
}

} // namespace

std::optional<QLineF> clipped(const QLineF& line, const QRectF& area)
{
    // Liang and Barsky: each edge narrows the span of the line's parameter that lies inside.
    double enter = 0;
    double leave = 1;
    for (const auto& [rate, room] :
         {std::pair(-line.dx(), line.x1() - area.left()), std::pair(line.dx(), area.right() - line.x1()),
          std::pair(-line.dy(), line.y1() - area.top()), std::pair(line.dy(), area.bottom() - line.y1())}) {
        if (rate < 0)
            enter = std::max(enter, room / rate);
        else if (rate > 0)
            leave = std::min(leave, room / rate);
        else if (!(room >= 0))
            return std::nullopt;
    }
    return enter <= leave ? std::optional(QLineF(line.pointAt(enter), line.pointAt(leave))) : std::nullopt;
}

Range visibleRange(const Series& series, const Scale& x)
{
    if (!series.index->isSorted)
        return {0, series.x.size()};
    const auto indexOf = [&](double own) {
        return std::size_t(std::ranges::lower_bound(series.x, x.axis().isLog ? std::pow(10.0, own) : own) -
                           series.x.begin());
    };
    return {std::max<std::size_t>(indexOf(x.range().low), 1) - 1,
            std::min(indexOf(x.range().high) + 1, series.x.size())};
}

Trace traceOf(const Series& series, const Projection& projection)
{
    const Range range = visibleRange(series, projection.x);
    const bool isDense = series.index->isSorted && double(range.size()) > 3 * projection.area.width();
    RunBuilder builder(projection.area.adjusted(-0.01, -0.01, 0.01, 0.01));
    if (isDense)
        addExtremes(builder, series, range, projection);
    for (std::size_t i = range.begin; i < range.end && !isDense; ++i) {
        if (followsBreak(series, i, projection.x.axis()))
            builder.add({NAN, NAN});
        builder.add(projection.at(series.x[i], series.y[i]));
    }
    return {std::move(builder.runs), isDense};
}

std::vector<QPolygonF> outlinesOf(const Series& series, const Projection& projection)
{
    std::vector<QPolygonF> outlines;
    QPolygonF tops;
    QPolygonF bottoms;
    const QRectF& area = projection.area;
    const auto close = [&] {
        std::ranges::reverse(bottoms);
        const QPolygonF outline = std::exchange(tops, {}) + std::exchange(bottoms, {});
        if (outline.size() > 2)
            outlines.push_back(
                area.adjusted(-1, -1, 1, 1).contains(outline.boundingRect()) ? outline : outline.intersected(area));
    };
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const QPointF top = projection.at(series.x[i], series.upper[i]);
        const QPointF bottom = projection.at(series.x[i], series.lower[i]);
        if (followsBreak(series, i, projection.x.axis()))
            close();
        if (!isFinite(top) || !isFinite(bottom)) {
            close();
        } else if (!tops.isEmpty() && std::abs(top.x() - tops.last().x()) < 1) {
            tops.last().setY(std::min(top.y(), tops.last().y()));
            bottoms.last().setY(std::max(bottom.y(), bottoms.last().y()));
        } else if (top.x() > area.left() - 8 * area.width() && top.x() < area.right() + 8 * area.width()) {
            tops.append(top);
            bottoms.append(bottom);
        }
    }
    close();
    return outlines;
}

QRectF barOf(const Series& series, std::size_t index, const Projection& projection)
{
    const bool horizontal = series.style == Series::Style::HorizontalBars;
    const Numbers& places = horizontal ? series.y : series.x;
    const double half = 0.4 * (places.size() > 1 ? std::abs(places[1] - places[0]) : 1);
    if (horizontal) {
        QPointF start = projection.at(0, places[index] - half);
        if (projection.x.axis().isLog)
            start.setX(projection.area.left() - 1);
        return QRectF(start, projection.at(series.x[index], places[index] + half)).normalized();
    }
    QPointF foot = projection.at(places[index] - half, 0);
    if (projection.y.axis().isLog)
        foot.setY(projection.area.bottom() + 1);
    return QRectF(foot, projection.at(places[index] + half, series.y[index])).normalized();
}

} // namespace spectau::ui
