#pragma once

#include "ui/plot/colours.h"
#include "ui/plot/scale.h"

class QPainter;

namespace spectau::ui {

/// All that surrounds a panel's data: title, legend, ticks, axis titles and colour bar.
///
/// Each gets room of its own, measured from the font, so nothing overlaps and the legend never covers data. Text is
/// drawn as plain text; Qt Charts would take it for HTML.
class Frame {
public:
    /// The panel, the series and the scales must outlive it.
    Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y, const QRectF& bounds);

    [[nodiscard]] const QRectF& plotArea() const { return m_area; }

    void drawGrid(QPainter& painter, const Theme& theme) const;
    void drawLabels(QPainter& painter, const Theme& theme) const;

private:
    struct LegendEntry {
        QString text;
        const Series* series; ///< Null for a category of an image.
        int colour;
        QPointF place; ///< From the top left of the legend.
    };

    [[nodiscard]] bool isBare() const;
    [[nodiscard]] bool hasColourBar() const;
    [[nodiscard]] double arrangeLegend(const std::vector<Series>& series, double width);
    [[nodiscard]] double arrangeXTicks(double width);
    [[nodiscard]] double arrangeYTicks(double height);
    void keepCellsSquare();

    void drawLegend(QPainter& painter, const Theme& theme) const;
    void drawAxes(QPainter& painter, const Theme& theme) const;
    void drawXLabels(QPainter& painter, const Theme& theme) const;
    void drawColourBar(QPainter& painter, const Theme& theme) const;

    const Panel& m_panel;
    const Scale& m_x;
    const Scale& m_y;
    QRectF m_bounds;
    QRectF m_area;
    Axis m_barAxis;
    std::vector<Tick> m_xTicks;
    std::vector<Tick> m_yTicks;
    std::vector<LegendEntry> m_legend;
    double m_legendHeight = 0;
    double m_xLabelHeight = 0;
    double m_yLabelWidth = 0;
    bool m_isSlanted = false;
};

} // namespace spectau::ui
