#pragma once

#include "ui/figures/graph/vertices.h"

namespace spectau::ui {

/// The drawing's controls and its pins are kept under this key of the overrides. A pin's name is "pin " and the
/// vertex's id.
inline constexpr std::string_view drawingKey = "drawing";

/// Whether it is drawn without being asked for: it is small enough to be laid out in seconds, or it has its places.
[[nodiscard]] bool isDrawnAtOnce(const Vertices& vertices);

/// A stand-in, which its view makes into the drawing. `algorithm` is that of the first column, if the drawing is to
/// show that above all.
[[nodiscard]] Figure drawingOf(const Vertices& vertices, const std::string& algorithm = {});

/// The same for the steps of a result that has recorded its frontiers.
[[nodiscard]] Figure frontierFigure(const Vertices& vertices, const Table& frontiers);

} // namespace spectau::ui
