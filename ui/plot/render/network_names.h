#pragma once

#include <QFont>
#include <QLineF>
#include <QRectF>

#include <vector>

/// Finding places for the names of a drawing's vertices.
namespace spectau::ui {

struct Disc {
    QPointF centre;
    double radius;
};

struct VertexName {
    Disc disc;
    QString text;
    QFont font;
    bool isNeeded;      ///< It gets the best place that there is, even a far one or one that touches a vertex.
    double angle = 270; ///< The side of the disc that it would rather be on, in degrees anticlockwise from the right.
    QRectF box = {};
    bool coversVertices = false;
};

/// Takes the names in their order, and returns up to `most` of them with their boxes. None covers another, and one that
/// is not needed covers none of the `discs`. It stops once many have found no place, so that lesser vertices are not
/// named in place of greater ones.
[[nodiscard]] std::vector<VertexName> placedNames(std::vector<VertexName> wanted, std::size_t most,
                                                  const std::vector<Disc>& discs, const QRectF& area,
                                                  const QRectF& taken);

/// From the rim of the disc to the box.
[[nodiscard]] QLineF leaderOf(const VertexName& name);

} // namespace spectau::ui
