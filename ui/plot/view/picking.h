#pragma once

#include "ui/plot/render/probe.h"

/// From a place on a plot to the items of its dataset.
namespace spectau::ui {

/// What lies within an outline, in pixels. Of a line that is a span of x; of a heat map, the rows and the columns that
/// the outline's box crosses, where a box across all of one says nothing about that one.
[[nodiscard]] Selection pickWithin(const Panel& panel, const Projection& projection, const QPolygonF& outline);

/// The one item that a probe has found.
[[nodiscard]] Selection pickAt(const Panel& panel, const Probe& probe);

/// Whether anything in the panel can be selected.
[[nodiscard]] bool isLinked(const Panel& panel);

} // namespace spectau::ui
