#include "ui/plot/render/notes.h"

#include "base/text.h"
#include "ui/plot/model/typeset.h"
#include "ui/plot/render/free_room.h"
#include "ui/plot/render/text.h"

#include <QPainter>

#include <algorithm>
#include <set>

namespace spectau::ui {
namespace {

constexpr double valueRowHeight = 14;
constexpr double valuePadding = 5;

void drawReferenceLine(const Canvas& canvas, const PlotNote& note, const QColor& colour, const QList<QRectF>& taken)
{
    const Projection& projection = canvas.projection;
    const QRectF& area = projection.area;
    const bool isVertical = note.form == PlotNote::Form::Vertical;
    const QPointF at = projection.at(note.position, note.position);
    const QLineF line = isVertical ? QLineF(at.x(), area.top(), at.x(), area.bottom())
                                   : QLineF(area.left(), at.y(), area.right(), at.y());
    if (!isFinite(line.center()) || !area.adjusted(-0.5, -0.5, 0.5, 0.5).contains(line.center()))
        return;
    canvas.painter.setPen(linePen({.look = {.colour = colour, .dashes = note.dashes, .width = 1.1}}, canvas.theme));
    canvas.painter.drawLine(line);

    // The label stands at the line's end, on the side that has room.
    const double width = textWidth(note.text, canvas.painter.font());
    QPointF start(area.right() - width - 5, at.y() + (at.y() - lineHeight < area.top() ? 13 : -5));
    if (isVertical)
        start = {at.x() + (at.x() + width + 8 > area.right() ? -width - 4 : 4), area.top() + lineHeight - 2};
    const QRectF box(start.x(), start.y() - 12, width, lineHeight);
    if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
        start = isVertical ? QPointF(start.x(), area.bottom() - 6) : QPointF(area.left() + 5, start.y());
    canvas.painter.setPen(colour);
    drawRimmedText(canvas.painter, start, note.text, canvas.theme.plot);
}

/// Three digits, and small or large values with a power of ten.
QString valueText(double value)
{
    if (!std::isfinite(value))
        return "–";
    if (value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e6))
        return qText(readable(value, std::abs(value) < 1000 ? 3 : 6));
    const QString text = QString::number(value, 'e', 2);
    return text.section('e', 0, 0) + typeset(fmt::format("×10^{}", text.section('e', 1).toInt()));
}

QString headingOf(const QString& name, const Axis& axis)
{
    return axis.unit.isEmpty() ? name : name + " (" + axis.unit + ")";
}

/// At most so many: the powers of ten if there are several, else every few.
std::vector<double> fewerPlaces(std::vector<double> places, std::size_t most)
{
    std::vector<double> powers;
    std::ranges::copy_if(places, std::back_inserter(powers),
                         [](double x) { return std::abs(std::remainder(std::log10(x), 1.0)) < 1e-9; });
    if (places.size() > most && powers.size() >= 3)
        places = powers;
    std::vector<double> kept;
    for (std::size_t i = 0; i < places.size(); i += divideUp(places.size(), most))
        kept.push_back(places[i]);
    return kept;
}

} // namespace

QRectF boxOf(const PlotNote& note, const QRectF& area, const Theme& theme)
{
    const double width = textWidth(note.text, theme.font());
    const double left = std::min(area.left() + note.shares.x() * area.width(), area.right() - width - 2);
    const double top =
        std::min(area.bottom() - note.shares.y() * area.height() - lineHeight / 2, area.bottom() - lineHeight);
    return {std::max(left, area.left() + 2), std::max(top, area.top()), width, lineHeight};
}

void drawNotes(const Canvas& canvas, const std::vector<PlotNote>& notes, const QList<QRectF>& taken)
{
    canvas.painter.setFont(canvas.theme.font());
    for (const PlotNote& note : notes) {
        const QColor colour = note.colour.isValid() ? note.colour : canvas.theme.text;
        canvas.painter.setPen(colour);
        if (note.form == PlotNote::Form::Text)
            drawRimmedText(canvas.painter, boxOf(note, canvas.projection.area, canvas.theme).topLeft() + QPointF(0, 12),
                           note.text, canvas.theme.plot);
        else
            drawReferenceLine(canvas, note, colour, taken);
    }
}

ValueTable::ValueTable(const std::vector<Series>& all, const Projection& projection, const Theme& theme,
                       const QRectF& taken)
{
    std::vector<const Series*> curves;
    std::set<double> inView;
    for (const Series& series : all) {
        if (!canListValues(series))
            continue;
        curves.push_back(&series);
        for (std::size_t i = 0; i < series.x.size(); i += 1 + (series.x.size() > 400 ? i / 8 : 0))
            if (const double share = projection.x.shareOf(projection.x.toOwn(series.x[i]));
                std::abs(share - 0.5) < 0.5001)
                inView.insert(series.x[i]);
    }
    const auto most = std::size_t(std::max(2.0, projection.area.height() / valueRowHeight - 3));
    const std::vector<double> places = fewerPlaces({inView.begin(), inView.end()}, most);
    for (const std::size_t rows : {most, (places.size() + 1) / 2}) {
        fill(curves, fewerPlaces(places, std::max<std::size_t>(rows, 4)), projection, theme);
        if (const std::optional<Legend> corner = freeCorner(m_box.size(), all, projection, taken)) {
            m_box = boxIn(*corner, m_box.size(), projection.area);
            m_hasCorner = true;
            return;
        }
    }
    fill(curves, places, projection, theme);
}

void ValueTable::fill(const std::vector<const Series*>& curves, const std::vector<double>& places,
                      const Projection& projection, const Theme& theme)
{
    m_columns.clear();
    m_widths.clear();
    double whole = 0;
    const auto add = [&](QStringList column) {
        column[0] = elided(column[0], theme.font(11), 110);
        double width = 0;
        for (const QString& cell : column)
            width = std::max(width, textWidth(cell, theme.font(11)) + 2 * valuePadding);
        if (m_columns.size() >= 2 && whole + width > 0.55 * projection.area.width())
            return false;
        whole += m_widths.emplace_back(width);
        m_columns.push_back(std::move(column));
        return true;
    };
    const Axis& across = projection.x.axis();
    QStringList first{headingOf(across.symbol.isEmpty() ? across.title : across.symbol, across)};
    for (const double x : places)
        first << (across.category ? textOf(across, x) : qText(readable(across.valueAt(x))));
    add(first);
    for (const Series* series : curves) {
        QStringList column{
            headingOf(series->name.isEmpty() ? projection.y.axis().title : series->name, projection.y.axis())};
        for (const double x : places) {
            const auto i = std::size_t(std::ranges::find(series->x, x) - series->x.begin());
            column << valueText(i < series->y.size() ? series->y[i] : NAN);
        }
        if (!add(column))
            break;
    }
    const std::size_t listed = m_columns.size() - 1;
    m_footnote = listed < curves.size() ? QString("%1 of %2 curves").arg(listed).arg(curves.size()) : QString();
    m_box = {0, 0, whole, valueRowHeight * double(places.size() + (m_footnote.isEmpty() ? 1 : 2)) + 2 * valuePadding};
}

void ValueTable::draw(QPainter& painter, const Theme& theme) const
{
    if (m_columns.size() < 2)
        return;
    painter.setPen(QPen(theme.border, 0.6));
    painter.setBrush(faded(theme.plot, 0.92));
    painter.drawRect(m_box);
    const double rule = m_box.top() + valuePadding + valueRowHeight;
    painter.drawLine(QLineF(m_box.left(), rule, m_box.right(), rule));
    painter.setPen(theme.text);
    painter.setFont(theme.font(11));
    double right = m_box.left() - valuePadding;
    for (std::size_t j = 0; j < m_columns.size(); ++j) {
        right += m_widths[j];
        for (qsizetype row = 0; row < m_columns[j].size(); ++row) {
            const QString& cell = m_columns[j][row];
            const double baseline = row == 0 ? rule - 5 : rule + valueRowHeight * double(row) - 1;
            drawText(painter, {right - textWidth(cell, painter.font()), baseline}, cell);
        }
    }
    painter.setPen(theme.muted);
    drawText(painter, {right - textWidth(m_footnote, painter.font()), m_box.bottom() - valuePadding - 1}, m_footnote);
}

void drawFacts(const Canvas& canvas, const std::vector<std::pair<QString, QString>>& facts)
{
    constexpr double gap = 20;
    QPainter& painter = canvas.painter;
    const QRectF& area = canvas.projection.area;
    const std::size_t columns = divideUp(facts.size(), std::size_t(std::max(area.height() / lineHeight, 1.0)));
    const std::size_t rows = divideUp(facts.size(), columns);
    const double width = (area.width() + gap) / double(columns) - gap;
    const double height = std::min(area.height() / double(rows), 26.0);
    const QFont bold = canvas.theme.font(12, true);
    for (std::size_t i = 0; i < facts.size(); ++i) {
        const std::size_t column = i / rows;
        const QRectF row(area.left() + double(column) * (width + gap), area.top() + double(i % rows) * height, width,
                         height);
        const auto& [name, value] = facts[i];
        const double valueWidth = textWidth(value, bold);
        painter.setPen(QPen(canvas.theme.grid, 0.7));
        painter.drawLine(row.bottomLeft(), row.bottomRight());
        painter.setPen(canvas.theme.text);
        painter.setFont(canvas.theme.font(12));
        drawText(painter, {row.left(), row.center().y() + 4},
                 elided(name, painter.font(), width - valueWidth - 6, Qt::ElideRight));
        painter.setFont(bold);
        drawText(painter, {row.right() - valueWidth, row.center().y() + 4}, value);
    }
}

} // namespace spectau::ui
