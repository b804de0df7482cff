// Finding room for the parts of a frame. frame_drawing.cpp draws them.

#include "ui/plot/render/frame.h"

#include "ui/plot/render/frame_sizes.h"
#include "ui/plot/render/free_room.h"
#include "ui/plot/render/network.h"
#include "ui/plot/render/network_key.h"
#include "ui/plot/render/text.h"

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double legendPadding = 4;

double roomForTitle(const Axis& axis)
{
    return axis.showsTitle && !axis.title.isEmpty() ? lineHeight + 2 : 0;
}

void elide(std::vector<Tick>& ticks, const QFont& font, double width)
{
    for (Tick& tick : ticks)
        tick.text = elided(tick.text.simplified(), font, width);
}

} // namespace

Frame::Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y, const Theme& theme,
             const Placing& placing)
    : m_panel(panel), m_x(x), m_y(y), m_theme(theme), m_outer(placing.bounds), m_bounds(m_outer.adjusted(5, 4, -5, -4)),
      m_hasColourBar(panel.hasColourBar() && !placing.hidesColourBar),
      m_showsTitle(!(panel.isTitleObvious && theme.hasOneTextSize)), m_legend(panel, series, theme),
      m_legendPlace(placing.legend.value_or(panel.legend))
{
    if (const Margins* margins = panel.image ? panel.image->margins.get() : nullptr) {
        m_margins.emplace_back((*margins)[0], Domain::Rows, m_bounds.width());
        m_margins.emplace_back((*margins)[1], Domain::Columns, m_bounds.height());
    }
    if (m_legendPlace == Legend::Automatic && !m_legend.isEmpty()) {
        m_legendPlace = Legend::None;
        arrange(placing.insets);
        m_legendPlace = automaticLegend(series);
    }
    arrange(placing.insets);
}

double Frame::widthOf(const Tick& tick, const QFont& font) const
{
    return textWidth(tick.text, font) + textWidth(tick.exponent, m_theme.font(9));
}

double Frame::widest(const Labels& labels) const
{
    double width = 0;
    for (const Tick& tick : labels.ticks)
        width = std::max(width, widthOf(tick, labels.font));
    return width;
}

QFont Frame::fontForPitch(double pitch) const
{
    QFont font = m_theme.font(11);
    font.setPixelSize(std::min(font.pixelSize(), int(std::min(pitch, 20.0))));
    return font;
}

bool Frame::isLegendInside() const
{
    return m_legendPlace >= Legend::TopLeft && m_legendPlace <= Legend::BottomRight;
}

Legend Frame::automaticLegend(const std::vector<Series>& series)
{
    const bool isWide = m_bounds.width() > 520;
    if (m_panel.image)
        return isHeatMap() && isWide ? Legend::Right : Legend::Above;
    Scale x = m_x;
    Scale y = m_y;
    if (m_panel.network)
        equalise(x, y, m_area.size());
    const QSizeF size = m_legend.setInColumns({0.6 * m_area.width(), 0.75 * m_area.height()});
    if (const std::optional<Legend> corner = freeCorner(size + QSizeF(2, 2) * legendPadding, series, {x, y, m_area}))
        return *corner;
    return isWide && m_legend.setInRows(m_area.width()).height() > lineHeight ? Legend::Right : Legend::Above;
}

bool Frame::isColourBarInCorner() const
{
    return isHeatMap() && m_legendPlace != Legend::Right && m_bounds.width() < 520 && m_margins[1].treeDepth() >= 60 &&
           m_right >= 60;
}

QRectF Frame::colourBar() const
{
    if (isColourBarInCorner())
        return {m_area.right() + m_right - 56, m_area.top() - m_margins[1].depth() + 2, colourBarThickness,
                m_margins[1].treeDepth() - 12};
    return {m_area.right() + m_right + colourBarGap, m_area.top(), colourBarThickness,
            isHeatMap() ? std::min(m_area.height(), 110.0) : m_area.height()};
}

double Frame::colourBarWidth() const
{
    if (!m_hasColourBar || !m_panel.image || isColourBarInCorner())
        return 0;
    const Axis axis{.range = m_panel.image->range};
    const Labels labels{Scale(axis, {}, false).ticks(colourBar().height(), colourBarTickSpacing), m_theme.font(11)};
    return colourBarGap + colourBarThickness + tickGap + widest(labels) + 3 + lineHeight;
}

void Frame::arrange(const QMarginsF& least)
{
    const bool hasWords = !(m_panel.title + m_panel.note + m_panel.hint).isEmpty();
    const double heading = (hasWords && m_showsTitle) || !m_panel.letter.isEmpty() ? lineHeight + 2 : 0;
    double stripNames = 0;
    if (m_panel.image && m_panel.image->margins)
        for (const Margin::Strip& strip : (*m_panel.image->margins)[1].strips)
            stripNames =
                std::max(stripNames, std::min<double>(textWidth(strip.name, m_theme.font(11)), Margin::nameWidth));

    // Ticks and the room for their labels depend on each other; three rounds settle them.
    m_area = m_bounds.adjusted(0, heading, 0, 0);
    QSizeF legend;
    for (int round = 0; round < 3; ++round) {
        m_up = labelsUp(m_area.height());
        m_across = labelsAcross(m_area.width());
        QMarginsF needed(0, heading + 3, 0,
                         m_panel.network ? keyHeightOf(*m_panel.network, m_theme, m_area.width()) : 0);
        if (!isBare()) {
            const bool overhangs = m_across.angle == -45 && !m_across.ticks.empty();
            const double beside = isHeatMap() ? m_margins[0].depth() : m_up.depth + tickGap + 3;
            needed.setLeft(std::max(roomForTitle(m_y.axis()) + beside,
                                    overhangs ? 0.71 * widthOf(m_across.ticks.front(), m_across.font) : 0));
            needed.setBottom(m_across.depth + roomForTitle(m_x.axis()));
            needed.setTop(std::max(needed.top(), 5.0));
        }
        m_right = isHeatMap() ? std::max(m_up.depth, stripNames) + tickGap + 2 : 0;
        m_above = isHeatMap() ? m_margins[1].depth() : 0;
        double side = std::max(colourBarWidth(), isBare() || isHeatMap() ? 0.0 : 8.0);
        if (m_legendPlace == Legend::Above && !m_legend.isEmpty()) {
            legend = m_legend.setInRows(m_bounds.width() - (isHeatMap() ? 0 : needed.left()));
            m_above += legend.height() + 3;
        } else if (m_legendPlace == Legend::Right && !m_legend.isEmpty()) {
            // Beside a heat map it stands under the colour bar, and elsewhere beyond it.
            const double bar = isHeatMap() ? colourBar().height() + lineHeight : 0;
            legend = m_legend.setInColumns({0.25 * m_bounds.width(), m_area.height() + needed.bottom() - bar});
            side = isHeatMap() ? std::max(side, colourBarGap + legend.width()) : side + colourBarGap + legend.width();
        }
        needed += QMarginsF(5, 4 + m_above, 5 + m_right + side, 4);
        m_insets = {std::max(needed.left(), least.left()), std::max(needed.top(), least.top()),
                    std::max(needed.right(), least.right()), std::max(needed.bottom(), least.bottom())};
        m_area = m_outer - m_insets;
        m_area.setSize(m_area.size().expandedTo({20, 20}));
        if (m_panel.image && m_panel.image->hasSquareCells) {
            const QPointF centre = m_area.center();
            m_area.setSize(QSizeF(m_x.range().width(), m_y.range().width()).scaled(m_area.size(), Qt::KeepAspectRatio));
            m_area.moveCenter(centre);
        }
        m_area = QRect(m_area.topLeft().toPoint(), m_area.size().toSize());
    }
    m_up = labelsUp(m_area.height());
    m_across = labelsAcross(m_area.width());
    placeLegend(legend);
}

void Frame::placeLegend(QSizeF size)
{
    m_legendBox = {};
    if (m_legend.isEmpty() || m_legendPlace == Legend::None)
        return;
    if (isLegendInside()) {
        size = m_legend.setInColumns({0.6 * m_area.width(), 0.75 * m_area.height()});
        const QMarginsF padding(legendPadding, legendPadding, legendPadding, legendPadding);
        m_legendBox = boxIn(m_legendPlace, size.grownBy(padding), m_area) - padding;
    } else if (m_legendPlace == Legend::Above) {
        m_legendBox = {{std::min(m_area.left(), m_bounds.right() - size.width()), m_area.top() - m_above}, size};
    } else if (isHeatMap()) {
        m_legendBox = {m_area.topRight() + QPointF(m_right + colourBarGap, colourBar().height() + lineHeight), size};
    } else {
        m_legendBox = {m_area.topRight() + QPointF(colourBarWidth() + colourBarGap, 0), size};
    }
}

std::optional<std::size_t> Frame::seriesAt(QPointF point) const
{
    return m_legendBox.contains(point) ? m_legend.seriesAt(point - m_legendBox.topLeft()) : std::nullopt;
}

Frame::Labels Frame::labelsUp(double height) const
{
    // Names stand close together only if that lets all of them be shown. In an export of a heat map, some would
    // mislead.
    const double pitch = height / m_y.range().width();
    const bool namesAll = m_y.axis().category && pitch >= leastNamePitch;
    Labels labels{.font = namesAll ? fontForPitch(pitch) : m_theme.font(11)};
    if (namesAll || !m_y.axis().category || !isHeatMap() || !m_theme.isPaper)
        labels.ticks = m_y.ticks(height, namesAll ? 0.999 * pitch : 32);
    if (m_y.axis().category)
        elide(labels.ticks, labels.font, std::min(0.3 * m_bounds.width(), 160.0));
    labels.depth = std::max(widest(labels), m_panel.image ? 0.0 : 18.0);
    return labels;
}

Frame::Labels Frame::labelsAcross(double width) const
{
    const Axis& axis = m_x.axis();
    Labels labels{.font = m_theme.font(11), .depth = lineHeight + 3};
    const auto ticksEvery = [&](double spacing, double longest) {
        labels.ticks = m_x.ticks(width, spacing);
        if (axis.category)
            elide(labels.ticks, labels.font, longest);
        return widest(labels);
    };
    constexpr double slantedPitch = 17;
    const double usualSpacing = axis.isWhole && m_x.range().high < 13 ? 22 : 52;
    const double labelWidth = ticksEvery(axis.category ? slantedPitch : usualSpacing, 110);
    const double pitch = width / m_x.range().width();
    if (!axis.slantsLabels || !axis.category || labelWidth + 8 <= pitch) {
        if (axis.category || labelWidth > 38)
            ticksEvery(labelWidth + (axis.category ? 10 : 16), 110);
        return labels;
    }
    const double longest = std::min(120.0, 0.3 * m_bounds.height());
    if (pitch < slantedPitch && pitch >= leastNamePitch) {
        labels.font = fontForPitch(pitch);
        labels.angle = -90;
        labels.depth = ticksEvery(0.999 * pitch, longest) + tickGap + 2;
    } else if (pitch < leastNamePitch && isHeatMap() && m_theme.isPaper) {
        labels = {};
    } else {
        labels.angle = -45;
        labels.depth = 0.71 * ticksEvery(slantedPitch, longest) + lineHeight;
    }
    return labels;
}

} // namespace spectau::ui
