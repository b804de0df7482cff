#include "ui/plot/render/plot.h"

#include "ui/plot/model/figure_edits.h"
#include "ui/plot/render/cells.h"
#include "ui/plot/render/network_key.h"
#include "ui/plot/render/points.h"
#include "ui/plot/render/slope_guides.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

#include <algorithm>
#include <numeric>

namespace spectau::ui {
namespace {

using Style = Series::Style;

bool hasLine(const Series& series)
{
    return series.style == Style::Line || series.style == Style::LineAndPoints;
}

Scale scaleOf(const Panel& panel, const std::vector<Series>& all, Qt::Orientation orientation)
{
    const bool isX = orientation == Qt::Horizontal;
    const Axis& axis = isX ? panel.x : panel.y;
    if (panel.image)
        return {axis, {0.5, double(isX ? panel.image->columns : panel.image->rows) + 0.5}, false};
    if (axis.category)
        return {axis, {0.5, double(axis.categories) + 0.5}, false};

    Interval extent{HUGE_VAL, -HUGE_VAL};
    const auto include = [&](double value) {
        if (std::isfinite(value) && (value > 0 || !axis.isLog))
            extent = {std::min(extent.low, value), std::max(extent.high, value)};
    };
    bool padded = !isX;
    for (const Series& series : all) {
        const SeriesIndex::Extent& own = isX ? series.index->x : series.index->y;
        std::ranges::for_each(std::array{own.all.low, own.all.high, own.leastPositive}, include);
        for (const QPointF& point : series.outline)
            include(isX ? point.x() : point.y());
        if (series.style == (isX ? Style::HorizontalBars : Style::Bars)) {
            include(axis.isLog ? extent.low / 2 : 0);
        } else if (series.style == Style::Bars && !series.x.empty()) {
            const double half = series.x.size() > 1 ? (series.x[1] - series.x[0]) / 2 : 1;
            include(series.x.front() - half);
            include(series.x.back() + half);
        }
        padded |= series.style != Style::Line && series.style != Style::Band && series.style != Style::Bars;
    }
    for (const PlotNote& note : panel.notes)
        if (note.form == (isX ? PlotNote::Form::Vertical : PlotNote::Form::Horizontal))
            include(note.position);
    return {axis, axis.isLog ? Interval{std::log10(extent.low), std::log10(extent.high)} : extent, padded};
}

} // namespace

class Plot::Layer : public QGraphicsItem {
public:
    Layer(const Plot& plot, void (Plot::*draw)(QPainter&) const, double z)
        : QGraphicsItem(plot.m_chart.get()), m_plot(plot), m_draw(draw)
    {
        setZValue(z);
    }

    void cover(const QRectF& bounds)
    {
        prepareGeometryChange();
        m_bounds = bounds;
        update();
    }

    [[nodiscard]] QRectF boundingRect() const override { return m_bounds; }

    void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) override
    {
        painter->setRenderHint(QPainter::Antialiasing);
        (m_plot.*m_draw)(*painter);
    }

private:
    const Plot& m_plot;
    void (Plot::*m_draw)(QPainter&) const;
    QRectF m_bounds;
};

// Qt Charts puts its grid at a z of 3 or less, and its series at 4.
Plot::Plot(const Panel& panel, const Theme& theme, QGraphicsScene& scene)
    : m_panel(panel), m_theme(theme), m_x(scaleOf(panel, panel.series, Qt::Horizontal)),
      m_y(scaleOf(panel, panel.series, Qt::Vertical)), m_cells(panel.image ? coloursOf(*panel.image, theme) : nullptr),
      m_chart(std::make_unique<QChart>()), m_under(new Layer(*this, &Plot::paintUnder, 3.5)),
      m_over(new Layer(*this, &Plot::paintOver, 6))
{
    m_chart->setBackgroundVisible(false);
    m_chart->legend()->hide();
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
        auto* axis = new QValueAxis;
        axis->setVisible(false);
        m_chart->addAxis(axis, side);
        axis->setRange(0, 1);
    }
    m_chart->hide();
    scene.addItem(m_chart.get());
    gatherSeries();
}

Plot::~Plot() = default;

void Plot::gatherSeries()
{
    m_series = m_replacement.value_or(m_panel.series);
    for (const std::optional<Series>& added : {m_ofSelection, m_atCursor})
        if (added)
            addIndex(m_series.emplace_back(*added));
    if (m_frame)
        arrange();
}

void Plot::setCursorSeries(Series series)
{
    m_atCursor = std::move(series);
    gatherSeries();
}

void Plot::replaceSeries(std::vector<Series> series)
{
    std::ranges::for_each(series, addIndex);
    m_y = scaleOf(m_panel, series, Qt::Vertical);
    m_replacement = std::move(series);
    gatherSeries();
}

void Plot::setSelection(const Selection& selection)
{
    m_selection = selection;
    m_ofSelection.reset();
    if (m_panel.hooks.ofSelection && selection[Domain::Rows].count() > 0)
        m_ofSelection = m_panel.hooks.ofSelection(selection[Domain::Rows]);
    if (m_panel.hooks.seriesForSelection)
        return replaceSeries(selection[Domain::Rows].count() > 0
                                 ? m_panel.hooks.seriesForSelection(selection[Domain::Rows])
                                 : m_panel.series);
    gatherSeries();
}

void Plot::setHurried(bool isHurried)
{
    if (std::exchange(m_handling.isHurried, isHurried) && !isHurried && m_panel.network)
        m_over->update();
}

void Plot::hold(std::size_t vertex, QPointF place)
{
    m_handling.held = {vertex, place};
    m_over->update();
}

void Plot::holdNote(std::size_t note, QPointF shares)
{
    m_notes[note].shares = shares;
    m_over->update();
}

void Plot::zoomLike(const Plot& other)
{
    m_x.zoomLike(other.m_x);
    m_y.zoomLike(other.m_y);
}

void Plot::follow(const Plot& other, bool bothWays)
{
    m_x.follow(other.m_x);
    if (bothWays)
        m_y.follow(other.m_y);
    arrange();
}

Placing Plot::settled(Placing placing) const
{
    const Frame frame(m_panel, m_series, m_x, m_y, m_theme, placing);
    placing.insets = frame.insets();
    // A legend that has no entries yet may get one, for a selection.
    placing.legend = frame.legendPlace();
    return placing;
}

void Plot::place(const Placing& placing, double resolution)
{
    m_placing = placing;
    m_resolution = resolution;
    // What is cached is drawn once for each change, and not again for every move of the hover text over it.
    const bool isOnScreen = !m_chart->scene()->views().isEmpty();
    for (Layer* layer : {m_under, m_over})
        layer->setCacheMode(isOnScreen ? QGraphicsItem::DeviceCoordinateCache : QGraphicsItem::NoCache);
    arrange();
}

void Plot::showRegion(QRectF region)
{
    const Projection before = projection();
    if (m_panel.image && m_panel.image->hasSquareCells) {
        const QPointF centre = region.center();
        region.setSize(before.area.size().scaled(region.size(), Qt::KeepAspectRatioByExpanding));
        region.moveCenter(centre);
    }
    const QPointF from = before.sharesOf(region.bottomLeft());
    const QPointF to = before.sharesOf(region.topRight());
    m_x = m_shownX;
    m_y = m_shownY;
    m_x.show(from.x(), to.x());
    m_y.show(from.y(), to.y());
    arrange();
}

void Plot::fit()
{
    m_x.fit();
    m_y.fit();
    arrange();
}

void Plot::arrange()
{
    m_chart->setVisible(!bounds().isEmpty());
    m_frame.emplace(m_panel, m_series, m_x, m_y, m_theme, m_placing);
    if (m_panel.listsValues && !bounds().isEmpty())
        placeValues();
    m_shownX = m_x;
    m_shownY = m_y;
    if (m_panel.network)
        equalise(m_shownX, m_shownY, m_frame->plotArea().size());
    if (bounds().isEmpty())
        return;
    // The chart stays at the scene's origin, so that its coordinates are the scene's.
    m_chart->resize(bounds().right(), bounds().bottom());
    m_chart->setPlotArea(m_frame->plotArea());
    m_chart->layout()->activate();
    updateCurves();
    m_under->cover(bounds());
    m_over->cover(bounds());
}

void Plot::placeValues()
{
    ValueTable& table =
        m_values.emplace(m_series, Projection{m_x, m_y, m_frame->plotArea()}, m_theme, m_frame->legendBox());
    if (table.hasCorner())
        return;
    Placing narrower = m_placing;
    narrower.bounds.setRight(bounds().right() - table.box().width() - 6);
    narrower.legend.reset();
    m_frame.emplace(m_panel, m_series, m_x, m_y, m_theme, narrower);
    table.moveTo({narrower.bounds.right() + 2, m_frame->plotArea().top()});
}

std::vector<std::size_t> Plot::drawingOrder() const
{
    std::vector<std::size_t> order(m_series.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::size_t s) {
        return m_series[s].colour >= distinctColours && m_theme.colourOf(m_series[s]) == m_theme.series(Series::grey);
    });
    return order;
}

QList<QRectF> Plot::taken() const
{
    return {m_frame->legendBox(), m_values ? m_values->box() : QRectF()};
}

void Plot::updateCurves()
{
    const Projection now = projection();
    m_ownTraces.assign(m_series.size(), {});
    std::size_t used = 0;
    for (const std::size_t s : drawingOrder()) {
        Trace trace = hasLine(m_series[s]) ? traceOf(m_series[s], now) : Trace();
        const auto suitsChart = [](const QPolygonF& run) { return run.size() > 1 && run.size() < 1000; };
        if (trace.isDense || trace.runs.size() > 16 || !std::ranges::all_of(trace.runs, suitsChart)) {
            m_ownTraces[s] = std::move(trace);
            continue;
        }
        for (QPolygonF& run : trace.runs) {
            if (used == m_curves.size()) {
                m_chart->addSeries(m_curves.emplace_back(new QLineSeries));
                for (QAbstractAxis* axis : m_chart->axes())
                    m_curves.back()->attachAxis(axis);
            }
            for (QPointF& point : run)
                point = now.sharesOf(point);
            m_curves[used]->setPen(linePen(m_series[s], m_theme));
            m_curves[used++]->replace(run);
        }
    }
    for (std::size_t i = 0; i < m_curves.size(); ++i)
        m_curves[i]->setVisible(i < used);
}

void Plot::paintUnder(QPainter& painter) const
{
    const Projection now = projection();
    const Canvas canvas{painter, now, m_theme, m_resolution, m_selection};
    if (!m_panel.facts.empty())
        return drawFacts(canvas, m_panel.facts);
    if (m_panel.network)
        return;
    m_frame->drawGrid(painter);
    drawFailingSpans(canvas, m_panel.failing);
    drawSlopeGuides(canvas, m_panel, taken());
    if (m_panel.image)
        drawCells(canvas, *m_panel.image, *m_cells);
    for (const MarginArea& margin : m_frame->margins())
        margin.draw(canvas);
    if (const auto line = std::ranges::find_if(
            m_series, [](const Series& s) { return s.link && s.style == Style::Line && !s.isBundle; });
        line != m_series.end())
        drawSelectedSpans(canvas, *line);
    for (const Series& series : m_series) {
        if (series.style == Style::Band)
            drawBand(canvas, series);
        else if (series.style == Style::Bars || series.style == Style::HorizontalBars)
            drawBars(canvas, series);
        else if (series.style == Style::Boxes)
            drawBoxes(canvas, series);
        drawOutline(canvas, series);
    }
}

void Plot::paintOver(QPainter& painter) const
{
    const Projection now = projection();
    const Canvas canvas{painter, now, m_theme, m_resolution, m_selection};
    if (m_panel.network) {
        drawNetwork(canvas, *m_panel.network, m_series, m_handling, m_frame->legendBox());
        drawNetworkKey(canvas, *m_panel.network);
        drawNotes(canvas, m_notes, taken());
        return m_frame->drawLabels(painter);
    }
    for (const std::size_t s : drawingOrder()) {
        drawTrace(canvas, m_series[s], m_ownTraces[s]);
        if (m_series[s].style == Style::Points || m_series[s].style == Style::LineAndPoints) {
            drawPoints(canvas, m_series[s], m_series);
            drawUpperLimits(canvas, m_series[s]);
        }
    }
    drawPointLabels(canvas, m_series, m_panel.namesPoints, taken());
    drawNotes(canvas, m_notes, taken());
    if (m_values)
        m_values->draw(painter, m_theme);
    m_frame->drawLabels(painter);
}

std::optional<std::size_t> Plot::legendEntryAt(QPointF pixel) const
{
    const std::optional<std::size_t> series =
        bounds().isEmpty() || m_replacement ? std::nullopt : m_frame->seriesAt(pixel);
    return series && *series < m_panel.series.size() && canHide(m_panel.series[*series]) ? series : std::nullopt;
}

std::optional<std::size_t> Plot::noteAt(QPointF pixel) const
{
    for (std::size_t i = 0; i < m_notes.size() && !bounds().isEmpty(); ++i)
        if (m_notes[i].form == PlotNote::Form::Text && boxOf(m_notes[i], m_frame->plotArea(), m_theme).contains(pixel))
            return i;
    return std::nullopt;
}

const MarginArea* Plot::cuttableAt(QPointF pixel) const
{
    for (const MarginArea& margin : m_frame->margins())
        if (!bounds().isEmpty() && margin.offersCutAt(pixel, m_frame->plotArea()))
            return &margin;
    return nullptr;
}

std::optional<Probe> Plot::probe(QPointF pixel) const
{
    if (bounds().isEmpty() || !m_frame->plotArea().contains(pixel))
        return std::nullopt;
    if (m_panel.network)
        return probeNetwork(*m_panel.network, m_series, projection(), pixel);
    return m_panel.image ? probeImage(*m_panel.image, projection(), pixel) : probeSeries(m_series, projection(), pixel);
}

} // namespace spectau::ui
