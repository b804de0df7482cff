#pragma once

#include "ui/plot/render/frame.h"
#include "ui/plot/render/network.h"
#include "ui/plot/render/notes.h"
#include "ui/plot/render/probe.h"

#include <memory>

class QChart;
class QGraphicsScene;
class QLineSeries;

namespace spectau::ui {

/// One panel in a scene. This is the only class that uses Qt Charts.
///
/// The chart's own axes run from 0 to 1, and the Scales map data on to them, because Qt's axes fail at ranges of 1e-12
/// and less. Curves are the chart's series; the rest is drawn by two items, one under them and one over.
class Plot {
public:
    /// The panel's series need their index. The panel must outlive it, and it must not outlive the scene.
    Plot(const Panel& panel, const Theme& theme, QGraphicsScene& scene);
    Plot(const Plot&) = delete;
    Plot& operator=(const Plot&) = delete;
    ~Plot();

    [[nodiscard]] const Panel& panel() const { return m_panel; }
    [[nodiscard]] const QRectF& bounds() const { return m_placing.bounds; }
    [[nodiscard]] Projection projection() const { return {m_shownX, m_shownY, m_frame->plotArea()}; }
    /// What has been asked for. A network shows more of one of the two.
    [[nodiscard]] const Scale& scale(Qt::Orientation axis) const { return axis == Qt::Horizontal ? m_x : m_y; }

    /// With the insets that it needs there, and the place that its legend finds. Zooming then moves neither.
    [[nodiscard]] Placing settled(Placing placing) const;
    /// Empty bounds hide it. `resolution` is the device pixels in one of the scene's.
    void place(const Placing& placing, double resolution);

    /// Fills the plot with what is now in this rectangle of the scene, which may reach beyond it.
    void showRegion(QRectF region);
    void fit();

    void zoomLike(const Plot& other);
    void follow(const Plot& other, bool bothWays);
    /// Adds one series to the panel's own, in place of the one added before.
    void setCursorSeries(Series series);
    /// Shows these in place of the panel's own, and fits the y axis to them.
    void replaceSeries(std::vector<Series> series);
    void setSelection(const Selection& selection);
    /// For a network.
    void setHurried(bool isHurried);
    void hold(std::size_t vertex, QPointF place);
    /// Shows one of the panel's notes of text elsewhere, while it is dragged.
    void holdNote(std::size_t note, QPointF shares);

    [[nodiscard]] std::optional<Probe> probe(QPointF pixel) const;
    /// The panel's series whose entry in the legend is there, and its note of text there.
    [[nodiscard]] std::optional<std::size_t> legendEntryAt(QPointF pixel) const;
    [[nodiscard]] std::optional<std::size_t> noteAt(QPointF pixel) const;
    /// The margin with a tree there whose cut can be dragged, or null. It is valid until the plot next changes.
    [[nodiscard]] const MarginArea* cuttableAt(QPointF pixel) const;

private:
    class Layer;

    void gatherSeries();
    void arrange();
    /// A table of values that finds no free corner narrows the plot, and stands beside it.
    void placeValues();
    void updateCurves();
    /// Grey series first, so that they cover none that has a colour.
    [[nodiscard]] std::vector<std::size_t> drawingOrder() const;
    /// What the legend and the table of values cover.
    [[nodiscard]] QList<QRectF> taken() const;
    void paintUnder(QPainter& painter) const;
    void paintOver(QPainter& painter) const;

    const Panel& m_panel;
    Theme m_theme;
    Scale m_x;
    Scale m_y;
    Scale m_shownX = m_x;
    Scale m_shownY = m_y;
    Handling m_handling;
    std::shared_ptr<const CellColours> m_cells;
    Selection m_selection;
    std::optional<Series> m_ofSelection;
    std::optional<Series> m_atCursor;
    std::optional<std::vector<Series>> m_replacement;
    std::vector<Series> m_series;   ///< The panel's, and those two.
    std::vector<Trace> m_ownTraces; ///< For each series, what the chart's curves do not draw.
    std::vector<PlotNote> m_notes = m_panel.notes;
    Placing m_placing;
    double m_resolution = 1;
    std::optional<Frame> m_frame;
    std::optional<ValueTable> m_values;
    std::unique_ptr<QChart> m_chart;
    std::vector<QLineSeries*> m_curves;
    Layer* m_under;
    Layer* m_over;
};

} // namespace spectau::ui
