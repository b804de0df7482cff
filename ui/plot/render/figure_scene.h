#pragma once

#include "ui/plot/render/plot.h"

#include <QGraphicsScene>

namespace spectau::ui {

/// A figure's plots, laid out. The window shows one of these, and an export renders one.
class FigureScene {
public:
    FigureScene(Figure figure, Theme theme);

    [[nodiscard]] const Figure& figure() const { return m_figure; }
    [[nodiscard]] QGraphicsScene& scene() { return m_scene; }
    [[nodiscard]] const std::vector<std::unique_ptr<Plot>>& plots() const { return m_plots; }

    /// Fills the size, and on the screen grows downwards if the cards need more. With `only`, that plot fills it alone.
    void arrange(QSizeF size, double resolution, const Plot* only = nullptr);

    /// The figure with each axis fixed at what is now in view. A maximised panel is alone in it, unless
    /// `withHidden`.
    [[nodiscard]] Figure asShown(bool withHidden) const;

private:
    Figure m_figure;
    QGraphicsScene m_scene;
    std::vector<std::unique_ptr<Plot>> m_plots;
};

} // namespace spectau::ui
