#pragma once

#include "ui/plot/model/figure.h"
#include "ui/plot/render/frame.h"

/// Where the panels of a figure go.
namespace spectau::ui {

struct Layout {
    std::vector<Placing> placings; ///< One for each panel.
    double height;
};

/// It fills the size. If it `mayGrow`, it does so downwards where cards, or the names of a heat map's rows, need more.
[[nodiscard]] Layout layoutOf(const Figure& figure, QSizeF size, bool mayGrow);

/// The size at which a figure has the room that it asks for, in a width near `width`.
[[nodiscard]] QSizeF naturalSize(const Figure& figure, double width);

/// For a figure that fits its images.
[[nodiscard]] double heightOfImages(const Figure& figure, double width);

/// The height that lets a heat map of up to about 60 rows name them all at this pitch; 0 for any other panel.
[[nodiscard]] double heightToNameRows(const Panel& panel, double pitch);

/// Widens the insets of panels that are alike, so that their plots have one size and their edges line up.
void align(std::vector<Placing>& placings, const std::vector<Panel>& panels);

} // namespace spectau::ui
