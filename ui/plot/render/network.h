#pragma once

#include "ui/plot/render/marks.h"
#include "ui/plot/render/network_names.h"

/// The drawing of a graph: its edges, its vertices and their names.
namespace spectau::ui {

/// What the user's hand is doing to a drawing.
struct Handling {
    bool isHurried = false; ///< Another frame follows, so a sample of the edges will do.
    std::optional<std::pair<std::size_t, QPointF>> held = {}; ///< A vertex, and where it is in the data's coordinates.
};

/// Widens one of two scales, so that a unit has the same length on both.
void equalise(Scale& x, Scale& y, QSizeF size);

/// Pixels for a unit of Network::radii. Vertices grow more slowly than the zoom, so that zooming in parts them.
[[nodiscard]] double radiusScaleOf(const Network& network, const Projection& projection);

/// Thousands of edges or vertices are drawn into one image, which also keeps vector files small. One selected vertex
/// lights its neighbours; several light the edges among them. No name is put on what is `taken`.
void drawNetwork(const Canvas& canvas, const Network& network, const std::vector<Series>& groups,
                 const Handling& handling, const QRectF& taken);

/// The names that it would draw, in their places.
[[nodiscard]] std::vector<VertexName> namesOn(const Canvas& canvas, const Network& network,
                                              const std::vector<Series>& groups, const QRectF& taken);

/// The height over the width that suits it.
[[nodiscard]] double tallnessOf(const Network& network);

/// The topmost vertex at a pixel, or else the nearest within `reach`.
[[nodiscard]] std::optional<std::size_t> vertexAt(const Network& network, const Projection& projection, QPointF pixel,
                                                  double reach);

} // namespace spectau::ui
