#pragma once

#include "ui/plot/figure_scene.h"

#include <QElapsedTimer>
#include <QGraphicsView>

namespace spectau::ui {

/// A figure to explore. The wheel zooms, a drag pans or frames a region, a double click fits, and hovering gives
/// values. By keyboard: arrows pan, + and - zoom, Home fits, and Page Up and Page Down pick the panel.
class FigureView : public QGraphicsView {
    Q_OBJECT

public:
    enum class Tool : std::uint8_t { Pan, Zoom };

    explicit FigureView(QWidget* parent = nullptr);
    ~FigureView() override;

    void setFigure(const Figure& figure, const Theme& theme);
    void setTheme(const Theme& theme);
    void setTool(Tool tool);
    void fit();

    /// Lets the panel that was last pointed at fill the view, or brings back the others.
    void setMaximised(bool maximised);

    [[nodiscard]] Figure asShown() const { return m_scene->asShown(); }
    [[nodiscard]] const std::vector<std::unique_ptr<Plot>>& plots() const { return m_scene->plots(); }
    [[nodiscard]] QStringList hoverText() const { return m_probe ? m_probe->lines : QStringList(); }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;

private:
    [[nodiscard]] Plot* plotAt(QPointF point) const;
    [[nodiscard]] Plot& current() const { return *plots()[m_current]; }
    void arrange();
    void zoom(Plot& plot, QPointF centre, double factorX, double factorY);
    void hover(std::optional<QPointF> point);
    void drawProbe(QPainter& painter) const;

    std::unique_ptr<FigureScene> m_scene;
    Theme m_theme = Theme::light();
    Tool m_tool = Tool::Pan;
    std::size_t m_current = 0;
    bool m_isMaximised = false;
    bool m_showsCurrent = false;
    std::optional<QPointF> m_dragFrom;
    std::optional<QRectF> m_band;
    std::optional<Probe> m_probe;
    QElapsedTimer m_sinceScroll;
};

} // namespace spectau::ui
