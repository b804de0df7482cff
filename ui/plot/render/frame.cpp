#include "ui/plot/render/frame.h"

#include "ui/plot/render/marks.h"
#include "ui/plot/render/network.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double lineHeight = 16;
constexpr double spacing = 5;
constexpr double swatch = 22;
constexpr double barWidth = 10;

double textWidth(const QString& text, const QFont& font)
{
    return QFontMetricsF(font).horizontalAdvance(text);
}

double snapped(double coordinate)
{
    return std::floor(coordinate) + 0.5;
}

} // namespace

double Frame::widthOf(const Tick& tick) const
{
    return textWidth(tick.text, tickFont()) + textWidth(tick.exponent, m_theme.font(9));
}

double Frame::widest(const std::vector<Tick>& ticks) const
{
    double width = 0;
    for (const Tick& tick : ticks)
        width = std::max(width, widthOf(tick));
    return width;
}

void Frame::elide(std::vector<Tick>& ticks, double width) const
{
    for (Tick& tick : ticks)
        tick.text = QFontMetricsF(tickFont()).elidedText(tick.text.simplified(), Qt::ElideMiddle, width);
}

void Frame::drawTick(QPainter& painter, const Tick& tick, QPointF anchor, double align) const
{
    const QPointF start = anchor + QPointF(-align * widthOf(tick), 4);
    painter.setFont(tickFont());
    painter.drawText(start, tick.text);
    if (!tick.exponent.isEmpty()) {
        painter.setFont(m_theme.font(9));
        painter.drawText(start + QPointF(textWidth(tick.text, tickFont()) + 0.5, -4.5), tick.exponent);
    }
}

void Frame::drawAxisTitle(QPainter& painter, const QString& title, QPointF centre, double angle, double room) const
{
    const QFont font = m_theme.font(textWidth(title, m_theme.font()) > room ? 10 : 12);
    const QString text = QFontMetricsF(font).elidedText(title, Qt::ElideMiddle, room);
    painter.save();
    painter.setFont(font);
    painter.translate(centre);
    painter.rotate(angle);
    painter.drawText(QPointF(-textWidth(text, font) / 2, 4), text);
    painter.restore();
}

Frame::Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y, const Theme& theme,
             const QRectF& bounds)
    : m_panel(panel), m_x(x), m_y(y), m_theme(theme), m_bounds(bounds.adjusted(6, 6, -6, -4))
{
    m_area = m_bounds.adjusted(0,
                               panel.title.isEmpty() && panel.letter.isEmpty() && panel.note.isEmpty() &&
                                       panel.hint.isEmpty()
                                   ? spacing
                                   : lineHeight + spacing,
                               -10, 0);
    if (m_panel.hasColourBar()) {
        m_barAxis = {.title = panel.image->quantity, .range = panel.image->range};
        const double labels = widest(Scale(m_barAxis, {}, false).ticks(m_area.height() - 3 * lineHeight, 36));
        m_area.setRight(m_bounds.right() - (8 + barWidth + spacing + labels + spacing + lineHeight));
    }

    if (panel.network)
        m_area.setBottom(m_area.bottom() - keyHeightOf(*panel.network));

    double beside = 0;
    double names = 0;
    if (const Margins* margins = panel.image ? panel.image->margins.get() : nullptr) {
        beside = m_margins.emplace_back((*margins)[0], Domain::Rows, m_bounds.width()).depth();
        m_above = m_margins.emplace_back((*margins)[1], Domain::Columns, m_bounds.height()).depth();
        for (const Margin::Strip& strip : (*margins)[1].strips)
            names = std::max(names, std::min<double>(textWidth(strip.name, tickFont()), Margin::nameWidth));
    }

    // Ticks and the room for their labels depend on each other; two rounds settle them.
    const QRectF room = m_area;
    for (int round = 0; round < 2; ++round) {
        m_yLabelWidth = arrangeYTicks(m_area.height());
        m_xLabelHeight = arrangeXTicks(m_area.width());
        const double slantedOverhang = m_isSlanted && !m_xTicks.empty() ? 0.71 * widthOf(m_xTicks.front()) : 0;
        const double left =
            isBare() ? spacing
                     : std::max(lineHeight + spacing + (m_margins.empty() ? m_yLabelWidth + spacing : beside),
                                slantedOverhang);
        m_right = m_margins.empty() ? 0 : std::max(m_yLabelWidth, names) + 2 * spacing;
        m_legendHeight = arrangeLegend(series, room.width() - left);
        m_area = room.adjusted(left, m_legendHeight + m_above, -m_right,
                               isBare() ? -spacing : -(m_xLabelHeight + lineHeight + 2));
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
    return m_panel.network || (m_panel.isThumbnail && m_bounds.height() < 320);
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
            m_legend.push_back({each.name, &each, m_theme.colourOf(each), {}});
    if (m_panel.network && !m_legend.empty() && !m_panel.network->legendTitle.isEmpty())
        m_legend.insert(m_legend.begin(), {m_panel.network->legendTitle + ":", nullptr, {}, {}});
    if (m_panel.image && m_panel.image->colours == Image::Colours::Categories)
        for (int i = 0; i < std::min(int(m_panel.image->range.high), distinctColours + 1); ++i)
            m_legend.push_back(
                {i < distinctColours ? m_panel.image->categoryName(i + 1) : "Others", nullptr, m_theme.series(i), {}});
    for (std::size_t side = 2; m_panel.image && m_panel.image->margins && side-- > 0;) {
        for (const Margin::Strip& strip : (*m_panel.image->margins)[side].strips) {
            if (!strip.legend.empty())
                m_legend.push_back({strip.name + ":", nullptr, {}, {}});
            for (const auto& [text, colour] : strip.legend)
                m_legend.push_back({text, nullptr, colour, {}});
        }
    }
    if (m_panel.legend == Legend::None)
        m_legend.clear();
    const bool isAbove = m_panel.legend == Legend::Above;

    QPointF place;
    for (LegendEntry& entry : m_legend) {
        entry.text = QFontMetricsF(tickFont())
                         .elidedText(entry.text.simplified(), Qt::ElideMiddle, std::min(width - swatch, 220.0));
        const bool isHeading = !entry.colour.isValid();
        const double needed = (isHeading ? 0 : swatch) + textWidth(entry.text, tickFont());
        if (place.x() > 0 && (!isAbove || place.x() + needed + (isHeading ? 80 : 0) > width))
            place = {0, place.y() + lineHeight};
        entry.place = place;
        place.rx() += needed + (isHeading ? 8 : m_margins.empty() ? 12 : 4);
    }
    return m_legend.empty() || !isAbove ? 0 : place.y() + lineHeight + 3;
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
        return 0.71 * ticksEvery(17, std::min(120.0, 0.3 * m_bounds.height())) + lineHeight;
    if (axis.category || labelWidth > 38)
        ticksEvery(labelWidth + (axis.category ? 10 : 16), 110);
    return lineHeight + 3;
}

void Frame::drawGrid(QPainter& painter) const
{
    const Projection projection{m_x, m_y, m_area};
    QColor minor = m_theme.grid;
    minor.setAlphaF(0.45F);
    for (const Tick& tick : m_xTicks) {
        painter.setPen(QPen(tick.text.isEmpty() ? minor : m_theme.grid, 1, Qt::SolidLine, Qt::FlatCap));
        if (const double x = snapped(projection.ownToX(tick.position)); !m_x.axis().category && !m_panel.image)
            painter.drawLine(QLineF(x, m_area.top(), x, m_area.bottom()));
    }
    for (const Tick& tick : m_yTicks) {
        painter.setPen(QPen(tick.text.isEmpty() ? minor : m_theme.grid, 1, Qt::SolidLine, Qt::FlatCap));
        if (const double y = snapped(projection.ownToY(tick.position)); !m_y.axis().category && !m_panel.image)
            painter.drawLine(QLineF(m_area.left(), y, m_area.right(), y));
    }
}

void Frame::drawLabels(QPainter& painter) const
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(m_theme.border, 1));
    if (!m_panel.network)
        painter.drawRect(m_area.adjusted(-0.5, -0.5, 0.5, 0.5));

    if (!isBare())
        drawAxes(painter);

    drawTitle(painter);
    drawLegend(painter);
    if (m_panel.hasColourBar())
        drawColourBar(painter);
}

void Frame::drawTitle(QPainter& painter) const
{
    QPointF start(m_bounds.left(), m_area.top() - m_above - m_legendHeight - spacing - 3);
    painter.setPen(m_theme.text);
    if (!m_panel.letter.isEmpty()) {
        QFont letterFont = m_theme.font(14, true);
        letterFont.setPixelSize(14); // 8 pt beside text of 7, as journals ask.
        painter.setFont(letterFont);
        painter.drawText(start, m_panel.letter);
        start.rx() += textWidth(m_panel.letter, letterFont) + 8;
    }

    // A long title starts further left before it is cut.
    const QFont titleFont = m_theme.font(13, m_panel.letter.isEmpty());
    const QString title =
        QFontMetricsF(titleFont).elidedText(m_panel.title, Qt::ElideRight, m_bounds.right() - start.x());
    start.setX(std::max(start.x(), std::min(m_area.left(), m_bounds.right() - textWidth(title, titleFont))));
    painter.setFont(titleFont);
    painter.drawText(start, title);

    // On paper, half a note is worse than none.
    start.rx() += title.isEmpty() ? 0 : textWidth(title, titleFont) + 10;
    const QString note = QFontMetricsF(tickFont())
                             .elidedText(m_panel.note.isEmpty() ? m_panel.hint : m_panel.note, Qt::ElideRight,
                                         m_bounds.right() - start.x());
    painter.setFont(tickFont());
    painter.setPen(m_theme.muted);
    if (note == m_panel.note || !m_theme.hasOneTextSize)
        painter.drawText(start, note);
}

void Frame::drawAxes(QPainter& painter) const
{
    const Projection projection{m_x, m_y, m_area};
    for (const Tick& tick : m_yTicks) {
        const double y = projection.ownToY(tick.position);
        // The name of a strip stands just above the first of many rows.
        if (tick.text.isEmpty() || (m_above > spacing && y < m_area.top() + 4))
            continue;
        painter.setPen(m_theme.border);
        const double edge = m_margins.empty() ? m_area.left() - 3 : m_area.right() + 1;
        painter.drawLine(QLineF(edge, snapped(y), edge + 2, snapped(y)));
        painter.setPen(m_theme.muted);
        drawTick(painter, tick, {m_margins.empty() ? m_area.left() - spacing - 1 : m_area.right() + spacing + 1, y},
                 m_margins.empty() ? 1 : 0);
    }
    drawXLabels(painter);

    const double roomY = 2 * std::min(m_area.center().y() - m_bounds.top(), m_bounds.bottom() - m_area.center().y());
    const double roomX = 2 * std::min(m_area.center().x() - m_bounds.left(), m_bounds.right() - m_area.center().x());
    painter.setPen(m_theme.text);
    drawAxisTitle(painter, m_y.title(),
                  {m_area.left() - spacing - (m_margins.empty() ? spacing + m_yLabelWidth : m_margins[0].depth()) -
                       lineHeight / 2,
                   m_area.center().y()},
                  -90, roomY);
    drawAxisTitle(painter, m_x.title(), {m_area.center().x(), m_area.bottom() + m_xLabelHeight + 2 + lineHeight / 2}, 0,
                  roomX);
}

void Frame::drawXLabels(QPainter& painter) const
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
        painter.setPen(m_theme.border);
        painter.drawLine(QLineF(snapped(x), m_area.bottom() + 1, snapped(x), m_area.bottom() + 3));
        painter.setPen(m_theme.muted);
        painter.save();
        painter.translate(m_isSlanted ? x : centre, m_area.bottom() + (m_isSlanted ? 8 : 12));
        painter.rotate(m_isSlanted ? -45 : 0);
        drawTick(painter, tick, {}, m_isSlanted ? 1 : 0.5);
        painter.restore();
    }
}

void Frame::drawLegend(QPainter& painter) const
{
    using Style = Series::Style;
    double width = 0;
    for (const LegendEntry& entry : m_legend)
        width = std::max(width, entry.place.x() + swatch + textWidth(entry.text, tickFont()));
    QPointF origin(std::min(m_area.left(), m_bounds.right() - width),
                   m_area.top() - m_above - m_legendHeight + lineHeight / 2 - 1);
    if (const Legend place = m_panel.legend; place != Legend::Above && !m_legend.empty()) {
        QRectF box(m_area.topLeft() + QPointF(6, 6), QSizeF(width + 12, lineHeight * double(m_legend.size()) + 6));
        if (place == Legend::TopRight || place == Legend::BottomRight)
            box.moveRight(m_area.right() - 6);
        if (place == Legend::BottomLeft || place == Legend::BottomRight)
            box.moveBottom(m_area.bottom() - 6);
        painter.setPen(QPen(m_theme.grid, 1));
        painter.setBrush(faded(m_theme.plot, 0.88));
        painter.drawRect(box);
        origin = box.topLeft() + QPointF(6, 3 + lineHeight / 2);
    }
    for (const LegendEntry& entry : m_legend) {
        const QPointF left = origin + entry.place;
        const Style style = entry.series ? entry.series->style : Style::Bars;
        QColor colour = entry.colour;
        if (style == Style::Line || style == Style::LineAndPoints) {
            painter.setPen(linePen(*entry.series, m_theme));
            painter.drawLine(left, left + QPointF(swatch - 4, 0));
        } else if (style != Style::Points && colour.isValid()) {
            colour.setAlphaF(style == Style::Band ? 0.26F : 1);
            painter.fillRect(QRectF(left + QPointF(4, -5), QSizeF(swatch - 8, 10)), colour);
        }
        if (style == Style::Points || style == Style::LineAndPoints)
            drawMarker(painter, left + QPointF(swatch / 2 - (style == Style::Points ? -2 : 2), 0),
                       entry.series->marker(), 3, colour, colour);
        painter.setPen(m_theme.text);
        drawTick(painter, {0, entry.text}, left + QPointF(colour.isValid() ? swatch : 8, 0), 0);
    }
}

void Frame::drawColourBar(QPainter& painter) const
{
    const QRectF bar(m_area.right() + m_right + 8, m_area.top(), barWidth,
                     m_margins.empty() ? m_area.height() : std::min(m_area.height(), 160.0));
    QImage colours(1, 256, QImage::Format_RGB32);
    for (int i = 0; i < colours.height(); ++i)
        colours.setPixel(0, i, scaleColour(m_panel.image->colourMap(), 1 - i / 255.0, m_panel.image->range));
    painter.drawImage(bar, colours.scaled(8, 256));

    const Scale scale(m_barAxis, m_panel.image->range, false);
    const std::vector<Tick> ticks = scale.ticks(bar.height(), 36);
    painter.setPen(m_theme.muted);
    for (const Tick& tick : ticks)
        drawTick(painter, tick, {bar.right() + spacing, bar.bottom() - bar.height() * scale.shareOf(tick.position)}, 0);
    painter.setPen(m_theme.text);
    drawAxisTitle(
        painter, scale.title(),
        {std::min(bar.right() + 2 * spacing + widest(ticks), m_bounds.right() - lineHeight + 4) + lineHeight / 2,
         bar.center().y()},
        -90, bar.height() + 3 * lineHeight);
}

} // namespace spectau::ui
