#pragma once

#include "ui/plot/model/figure.h"

#include <QFont>

namespace spectau::ui {

/// The colours of plots, and of the window around them.
struct Theme {
    bool isDark;
    QColor panel, plot, text, muted, accent, grid, border;
    QString family = {}; ///< Of the text in plots; by default that of plotFont().
    bool hasOneTextSize = false;
    bool isPaper = false; ///< Of an export, which has nothing that is only there to be clicked.

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();
    /// For exports: black text and axes on white.
    [[nodiscard]] static Theme paper();

    /// The first six are Okabe and Ito's, which stay distinct in colour blindness. Past twelve they are grey.
    [[nodiscard]] QColor series(int index) const;
    [[nodiscard]] QColor colourOf(const Series& each) const
    {
        return each.look.colour.isValid() ? each.look.colour : each.tint.isValid() ? each.tint : series(each.colour);
    }
    [[nodiscard]] QFont font(int pixelSize = 12, bool bold = false) const;
};

inline constexpr int distinctColours = 12;
inline constexpr int inkColour = 11; ///< That of text, for a series that must not be taken for a group.

/// `share` runs from 0 to 1.
[[nodiscard]] QRgb scaleColour(ColourMap map, double share);

/// The colour at a share of the way through a scale's range.
[[nodiscard]] QRgb scaleColour(const ColourScale& scale, double share);

/// Whether a range reaches far enough on both sides of 0 for a diverging map to suit it.
[[nodiscard]] bool isSigned(Interval range);

/// It has the metrics of Arial and Helvetica, so exported text fits wherever it is opened.
[[nodiscard]] QFont plotFont(int pixelSize = 12, bool bold = false);

} // namespace spectau::ui
