#include "ui/plot/render/margins.h"

#include "ui/plot/render/text.h"

#include <QPainter>

#include <algorithm>
#include <unordered_set>

namespace spectau::ui {
namespace {

constexpr double stripPitch = 14;
constexpr double clearance = 3;

} // namespace

MarginArea::MarginArea(const Margin& margin, Domain domain, double room)
    : m_margin(margin), m_isOfRows(domain == Domain::Rows),
      m_treeDepth(margin.branches.empty()
                      ? 0
                      : std::round(std::clamp((m_isOfRows ? 0.1 : 0.13) * room, 24.0, m_isOfRows ? 130.0 : 70.0)))
{
}

double MarginArea::stripsDepth() const
{
    return clearance + stripPitch * double(m_margin.strips.size());
}

double MarginArea::depthOf(QPointF point, const QRectF& plot) const
{
    return m_isOfRows ? plot.left() - point.x() : plot.top() - point.y();
}

double MarginArea::depthAt(double height) const
{
    const double top = m_margin.branches.back().height;
    return stripsDepth() + (top > 0 ? (m_treeDepth - 2) * height / top : 0);
}

QPointF MarginArea::pointAt(const QRectF& plot, double pixelAlong, double depth) const
{
    return m_isOfRows ? QPointF(plot.left() - depth, pixelAlong) : QPointF(pixelAlong, plot.top() - depth);
}

Interval MarginArea::extentOf(const QRectF& plot) const
{
    return m_isOfRows ? Interval{plot.top(), plot.bottom()} : Interval{plot.left(), plot.right()};
}

QLineF MarginArea::lineAt(const QRectF& plot, double height) const
{
    return {pointAt(plot, extentOf(plot).low, depthAt(height)), pointAt(plot, extentOf(plot).high, depthAt(height))};
}

double MarginArea::pixelOf(const Projection& projection, double position) const
{
    return m_isOfRows ? projection.ownToY(position) : projection.ownToX(position);
}

void MarginArea::drawStrip(const Canvas& canvas, std::size_t index) const
{
    const Margin::Strip& strip = m_margin.strips[index];
    const QRectF& plot = canvas.projection.area;
    const Interval extent = extentOf(plot);
    const double near = clearance + stripPitch * double(index);
    const double first = pixelOf(canvas.projection, 0.5);
    const double step = pixelOf(canvas.projection, 1.5) - first;
    const auto indexAt = [&](double pixel) {
        return std::size_t(std::clamp((pixel - first) / step, 0.0, double(strip.colours.size())));
    };
    const std::size_t end = std::min(indexAt(extent.high) + 1, strip.colours.size());
    const auto stride = std::size_t(std::max(1.0, 0.5 / step));

    QPainter& painter = canvas.painter;
    painter.setFont(canvas.theme.font(10));
    for (std::size_t begin = indexAt(extent.low), i = begin; begin < end; begin = i) {
        while (i < end && strip.colours[i] == strip.colours[begin])
            i = std::min(i + stride, end);
        const QRectF box = QRectF(pointAt(plot, std::max(extent.low, first + step * double(begin)), near),
                                  pointAt(plot, std::min(extent.high, first + step * double(i)), near + stripPitch - 2))
                               .normalized();
        painter.fillRect(box, QColor(strip.colours[begin]));
        const QString mark = strip.mark ? strip.mark(begin) : QString();
        if (box.height() >= 11 && box.width() >= painter.fontMetrics().horizontalAdvance(mark) && !mark.isEmpty()) {
            painter.setPen(qGray(strip.colours[begin]) > 150 ? Qt::black : Qt::white);
            painter.drawText(box.center() + QPointF(-painter.fontMetrics().horizontalAdvance(mark) / 2.0, 3.5), mark);
        }
    }
    painter.setFont(canvas.theme.font(11));
    painter.setPen(canvas.theme.text);
    if (!m_isOfRows)
        drawText(painter, pointAt(plot, extent.high + 6, near + 2),
                 elided(strip.name, painter.font(), Margin::nameWidth, Qt::ElideRight));
}

void MarginArea::drawTree(const Canvas& canvas) const
{
    // A branch that is narrower than a pixel is one line, and of those that fall on the same pixels one is drawn.
    const QRectF& plot = canvas.projection.area;
    const Interval extent = extentOf(plot);
    const double step = pixelOf(canvas.projection, 1) - pixelOf(canvas.projection, 0);
    QList<QLineF> lines;
    std::unordered_set<std::uint64_t> taken;
    const auto add = [&](Interval along, Interval depths) {
        if (along.high < extent.low || along.low > extent.high)
            return;
        along = {std::max(along.low, extent.low), std::min(along.high, extent.high)};
        std::uint64_t key = 0;
        for (const double coordinate : {along.low, along.high, depths.low, depths.high})
            key = key << 16 | std::uint16_t(std::lround(coordinate));
        if (taken.insert(key).second)
            lines.append({pointAt(plot, along.low, depths.low), pointAt(plot, along.high, depths.high)});
    };
    for (const Margin::Branch& branch : m_margin.branches) {
        if (step * branch.leaves < 1 && &branch != &m_margin.branches.back())
            continue;
        const double depth = depthAt(branch.height);
        const Interval along{pixelOf(canvas.projection, branch.children[0].position),
                             pixelOf(canvas.projection, branch.children[1].position)};
        add(along, {depth, depth});
        for (const Margin::Branch::Child& child : branch.children) {
            const double pixel = pixelOf(canvas.projection, child.position);
            add({pixel, pixel}, {depthAt(step * child.leaves < 1 ? 0 : child.height), depth});
        }
    }
    canvas.painter.setPen(QPen(canvas.theme.muted, step < 3 ? 0.5 : 0.8));
    canvas.painter.drawLines(lines);
    if (m_margin.cut && !canvas.theme.isPaper) {
        canvas.painter.setPen(QPen(canvas.theme.text, 1, Qt::DashLine));
        canvas.painter.drawLine(lineAt(plot, *m_margin.cut));
    }
}

void MarginArea::draw(const Canvas& canvas) const
{
    canvas.painter.setRenderHint(QPainter::Antialiasing, false);
    for (std::size_t index = 0; index < m_margin.strips.size(); ++index)
        drawStrip(canvas, index);
    const QRectF& plot = canvas.projection.area;
    const Interval extent = extentOf(plot);
    std::vector<double> gaps;
    for (const std::size_t before : m_margin.gaps)
        if (const double pixel = pixelOf(canvas.projection, double(before) + 0.5);
            pixel > extent.low && pixel < extent.high)
            gaps.push_back(pixel);
    canvas.painter.setPen(QPen(canvas.theme.plot, 1.6, Qt::SolidLine, Qt::FlatCap));
    for (std::size_t i = 0; i < gaps.size() && 8 * double(gaps.size()) < extent.width(); ++i)
        if (i == 0 || gaps[i] - gaps[i - 1] > 4)
            canvas.painter.drawLine(pointAt(plot, gaps[i], stripsDepth() - 2),
                                    pointAt(plot, gaps[i], -(m_isOfRows ? plot.width() : plot.height())));
    canvas.painter.setRenderHint(QPainter::Antialiasing);
    if (!m_margin.branches.empty())
        drawTree(canvas);
}

bool MarginArea::offersCutAt(QPointF point, const QRectF& plot) const
{
    const double along = m_isOfRows ? point.y() : point.x();
    return m_margin.cut && depthOf(point, plot) >= stripsDepth() && depthOf(point, plot) <= depth() + 4 &&
           along >= extentOf(plot).low && along <= extentOf(plot).high;
}

Cut MarginArea::cutAt(QPointF point, const QRectF& plot) const
{
    const double height = m_margin.branches.back().height *
                          std::clamp((depthOf(point, plot) - stripsDepth()) / (m_treeDepth - 2), 0.0, 1.0);
    const auto above = std::ranges::upper_bound(m_margin.branches, float(height), {}, &Margin::Branch::height);
    return {lineAt(plot, height), std::min<std::size_t>(std::size_t(m_margin.branches.end() - above) + 1, 65536)};
}

} // namespace spectau::ui
