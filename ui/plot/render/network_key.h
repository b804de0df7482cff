#pragma once

#include "ui/plot/render/marks.h"

/// The key below the drawing of a graph: what its colours, sizes, shapes and widths stand for.
namespace spectau::ui {

/// It takes as many lines as it needs at that width; 0 if there is none.
[[nodiscard]] double keyHeightOf(const Network& network, const Theme& theme, double width);
void drawNetworkKey(const Canvas& canvas, const Network& network);

} // namespace spectau::ui
