// Drawing the parts of a frame, where frame.cpp has put them.

#include "base/text.h"
#include "ui/plot/render/frame.h"
#include "ui/plot/render/frame_sizes.h"
#include "ui/plot/render/text.h"

#include <QPainter>

#include <algorithm>

namespace spectau::ui {

double Frame::snapped(double coordinate) const
{
    return m_theme.isPaper ? coordinate : std::floor(coordinate) + 0.5;
}

QPen Frame::axisPen() const
{
    return {m_theme.border, m_theme.isPaper ? 0.8 : 1, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin};
}

void Frame::drawTick(QPainter& painter, const Tick& tick, const QFont& font, QPointF anchor, double align) const
{
    const QPointF start = anchor + QPointF(-align * widthOf(tick, font), 0.35 * font.pixelSize());
    painter.setPen(m_theme.isPaper ? m_theme.text : m_theme.muted);
    painter.setFont(font);
    drawText(painter, start, tick.text);
    if (!tick.exponent.isEmpty()) {
        painter.setFont(m_theme.font(9));
        painter.drawText(start + QPointF(textWidth(tick.text, font) + 0.5, -4.5), tick.exponent);
    }
}

void Frame::drawAxisTitle(QPainter& painter, const QString& title, QPointF centre, double angle, double room) const
{
    const QFont font = m_theme.font(textWidth(title, m_theme.font()) > room ? 10 : 12);
    const QString text = elided(title, font, room);
    painter.save();
    painter.setPen(m_theme.text);
    painter.setFont(font);
    painter.translate(centre);
    painter.rotate(angle);
    drawText(painter, {-textWidth(text, font) / 2, 4}, text);
    painter.restore();
}

void Frame::drawGrid(QPainter& painter) const
{
    if (m_panel.image || !m_panel.hasGrid.value_or(!m_theme.isPaper || (m_x.axis().isLog && m_y.axis().isLog)))
        return;
    const Projection projection{m_x, m_y, m_area};
    const bool hasMinorLines = !m_theme.isPaper || m_panel.hasGrid.has_value();
    const auto draw = [&](const Tick& tick, const QLineF& line) {
        painter.setPen(QPen(faded(m_theme.grid, tick.text.isEmpty() ? 0.45 : 1), m_theme.isPaper ? 0.6 : 1,
                            Qt::SolidLine, Qt::FlatCap));
        if (hasMinorLines || !tick.text.isEmpty())
            painter.drawLine(line);
    };
    for (const Tick& tick : m_across.ticks)
        if (const double x = snapped(projection.ownToX(tick.position)); !m_x.axis().category)
            draw(tick, {x, m_area.top(), x, m_area.bottom()});
    for (const Tick& tick : m_up.ticks)
        if (const double y = snapped(projection.ownToY(tick.position)); !m_y.axis().category)
            draw(tick, {m_area.left(), y, m_area.right(), y});
}

void Frame::drawLabels(QPainter& painter) const
{
    if (!isBare()) {
        const double outside = m_theme.isPaper ? 0 : 0.5;
        painter.setBrush(Qt::NoBrush);
        painter.setPen(axisPen());
        if (!isHeatMap())
            painter.drawRect(m_area.adjusted(-outside, -outside, outside, outside));
        drawYAxis(painter);
        drawXAxis(painter);
    }
    drawTitle(painter);
    if (isLegendInside() && !m_legendBox.isEmpty()) {
        // Among scattered points, only a frame tells a key from a point.
        const bool isScatter =
            !m_panel.network && std::ranges::count(m_panel.series, Series::Style::Points, &Series::style) > 1;
        painter.setPen(isScatter ? QPen(faded(m_theme.muted, 0.6), 0.6) : QPen(Qt::NoPen));
        painter.setBrush(faded(m_theme.plot, 0.85));
        painter.drawRect(m_legendBox.adjusted(-3, -2, 3, 2));
    }
    if (!m_legendBox.isEmpty())
        m_legend.draw(painter, m_legendBox.topLeft());
    if (m_panel.image && m_hasColourBar)
        drawColourBar(painter, *m_panel.image);
    if (m_panel.image && m_panel.image->hasScaleBar)
        drawScaleBar(painter, *m_panel.image);
}

void Frame::drawTitle(QPainter& painter) const
{
    const QFont titleFont = m_theme.font(13, !m_theme.isPaper);
    const QString whole = m_showsTitle ? m_panel.title : QString();
    // A map may stand far from its bounds, and its letter goes with it.
    const double left =
        m_panel.isMap ? std::min(m_area.left(), m_bounds.right() - textWidth(whole, titleFont) - 20) : 0;
    QPointF start(std::max(m_bounds.left(), left), m_area.top() - m_above - 6);
    painter.setPen(m_theme.text);
    if (!m_panel.letter.isEmpty()) {
        QFont letterFont = m_theme.font(14, true);
        letterFont.setPixelSize(14); // 8 pt beside text of 7, as journals ask.
        painter.setFont(letterFont);
        painter.drawText(start, m_panel.letter);
        start.rx() += textWidth(m_panel.letter, letterFont) + 6;
    }
    if (!m_showsTitle)
        return;

    // A long title starts further left before it is cut.
    const QString title = elided(whole, titleFont, m_bounds.right() - start.x(), Qt::ElideRight);
    start.setX(std::max(start.x(), std::min(m_area.left(), m_bounds.right() - textWidth(title, titleFont))));
    painter.setFont(titleFont);
    drawText(painter, start, title);

    // On paper, half a note is worse than none.
    start.rx() += title.isEmpty() ? 0 : textWidth(title, titleFont) + 10;
    const QString note = elided(m_panel.note.isEmpty() ? m_panel.hint : m_panel.note, m_theme.font(11),
                                m_bounds.right() - start.x(), Qt::ElideRight);
    painter.setFont(m_theme.font(11));
    painter.setPen(m_theme.muted);
    if (note == m_panel.note || !m_theme.isPaper)
        drawText(painter, start, note);
}

void Frame::drawYAxis(QPainter& painter) const
{
    const Projection projection{m_x, m_y, m_area};
    const bool namesSome = double(m_up.ticks.size()) < m_y.range().width() - 1;
    for (const Tick& tick : m_up.ticks) {
        const double y = projection.ownToY(tick.position);
        if (isHeatMap()) {
            // The name of a strip stands just above the first of many rows.
            if (!namesSome || m_margins[1].depth() < 6 || y >= m_area.top() + 4)
                drawTick(painter, tick, m_up.font, {m_area.right() + tickGap, y}, 0);
            continue;
        }
        painter.setPen(axisPen());
        painter.drawLine(QLineF(m_area.left(), snapped(y), m_area.left() - (tick.text.isEmpty() ? 2 : 4), snapped(y)));
        if (!tick.text.isEmpty())
            drawTick(painter, tick, m_up.font, {m_area.left() - tickGap - 1, y}, 1);
    }
    const double beside = isHeatMap() ? m_margins[0].depth() : m_up.depth + tickGap + 3;
    const double room = 2 * std::min(m_area.center().y() - m_bounds.top(), m_bounds.bottom() - m_area.center().y());
    if (m_y.axis().showsTitle)
        drawAxisTitle(painter, m_y.title(), {m_area.left() - beside - 2 - lineHeight / 2, m_area.center().y()}, -90,
                      room);
}

void Frame::drawXAxis(QPainter& painter) const
{
    const Projection projection{m_x, m_y, m_area};
    const bool isTurned = m_across.angle != 0;
    double takenUpTo = m_bounds.left() - 10;
    for (const Tick& tick : m_across.ticks) {
        const double x = projection.ownToX(tick.position);
        painter.setPen(axisPen());
        if (!isHeatMap())
            painter.drawLine(
                QLineF(snapped(x), m_area.bottom(), snapped(x), m_area.bottom() + (tick.text.isEmpty() ? 2 : 4)));
        const double half = widthOf(tick, m_across.font) / 2;
        const double centre = std::min(x, m_bounds.right() + 4 - half);
        if (tick.text.isEmpty() || (!isTurned && centre - half < takenUpTo + 4))
            continue;
        takenUpTo = centre + half;
        painter.save();
        painter.translate(isTurned ? x : centre, m_area.bottom() + (isTurned ? 7 : 13));
        painter.rotate(m_across.angle);
        drawTick(painter, tick, m_across.font, {}, isTurned ? 1 : 0.5);
        painter.restore();
    }
    const double room = 2 * std::min(m_area.center().x() - m_bounds.left(), m_bounds.right() - m_area.center().x());
    if (m_x.axis().showsTitle)
        drawAxisTitle(painter, m_x.title(),
                      {m_area.center().x(), m_area.bottom() + m_across.depth + 2 + lineHeight / 2}, 0, room);
}

void Frame::drawColourBar(QPainter& painter, const Image& image) const
{
    const QRectF bar = colourBar();
    QImage colours(1, 256, QImage::Format_RGB32);
    for (int i = 0; i < colours.height(); ++i)
        colours.setPixel(0, i, scaleColour(image.scale(), 1 - i / 255.0));
    painter.drawImage(bar, colours.scaled(8, 256));

    const Axis axis{.title = image.quantity, .range = image.range};
    const Scale scale(axis, image.range, false);
    const Labels labels{scale.ticks(bar.height(), colourBarTickSpacing), m_theme.font(11)};
    for (const Tick& tick : labels.ticks) {
        const double y = bar.bottom() - bar.height() * scale.shareOf(tick.position);
        painter.setPen(axisPen());
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 2.5, y));
        drawTick(painter, tick, labels.font, {bar.right() + tickGap, y}, 0);
    }
    const double left = std::min(bar.right() + tickGap + widest(labels) + 3, m_bounds.right() - lineHeight + 4);
    drawAxisTitle(painter, scale.title(), {left + lineHeight / 2, bar.center().y()}, -90,
                  bar.height() + 3 * lineHeight);
}

void Frame::drawScaleBar(QPainter& painter, const Image& image) const
{
    // The longest round length that takes at most three tenths of the map.
    const double unit = image.cellMetres > 0 ? image.cellMetres : 1;
    const double across = m_x.range().width() * unit;
    const double power = std::pow(10.0, std::floor(std::log10(0.3 * across)));
    double length = power;
    for (const double multiple : {5, 2})
        length = std::max(length, power * multiple <= 0.3 * across ? power * multiple : 0);
    if (m_area.width() < 70 || m_area.height() < 40 || length < unit)
        return;
    const QString text = qText(image.cellMetres == 0 ? readable(length) + " px"
                               : length >= 1000      ? readable(length / 1000) + " km"
                                                     : readable(length) + " m");
    const QRectF bar(m_area.left() + 6, m_area.bottom() - 8, m_area.width() * length / across, 2.5);
    const QFont font = m_theme.font(11);
    painter.fillRect(QRectF(bar.left() - 3, bar.top() - 16, std::max(bar.width(), textWidth(text, font)) + 6, 21.5),
                     QColor(0, 0, 0, 130));
    painter.fillRect(bar, Qt::white);
    painter.setFont(font);
    painter.setPen(Qt::white);
    painter.drawText(bar.topLeft() - QPointF(0, 4), text);
}

} // namespace spectau::ui
