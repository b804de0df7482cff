#include "ui/plot/series_index.h"

#include <algorithm>

namespace spectau::ui {
namespace {

void include(SeriesIndex::Extent& extent, const Numbers& values)
{
    for (const double value : values) {
        if (!std::isfinite(value))
            continue;
        extent.all = {std::min(extent.all.low, value), std::max(extent.all.high, value)};
        extent.leastPositive = std::min(extent.leastPositive, value > 0 ? value : HUGE_VAL);
        extent.notPositive += value > 0 ? 0 : 1;
    }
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
    include(x, series.x);
    include(y, series.y);
    const std::size_t lostPoints = y.notPositive;
    include(y, series.lower);
    include(y, series.upper);
    y.notPositive = lostPoints;
    m_blocks.resize(isSorted ? series.y.size() / blockSize : 0);
    for (std::size_t i = 0; i < m_blocks.size() * blockSize; ++i)
        include(m_blocks[i / blockSize], {series.y[i], series.y[i], i, i});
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
