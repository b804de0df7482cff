#include "ui/plot/render/network.h"

#include "base/text.h"
#include "ui/plot/render/network_names.h"
#include "ui/plot/render/strokes.h"
#include "ui/plot/render/text.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <numeric>

namespace spectau::ui {
namespace {

constexpr std::size_t mostShapes = 3000; ///< Beyond so many in view, edges or vertices become an image.
constexpr double dimmed = 0.18;

QRgb blended(QRgb a, QRgb b)
{
    return ((a & 0xFEFEFE) >> 1) + ((b & 0xFEFEFE) >> 1);
}

QPainterPath pathOf(const QLineF& line)
{
    QPainterPath path(line.p1());
    path.lineTo(line.p2());
    return path;
}

/// A network in the pixels of one frame.
class Drawing {
public:
    Drawing(const Canvas& canvas, const Network& network, const std::vector<Series>& groups, const Handling& handling);

    void drawEdges(bool onlyLit) const;
    void drawVertices() const;
    void drawNames(const std::vector<Series>& groups, const QRectF& taken) const;
    [[nodiscard]] bool hasSelection() const { return !m_lit.empty(); }

private:
    /// The edges that are drawn: all, or a list.
    struct Chosen {
        std::size_t count;
        const std::vector<std::uint32_t>* list;

        [[nodiscard]] std::size_t operator[](std::size_t i) const { return list ? (*list)[i] : i; }
    };

    void light();
    [[nodiscard]] std::vector<VertexName> wantedNames(const std::vector<Series>& groups, std::size_t most) const;
    [[nodiscard]] bool isLit(std::size_t v) const { return m_lit.empty() || m_lit[v] != 0; }
    [[nodiscard]] double radiusOf(std::size_t v) const { return m_radiusScale * m_network.radii[v]; }
    [[nodiscard]] double widthOf(std::size_t edge) const
    {
        return m_network.widths.empty() ? 1 : m_network.widths[edge];
    }
    [[nodiscard]] std::optional<QLineF> lineOf(std::size_t edge) const;
    [[nodiscard]] QRgb colourOfEdge(std::size_t edge) const;
    void strokeEdge(std::size_t edge, double opacity, bool hasArrow, bool isBold) const;
    void rasteriseEdges(Chosen edges, std::size_t stride, double opacity) const;

    const Canvas& m_canvas;
    const Network& m_network;
    const QRectF m_area;
    const IndexSet& m_selected;
    const bool m_isHurried;
    const double m_radiusScale;
    std::vector<QPointF> m_at;
    std::vector<QRgb> m_colours;
    std::vector<std::uint32_t> m_inView; ///< Most important first.
    std::vector<std::uint8_t> m_lit;
    std::vector<std::uint32_t> m_litEdges;
};

Drawing::Drawing(const Canvas& canvas, const Network& network, const std::vector<Series>& groups,
                 const Handling& handling)
    : m_canvas(canvas), m_network(network), m_area(canvas.projection.area), m_selected(canvas.selection[Domain::Rows]),
      m_isHurried(handling.isHurried || network.isMoving), m_radiusScale(radiusScaleOf(network, canvas.projection)),
      m_at(network.x.size()), m_colours(m_at.size())
{
    for (std::size_t v = 0; v < m_at.size(); ++v)
        m_at[v] = canvas.projection.at(network.x[v], network.y[v]);
    if (handling.held)
        m_at[handling.held->first] = canvas.projection.at(handling.held->second.x(), handling.held->second.y());
    for (const Series& group : groups) {
        const QRgb colour = canvas.theme.colourOf(group).rgb();
        for (std::size_t i = 0; i < group.x.size(); ++i)
            m_colours[network.vertexOf(group, i)] = colour;
    }
    std::array<QRgb, 256> shades{};
    for (std::size_t i = 0; i < shades.size() && !network.shades.empty(); ++i)
        shades[i] = scaleColour(network.scale, double(i) / 255);
    const Interval range = network.scale.range;
    for (std::size_t v = 0; v < network.shades.size(); ++v) {
        const double share = range.width() > 0 ? (network.shades[v] - range.low) / range.width() : 0.5;
        m_colours[v] = std::isfinite(network.shades[v])
                           ? shades[std::size_t(std::lround(255 * std::clamp(share, 0.0, 1.0)))]
                           : canvas.theme.series(Series::grey).rgb();
    }
    std::ranges::copy_if(network.order, std::back_inserter(m_inView),
                         [&](std::uint32_t v) { return m_area.contains(m_at[v]); });
    if (m_selected.count() > 0 && !groups.empty() && groups[0].link)
        light();
}

void Drawing::light()
{
    m_lit.resize(m_at.size());
    for (std::size_t v = 0; v < m_lit.size(); ++v)
        m_lit[v] = m_selected.has(v) ? 1 : 0;
    const int neededEnds = m_selected.count() == 1 ? 1 : 2;
    for (std::uint32_t e = 0; e < m_network.from.size(); ++e)
        if (m_lit[m_network.from[e]] + m_lit[m_network.to[e]] >= neededEnds)
            m_litEdges.push_back(e);
    for (const std::uint32_t e : m_litEdges)
        m_lit[m_network.from[e]] = m_lit[m_network.to[e]] = 1;
}

std::optional<QLineF> Drawing::lineOf(std::size_t edge) const
{
    const QLineF line(m_at[m_network.from[edge]], m_at[m_network.to[edge]]);
    return m_area.contains(line.p1()) && m_area.contains(line.p2()) ? line : clipped(line, m_area);
}

QRgb Drawing::colourOfEdge(std::size_t edge) const
{
    return m_network.coloursEdges ? blended(m_colours[m_network.from[edge]], m_colours[m_network.to[edge]])
                                  : m_canvas.theme.muted.rgb();
}

void Drawing::strokeEdge(std::size_t edge, double opacity, bool hasArrow, bool isBold) const
{
    const std::optional<QLineF> line = lineOf(edge);
    if (!line)
        return;
    QPainter& painter = m_canvas.painter;
    const QColor colour = faded(QColor(colourOfEdge(edge)), opacity);
    const double width = (isBold ? 2.2 : hasArrow ? 1.1 : 0.8) * widthOf(edge);
    const std::size_t head = m_network.to[edge];
    const double radius = radiusOf(head);
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
    painter.setBrush(Qt::NoBrush);
    if (m_network.from[edge] == head)
        return painter.drawEllipse(m_at[head] + QPointF(radius, -radius), radius, radius);
    const double length = 5 + 1.5 * width;
    if (!hasArrow || !m_network.isDirected || !m_area.contains(m_at[head]) || line->length() < radius + 2 * length)
        return painter.drawLine(*line);
    const QPointF way = (line->p2() - line->p1()) / line->length();
    const QPointF base = line->p2() - (radius + length) * way;
    const QPointF side = 0.36 * length * QPointF(-way.y(), way.x());
    painter.drawLine(line->p1(), base);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QList{base + length * way, base + side, base - side});
}

void Drawing::rasteriseEdges(Chosen edges, std::size_t stride, double opacity) const
{
    const double resolution = std::min(m_canvas.resolution, m_isHurried                       ? 1.0
                                                            : m_network.from.size() < 200'000 ? 5.0
                                                                                              : 2.0);
    const QSize size = (m_area.size() * resolution).toSize().expandedTo({1, 1});
    const QPointF scale(size.width() / m_area.width(), size.height() / m_area.height());
    const auto pixelOf = [&](QPointF point) {
        return QPointF((point.x() - m_area.left()) * scale.x(), (point.y() - m_area.top()) * scale.y());
    };
    std::vector<std::optional<Strokes>> layers(m_isHurried || edges.count < 20'000 ? 1 : 2);
    parallelFor(layers.size(), [&](std::size_t part) {
        Strokes& strokes = layers[part].emplace(size);
        for (std::size_t i = part * stride; i < edges.count; i += stride * layers.size())
            if (const std::optional<QLineF> line = lineOf(edges[i]))
                strokes.add({pixelOf(line->p1()), pixelOf(line->p2())}, colourOfEdge(edges[i]), widthOf(edges[i]));
    });
    std::optional<Strokes>& sum = layers.front();
    if (const std::optional<Strokes>& other = layers.back(); sum && other && layers.size() > 1)
        sum->add(*other);
    m_canvas.painter.setRenderHint(QPainter::SmoothPixmapTransform, resolution != m_canvas.resolution);
    if (sum)
        m_canvas.painter.drawImage(m_area, sum->image(opacity * resolution * double(stride)));
}

void Drawing::drawEdges(bool onlyLit) const
{
    const Chosen edges{onlyLit ? m_litEdges.size() : m_network.from.size(), onlyLit ? &m_litEdges : nullptr};
    const std::size_t every = (edges.count / 4000) | 1;
    double ink = 1;
    std::size_t inView = 0;
    for (std::size_t i = 0; i < edges.count; i += every) {
        if (const std::optional<QLineF> line = lineOf(edges[i])) {
            ink += double(every) * std::max(std::abs(line->dx()), std::abs(line->dy()));
            inView += every;
        }
    }
    const double opacity = std::clamp(0.2 * std::pow(m_area.width() * m_area.height() / ink, 0.6), 0.004, 0.55) *
                           (onlyLit          ? 1.6
                            : hasSelection() ? dimmed
                                             : 1);
    if (inView <= (m_isHurried ? mostShapes / 5 : mostShapes) && edges.count < 300 * mostShapes) {
        for (std::size_t i = 0; i < edges.count; ++i)
            strokeEdge(edges[i], opacity, inView <= mostShapes / 5,
                       onlyLit && m_selected.count() > 1 && edges.count <= 40);
        return;
    }
    // An edge costs about as much to find as thirty pixels do to draw. An odd stride does not fall in with a pattern.
    const double work = ink + 30 * double(edges.count);
    const double budget = m_isHurried ? 3e6 : m_canvas.resolution < 2 ? 3.5e7 : 2e8;
    rasteriseEdges(edges, std::size_t(work / budget + 0.999) | 1, opacity);
}

void Drawing::drawVertices() const
{
    QPainter& painter = m_canvas.painter;
    const bool isMany = m_inView.size() > (m_isHurried ? mostShapes / 5 : mostShapes);
    const double resolution = m_canvas.resolution;
    QImage layer(isMany ? (m_area.size() * resolution).toSize() : QSize(), QImage::Format_ARGB32_Premultiplied);
    layer.fill(0);
    const auto draw = [&](std::uint32_t v) {
        const double opacity = isLit(v) ? 1 : dimmed;
        if (isMany)
            return blendDisc(layer, (m_at[v] - m_area.topLeft()) * resolution, radiusOf(v) * resolution, m_colours[v],
                             0.9 * opacity);
        // The white middle of a diverging map needs a rim to be seen.
        const bool diverges = !m_network.shades.empty() && m_network.scale.map == ColourMap::BlueOrange;
        painter.setPen(QPen(faded(diverges ? m_canvas.theme.muted : m_canvas.theme.plot, opacity),
                            std::min(0.8, radiusOf(v) / 5)));
        painter.setBrush(faded(QColor(m_colours[v]), opacity));
        painter.drawEllipse(m_at[v], radiusOf(v), radiusOf(v));
    };
    for (const bool areLit : {false, true})
        for (auto v = m_inView.rbegin(); v != m_inView.rend(); ++v)
            if (isLit(*v) == areLit)
                draw(*v);
    if (isMany)
        painter.drawImage(m_area, layer);

    const bool ringsSelected = hasSelection() && m_selected.count() <= 100;
    painter.setPen(QPen(m_canvas.theme.text, 1.3));
    for (const std::uint32_t v : m_inView) {
        if (ringsSelected && m_selected.has(v)) {
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(m_at[v], radiusOf(v) + 1.5, radiusOf(v) + 1.5);
        }
        if (m_network.pinned.has(v) && !m_canvas.theme.isPaper)
            painter.fillRect(QRectF(m_at[v] - QPointF(1.5, 1.5), QSizeF(3, 3)), m_canvas.theme.text);
    }
}

/// First those that the user has labelled, then the selected ones, then by importance. A larger vertex has a larger
/// name.
std::vector<VertexName> Drawing::wantedNames(const std::vector<Series>& groups, std::size_t most) const
{
    constexpr std::size_t hubs = 10;
    std::vector<std::size_t> wanted;
    for (const Series& group : groups)
        for (const auto& label : group.chosenLabels)
            wanted.push_back(m_network.vertexOf(group, label.first));
    const std::size_t needed = wanted.size() + hubs;
    for (const bool isSelected : {true, false})
        for (const std::uint32_t v : m_inView)
            if (wanted.size() < 2 * most && isLit(v) && (hasSelection() && m_selected.has(v)) == isSelected &&
                std::ranges::count(wanted, v) == 0)
                wanted.push_back(v);

    const Interval radii{m_network.radii[m_network.order.back()], m_network.radii[m_network.order.front()]};
    std::vector<VertexName> names;
    for (const std::size_t v : wanted) {
        QFont font = m_canvas.theme.font(11);
        if (radii.width() > 0)
            font.setPixelSize(
                10 + qRound((m_area.width() < 520 ? 2 : 4) * (m_network.radii[v] - radii.low) / radii.width()));
        if (const QString text = m_network.label(v).simplified(); !text.isEmpty())
            names.push_back(
                {{m_at[v], radiusOf(v)}, elided(text, font, 220, Qt::ElideRight), font, names.size() < needed});
    }
    return names;
}

void Drawing::drawNames(const std::vector<Series>& groups, const QRectF& taken) const
{
    // In an export, names that take much more than a tenth of the drawing would hide its shape.
    const auto roomFor = std::size_t(std::max(12.0, m_area.width() * m_area.height() / 4500));
    std::size_t most = m_canvas.theme.isPaper ? std::min(m_network.labels, roomFor) : m_network.labels;
    most = std::max<std::size_t>(most, hasSelection() ? 12 : 0);
    for (const Series& group : groups)
        most += group.chosenLabels.size();
    std::vector<VertexName> wanted = wantedNames(groups, most);

    // In a crowd there is no free place, and names keep clear only of the vertices that have one.
    const bool isCrowded = m_inView.size() > 400;
    std::vector<Disc> discs;
    for (std::size_t i = 0; i < (isCrowded ? std::min(wanted.size(), most) : m_inView.size()); ++i)
        discs.push_back(isCrowded ? wanted[i].disc : Disc{m_at[m_inView[i]], radiusOf(m_inView[i])});
    const std::vector<VertexName> names = placedNames(std::move(wanted), most, discs, m_area, taken);

    QPainter& painter = m_canvas.painter;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(m_canvas.theme.text, 0.7));
    for (const VertexName& name : names) {
        const QLineF leader = leaderOf(name);
        if (leader.length() > 4) {
            painter.strokePath(pathOf(leader), QPen(faded(m_canvas.theme.plot, 0.85), 2.4));
            painter.drawLine(leader);
        }
        if (leader.length() > 4 || (isCrowded && name.disc.radius > 2.5))
            painter.drawEllipse(name.disc.centre, name.disc.radius, name.disc.radius);
    }
    for (const VertexName& name : names) {
        const QPointF start(name.box.left() + 1, name.box.center().y() + 0.35 * name.font.pixelSize());
        painter.setFont(name.font);
        if (m_isHurried)
            drawText(painter, start, name.text);
        else
            drawRimmedText(painter, start, name.text, faded(m_canvas.theme.plot, 0.85));
    }
}

} // namespace

void equalise(Scale& x, Scale& y, QSizeF size)
{
    const double ratio = (x.range().width() / size.width()) / (y.range().width() / size.height());
    const double extra = (std::max(ratio, 1 / ratio) - 1) / 2;
    (ratio > 1 ? y : x).show(-extra, 1 + extra);
}

double radiusScaleOf(const Network& network, const Projection& projection)
{
    const double now = projection.area.width() / projection.x.range().width();
    const double fitted =
        std::min(projection.area.width() / network.extent.width(), projection.area.height() / network.extent.height());
    return now < fitted ? now : fitted * std::min(std::pow(now / fitted, 0.4), 5.0);
}

void drawNetwork(const Canvas& canvas, const Network& network, const std::vector<Series>& groups,
                 const Handling& handling, const QRectF& taken)
{
    if (network.x.empty())
        return;
    const Drawing drawing(canvas, network, groups, handling);
    canvas.painter.save();
    drawing.drawEdges(false);
    if (drawing.hasSelection())
        drawing.drawEdges(true);
    drawing.drawVertices();
    drawing.drawNames(groups, taken);
    canvas.painter.restore();
}

double tallnessOf(const Network& network)
{
    return network.extent.isEmpty() ? 1 : std::clamp(network.extent.height() / network.extent.width(), 0.5, 1.1);
}

double keyHeightOf(const Network& network)
{
    return network.sizeKey || !network.shades.empty() || network.widthKey ? 28 : 0;
}

void drawNetworkKey(const Canvas& canvas, const Network& network)
{
    QPainter& painter = canvas.painter;
    const QRectF& area = canvas.projection.area;
    QPointF at(area.left(), area.bottom() + 16);
    painter.setFont(canvas.theme.font(11));
    const auto write = [&](const QString& text, const QColor& colour) {
        painter.setPen(colour);
        drawText(painter, at + QPointF(0, 4), text);
        at.rx() += textWidth(text, painter.font()) + 6;
    };
    const auto draw = [&](const Network::Key& key, double width, const std::function<void()>& drawSamples) {
        const std::array texts{elided(key.title, painter.font(), 150) + ":", qText(readable(key.range.low, 3)),
                               qText(readable(key.range.high, 3))};
        if (at.x() + textWidth(texts[0] + texts[1] + texts[2], painter.font()) + width + 18 > area.right())
            return;
        write(texts[0], canvas.theme.text);
        write(texts[1], canvas.theme.muted);
        drawSamples();
        at.rx() += width + 6;
        write(texts[2], canvas.theme.muted);
        at.rx() += 16;
    };
    if (!network.shades.empty())
        draw({network.quantity, network.scale.range}, 90, [&] {
            QImage colours(256, 8, QImage::Format_RGB32);
            for (int i = 0; i < colours.width() * colours.height(); ++i)
                colours.setPixel(i % 256, i / 256, scaleColour(network.scale, i % 256 / 255.0));
            painter.drawImage(QRectF(at - QPointF(0, 5), QSizeF(90, 10)), colours);
        });
    if (network.sizeKey) {
        // Where the largest has no room, the two keep their ratio.
        const Interval drawn = network.sizeKey->drawn;
        const double scale = std::min(radiusScaleOf(network, canvas.projection), 13 / drawn.high);
        const double small = scale * drawn.low;
        const double large = scale * drawn.high;
        draw(*network.sizeKey, 2 * small + 4 + 2 * large, [&] {
            painter.setPen(Qt::NoPen);
            painter.setBrush(canvas.theme.series(Series::grey));
            painter.drawEllipse(at + QPointF(small, 0), small, small);
            painter.drawEllipse(at + QPointF(2 * small + 4 + large, 0), large, large);
        });
    }
    if (const std::optional<Network::Key>& key = network.widthKey)
        draw(*key, 44, [&] {
            const QColor grey = canvas.theme.series(Series::grey);
            painter.fillRect(QRectF(at - QPointF(0, key->drawn.low / 2), QSizeF(20, key->drawn.low)), grey);
            painter.fillRect(QRectF(at + QPointF(24, -key->drawn.high / 2), QSizeF(20, key->drawn.high)), grey);
        });
}

std::optional<std::size_t> vertexAt(const Network& network, const Projection& projection, QPointF pixel, double reach)
{
    const double scale = radiusScaleOf(network, projection);
    std::optional<std::size_t> nearest;
    for (const std::uint32_t v : network.order) {
        const QPointF offset = projection.at(network.x[v], network.y[v]) - pixel;
        const double gap = std::sqrt(QPointF::dotProduct(offset, offset)) - scale * network.radii[v];
        if (gap <= 0)
            return v;
        if (gap < reach)
            std::tie(nearest, reach) = std::pair(v, gap);
    }
    return nearest;
}

} // namespace spectau::ui
