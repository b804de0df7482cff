#include "ui/plot/model/series_index.h"

#include <algorithm>
#include <array>

namespace spectau::ui {
namespace {

SeriesIndex::Extent widened(SeriesIndex::Extent extent, const Numbers& values)
{
    for (const double value : values) {
        if (!std::isfinite(value))
            continue;
        extent.all = {std::min(extent.all.low, value), std::max(extent.all.high, value)};
        // The signs of noise cannot be predicted, so nothing branches on them.
        const bool isPositive = value > 0;
        extent.leastPositive = std::min(extent.leastPositive, std::array{HUGE_VAL, value}[isPositive ? 1 : 0]);
        extent.notPositive += isPositive ? 0 : 1;
    }
    return extent;
}

void include(SeriesIndex::Extremes& extremes, const SeriesIndex::Extremes& more)
{
    if (more.low < extremes.low) {
        extremes.low = more.low;
        extremes.lowest = more.lowest;
    }
    if (more.high > extremes.high) {
        extremes.high = more.high;
        extremes.highest = more.highest;
    }
}

} // namespace

SeriesIndex::SeriesIndex(const Series& series)
    : isSorted(std::ranges::adjacent_find(series.x, [](double a, double b) { return !(a <= b); }) == series.x.end())
{
    x = widened({}, series.x);
    y = widened({}, series.y);
    const std::size_t lostPoints = y.notPositive;
    y = widened(widened(y, series.lower), series.upper);
    y.notPositive = lostPoints;
    m_blocks.resize(isSorted ? series.y.size() / blockSize : 0);
    Pieces(m_blocks.size(), blockSize).forEach([&](std::size_t, Range blocks) {
        for (std::size_t i = blocks.begin * blockSize; i < blocks.end * blockSize; ++i)
            include(m_blocks[i / blockSize], {series.y[i], series.y[i], i, i});
    });
}

SeriesIndex::Extremes SeriesIndex::extremesOf(const Numbers& values, Range range) const
{
    Extremes extremes{.lowest = range.begin, .highest = range.begin};
    for (std::size_t i = range.begin; i < range.end;) {
        const bool isWholeBlock = i % blockSize == 0 && i + blockSize <= range.end && isSorted;
        include(extremes, isWholeBlock ? m_blocks[i / blockSize] : Extremes{values[i], values[i], i, i});
        i += isWholeBlock ? blockSize : 1;
    }
    return extremes;
}

void addIndex(Series& series)
{
    if (!series.index)
        series.index = std::make_shared<const SeriesIndex>(series);
}

} // namespace spectau::ui
