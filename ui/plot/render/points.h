#pragma once

#include "ui/plot/render/marks.h"

/// Markers, error bars, and the names beside points.
namespace spectau::ui {

/// Thousands are stamped into one image, which also keeps vector files small. Where some are selected, the rest fade.
/// Among `all` the panel's series, groups of one set of points get equal marks, which suit their number together.
void drawPoints(const Canvas& canvas, const Series& series, const std::vector<Series>& all);

/// The labels that the user has chosen. With none of those and `namesAll`, the name of every point, if few are in view
/// and only where it covers nothing, nor what is `taken`.
void drawPointLabels(const Canvas& canvas, const std::vector<Series>& all, bool namesAll, QList<QRectF> taken);

} // namespace spectau::ui
