#pragma once

#include "ui/plot/figure.h"

#include <QFont>
#include <QImage>

namespace spectau::ui {

/// The colours of plots, and of the window around them.
struct Theme {
    bool isDark;
    QColor panel, plot, text, muted, accent, grid, border;

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();

    /// The first six are Okabe and Ito's, which stay distinct in colour blindness. Past twelve they are grey.
    [[nodiscard]] QColor series(int index) const;
};

inline constexpr int distinctColours = 12;

/// Viridis for magnitudes, blue-white-orange for signed values. `share` runs from 0 to 1.
[[nodiscard]] QRgb scaleColour(Image::Colours colours, double share);

/// One pixel for each cell.
[[nodiscard]] QImage coloured(const Image& image, const Theme& theme);

/// It has the metrics of Arial and Helvetica, so exported text fits wherever it is opened.
[[nodiscard]] QFont plotFont(int pixelSize = 12, bool bold = false);

} // namespace spectau::ui
