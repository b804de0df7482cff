#include "ui/plot/render/network_names.h"

#include "ui/plot/render/text.h"

#include <QLineF>

#include <algorithm>
#include <cmath>
#include <optional>

namespace spectau::ui {
namespace {

constexpr double ringStep = 7;

QPointF nearestIn(const QRectF& box, QPointF point)
{
    return {std::clamp(point.x(), box.left(), box.right()), std::clamp(point.y(), box.top(), box.bottom())};
}

/// How deep the box cuts into the discs, all together.
double depthInto(const QRectF& box, const std::vector<Disc>& discs)
{
    double depth = 0;
    for (const Disc& disc : discs)
        depth += std::max(0.0, disc.radius + 0.5 - QLineF(nearestIn(box, disc.centre), disc.centre).length());
    return depth;
}

std::optional<QRectF> placeFor(const VertexName& name, const std::vector<Disc>& discs, const QRectF& area,
                               const std::vector<QRectF>& taken)
{
    const QSizeF size(textWidth(name.text, name.font) + 2, 0.95 * name.font.pixelSize());
    const int rings = name.isNeeded ? 14 : 2;
    std::vector<Disc> near;
    std::ranges::copy_if(discs, std::back_inserter(near), [&](const Disc& disc) {
        const QPointF offset = disc.centre - name.disc.centre;
        const double reach = name.disc.radius + disc.radius + ringStep * rings;
        return std::abs(offset.x()) < reach + size.width() && std::abs(offset.y()) < reach + size.height();
    });
    std::optional<QRectF> best;
    double leastCost = HUGE_VAL;
    for (int ring = 0; ring < rings && ring < leastCost; ++ring) {
        for (const int turn : {0, 90, 270, 180, 45, 315, 135, 225, 70, 290, 110, 250}) {
            const QPointF way = QLineF::fromPolar(1, name.angle + turn).p2();
            const QPointF touching = name.disc.centre + way * (name.disc.radius + 1.5 + ringStep * ring);
            const auto side = [](double along) { return std::abs(along) < 0.1 ? 0 : std::copysign(0.5, along); };
            QRectF box({}, size);
            box.moveCenter(touching + QPointF(side(way.x()) * size.width(), side(way.y()) * size.height()));
            if (!area.contains(box) ||
                std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                continue;
            const double depth = depthInto(box, near);
            if (const double cost = ring + (depth > 0 ? rings + depth : 0);
                cost < leastCost && (name.isNeeded || depth == 0))
                std::tie(best, leastCost) = std::pair(box, cost);
        }
    }
    return best;
}

} // namespace

std::vector<VertexName> placedNames(std::vector<VertexName> wanted, std::size_t most, const std::vector<Disc>& discs,
                                    const QRectF& area, const QRectF& taken)
{
    std::vector<VertexName> names;
    std::vector<QRectF> boxes{taken};
    std::size_t misses = 0;
    for (VertexName& name : wanted) {
        if (names.size() == most || misses > 3 + names.size() / 5)
            break;
        const std::optional<QRectF> box = placeFor(name, discs, area, boxes);
        misses += box ? 0 : 1;
        if (!box)
            continue;
        name.box = *box;
        name.coversVertices = depthInto(*box, discs) > 0;
        boxes.push_back(box->adjusted(-3, -1.5, 3, 1.5));
        names.push_back(std::move(name));
    }
    return names;
}

QLineF leaderOf(const VertexName& name)
{
    const QLineF line(name.disc.centre, nearestIn(name.box, name.disc.centre));
    return {line.pointAt(std::min(1.0, name.disc.radius / line.length())), line.p2()};
}

} // namespace spectau::ui
