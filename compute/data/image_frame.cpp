#include "data/image_frame.h"

#include "data/moments.h"

namespace spectau {

ImageFrame::ImageFrame(std::size_t rows, std::size_t columns)
    : m_places{evenlySpaced(rows), evenlySpaced(columns)}, m_sizes{rows, columns}
{
}

ImageFrame ImageFrame::cropped(const std::vector<std::uint32_t>& rows, const std::vector<std::uint32_t>& columns) const
{
    ImageFrame next = *this;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::vector<std::uint32_t>& kept = axis == 0 ? rows : columns;
        next.m_sizes[axis] = kept.size();
        for (std::uint32_t& place : next.m_places[axis]) {
            const auto found = std::ranges::lower_bound(kept, place);
            place = found != kept.end() && *found == place ? std::uint32_t(found - kept.begin()) : gone;
        }
    }
    return next;
}

ImageFrame ImageFrame::binned(std::size_t side) const
{
    ImageFrame next = *this;
    next.m_side *= side;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        next.m_sizes[axis] /= side;
        for (std::uint32_t& place : next.m_places[axis])
            place = place != gone && place / side < next.m_sizes[axis] ? std::uint32_t(place / side) : gone;
    }
    return next;
}

Ranges ImageFrame::fromWhole(const Ranges& pixels) const
{
    if (m_sizes == std::array{wholeRows(), wholeColumns()})
        return pixels;
    std::vector<std::uint32_t> counts(m_sizes[0] * m_sizes[1]);
    for (const Range range : pixels) {
        for (std::size_t pixel = range.begin; pixel < range.end; ++pixel) {
            const std::uint32_t row = m_places[0][pixel / wholeColumns()];
            const std::uint32_t column = m_places[1][pixel % wholeColumns()];
            if (row != gone && column != gone)
                ++counts[row * m_sizes[1] + column];
        }
    }
    const std::size_t half = divideUp(m_side * m_side, 2);
    const std::size_t least = std::ranges::max(counts) >= half ? half : 1;
    std::vector<std::uint8_t> marks(counts.size());
    std::ranges::transform(counts, marks.begin(), [&](std::uint32_t count) { return count >= least; });
    return rangesOf(marks);
}

Ranges ImageFrame::toWhole(const Ranges& pixels) const
{
    const std::vector<std::uint8_t> present = marksOf(pixels, m_sizes[0] * m_sizes[1]);
    std::vector<std::uint8_t> marks;
    marks.reserve(wholeRows() * wholeColumns());
    for (const std::uint32_t row : m_places[0])
        for (const std::uint32_t column : m_places[1])
            marks.push_back(row != gone && column != gone ? present[row * m_sizes[1] + column] : 0);
    return rangesOf(marks);
}

} // namespace spectau
