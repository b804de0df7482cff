#include "ui/plot/view/figure_view.h"

#include "base/text.h"
#include "ui/plot/model/typeset.h"
#include "ui/plot/render/marks.h"
#include "ui/plot/view/picking.h"

#include <QKeyEvent>
#include <QScrollBar>

#include <algorithm>

namespace spectau::ui {

FigureView::FigureView(QWidget* parent) : QGraphicsView(parent)
{
    setFrameShape(QFrame::NoFrame);
    setRenderHint(QPainter::Antialiasing);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate);
    setInteractive(false);
    setAcceptDrops(false); // A dropped file is the window's.
    viewport()->setAcceptDrops(false);
    viewport()->setMouseTracking(true);
    setMinimumSize(280, 130);
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, [this] {
        for (const auto& plot : plots())
            plot->setHurried(false);
    });
}

FigureView::~FigureView()
{
    setScene(nullptr);
}

void FigureView::replaceScene(const Figure& figure, const Theme& theme, bool keepsZoom)
{
    auto next = std::make_unique<FigureScene>(figure, theme);
    for (std::size_t i = 0; i < next->plots().size(); ++i) {
        next->plots()[i]->setSelection(m_selection);
        if (keepsZoom)
            next->plots()[i]->zoomLike(*plots()[i]);
    }
    const int scrolled = keepsZoom ? verticalScrollBar()->value() : 0;
    setScene(&next->scene());
    m_scene = std::move(next);
    m_theme = theme;
    m_current = keepsZoom ? m_current : 0;
    m_probe.reset();
    if (!keepsZoom || !current().panel().network)
        m_drag.reset();
    m_cutting.reset();
    m_cut.reset();
    setAccessibleName(plainText(m_scene->figure().title));
    setBackgroundBrush(theme.plot);
    setTransform(QTransform::fromScale(m_scene->figure().textScale, m_scene->figure().textScale));
    arrange();
    verticalScrollBar()->setValue(scrolled);
}

void FigureView::setFigure(const Figure& figure, const Theme& theme)
{
    replaceScene(figure, theme, false);
}

void FigureView::restyle(const Figure& figure, const Theme& theme)
{
    replaceScene(figure, theme, m_scene && figure.panels.size() == plots().size());
}

void FigureView::setTheme(const Theme& theme)
{
    if (m_scene && theme.isDark != m_theme.isDark)
        restyle(m_scene->figure(), theme);
}

void FigureView::setSelection(const Selection& selection)
{
    m_selection = selection;
    for (std::size_t i = 0; m_scene && i < plots().size(); ++i)
        plots()[i]->setSelection(selection);
}

void FigureView::setCurrentPanel(std::size_t panel)
{
    m_current = std::min(panel, plots().size() - 1);
    if (m_isMaximised)
        arrange();
    ensureVisible(current().bounds(), 0, 0);
    viewport()->update();
}

void FigureView::showRow(std::size_t row)
{
    Plot& plot = *plots().front();
    plot.fit();
    const Projection whole = plot.projection();
    const double height = whole.area.height();
    const double shown = std::min(height, height / 15 * (whole.ownToY(2) - whole.ownToY(1)));
    const double top =
        std::clamp(whole.ownToY(double(row + 1)) - shown / 2, whole.area.top(), whole.area.bottom() - shown);
    plot.showRegion({whole.area.left(), top, whole.area.width(), shown});
}

void FigureView::bringIntoView(QPointF place)
{
    Plot& plot = *plots().front();
    const QRectF area = plot.projection().area;
    if (const QPointF at = plot.projection().at(place.x(), place.y()); !area.contains(at))
        plot.showRegion(area.translated(at - area.center()));
}

QRectF FigureView::copyButtonOf(const Plot& plot)
{
    return plot.panel().hooks.memberNames && !plot.bounds().isEmpty()
               ? QRectF(plot.bounds().right() - 76, plot.bounds().top() + 5, 60, 18)
               : QRectF();
}

void FigureView::fit()
{
    for (const auto& plot : plots())
        plot->fit();
}

void FigureView::setMaximised(bool maximised)
{
    m_isMaximised = maximised;
    arrange();
}

void FigureView::arrange()
{
    if (!m_scene)
        return;
    // The scroll bar is decided here, from the full size. Left to itself it would come and go as the width changes.
    const Plot* only = m_isMaximised ? &current() : nullptr;
    const double scale = figure().textScale;
    m_scene->arrange(QSizeF(size()) / scale, devicePixelRatioF() * scale, only);
    const bool scrolls = m_scene->scene().height() * scale > height() + 0.5;
    if (scrolls)
        m_scene->arrange(QSizeF(width() - verticalScrollBar()->sizeHint().width(), height()) / scale,
                         devicePixelRatioF() * scale, only);
    setVerticalScrollBarPolicy(scrolls ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
}

void FigureView::resizeEvent(QResizeEvent* event)
{
    QGraphicsView::resizeEvent(event);
    arrange();
}

Plot* FigureView::plotAt(QPointF point) const
{
    for (const auto& plot : plots())
        if (!plot->bounds().isEmpty() && plot->projection().area.contains(point))
            return plot.get();
    return nullptr;
}

void FigureView::hurry()
{
    for (const auto& plot : plots())
        plot->setHurried(true);
    m_rest.start(250);
}

void FigureView::moveTo(Plot& plot, std::optional<QRectF> region)
{
    hurry();
    if (region)
        plot.showRegion(*region);
    else
        plot.fit();
    for (const auto& other : plots())
        if (other.get() != &plot &&
            (figure().sharesX || (figure().linksMaps && plot.panel().image && other->panel().image)))
            other->follow(plot, figure().linksMaps);
}

void FigureView::zoom(Plot& plot, QPointF centre, double factorX, double factorY)
{
    const QRectF area = plot.projection().area;
    const QPointF corner = area.topLeft() - centre;
    moveTo(plot, QRectF{centre + QPointF(corner.x() * factorX, corner.y() * factorY),
                        QSizeF(area.width() * factorX, area.height() * factorY)});
}

void FigureView::wheelEvent(QWheelEvent* event)
{
    const QPointF point = mapToScene(event->position().toPoint());
    Plot* plot = plotAt(point);
    // A turn of the wheel that began by scrolling goes on scrolling, whatever plot slides under the pointer.
    if (!plot || (m_sinceScroll.isValid() && m_sinceScroll.elapsed() < 700)) {
        if (verticalScrollBar()->isVisible())
            m_sinceScroll.start();
        return QGraphicsView::wheelEvent(event);
    }
    const double factor = std::pow(0.8, (event->angleDelta().y() + event->angleDelta().x()) / 120.0);
    zoom(*plot, point, event->modifiers() & Qt::ShiftModifier ? 1 : factor,
         event->modifiers() & Qt::ControlModifier ? 1 : factor);
    hover(point);
    event->accept();
}

bool FigureView::choosePanelAt(QPointF point)
{
    const auto found = std::ranges::find_if(plots(), [&](const auto& plot) { return plot->bounds().contains(point); });
    if (found == plots().end())
        return false;
    m_current = std::size_t(found - plots().begin());
    m_showsCurrent = false;
    emit panelChosen(m_current);
    return true;
}

QPolygonF FigureView::Drag::outline() const
{
    return tool == Tool::Lasso ? path : QPolygonF(QRectF(path.front(), path.back()).normalized());
}

void FigureView::mousePressEvent(QMouseEvent* event)
{
    const QPointF point = mapToScene(event->pos());
    if (event->button() != Qt::LeftButton || !choosePanelAt(point))
        return;
    if (copyButtonOf(current()).contains(point))
        return emit copyRequested(m_current);
    if (const std::optional<std::size_t> series = current().legendEntryAt(point))
        return emit legendClicked(*series);
    if (const std::optional<std::size_t> note = current().noteAt(point)) {
        const QPointF grip = current().projection().sharesOf(point) - current().panel().notes[*note].shares;
        m_drag = {.tool = Tool::Pan, .path = QList{grip}, .note = note};
        return;
    }
    if (const MarginArea* margin = current().cuttableAt(point)) {
        m_cutting.emplace(*margin);
        return mouseMoveEvent(event);
    }
    // A selection may start in the margin, so that it can take in the points at the very edge.
    const Tool tool =
        current().panel().hooks.onSpan || ((event->modifiers() & Qt::ShiftModifier) && m_tool != Tool::Lasso)
            ? Tool::Box
            : m_tool;
    if (tool == Tool::Pan && !plotAt(point))
        return;
    m_drag = {tool, QList{point}};
    if (const std::optional<Network>& network = current().panel().network; network && network->hooks.pinAt)
        m_drag->vertex = vertexAt(*network, current().projection(), point, network->x.size() < 1000 ? 3 : 0);
    hover(std::nullopt);
    viewport()->setCursor(tool == Tool::Pan ? Qt::ClosedHandCursor : Qt::CrossCursor);
}

QPointF FigureView::placeAt(QPointF point) const
{
    const Projection now = current().projection();
    return {now.x.ownAt(now.sharesOf(point).x()), now.y.ownAt(now.sharesOf(point).y())};
}

void FigureView::pan(Drag& drag, QPointF point)
{
    if (drag.note) {
        drag.hasMoved = true;
        return current().holdNote(*drag.note, current().projection().sharesOf(point) - drag.path[0]);
    }
    drag.hasMoved |= !current().panel().network || (point - drag.path[0]).manhattanLength() > 3;
    if (!drag.hasMoved)
        return;
    if (!drag.vertex)
        return moveTo(current(), current().projection().area.translated(std::exchange(drag.path[0], point) - point));
    hurry();
    current().hold(*drag.vertex, placeAt(point));
}

void FigureView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = mapToScene(event->pos());
    if (m_cutting) {
        m_cut = m_cutting->cutAt(point, current().projection().area);
        return viewport()->update();
    }
    if (!m_drag)
        return hover(point);
    if (m_drag->tool == Tool::Pan)
        return pan(*m_drag, point);
    m_drag->path << point;
    viewport()->update();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event)
{
    m_cutting.reset();
    if (const std::optional<Cut> cut = std::exchange(m_cut, std::nullopt))
        emit cutRequested(cut->clusters);
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (drag && drag->note) {
        if (drag->hasMoved)
            emit noteMoved(*drag->note, current().projection().sharesOf(mapToScene(event->pos())) - drag->path[0]);
        else
            emit noteChosen(*drag->note);
    } else if (drag && drag->tool == Tool::Zoom) {
        if (const QRectF box = drag->outline().boundingRect() & current().projection().area;
            box.width() > 4 && box.height() > 4)
            moveTo(current(), box);
    } else if (drag && drag->tool != Tool::Pan) {
        select(drag->outline(), event->modifiers());
    } else if (const std::optional<Network>& network = current().panel().network; drag && network) {
        if (!drag->hasMoved)
            select(drag->outline(), event->modifiers());
        else if (drag->vertex)
            emit viewChanged(network->hooks.pinAt(*drag->vertex, placeAt(mapToScene(event->pos()))));
    }
    hover(mapToScene(event->pos()));
}

void FigureView::select(const QPolygonF& outline, Qt::KeyboardModifiers modifiers)
{
    const ui::Panel& panel = current().panel();
    const QRectF box = outline.boundingRect();
    const bool isClick = box.width() < 3 && box.height() < 3;
    if (panel.hooks.onSpan && !isClick)
        return emit viewChanged(panel.hooks.onSpan({placeAt(box.topLeft()).x(), placeAt(box.topRight()).x()}));
    if (!isLinked(panel)) {
        if (!isClick)
            emit nothingToSelect();
        return;
    }
    Selection picked;
    if (!isClick) {
        // A drag straight along a line is a span, though its box has no height.
        picked = pickWithin(panel, current().projection(),
                            std::min(box.width(), box.height()) < 1 ? QPolygonF(box.adjusted(-0.5, -0.5, 0.5, 0.5))
                                                                    : outline);
    } else if (const auto probe = current().probe(box.center());
               probe && (probe->cell || panel.network || QLineF(probe->at, box.center()).length() < 12)) {
        picked = pickAt(panel, *probe);
    }
    emit selected(modifiers & Qt::ControlModifier ? m_selection.unitedWith(picked) : picked);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event)
{
    const QPointF point = mapToScene(event->pos());
    const bool isOnPanel = event->reason() == QContextMenuEvent::Mouse && choosePanelAt(point);
    // The bars and the names beside a heat map stand for its rows.
    const QRectF area = current().projection().area;
    const std::optional<Image>& image = current().panel().image;
    const QPointF meant(image && image->margins ? std::clamp(point.x(), area.left() + 1, area.right() - 1) : point.x(),
                        point.y());
    emit menuRequested(event->globalPos(), isOnPanel ? current().probe(meant) : std::nullopt);
}

QPointF FigureView::sharesAt(QPoint globalPlace) const
{
    return current().projection().sharesOf(mapToScene(viewport()->mapFromGlobal(globalPlace)));
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (current().legendEntryAt(mapToScene(event->pos())))
        return mousePressEvent(event);
    moveTo(current(), std::nullopt);
    hover(std::nullopt);
}

void FigureView::keyPressEvent(QKeyEvent* event)
{
    const QRectF area = current().projection().area;
    const auto shift = [&](double x, double y) {
        moveTo(current(), area.translated(x * area.width() / 10, y * area.height() / 10));
    };
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        shift(key == Qt::Key_Left ? -1 : 1, 0);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        shift(0, key == Qt::Key_Up ? -1 : 1);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        const double factor = key == Qt::Key_Minus ? 1.25 : 0.8;
        zoom(current(), area.center(), factor, factor);
    } else if (key == Qt::Key_Home) {
        moveTo(current(), std::nullopt);
    } else if (key == Qt::Key_Space) {
        select(area, event->modifiers());
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        setCurrentPanel((m_current + (key == Qt::Key_PageUp ? plots().size() - 1 : 1)) % plots().size());
        emit panelChosen(m_current);
    } else {
        return event->ignore();
    }
    m_showsCurrent = true;
    hover(std::nullopt);
}

void FigureView::leaveEvent(QEvent* /*event*/)
{
    hover(std::nullopt);
}

void FigureView::hover(std::optional<QPointF> point)
{
    const Plot* under = point ? plotAt(*point) : nullptr;
    m_probe = under ? under->probe(*point) : std::nullopt;
    Qt::CursorShape shape = under ? Qt::CrossCursor : Qt::ArrowCursor;
    for (const auto& plot : plots()) {
        if (point && plot->cuttableAt(*point))
            shape = point->x() < plot->projection().area.left() ? Qt::SplitHCursor : Qt::SplitVCursor;
        else if (point && (copyButtonOf(*plot).contains(*point) || plot->legendEntryAt(*point)))
            shape = Qt::PointingHandCursor;
        else if (point && plot->noteAt(*point))
            shape = Qt::SizeAllCursor;
    }
    if (shape != Qt::CrossCursor)
        m_probe.reset();
    viewport()->setCursor(shape);
    for (const auto& plot : plots()) {
        if (!m_probe || !m_probe->cell)
            break;
        const auto row = std::size_t(m_probe->cell->y());
        const auto column = std::size_t(m_probe->cell->x());
        if (plot->panel().hooks.atCursor)
            plot->setCursorSeries(plot->panel().hooks.atCursor(row, column));
        if (plot->panel().hooks.seriesAtCursor)
            plot->replaceSeries(plot->panel().hooks.seriesAtCursor(row, column));
    }
    viewport()->update();
}

void FigureView::drawForeground(QPainter* painter, const QRectF& /*rect*/)
{
    painter->setPen(QPen(m_theme.accent, 1));
    if (m_drag && m_drag->tool != Tool::Pan) {
        painter->setBrush(faded(m_theme.accent, 0.16));
        painter->drawPolygon(m_drag->outline(), Qt::WindingFill);
    }
    painter->setBrush(Qt::NoBrush);
    if (hasFocus() && (m_showsCurrent || window()->testAttribute(Qt::WA_KeyboardFocusChange)))
        painter->drawRoundedRect(current().bounds().adjusted(1.5, 1.5, -1.5, -1.5), 4, 4);
    if (m_cut) {
        painter->setPen(QPen(m_theme.accent, 2));
        painter->drawLine(m_cut->line);
        drawTag(*painter, {m_cut->line.center() + QPointF(8, 8), QSizeF(96, 20)},
                qText(pluralise(m_cut->clusters, "cluster")));
    }
    for (const auto& plot : plots())
        if (!copyButtonOf(*plot).isEmpty())
            drawTag(*painter, copyButtonOf(*plot), "Copy list");
    if (m_probe)
        drawProbe(*painter);
}

void FigureView::drawTag(QPainter& painter, const QRectF& box, const QString& text) const
{
    painter.setFont(plotFont(11));
    painter.setPen(m_theme.border);
    painter.setBrush(m_theme.panel);
    painter.drawRoundedRect(QRectF(box.toRect()).adjusted(0.5, 0.5, 0.5, 0.5), 4, 4);
    painter.setPen(m_theme.text);
    painter.drawText(box, Qt::AlignCenter, text);
}

void FigureView::drawProbe(QPainter& painter) const
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(m_theme.plot, 3.5));
    painter.drawEllipse(m_probe->at, 5.5, 5.5);
    painter.setPen(QPen(m_theme.text, 1.5));
    painter.drawEllipse(m_probe->at, 5.5, 5.5);

    painter.setFont(plotFont());
    const QString text = plainText(m_probe->lines.join('\n'));
    const QRectF visible = mapToScene(viewport()->rect()).boundingRect().adjusted(2, 2, -2, -2);
    QRectF box(m_probe->at + QPointF(14, 14), painter.fontMetrics().size(0, text) + QSize(16, 12));
    if (box.right() > visible.right())
        box.moveLeft(std::max(visible.left(), m_probe->at.x() - 14 - box.width()));
    // Above the point if there is room: most curves here fall to the right.
    if (m_probe->at.y() - 14 - box.height() > visible.top())
        box.moveBottom(m_probe->at.y() - 14);
    painter.setPen(m_theme.border);
    painter.setBrush(m_theme.panel);
    painter.drawRoundedRect(QRectF(box.toRect()).adjusted(0.5, 0.5, 0.5, 0.5), 4, 4);
    painter.setPen(m_theme.text);
    painter.drawText(box.adjusted(8, 6, 0, 0), text);
}

} // namespace spectau::ui
