#include "ui/plot/render/probe.h"

#include "base/text.h"
#include "ui/plot/render/network.h"

#include <algorithm>

namespace spectau::ui {
namespace {

using Style = Series::Style;

QString valueLine(const Scale& scale, double value)
{
    return scale.axis().title + ": " + scale.text(value);
}

/// Infinite unless it is under `least`.
double distanceTo(const Series& series, std::size_t i, const Projection& projection, QPointF pixel, double least)
{
    const QPointF at = projection.at(series.x[i], series.y[i]);
    if (series.style == Style::Bars || series.style == Style::HorizontalBars) {
        const QRectF bar = barOf(series, i, projection);
        const bool inLane = series.style == Style::Bars ? pixel.x() >= bar.left() && pixel.x() <= bar.right()
                                                        : pixel.y() >= bar.top() && pixel.y() <= bar.bottom();
        return inLane && isFinite(at) ? 0 : HUGE_VAL;
    }
    const double across = at.x() - pixel.x();
    const double down = (at.y() - pixel.y()) * (series.style == Style::Points  ? 1
                                                : series.style == Style::Boxes ? 0
                                                                               : 0.1);
    const double distance = std::sqrt(across * across + down * down);
    return distance < least && projection.area.adjusted(-1, -1, 1, 1).contains(at) ? distance : HUGE_VAL;
}

} // namespace

std::optional<Probe> probeSeries(const std::vector<Series>& all, const Projection& projection, QPointF pixel)
{
    const auto within = [&](double reach) {
        Scale near = projection.x;
        near.show(projection.sharesOf(pixel - QPointF(reach, 0)).x(),
                  projection.sharesOf(pixel + QPointF(reach, 0)).x());
        return near;
    };
    const Series* best = nullptr;
    std::size_t index = 0;
    double least = 40;
    for (std::size_t s = 0; s < all.size(); ++s) {
        Range range = all[s].style == Style::Band ? Range() : visibleRange(all[s], within(40));
        if (range.size() > 10'000) // Of a dense line, the pixel column under the pointer has points enough.
            range = visibleRange(all[s], within(all[s].style == Style::Points ? 40 : 0.5));
        for (std::size_t i = range.begin; i < range.end; ++i) {
            if (const double distance = distanceTo(all[s], i, projection, pixel, least); distance < least) {
                least = distance;
                best = &all[s];
                index = i;
            }
        }
    }
    if (!best)
        return std::nullopt;

    Probe probe{projection.at(best->x[index], best->y[index]),
                {best->label ? best->label(index) : QString(), best->name},
                {},
                std::size_t(best - all.data()),
                index};
    probe.lines << valueLine(projection.x, best->x[index]) << valueLine(projection.y, best->y[index]);
    if (best->style == Style::Boxes)
        probe.lines << QString("Quartiles: %1 to %2")
                           .arg(projection.y.text(best->quartiles[0][index]),
                                projection.y.text(best->quartiles[1][index]));
    else if (!best->lower.empty() && std::isfinite(best->lower[index]))
        probe.lines << QString("Interval: %1 to %2")
                           .arg(projection.y.text(best->lower[index]), projection.y.text(best->upper[index]));
    if (best->detail)
        probe.lines << best->detail(index).split('\n');
    probe.lines.removeAll(QString());
    return probe;
}

std::optional<Probe> probeNetwork(const Network& network, const std::vector<Series>& groups,
                                  const Projection& projection, QPointF pixel)
{
    const std::optional<std::size_t> vertex = vertexAt(network, projection, pixel, 6);
    for (std::size_t s = 0; vertex && s < groups.size(); ++s) {
        const auto& members = network.members[groups[s].group];
        const auto found = std::ranges::lower_bound(members, *vertex);
        if (found == members.end() || *found != *vertex)
            continue;
        const auto point = std::size_t(found - members.begin());
        return Probe{
            projection.at(network.x[*vertex], network.y[*vertex]), groups[s].detail(point).split('\n'), {}, s, point};
    }
    return std::nullopt;
}

std::optional<Probe> probeImage(const Image& image, const Projection& projection, QPointF pixel)
{
    const double x = std::round(projection.x.ownAt(projection.sharesOf(pixel).x()));
    const double y = std::round(projection.y.ownAt(projection.sharesOf(pixel).y()));
    if (x < 1 || y < 1 || x > double(image.columns) || y > double(image.rows))
        return std::nullopt;
    Probe probe{
        projection.at(x, y), {valueLine(projection.y, y), valueLine(projection.x, x)}, QPoint(int(x) - 1, int(y) - 1)};
    if (image.hooks.placeOf)
        probe.lines << image.hooks.placeOf(std::size_t(y) - 1, std::size_t(x) - 1);
    if (!image.values.empty()) {
        const double value = image.values[(std::size_t(y) - 1) * image.columns + std::size_t(x) - 1];
        probe.lines << image.quantity + ": " +
                           (std::isnan(value)                             ? "missing"
                            : image.colours == Image::Colours::Categories ? image.categoryName(int(value))
                                                                          : qText(readable(value)));
    }
    for (std::size_t side = 0; image.margins && side < 2; ++side)
        for (const Margin::Strip& strip : (*image.margins)[side].strips)
            probe.lines << strip.name + ": " + strip.text(std::size_t(side == 0 ? y : x) - 1).left(60);
    return probe;
}

} // namespace spectau::ui
