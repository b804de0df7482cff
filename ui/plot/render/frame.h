#pragma once

#include "ui/plot/render/legend.h"
#include "ui/plot/render/margins.h"

#include <QMarginsF>

class QPainter;

namespace spectau::ui {

/// Where a figure puts one of its panels.
struct Placing {
    QRectF bounds;
    bool hidesColourBar = false;       ///< Another panel has the same one.
    QMarginsF insets = {};             ///< The least room around the plot, so that it lines up with its neighbours.
    std::optional<Legend> legend = {}; ///< In place of the panel's own choice.
};

/// All that surrounds a panel's data: title, legend, ticks, axis titles and colour bar.
///
/// Each gets room of its own, measured from the font, so nothing overlaps unless the user puts the legend on the data.
/// Qt Charts draws none of it, since it would take the text for HTML.
class Frame {
public:
    /// The panel, the series, the scales and the theme must outlive it.
    Frame(const Panel& panel, const std::vector<Series>& series, const Scale& x, const Scale& y, const Theme& theme,
          const Placing& placing);

    [[nodiscard]] const QRectF& plotArea() const { return m_area; }
    /// From the bounds to the plot, before a map is given its shape.
    [[nodiscard]] const QMarginsF& insets() const { return m_insets; }
    /// Those of a heat map: of its rows, and of its columns.
    [[nodiscard]] const std::vector<MarginArea>& margins() const { return m_margins; }
    /// Never Automatic.
    [[nodiscard]] Legend legendPlace() const { return m_legendPlace; }
    [[nodiscard]] const QRectF& legendBox() const { return m_legendBox; }
    /// The series whose entry in the legend is there.
    [[nodiscard]] std::optional<std::size_t> seriesAt(QPointF point) const;

    void drawGrid(QPainter& painter) const;
    void drawLabels(QPainter& painter) const;

private:
    /// The ticks of one axis, and the room for their labels.
    struct Labels {
        std::vector<Tick> ticks = {};
        QFont font = {};
        double angle = 0;
        double depth = 0;
    };

    [[nodiscard]] bool isBare() const { return m_panel.network || m_panel.isMap || !m_panel.facts.empty(); }
    [[nodiscard]] bool isHeatMap() const { return !m_margins.empty(); }
    [[nodiscard]] bool isLegendInside() const;
    [[nodiscard]] double widthOf(const Tick& tick, const QFont& font) const;
    [[nodiscard]] double widest(const Labels& labels) const;
    /// A smaller font if names are to stand so close.
    [[nodiscard]] QFont fontForPitch(double pitch) const;
    [[nodiscard]] Labels labelsAcross(double width) const;
    [[nodiscard]] Labels labelsUp(double height) const;
    /// A narrow heat map has its colour bar over the names of its rows, beside the tree of its columns.
    [[nodiscard]] bool isColourBarInCorner() const;
    [[nodiscard]] QRectF colourBar() const;
    /// What it takes right of the plot.
    [[nodiscard]] double colourBarWidth() const;
    [[nodiscard]] Legend automaticLegend(const std::vector<Series>& series);
    void arrange(const QMarginsF& least);
    void placeLegend(QSizeF size);

    /// On a pixel of the screen, so that a line there is sharp.
    [[nodiscard]] double snapped(double coordinate) const;
    [[nodiscard]] QPen axisPen() const;
    /// `anchor` is at the text's middle height, and at `align` of its width.
    void drawTick(QPainter& painter, const Tick& tick, const QFont& font, QPointF anchor, double align) const;
    /// Centred on a point, turned by `angle`, and made smaller or cut if it needs more than `room`.
    void drawAxisTitle(QPainter& painter, const QString& title, QPointF centre, double angle, double room) const;
    void drawTitle(QPainter& painter) const;
    void drawYAxis(QPainter& painter) const;
    void drawXAxis(QPainter& painter) const;
    void drawColourBar(QPainter& painter, const Image& image) const;
    void drawScaleBar(QPainter& painter, const Image& image) const;

    const Panel& m_panel;
    const Scale& m_x;
    const Scale& m_y;
    const Theme& m_theme;
    QRectF m_outer;
    QRectF m_bounds;
    bool m_hasColourBar;
    bool m_showsTitle;
    LegendBox m_legend;
    Legend m_legendPlace;
    QRectF m_legendBox;
    QRectF m_area;
    QMarginsF m_insets;
    Labels m_across;
    Labels m_up;
    std::vector<MarginArea> m_margins;
    double m_above = 0; ///< Between the plot and its title.
    double m_right = 0; ///< Between the plot and its colour bar, for the names of its rows.
};

} // namespace spectau::ui
