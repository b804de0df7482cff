#pragma once

#include "ui/plot/render/marks.h"

namespace spectau::ui {

/// A fan of lines with the panel's slopes, in the corner on the left that its curves and what is `taken` leave free.
/// It needs two logarithmic axes, and some room. A figure for print has none.
void drawSlopeGuides(const Canvas& canvas, const Panel& panel, const QList<QRectF>& taken);

} // namespace spectau::ui
