#pragma once

#include "ui/plot/render/margins.h"

class QPainter;

namespace spectau::ui {

/// All that surrounds a panel's data: title, legend, ticks, axis titles and colour bar.
///
/// Each gets room of its own, measured from the font, so nothing overlaps unless the user puts the legend inside. Text
/// is drawn as plain text; Qt Charts would take it for HTML.
class Frame {
public:
    /// The panel, the series, the scales and the theme must outlive it.
    Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y, const Theme& theme,
          const QRectF& bounds);

    [[nodiscard]] const QRectF& plotArea() const { return m_area; }
    /// Those of a heat map: of its rows, and of its columns.
    [[nodiscard]] const std::vector<MarginArea>& margins() const { return m_margins; }

    void drawGrid(QPainter& painter) const;
    void drawLabels(QPainter& painter) const;

private:
    struct LegendEntry {
        QString text;
        const Series* series; ///< Null for a category of an image.
        QColor colour;        ///< Invalid for a heading.
        QPointF place;        ///< From the top left of the legend.
    };

    [[nodiscard]] bool isBare() const;
    [[nodiscard]] QFont tickFont() const { return m_theme.font(11); }
    [[nodiscard]] double widthOf(const Tick& tick) const;
    [[nodiscard]] double widest(const std::vector<Tick>& ticks) const;
    void elide(std::vector<Tick>& ticks, double width) const;
    /// `anchor` is at the text's middle height, and at `align` of its width.
    void drawTick(QPainter& painter, const Tick& tick, QPointF anchor, double align) const;
    /// Centred on a point, turned by `angle`, and made smaller or cut if it needs more than `room`.
    void drawAxisTitle(QPainter& painter, const QString& title, QPointF centre, double angle, double room) const;
    void drawTitle(QPainter& painter) const;
    [[nodiscard]] double arrangeLegend(const std::vector<Series>& series, double width);
    [[nodiscard]] double arrangeXTicks(double width);
    [[nodiscard]] double arrangeYTicks(double height);
    void keepCellsSquare();

    void drawLegend(QPainter& painter) const;
    void drawAxes(QPainter& painter) const;
    void drawXLabels(QPainter& painter) const;
    void drawColourBar(QPainter& painter) const;

    const Panel& m_panel;
    const Scale& m_x;
    const Scale& m_y;
    const Theme& m_theme;
    QRectF m_bounds;
    QRectF m_area;
    Axis m_barAxis;
    std::vector<Tick> m_xTicks;
    std::vector<Tick> m_yTicks;
    std::vector<LegendEntry> m_legend;
    std::vector<MarginArea> m_margins;
    double m_above = 0; ///< The depth of the margin above the plot.
    double m_right = 0; ///< Between the plot and its colour bar, for the names of its rows.
    double m_legendHeight = 0;
    double m_xLabelHeight = 0;
    double m_yLabelWidth = 0;
    bool m_isSlanted = false;
};

} // namespace spectau::ui
