#pragma once

#include "ui/plot/render/marks.h"

#include <QImage>

/// Images: their colours, and drawing them at any zoom.
namespace spectau::ui {

/// An image in colour, with one pixel for each cell; then ever smaller copies of that, so that a redraw reads little
/// more than it shows.
struct CellColours {
    std::vector<QImage> levels;
    // What they were made for.
    ColourScale scale;
    bool isDark;
};

/// The image's own if they still fit it and the theme, else new ones.
[[nodiscard]] std::shared_ptr<const CellColours> coloursOf(const Image& image, const Theme& theme);

/// Cells stay sharp when magnified; those that share a pixel are averaged. What a selection leaves out is veiled.
void drawCells(const Canvas& canvas, const Image& image, const CellColours& colours);

} // namespace spectau::ui
