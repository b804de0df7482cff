#include "ui/plot/render/figure_scene.h"

#include <algorithm>

namespace spectau::ui {
namespace {

/// The columns that give cards the most room without making them too narrow. If the cards fit no way, the most.
std::size_t columnsFor(const Figure& figure, QSizeF size)
{
    const auto most =
        std::clamp<std::size_t>(std::size_t(size.width() / (0.67 * figure.cardSize.width())), 1, figure.cards());
    std::size_t best = most;
    double bestScale = 0.7;
    for (std::size_t columns = 1; columns <= most; ++columns) {
        const double scale =
            std::min(size.width() / double(columns) / figure.cardSize.width(),
                     size.height() / double(divideUp(figure.cards(), columns)) / figure.cardSize.height());
        if (scale > bestScale) {
            bestScale = scale;
            best = columns;
        }
    }
    return best;
}

} // namespace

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

QSizeF FigureScene::naturalSize(const Figure& figure, double width)
{
    const auto most =
        std::clamp<std::size_t>(std::size_t(std::lround(width / figure.cardSize.width())), 1, figure.cards());
    const std::size_t rows = divideUp(figure.cards(), most);
    return {double(divideUp(figure.cards(), rows)) * figure.cardSize.width(), double(rows) * figure.cardSize.height()};
}

void FigureScene::arrange(QSizeF size, double resolution, const Plot* only)
{
    const std::size_t columns = columnsFor(m_figure, size);
    const auto rows = double(divideUp(m_figure.cards(), columns));
    const double leastHeight = m_figure.isForPrint ? 0
                               : rows > 1
                                   ? 0.72 * m_figure.cardSize.height()
                                   : std::min(220.0, m_figure.cardSize.height()) *
                                         (m_figure.panels.size() > 1 && m_figure.panels[1].area.y() > 0 ? 1 : 0.6);
    const double height =
        std::min(size.height() / rows, m_figure.cards() > 1 ? 1.3 * m_figure.cardSize.height() : HUGE_VAL);
    const QSizeF card(size.width() / double(columns), height >= leastHeight ? height : leastHeight / 0.8);
    const std::size_t inCard = m_plots.size() / m_figure.cards();
    for (std::size_t i = 0; i < m_plots.size(); ++i) {
        const std::size_t row = i / inCard / columns;
        const QRectF& area = m_figure.panels[i].area;
        const QRectF bounds((double(i / inCard % columns) + area.x()) * card.width(),
                            (double(row) + area.y()) * card.height(), area.width() * card.width(),
                            area.height() * card.height());
        m_plots[i]->place(!only ? bounds : only == m_plots[i].get() ? QRectF({}, size) : QRectF(), resolution);
    }
    m_scene.setSceneRect(0, 0, size.width(), only ? size.height() : std::floor(rows * card.height() + 0.01));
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
