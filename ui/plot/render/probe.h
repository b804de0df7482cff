#pragma once

#include "ui/plot/render/geometry.h"

#include <QPoint>

namespace spectau::ui {

/// What lies under the cursor.
struct Probe {
    QPointF at; ///< Of the point that is meant, in pixels.
    QStringList lines;
    std::optional<QPoint> cell = {}; ///< Of an image: its column and row, from 0.
    std::size_t series = 0;          ///< Else the series, and the point in it.
    std::size_t point = 0;
};

/// The point of a series that is nearest to a pixel, if one is near. A line counts as near at any height.
[[nodiscard]] std::optional<Probe> probeSeries(const std::vector<Series>& all, const Projection& projection,
                                               QPointF pixel);

[[nodiscard]] std::optional<Probe> probeNetwork(const Network& network, const std::vector<Series>& groups,
                                                const Projection& projection, QPointF pixel);

[[nodiscard]] std::optional<Probe> probeImage(const Image& image, const Projection& projection, QPointF pixel);

} // namespace spectau::ui
