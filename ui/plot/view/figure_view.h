#pragma once

#include "ui/plot/render/figure_scene.h"

#include <QElapsedTimer>
#include <QGraphicsView>
#include <QTimer>

namespace spectau::ui {

/// A figure to explore. The wheel zooms, a drag does what the tool says, Shift-drag selects, a double click fits, and
/// hovering gives values. By keyboard: arrows pan, + and - zoom, Home fits, Space selects what is in view, and Page Up
/// and Page Down pick the panel.
class FigureView : public QGraphicsView {
    Q_OBJECT

public:
    enum class Tool : std::uint8_t { Pan, Zoom, Box, Lasso };

    explicit FigureView(QWidget* parent = nullptr);
    ~FigureView() override;

    void setFigure(const Figure& figure, const Theme& theme);
    /// The same figure with other edits. Its zoom stays, but for an axis whose scale or limits have changed.
    void restyle(const Figure& figure, const Theme& theme);
    void setTheme(const Theme& theme);
    void setTool(Tool tool) { m_tool = tool; }
    void setSelection(const Selection& selection);
    void fit();
    /// Lets the current panel fill the view, or brings back the others.
    void setMaximised(bool maximised);
    void setCurrentPanel(std::size_t panel);
    /// Zooms the first panel so that this row of its image, from 0, has its name shown.
    void showRow(std::size_t row);
    /// Pans the first panel to a place in the data's coordinates, unless that is in view.
    void bringIntoView(QPointF place);

    [[nodiscard]] const Figure& figure() const { return m_scene->figure(); }
    [[nodiscard]] Figure asShown(bool withHidden = false) const { return m_scene->asShown(withHidden); }
    [[nodiscard]] const std::vector<std::unique_ptr<Plot>>& plots() const { return m_scene->plots(); }
    /// The one that was last clicked.
    [[nodiscard]] std::size_t currentPanel() const { return m_current; }
    /// Where a point of the screen lies in the current panel's plot, as shares from its bottom left.
    [[nodiscard]] QPointF sharesAt(QPoint globalPlace) const;
    [[nodiscard]] QStringList hoverText() const { return m_probe ? m_probe->lines : QStringList(); }

signals:
    /// The user has picked these. The view shows them only when it is told to.
    void selected(const spectau::ui::Selection& selection);
    /// A drag that was to select was in a panel that stands for no rows or columns.
    void nothingToSelect();
    void panelChosen(std::size_t panel);
    /// By a drag across a panel that sets the figure's view.
    void viewChanged(const spectau::Settings& changes);
    /// By a drag on a tree.
    void cutRequested(std::size_t clusters);
    void copyRequested(std::size_t panel);
    /// These three are of the current panel.
    void legendClicked(std::size_t series);
    void noteChosen(std::size_t note);
    void noteMoved(std::size_t note, QPointF shares);
    /// `probe` is the point of the current panel that was under the pointer.
    void menuRequested(QPoint globalPlace, const std::optional<spectau::ui::Probe>& probe);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;

private:
    struct Drag {
        Tool tool;
        QPolygonF path; ///< For a pan, just the last place.
        bool hasMoved = false;
        std::optional<std::size_t> vertex = {}; ///< A pan that began on a vertex moves that.
        std::optional<std::size_t> note = {};   ///< So does one on a note of text; `path` then has the grip on it.

        [[nodiscard]] QPolygonF outline() const;
    };

    [[nodiscard]] Plot* plotAt(QPointF point) const;
    [[nodiscard]] Plot& current() const { return *plots()[m_current]; }
    void replaceScene(const Figure& figure, const Theme& theme, bool keepsZoom);
    bool choosePanelAt(QPointF point);
    void arrange();
    /// Shows a region of the scene in the plot, or with none all its data.
    void moveTo(Plot& plot, std::optional<QRectF> region);
    void zoom(Plot& plot, QPointF centre, double factorX, double factorY);
    void select(const QPolygonF& outline, Qt::KeyboardModifiers modifiers);
    void hover(std::optional<QPointF> point);
    /// Until the hand has rested for a moment, drawings leave out detail.
    void hurry();
    void pan(Drag& drag, QPointF point);
    [[nodiscard]] QPointF placeAt(QPointF point) const;
    void drawProbe(QPainter& painter) const;
    void drawTag(QPainter& painter, const QRectF& box, const QString& text) const;
    /// Empty if its panel has nothing to copy.
    [[nodiscard]] static QRectF copyButtonOf(const Plot& plot);

    std::unique_ptr<FigureScene> m_scene;
    Theme m_theme = Theme::light();
    Tool m_tool = Tool::Pan;
    Selection m_selection;
    std::size_t m_current = 0;
    bool m_isMaximised = false;
    bool m_showsCurrent = false;
    std::optional<Drag> m_drag;
    std::optional<MarginArea> m_cutting; ///< Whose cut is being dragged.
    std::optional<Cut> m_cut;
    std::optional<Probe> m_probe;
    QElapsedTimer m_sinceScroll;
    QTimer m_rest;
};

} // namespace spectau::ui
