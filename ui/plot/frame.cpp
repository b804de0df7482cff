#include "ui/plot/frame.h"

#include "ui/plot/marks.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double line = 16; // The height of a line of text.
constexpr double gap = 5;
constexpr double swatch = 22;
constexpr double barWidth = 10;

QFont tickFont()
{
    return plotFont(11);
}

double widthOf(const QString& text, const QFont& font)
{
    return QFontMetricsF(font).horizontalAdvance(text);
}

double widthOf(const Tick& tick)
{
    return widthOf(tick.text, tickFont()) + widthOf(tick.exponent, plotFont(9));
}

double widest(const std::vector<Tick>& ticks)
{
    double width = 0;
    for (const Tick& tick : ticks)
        width = std::max(width, widthOf(tick));
    return width;
}

void elide(std::vector<Tick>& ticks, double width)
{
    for (Tick& tick : ticks)
        tick.text = QFontMetricsF(tickFont()).elidedText(tick.text.simplified(), Qt::ElideMiddle, width);
}

/// `anchor` is at the text's middle height, and at `align` of its width.
void drawTick(QPainter& painter, const Tick& tick, QPointF anchor, double align)
{
    const QPointF start = anchor + QPointF(-align * widthOf(tick), 4);
    painter.setFont(tickFont());
    painter.drawText(start, tick.text);
    if (!tick.exponent.isEmpty()) {
        painter.setFont(plotFont(9));
        painter.drawText(start + QPointF(widthOf(tick.text, tickFont()) + 0.5, -4.5), tick.exponent);
    }
}

/// Centred on a point, turned by `angle`, and made smaller or cut if it needs more than `room`.
void drawAxisTitle(QPainter& painter, const QString& title, QPointF centre, double angle, double room)
{
    const QFont font = plotFont(widthOf(title, plotFont()) > room ? 10 : 12);
    const QString text = QFontMetricsF(font).elidedText(title, Qt::ElideMiddle, room);
    painter.save();
    painter.setFont(font);
    painter.translate(centre);
    painter.rotate(angle);
    painter.drawText(QPointF(-widthOf(text, font) / 2, 4), text);
    painter.restore();
}

double snapped(double coordinate)
{
    return std::floor(coordinate) + 0.5;
}

} // namespace

Frame::Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y,
             const QRectF& bounds)
    : m_panel(panel), m_x(x), m_y(y), m_bounds(bounds.adjusted(6, 6, -6, -4))
{
    m_area = m_bounds.adjusted(0, panel.title.isEmpty() ? gap : line + gap, -10, 0);
    if (hasColourBar()) {
        m_barAxis = {.title = panel.image->quantity, .range = panel.image->range};
        const double labels = widest(Scale(m_barAxis, {}, false).ticks(m_area.height() - 3 * line, 36));
        m_area.setRight(m_bounds.right() - (8 + barWidth + gap + labels + gap + line));
    }

    // Ticks and the room for their labels depend on each other; two rounds settle them.
    const QRectF room = m_area;
    for (int round = 0; round < 2; ++round) {
        m_yLabelWidth = arrangeYTicks(m_area.height());
        m_xLabelHeight = arrangeXTicks(m_area.width());
        const double slantedOverhang = m_isSlanted && !m_xTicks.empty() ? 0.71 * widthOf(m_xTicks.front()) : 0;
        const double left = isBare() ? gap : std::max(line + gap + m_yLabelWidth + gap, slantedOverhang);
        m_legendHeight = arrangeLegend(series, room.width() - left);
        m_area = room.adjusted(left, m_legendHeight, 0, isBare() ? -gap : -(m_xLabelHeight + line + 2));
        m_area.setSize(m_area.size().expandedTo({20, 20}));
        if (panel.image && panel.image->hasSquareCells)
            keepCellsSquare();
        m_area = QRectF(m_area.toRect());
    }
    (void)arrangeYTicks(m_area.height());
    (void)arrangeXTicks(m_area.width());
}

bool Frame::isBare() const
{
    return m_panel.isThumbnail && m_bounds.height() < 320;
}

bool Frame::hasColourBar() const
{
    return m_panel.image &&
           (m_panel.image->colours == Image::Colours::Magnitude || m_panel.image->colours == Image::Colours::Signed);
}

void Frame::keepCellsSquare()
{
    const QSizeF size = QSizeF(m_x.range().width(), m_y.range().width()).scaled(m_area.size(), Qt::KeepAspectRatio);
    m_area = {QPointF(m_area.center().x() - size.width() / 2, m_area.top()), size};
}

double Frame::arrangeLegend(const std::vector<Series>& series, double width)
{
    m_legend.clear();
    for (const Series& each : series)
        if (!each.name.isEmpty())
            m_legend.push_back({each.name, &each, each.colour, {}});
    if (m_panel.image && m_panel.image->colours == Image::Colours::Categories)
        for (int i = 0; i < std::min(int(m_panel.image->range.high), distinctColours + 1); ++i)
            m_legend.push_back({i < distinctColours ? QString::number(i + 1) : "Others", nullptr, i, {}});

    QPointF place;
    for (LegendEntry& entry : m_legend) {
        entry.text = QFontMetricsF(tickFont())
                         .elidedText(entry.text.simplified(), Qt::ElideMiddle, std::min(width - swatch, 220.0));
        const double needed = swatch + widthOf(entry.text, tickFont());
        if (place.x() > 0 && place.x() + needed > width)
            place = {0, place.y() + line};
        entry.place = place;
        place.rx() += needed + 12;
    }
    return m_legend.empty() ? 0 : place.y() + line + 3;
}

double Frame::arrangeYTicks(double height)
{
    // Names stand close together only if that lets all of them be shown.
    m_yTicks = m_y.ticks(height, m_y.axis().category && 13 * m_y.range().width() <= height ? 13 : 32);
    if (m_y.axis().category)
        elide(m_yTicks, std::min(0.33 * m_bounds.width(), 160.0));
    return std::max(widest(m_yTicks), m_panel.image ? 0.0 : 24.0);
}

double Frame::arrangeXTicks(double width)
{
    const Axis& axis = m_x.axis();
    const auto ticksEvery = [&](double spacing, double longest) {
        m_xTicks = m_x.ticks(width, spacing);
        if (axis.category)
            elide(m_xTicks, longest);
        return widest(m_xTicks);
    };
    const double labelWidth = ticksEvery(axis.category ? 17 : axis.isWhole && m_x.range().high < 13 ? 22 : 52, 110);
    m_isSlanted = axis.slantsLabels && (labelWidth + 8) * double(m_xTicks.size()) > width;
    if (m_isSlanted)
        return 0.71 * ticksEvery(17, std::min(120.0, 0.3 * m_bounds.height())) + line;
    if (axis.category || labelWidth > 38)
        ticksEvery(labelWidth + (axis.category ? 10 : 16), 110);
    return line + 3;
}

void Frame::drawGrid(QPainter& painter, const Theme& theme) const
{
    const Projection projection{m_x, m_y, m_area};
    QColor minor = theme.grid;
    minor.setAlphaF(0.45F);
    for (const Tick& tick : m_xTicks) {
        painter.setPen(QPen(tick.text.isEmpty() ? minor : theme.grid, 1, Qt::SolidLine, Qt::FlatCap));
        if (const double x = snapped(projection.ownToX(tick.position)); !m_x.axis().category && !m_panel.image)
            painter.drawLine(QLineF(x, m_area.top(), x, m_area.bottom()));
    }
    for (const Tick& tick : m_yTicks) {
        painter.setPen(QPen(tick.text.isEmpty() ? minor : theme.grid, 1, Qt::SolidLine, Qt::FlatCap));
        if (const double y = snapped(projection.ownToY(tick.position)); !m_y.axis().category && !m_panel.image)
            painter.drawLine(QLineF(m_area.left(), y, m_area.right(), y));
    }
}

void Frame::drawLabels(QPainter& painter, const Theme& theme) const
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.border, 1));
    painter.drawRect(m_area.adjusted(-0.5, -0.5, 0.5, 0.5));

    if (!isBare())
        drawAxes(painter, theme);

    // A long title starts further left before it is cut.
    const QFont titleFont = plotFont(13, true);
    const QString title = QFontMetricsF(titleFont).elidedText(m_panel.title, Qt::ElideRight, m_bounds.width());
    painter.setFont(titleFont);
    painter.setPen(theme.text);
    QPointF start(std::min(m_area.left(), m_bounds.right() - widthOf(title, titleFont)),
                  m_area.top() - m_legendHeight - gap - 3);
    painter.drawText(start, title);
    start.rx() += widthOf(title, titleFont) + 10;
    painter.setFont(tickFont());
    painter.setPen(theme.muted);
    painter.drawText(start,
                     QFontMetricsF(tickFont()).elidedText(m_panel.note, Qt::ElideRight, m_bounds.right() - start.x()));
    drawLegend(painter, theme);
    if (hasColourBar())
        drawColourBar(painter, theme);
}

void Frame::drawAxes(QPainter& painter, const Theme& theme) const
{
    const Projection projection{m_x, m_y, m_area};
    for (const Tick& tick : m_yTicks) {
        if (tick.text.isEmpty())
            continue;
        const double y = projection.ownToY(tick.position);
        painter.setPen(theme.border);
        painter.drawLine(QLineF(m_area.left() - 3, snapped(y), m_area.left() - 1, snapped(y)));
        painter.setPen(theme.muted);
        drawTick(painter, tick, {m_area.left() - gap - 1, y}, 1);
    }
    drawXLabels(painter, theme);

    const double roomY = 2 * std::min(m_area.center().y() - m_bounds.top(), m_bounds.bottom() - m_area.center().y());
    const double roomX = 2 * std::min(m_area.center().x() - m_bounds.left(), m_bounds.right() - m_area.center().x());
    painter.setPen(theme.text);
    drawAxisTitle(painter, m_y.title(), {m_area.left() - 2 * gap - m_yLabelWidth - line / 2, m_area.center().y()}, -90,
                  roomY);
    drawAxisTitle(painter, m_x.title(), {m_area.center().x(), m_area.bottom() + m_xLabelHeight + 2 + line / 2}, 0,
                  roomX);
}

void Frame::drawXLabels(QPainter& painter, const Theme& theme) const
{
    const Projection projection{m_x, m_y, m_area};
    double takenUpTo = m_bounds.left() - 10;
    for (const Tick& tick : m_xTicks) {
        const double x = projection.ownToX(tick.position);
        const double half = widthOf(tick) / 2;
        const double centre = std::min(x, m_bounds.right() + 5 - half);
        if (tick.text.isEmpty() || (!m_isSlanted && centre - half < takenUpTo + 4))
            continue;
        takenUpTo = centre + half;
        painter.setPen(theme.border);
        painter.drawLine(QLineF(snapped(x), m_area.bottom() + 1, snapped(x), m_area.bottom() + 3));
        painter.setPen(theme.muted);
        painter.save();
        painter.translate(m_isSlanted ? x : centre, m_area.bottom() + (m_isSlanted ? 8 : 12));
        painter.rotate(m_isSlanted ? -45 : 0);
        drawTick(painter, tick, {}, m_isSlanted ? 1 : 0.5);
        painter.restore();
    }
}

void Frame::drawLegend(QPainter& painter, const Theme& theme) const
{
    using Style = Series::Style;
    double width = 0;
    for (const LegendEntry& entry : m_legend)
        width = std::max(width, entry.place.x() + swatch + widthOf(entry.text, tickFont()));
    const QPointF origin(std::min(m_area.left(), m_bounds.right() - width),
                         m_area.top() - m_legendHeight + line / 2 - 1);
    for (const LegendEntry& entry : m_legend) {
        const QPointF left = origin + entry.place;
        const Style style = entry.series ? entry.series->style : Style::Bars;
        QColor colour = theme.series(entry.colour);
        if (style == Style::Line || style == Style::LineAndPoints) {
            painter.setPen(linePen(*entry.series, theme));
            painter.drawLine(left, left + QPointF(swatch - 4, 0));
        } else if (style != Style::Points) {
            colour.setAlphaF(style == Style::Band ? 0.26F : 1);
            painter.fillRect(QRectF(left + QPointF(4, -5), QSizeF(swatch - 8, 10)), colour);
        }
        if (style == Style::Points || style == Style::LineAndPoints)
            drawMarker(painter, left + QPointF(swatch / 2 - (style == Style::Points ? -2 : 2), 0), entry.colour, 3,
                       colour, colour);
        painter.setPen(theme.text);
        drawTick(painter, {0, entry.text}, left + QPointF(swatch, 0), 0);
    }
}

void Frame::drawColourBar(QPainter& painter, const Theme& theme) const
{
    const QRectF bar(m_area.right() + 8, m_area.top(), barWidth, m_area.height());
    QImage colours(1, 256, QImage::Format_RGB32);
    for (int i = 0; i < colours.height(); ++i)
        colours.setPixel(0, i, scaleColour(m_panel.image->colours, 1 - i / 255.0));
    painter.drawImage(bar, colours.scaled(8, 256));

    const Scale scale(m_barAxis, m_panel.image->range, false);
    const std::vector<Tick> ticks = scale.ticks(bar.height(), 36);
    painter.setPen(theme.muted);
    for (const Tick& tick : ticks)
        drawTick(painter, tick, {bar.right() + gap, bar.bottom() - bar.height() * scale.shareOf(tick.position)}, 0);
    painter.setPen(theme.text);
    drawAxisTitle(
        painter, scale.title(),
        {std::min(bar.right() + 2 * gap + widest(ticks), m_bounds.right() - line + 4) + line / 2, bar.center().y()},
        -90, bar.height() + 3 * line);
}

} // namespace spectau::ui
