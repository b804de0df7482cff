#pragma once

#include "ui/plot/model/figure.h"

/// Figures laid out anew for a journal's column, or its page.
namespace spectau::ui {

inline constexpr double pixelsInMillimetre = 96 / 25.4;
inline constexpr double columnMillimetres = 89;
inline constexpr double pageMillimetres = 183;
inline constexpr double printedPoints = 7; ///< The size of all text.

/// A figure with the size, in pixels at 96 to the inch, that it is laid out for.
struct SizedFigure {
    Figure figure;
    QSizeF size;
};

/// Panels in equal cells, row by row.
[[nodiscard]] Figure gridOf(std::vector<Panel> panels, std::size_t columns);

/// Gives the panels the letters a, b, c..., or takes those away. Images that are fitted together get one letter.
void setLetters(Figure& figure, bool hasLetters);

/// Whether a panel is only there to be used on the screen, as a histogram that sets a stretch is.
[[nodiscard]] bool isControl(const Panel& panel);

/// So many panels of a figure stand side by side in that width.
[[nodiscard]] std::size_t printedColumns(std::size_t panels, double millimetres);

/// With lettered panels, no title, and a height that suits them, of at most a page's.
[[nodiscard]] SizedFigure forPrint(Figure figure, double millimetres);
/// The same on a grid of so many columns, whatever the figure's own layout.
[[nodiscard]] SizedFigure forPrint(Figure figure, double millimetres, std::size_t columns);

} // namespace spectau::ui
