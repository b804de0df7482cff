#include "ui/window/docks/step_preview.h"

#include "data/moments.h"
#include "ui/widgets/appearance.h"

#include <QPainter>
#include <QPainterPath>

namespace spectau::ui {
namespace {

using PreviewCurve = pipeline::Prepared::Preview::Curve;

Interval extentOfValues(std::span<const double> values)
{
    const Moments moments = Moments::of(values);
    return moments.high > moments.low ? Interval{moments.low, moments.high}
                                      : Interval{moments.mean - 1, moments.mean + 1};
}

Numbers placesOfCurve(const PreviewCurve& curve)
{
    return curve.places.empty() ? sequence(curve.values.size()) : Numbers(curve.places);
}

QPainterPath pathOfCurve(const PreviewCurve& curve, Interval across, Interval up, const QRectF& box)
{
    const Numbers places = placesOfCurve(curve);
    QPainterPath path;
    for (std::size_t k = 0; k < curve.values.size(); ++k) {
        const QPointF at(box.left() + box.width() * (places[k] - across.low) / across.width(),
                         box.bottom() - box.height() * (curve.values[k] - up.low) / up.width());
        if (!std::isfinite(at.x() + at.y()))
            continue;
        if (k > 0 && std::isfinite(curve.values[k - 1]))
            path.lineTo(at);
        else
            path.moveTo(at);
    }
    return path;
}

} // namespace

StepPreview::StepPreview(QWidget* parent) : QWidget(parent)
{
    setObjectName("stepPreview");
    setFixedHeight(scaled(46));
    setToolTip("One spectrum before this step, in grey, and after it");
    setAccessibleName(toolTip());
    hide();
}

void StepPreview::setPreview(const pipeline::Prepared::Preview* preview)
{
    if (preview)
        m_preview = *preview;
    setVisible(preview != nullptr);
    update();
}

void StepPreview::paintEvent(QPaintEvent* /*event*/)
{
    Interval before = extentOfValues(m_preview.before.values);
    Interval after = extentOfValues(m_preview.after.values);
    // The curves share a scale, unless that would flatten one of them. Then they stand apart, since a step may keep
    // the shape.
    const Interval both{std::min(before.low, after.low), std::max(before.high, after.high)};
    if (both.width() < 5 * std::min(before.width(), after.width()))
        before = after = both;
    else
        std::tie(before.low, after.high) = std::pair(before.low - before.width() / 3, after.high + after.width() / 3);
    const Interval across = extentOfValues(placesOfCurve(m_preview.before));
    const QRectF box = QRectF(rect()).adjusted(1, 2, -3, -2);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(pathOfCurve(m_preview.before, across, before, box),
                       QPen(currentTheme().series(Series::grey), 1));
    painter.strokePath(pathOfCurve(m_preview.after, across, after, box), QPen(currentTheme().series(0), 1));
}

} // namespace spectau::ui
