#include "ui/plot/render/legend.h"

#include "ui/plot/render/marks.h"
#include "ui/plot/render/text.h"

#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double entryHeight = 15;
constexpr double entryGap = 10;

} // namespace

LegendBox::LegendBox(const Panel& panel, const std::vector<Series>& series, const Theme& theme) : m_theme(theme)
{
    if (panel.legend == Legend::None)
        return;
    addSeries(series);
    if (panel.image && panel.image->colours == Image::Colours::Categories)
        for (int i = 0; i < std::min(int(panel.image->range.high), distinctColours + 1); ++i)
            m_entries.push_back({i < distinctColours ? panel.image->categoryName(i + 1) : "Others", theme.series(i)});
    for (std::size_t side = 2; panel.image && panel.image->margins && side-- > 0;) {
        for (const Margin::Strip& strip : (*panel.image->margins)[side].strips) {
            // A name that is made of its classes would only repeat them.
            if (!strip.legend.empty() && !strip.name.startsWith(strip.legend[0].first + " "))
                m_entries.push_back({strip.name});
            for (const auto& [text, colour] : strip.legend)
                m_entries.push_back({text, colour});
        }
    }
}

void LegendBox::addSeries(const std::vector<Series>& all)
{
    const auto isListed = [&](const Series& each) {
        return !each.name.isEmpty() && !(each.isHidden && m_theme.isPaper);
    };
    const auto isOneOfMany = [&](const Series& each) {
        return isListed(each) && each.colour >= distinctColours && !each.tint.isValid() && !each.look.colour.isValid();
    };
    const auto many = std::ranges::count_if(all, isOneOfMany);
    QString heading;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Series& each = all[i];
        if (!isListed(each) || (many > 3 && isOneOfMany(each)))
            continue;
        if (std::exchange(heading, each.heading) != each.heading && !heading.isEmpty())
            m_entries.push_back({heading});
        m_entries.push_back({each.name, m_theme.colourOf(each), &each, i});
        if (each.style == Series::Style::Line || each.style == Series::Style::LineAndPoints)
            m_swatch = 24;
    }
    if (many > 3)
        m_entries.push_back({QString("%1 others").arg(many), m_theme.series(Series::grey)});
}

void LegendBox::measure(Entry& entry, double widest) const
{
    const bool isHeading = !entry.colour.isValid();
    const QFont font = m_theme.font(11, isHeading);
    entry.shown = elided(entry.text.simplified(), font, std::min(widest - m_swatch, 220.0));
    entry.box.setSize({(isHeading ? 0 : m_swatch) + textWidth(entry.shown, font), entryHeight});
}

QSizeF LegendBox::size() const
{
    QRectF all;
    for (const Entry& entry : m_entries)
        all |= entry.box;
    return {all.right(), all.bottom()};
}

QSizeF LegendBox::setInRows(double width)
{
    double all = 0;
    for (Entry& entry : m_entries) {
        measure(entry, width);
        all += entry.box.width() + entryGap;
    }
    QPointF place;
    for (Entry& entry : m_entries) {
        const bool startsGroup = !entry.colour.isValid() && all > width;
        if (place.x() > 0 && (startsGroup || place.x() + entry.box.width() > width))
            place = {0, place.y() + entryHeight};
        entry.box.moveTopLeft(place);
        place.rx() += entry.box.width() + entryGap;
    }
    return size();
}

QSizeF LegendBox::setInColumns(QSizeF most)
{
    QPointF place;
    double right = 0;
    for (Entry& entry : m_entries) {
        measure(entry, most.width());
        const bool isHeading = !entry.colour.isValid();
        place.ry() += isHeading && place.y() > 0 ? 5 : 0;
        if (place.y() > 0 && place.y() + entryHeight * (isHeading ? 2 : 1) > most.height())
            place = {right + entryGap, 0};
        entry.box.moveTopLeft(place);
        right = std::max(right, entry.box.right());
        place.ry() += entryHeight;
    }
    return size();
}

void LegendBox::drawSwatch(QPainter& painter, const Entry& entry, QPointF left) const
{
    using Style = Series::Style;
    const Style style = entry.series ? entry.series->style : Style::Bars;
    const QPointF middle = left + QPointF((m_swatch - 5) / 2, 0);
    if (style == Style::Line || style == Style::LineAndPoints) {
        painter.setPen(linePen(*entry.series, m_theme));
        painter.drawLine(left, left + QPointF(m_swatch - 5, 0));
    } else if (style != Style::Points) {
        painter.fillRect(QRectF(middle - QPointF(5, 5), QSizeF(10, 10)),
                         faded(entry.colour, style == Style::Band ? 0.26 : 1));
    }
    if (style == Style::Points || style == Style::LineAndPoints)
        drawMarker(painter, middle, entry.series->marker(), 3, entry.colour, entry.colour);
}

void LegendBox::draw(QPainter& painter, QPointF origin) const
{
    for (const Entry& entry : m_entries) {
        const QPointF left = origin + QPointF(entry.box.left(), entry.box.center().y());
        const bool isHeading = !entry.colour.isValid();
        const bool isHidden = entry.series && entry.series->isHidden;
        painter.setOpacity(isHidden ? 0.3 : 1);
        if (!isHeading)
            drawSwatch(painter, entry, left);
        painter.setOpacity(1);
        QFont font = m_theme.font(11, isHeading);
        font.setStrikeOut(isHidden);
        painter.setFont(font);
        painter.setPen(isHidden ? m_theme.muted : m_theme.text);
        drawText(painter, left + QPointF(isHeading ? 0 : m_swatch, 4), entry.shown);
    }
}

std::optional<std::size_t> LegendBox::seriesAt(QPointF fromOrigin) const
{
    for (const Entry& entry : m_entries)
        if (entry.series && entry.box.contains(fromOrigin))
            return entry.index;
    return std::nullopt;
}

} // namespace spectau::ui
