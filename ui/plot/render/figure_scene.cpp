#include "ui/plot/render/figure_scene.h"

#include "ui/plot/render/layout.h"

#include <algorithm>

namespace spectau::ui {

FigureScene::FigureScene(Figure figure, Theme theme) : m_figure(std::move(figure))
{
    theme.family = m_figure.font;
    theme.hasOneTextSize = m_figure.isForPrint;
    for (Panel& panel : m_figure.panels)
        std::ranges::for_each(panel.series, addIndex);
    m_scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    for (const Panel& panel : m_figure.panels)
        m_plots.push_back(std::make_unique<Plot>(panel, theme, m_scene));
}

void FigureScene::arrange(QSizeF size, double resolution, const Plot* only)
{
    Layout layout = layoutOf(m_figure, size, !m_scene.views().isEmpty());
    for (std::size_t i = 0; i < m_plots.size(); ++i) {
        Placing& placing = layout.placings[i];
        if (only)
            placing = {only == m_plots[i].get() ? QRectF({}, size) : QRectF()};
        placing = m_plots[i]->settled(placing);
    }
    align(layout.placings, m_figure.panels);
    for (std::size_t i = 0; i < m_plots.size(); ++i)
        m_plots[i]->place(layout.placings[i], resolution);
    m_scene.setSceneRect(0, 0, size.width(), only ? size.height() : layout.height);
}

Figure FigureScene::asShown(bool withHidden) const
{
    Figure shown = m_figure;
    shown.panels.clear();
    const auto rangeOf = [](const Scale& scale) {
        const Interval own = scale.range();
        return scale.axis().isLog ? Interval{std::pow(10.0, own.low), std::pow(10.0, own.high)} : own;
    };
    for (const auto& plot : m_plots) {
        if (plot->bounds().isEmpty() && !withHidden)
            continue;
        Panel& panel = shown.panels.emplace_back(plot->panel());
        panel.x.range = rangeOf(plot->scale(Qt::Horizontal));
        panel.y.range = rangeOf(plot->scale(Qt::Vertical));
        panel.x.least = panel.x.most = panel.y.least = panel.y.most = std::nullopt;
    }
    if (shown.panels.size() < m_plots.size()) {
        shown.panels[0].area = {0, 0, 1, 1};
        shown.cardSize = Figure().cardSize;
        shown.panelsInCard = 0;
    }
    return shown;
}

} // namespace spectau::ui
