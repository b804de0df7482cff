#include "ui/plot/render/network.h"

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
constexpr double mostCurvedLength =
    20'000; ///< In pixels. Far zoomed in, an edge is straight, so that it can be clipped.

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

/// The control point of a curve that bends clockwise, so that the arcs there and back lie apart.
QPointF bendOf(const QLineF& line)
{
    return line.center() + 0.18 * QPointF(line.dy(), -line.dx());
}

QPointF onCurve(const QLineF& line, double share)
{
    return QLineF(QLineF(line.p1(), bendOf(line)).pointAt(share), QLineF(bendOf(line), line.p2()).pointAt(share))
        .pointAt(share);
}

/// A network in the pixels of one frame.
class Drawing {
public:
    Drawing(const Canvas& canvas, const Network& network, const std::vector<Series>& groups, const Handling& handling);

    void drawEdges(bool onlyLit) const;
    void drawVertices() const;
    [[nodiscard]] std::vector<VertexName> namesOf(const std::vector<Series>& groups, const QRectF& taken) const;
    /// Those that hide no vertex go under the vertices, and so hide only edges.
    void drawHalos(const std::vector<VertexName>& names, bool overVertices) const;
    void drawNames(const std::vector<VertexName>& names) const;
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
        return m_network.style.edgeWidth * (m_network.widths.empty() ? 1 : m_network.widths[edge]);
    }
    [[nodiscard]] Marker shapeOf(std::size_t v) const
    {
        return m_network.shapeClasses ? Network::Classes::shapeOf(m_network.shapeClasses->of[v])
                                      : m_network.style.shape;
    }
    [[nodiscard]] QPen outlineOf(std::size_t v, double opacity) const;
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
    std::vector<QRgb> m_edgeColours;     ///< Of each class of edges.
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
    for (qsizetype i = 0; network.edgeClasses && i < network.edgeClasses->names.size(); ++i)
        m_edgeColours.push_back(canvas.theme.series(network.edgeClasses->colourOf(std::size_t(i))).rgb());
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
    if (m_network.edgeClasses)
        return m_edgeColours[m_network.edgeClasses->of[edge]];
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
    const bool isPointed =
        hasArrow && m_network.isDirected && m_area.contains(m_at[head]) && line->length() >= radius + 2 * length;
    const QLineF whole(m_at[m_network.from[edge]], m_at[head]);
    const bool isCurved = m_network.style.isCurved && whole.length() < mostCurvedLength;
    const QLineF last(isCurved ? bendOf(whole) : line->p1(), m_at[head]);
    const QPointF way = isPointed ? (last.p2() - last.p1()) / last.length() : QPointF();
    const QPointF base = m_at[head] - (radius + length) * way;
    const QPointF side = 0.36 * length * QPointF(-way.y(), way.x());
    if (isCurved) {
        QPainterPath path(whole.p1());
        path.quadTo(last.p1(), base);
        painter.drawPath(path);
    } else {
        painter.drawLine(line->p1(), isPointed ? base : line->p2());
    }
    if (!isPointed)
        return;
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
        for (std::size_t i = part * stride; i < edges.count; i += stride * layers.size()) {
            const auto add = [&](const std::optional<QLineF>& line) {
                if (line)
                    strokes.add({pixelOf(line->p1()), pixelOf(line->p2())}, colourOfEdge(edges[i]),
                                std::min(widthOf(edges[i]), 16.0));
            };
            if (!m_network.style.isCurved) {
                add(lineOf(edges[i]));
                continue;
            }
            const QLineF whole(m_at[m_network.from[edges[i]]], m_at[m_network.to[edges[i]]]);
            const double pieces = std::clamp(std::round(std::sqrt(whole.length() * resolution / 2)), 1.0, 24.0);
            for (int piece = 0; piece < pieces; ++piece)
                add(clipped({onCurve(whole, piece / pieces), onCurve(whole, (piece + 1) / pieces)}, m_area));
        }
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
    double cover = 1; // The same, with the edges' widths.
    std::size_t inView = 0;
    for (std::size_t i = 0; i < edges.count; i += every) {
        if (const std::optional<QLineF> line = lineOf(edges[i])) {
            const double pixels = double(every) * std::max(std::abs(line->dx()), std::abs(line->dy()));
            ink += pixels;
            cover += pixels * (m_network.widths.empty() ? 1 : std::pow(m_network.widths[edges[i]], 1.5));
            inView += every;
        }
    }
    const double usual = std::clamp(0.2 * std::pow(m_area.width() * m_area.height() / cover, 0.6), 0.004, 0.55);
    const double unlit = hasSelection() ? dimmed : 1;
    const double ofGrey =
        m_network.coloursEdges || m_network.edgeClasses ? 1 : 0.65; // Grey is darker than the colours.
    const double opacity = std::min(usual * ofGrey * m_network.style.edgeOpacity * (onlyLit ? 1.6 : unlit), 1.0);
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

QPen Drawing::outlineOf(std::size_t v, double opacity) const
{
    const Theme& theme = m_canvas.theme;
    if (m_network.style.outline == Network::Outline::None)
        return Qt::NoPen;
    // The white middle of a diverging map needs a rim to be seen.
    const bool diverges = !m_network.shades.empty() && m_network.scale.map == ColourMap::BlueOrange;
    const QColor light = diverges ? theme.muted : theme.plot;
    return {faded(m_network.style.outline == Network::Outline::Dark ? theme.text : light, opacity),
            std::min(0.8, radiusOf(v) / 5)};
}

void Drawing::drawVertices() const
{
    QPainter& painter = m_canvas.painter;
    // The image has only plain discs.
    const bool isPlain = !m_network.shapeClasses && m_network.style.shape == Marker::Circle &&
                         m_network.style.outline != Network::Outline::Dark;
    const std::size_t mostAtLeisure = isPlain ? mostShapes : 10 * mostShapes;
    const bool isMany = m_inView.size() > (m_isHurried ? mostShapes / 5 : mostAtLeisure);
    const double resolution = m_canvas.resolution;
    QImage layer(isMany ? (m_area.size() * resolution).toSize() : QSize(), QImage::Format_ARGB32_Premultiplied);
    layer.fill(0);
    const auto draw = [&](std::uint32_t v) {
        const double opacity = isLit(v) ? 1 : dimmed;
        if (isMany)
            return blendDisc(layer, (m_at[v] - m_area.topLeft()) * resolution, radiusOf(v) * resolution, m_colours[v],
                             0.9 * opacity);
        painter.setPen(outlineOf(v, opacity));
        painter.setBrush(faded(QColor(m_colours[v]), opacity));
        drawShape(painter, m_at[v], shapeOf(v), radiusOf(v) * (shapeOf(v) == Marker::Circle ? 1 : 0.88));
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
        const double rank =
            m_network.style.sizesLabels && radii.width() > 0 ? (m_network.radii[v] - radii.low) / radii.width() : 0.25;
        font.setPixelSize(qRound(m_network.style.labelSize * (10.4 + (m_area.width() < 520 ? 3 : 5) * rank)));
        if (const QString text = m_network.label(v).simplified(); !text.isEmpty())
            names.push_back({{m_at[v], radiusOf(v)},
                             elided(text, font, 220, Qt::ElideRight),
                             font,
                             names.size() < needed,
                             m_network.isRing ? QLineF(m_canvas.projection.at(0, 0), m_at[v]).angle() : 270});
    }
    return names;
}

std::vector<VertexName> Drawing::namesOf(const std::vector<Series>& groups, const QRectF& taken) const
{
    // In an export, names that take much more than a tenth of the drawing would hide its shape.
    const auto roomFor = std::size_t(std::max(12.0, m_area.width() * m_area.height() / 4500));
    std::size_t most = m_canvas.theme.isPaper ? std::min(m_network.labels, roomFor) : m_network.labels;
    most = std::max<std::size_t>(most, hasSelection() ? 12 : 0);
    for (const Series& group : groups)
        most += group.chosenLabels.size();
    std::vector<VertexName> wanted = wantedNames(groups, most);

    // In a crowd there is no free place, and names keep clear only of the vertices that have one.
    const bool isCrowded = m_inView.size() > (m_isHurried ? 400 : 20'000);
    std::vector<Disc> discs;
    for (std::size_t i = 0; i < (isCrowded ? std::min(wanted.size(), most) : m_inView.size()); ++i)
        discs.push_back(isCrowded ? wanted[i].disc : Disc{m_at[m_inView[i]], radiusOf(m_inView[i])});
    std::vector<VertexName> names = placedNames(std::move(wanted), most, discs, m_area, taken);
    for (VertexName& name : names)
        name.coversVertices |= isCrowded;
    return names;
}

QPointF baselineOf(const VertexName& name)
{
    return {name.box.left() + 1, name.box.center().y() + 0.35 * name.font.pixelSize()};
}

void Drawing::drawHalos(const std::vector<VertexName>& names, bool overVertices) const
{
    const QColor halo = faded(m_canvas.theme.plot, 0.85);
    for (const VertexName& name : names) {
        if (m_isHurried || name.coversVertices != overVertices)
            continue;
        if (const QLineF leader = leaderOf(name); leader.length() > 4)
            m_canvas.painter.strokePath(pathOf(leader), QPen(halo, 2.4));
        // A thin halo is lost among the edges of a large network.
        if (m_inView.size() > 300 && !overVertices) {
            QPainterPath plate;
            plate.addRoundedRect(name.box.adjusted(-1, -0.5, 1, 0.5), 3, 3);
            m_canvas.painter.fillPath(plate, faded(m_canvas.theme.plot, 0.7));
        }
        m_canvas.painter.setFont(name.font);
        drawRim(m_canvas.painter, baselineOf(name), name.text, halo);
    }
}

void Drawing::drawNames(const std::vector<VertexName>& names) const
{
    QPainter& painter = m_canvas.painter;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(m_canvas.theme.text, 0.7));
    for (const VertexName& name : names) {
        const QLineF leader = leaderOf(name);
        if (leader.length() > 4)
            painter.drawLine(leader);
        if (leader.length() > 4 || (m_inView.size() > 400 && name.disc.radius > 2.5))
            painter.drawEllipse(name.disc.centre, name.disc.radius, name.disc.radius);
        painter.setFont(name.font);
        drawText(painter, baselineOf(name), name.text);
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
    const std::vector<VertexName> names = drawing.namesOf(groups, taken);
    drawing.drawHalos(names, false);
    drawing.drawVertices();
    drawing.drawHalos(names, true);
    drawing.drawNames(names);
    canvas.painter.restore();
}

std::vector<VertexName> namesOn(const Canvas& canvas, const Network& network, const std::vector<Series>& groups,
                                const QRectF& taken)
{
    return Drawing(canvas, network, groups, {}).namesOf(groups, taken);
}

double tallnessOf(const Network& network)
{
    return network.extent.isEmpty() ? 1 : std::clamp(network.extent.height() / network.extent.width(), 0.5, 1.1);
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
