#include "ui/plot/render/network_key.h"

#include "base/text.h"
#include "ui/plot/render/network.h"
#include "ui/plot/render/text.h"

#include <QPainter>

namespace spectau::ui {
namespace {

constexpr double keyLine = 22;
constexpr double largestInKey = 10; ///< The radius. Where a vertex has more, the two samples keep their ratio.
constexpr qsizetype mostClassesInKey = 12;

/// What stays on one line: an optional title, a text, a sample, and another text.
struct KeyEntry {
    QString title, before;
    double sampleWidth;
    std::function<void(const Canvas&, QPointF left)> drawSample;
    QString after;
    QPointF place = {}; ///< Of its left end, from that of the first line.
};

KeyEntry entryOf(const Network::Key& key, double sampleWidth, std::function<void(const Canvas&, QPointF)> drawSample)
{
    return {key.title, qText(readable(key.range.low, 3)), sampleWidth, std::move(drawSample),
            qText(readable(key.range.high, 3))};
}

void addClasses(std::vector<KeyEntry>& entries, const Network::Classes& classes,
                const std::function<void(const Canvas&, QPointF, std::size_t)>& drawSample)
{
    for (qsizetype i = 1; i < std::min(classes.names.size(), mostClassesInKey + 1); ++i)
        entries.push_back({i == 1 ? classes.title : QString(),
                           {},
                           14,
                           [=](const Canvas& canvas, QPointF left) { drawSample(canvas, left, std::size_t(i)); },
                           classes.names[i]});
}

std::vector<KeyEntry> entriesOf(const Network& network)
{
    std::vector<KeyEntry> entries;
    if (!network.shades.empty())
        entries.push_back(entryOf({network.quantity, network.scale.range}, 80, [&](const Canvas& canvas, QPointF left) {
            QImage colours(256, 8, QImage::Format_RGB32);
            for (int i = 0; i < colours.width() * colours.height(); ++i)
                colours.setPixel(i % 256, i / 256, scaleColour(network.scale, i % 256 / 255.0));
            canvas.painter.drawImage(QRectF(left - QPointF(0, 5), QSizeF(80, 10)), colours);
        }));
    // Values beyond the scale take its end colours.
    if (std::ranges::any_of(network.shades, [&](double value) { return value < network.scale.range.low; }))
        entries.back().before.prepend("≤ ");
    if (std::ranges::any_of(network.shades, [&](double value) { return value > network.scale.range.high; }))
        entries.back().after.prepend("≥ ");
    if (const std::optional<Network::Key>& key = network.sizeKey)
        entries.push_back(entryOf(*key, 32, [&network, drawn = key->drawn](const Canvas& canvas, QPointF left) {
            const double scale = std::min(radiusScaleOf(network, canvas.projection), largestInKey / drawn.high);
            canvas.painter.drawEllipse(left + QPointF(4, 0), scale * drawn.low, scale * drawn.low);
            canvas.painter.drawEllipse(left + QPointF(32 - largestInKey, 0), scale * drawn.high, scale * drawn.high);
        }));
    if (const std::optional<Network::Key>& key = network.widthKey)
        entries.push_back(entryOf(*key, 32, [&network, drawn = key->drawn](const Canvas& canvas, QPointF left) {
            for (const auto& [start, width] : {std::pair(0.0, drawn.low), {18.0, drawn.high}}) {
                const double thickness = 0.8 * width * network.style.edgeWidth;
                canvas.painter.drawRect(QRectF(left + QPointF(start, -thickness / 2), QSizeF(14, thickness)));
            }
        }));
    if (network.shapeClasses)
        addClasses(entries, *network.shapeClasses, [](const Canvas& canvas, QPointF left, std::size_t index) {
            drawShape(canvas.painter, left + QPointF(8, 0), Network::Classes::shapeOf(index), 4.5);
        });
    if (network.edgeClasses)
        addClasses(entries, *network.edgeClasses,
                   [&classes = *network.edgeClasses](const Canvas& canvas, QPointF left, std::size_t index) {
                       canvas.painter.fillRect(QRectF(left - QPointF(0, 1), QSizeF(14, 2.2)),
                                               canvas.theme.series(classes.colourOf(index)));
                   });
    return entries;
}

double advanceOf(const QString& text, const QFont& font)
{
    return text.isEmpty() ? 0 : textWidth(text, font) + 4;
}

std::vector<KeyEntry> placedEntriesOf(const Network& network, const QFont& font, double width)
{
    std::vector<KeyEntry> entries = entriesOf(network);
    QPointF next;
    for (KeyEntry& entry : entries) {
        entry.title = entry.title.isEmpty() ? "" : elided(entry.title, font, 150) + ":";
        entry.after = elided(entry.after, font, 130);
        const double length = advanceOf(entry.title, font) + advanceOf(entry.before, font) + entry.sampleWidth +
                              advanceOf(entry.after, font);
        next.rx() += next.x() > 0 && !entry.title.isEmpty() ? 10 : 0;
        if (next.x() > 0 && next.x() + length > width)
            next = {0, next.y() + keyLine};
        entry.place = next;
        next.rx() += length + 8;
    }
    return entries;
}

} // namespace

double keyHeightOf(const Network& network, const Theme& theme, double width)
{
    const std::vector<KeyEntry> entries = placedEntriesOf(network, theme.font(11), width);
    return entries.empty() ? 0 : entries.back().place.y() + keyLine + 4;
}

void drawNetworkKey(const Canvas& canvas, const Network& network)
{
    QPainter& painter = canvas.painter;
    const QFont font = canvas.theme.font(11);
    painter.setFont(font);
    for (const KeyEntry& entry : placedEntriesOf(network, font, canvas.projection.area.width())) {
        QPointF at = canvas.projection.area.bottomLeft() + entry.place + QPointF(0, 15);
        const auto write = [&](const QString& text, const QColor& colour) {
            painter.setPen(colour);
            drawText(painter, at + QPointF(0, 4), text);
            at.rx() += advanceOf(text, font);
        };
        write(entry.title, canvas.theme.text);
        write(entry.before, canvas.theme.muted);
        painter.setPen(Qt::NoPen);
        painter.setBrush(canvas.theme.series(Series::grey));
        entry.drawSample(canvas, at);
        at.rx() += entry.sampleWidth + 4;
        write(entry.after, canvas.theme.muted);
    }
}

} // namespace spectau::ui
