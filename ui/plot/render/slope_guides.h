#pragma once

#include "ui/plot/render/marks.h"

namespace spectau::ui {

/// A fan of lines with the panel's slopes, in the corner on the left that its curves leave free. It needs two
/// logarithmic axes, and some room.
void drawSlopeGuides(const Canvas& canvas, const Panel& panel);

} // namespace spectau::ui
