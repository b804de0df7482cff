#include "ui/plot/view/picking.h"

#include <QImage>
#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

/// An outline, filled into pixels once, so that testing a million points costs a lookup each.
class Region {
public:
    Region(const QPolygonF& outline, const QRectF& area)
        : m_box(outline.boundingRect() & area.adjusted(-1, -1, 1, 1)),
          m_mask(m_box.size().toSize() + QSize(2, 2), QImage::Format_Grayscale8)
    {
        m_mask.fill(0);
        QPainter painter(&m_mask);
        painter.translate(-m_box.topLeft());
        painter.setPen(Qt::white);
        painter.setBrush(Qt::white);
        painter.drawPolygon(outline, Qt::WindingFill);
    }

    [[nodiscard]] const QRectF& box() const { return m_box; }
    [[nodiscard]] bool spans(double x) const { return x >= m_box.left() && x <= m_box.right(); }
    [[nodiscard]] bool holds(QPointF at) const
    {
        return spans(at.x()) && at.y() >= m_box.top() && at.y() <= m_box.bottom() &&
               m_mask.constScanLine(int(at.y() - m_box.top()))[int(at.x() - m_box.left())] != 0;
    }

private:
    QRectF m_box;
    QImage m_mask;
};

class Collector {
public:
    void add(const Link& link, std::size_t index)
    {
        std::vector<std::uint8_t>& flags = m_flags[std::size_t(link.domain)];
        const std::size_t item = link.item(index);
        if (item >= flags.size())
            flags.resize(std::max(item + 1, 2 * flags.size()));
        flags[item] = 1;
    }

    [[nodiscard]] Selection selection()
    {
        Selection all;
        for (const Domain domain : {Domain::Rows, Domain::Columns})
            all[domain] = IndexSet(std::move(m_flags[std::size_t(domain)]));
        return all;
    }

private:
    std::array<std::vector<std::uint8_t>, 2> m_flags;
};

/// The cells of an axis that lie between two shares of it, even in part.
Range cellsBetween(const Scale& scale, double from, double to, std::size_t count)
{
    const auto [low, high] = std::minmax({scale.ownAt(from), scale.ownAt(to)});
    return {std::size_t(std::clamp(std::floor(low - 0.5), 0.0, double(count))),
            std::size_t(std::clamp(std::ceil(high - 0.5), 0.0, double(count)))};
}

void collect(Collector& found, const Image& image, const Projection& projection, const Region& region)
{
    const QPointF from = projection.sharesOf(region.box().topLeft());
    const QPointF to = projection.sharesOf(region.box().bottomRight());
    const Range rows = cellsBetween(projection.y, from.y(), to.y(), image.rows);
    const Range columns = cellsBetween(projection.x, from.x(), to.x(), image.columns);
    for (std::size_t r = rows.begin; r < rows.end && image.cellLink; ++r)
        for (std::size_t c = columns.begin; c < columns.end; ++c)
            if (region.holds(projection.at(double(c + 1), double(r + 1))))
                found.add(*image.cellLink, r * image.columns + c);

    // No hand drags from the very first of many rows to the very last.
    const bool crossesAllColumns = columns.size() == image.columns || to.x() - from.x() > 0.95;
    const bool crossesAllRows = rows.size() == image.rows || from.y() - to.y() > 0.95;
    for (std::size_t r = rows.begin; r < rows.end && image.rowLink && (!crossesAllRows || crossesAllColumns); ++r)
        found.add(*image.rowLink, r);
    for (std::size_t c = columns.begin; c < columns.end && image.columnLink && !crossesAllColumns; ++c)
        found.add(*image.columnLink, c);
}

void collect(Collector& found, const Series& series, const Link& link, const Projection& projection,
             const Region& region)
{
    using Style = Series::Style;
    const bool isCurve = series.style == Style::Line && !series.isBundle;
    if (isCurve && series.index->isSorted) {
        const auto firstAfter = [&](double pixel) {
            return std::size_t(
                std::ranges::partition_point(series.x, [&](double x) { return !(projection.at(x, 0).x() >= pixel); }) -
                series.x.begin());
        };
        for (std::size_t i = firstAfter(region.box().left()), end = firstAfter(region.box().right()); i < end; ++i)
            found.add(link, i);
        return;
    }
    const bool isBars = series.style == Style::Bars || series.style == Style::HorizontalBars;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const QPointF at = projection.at(series.x[i], series.y[i]);
        if (isBars ? isFinite(at) && barOf(series, i, projection).intersects(region.box())
            : isCurve || series.style == Style::Boxes ? region.spans(at.x())
                                                      : region.holds(at))
            found.add(link, i);
    }
}

} // namespace

Selection pickWithin(const Panel& panel, const Projection& projection, const QPolygonF& outline)
{
    const Region region(outline, projection.area);
    Collector found;
    if (panel.image)
        collect(found, *panel.image, projection, region);
    for (const Series& series : panel.series)
        if (series.link)
            collect(found, series, *series.link, projection, region);
    return found.selection();
}

Selection pickAt(const Panel& panel, const Probe& probe)
{
    Collector found;
    if (probe.cell && panel.image) {
        const auto row = std::size_t(probe.cell->y());
        const auto column = std::size_t(probe.cell->x());
        if (panel.image->cellLink)
            found.add(*panel.image->cellLink, row * panel.image->columns + column);
        else if (panel.image->rowLink)
            found.add(*panel.image->rowLink, row);
    } else if (probe.series < panel.series.size()) {
        if (const std::optional<Link>& link = panel.series[probe.series].link)
            found.add(*link, probe.point);
    }
    return found.selection();
}

bool isLinked(const Panel& panel)
{
    return (panel.image && (panel.image->cellLink || panel.image->rowLink || panel.image->columnLink)) ||
           std::ranges::any_of(panel.series, [](const Series& series) { return series.link.has_value(); });
}

} // namespace spectau::ui
