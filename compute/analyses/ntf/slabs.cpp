#include "analyses/ntf/slabs.h"

namespace spectau::ntf {
namespace {

std::size_t sliceOf(const Problem& problem)
{
    return elementCount(problem.shape) / problem.shape.front();
}

std::size_t gapsBeforeRow(const Problem& problem, std::size_t row)
{
    return std::size_t(std::ranges::lower_bound(problem.gaps, row * sliceOf(problem)) - problem.gaps.begin());
}

} // namespace

std::size_t Slabs::leastBytes(const Problem& problem, std::size_t padded, const device::Block& block)
{
    return sliceOf(problem) / problem.shape.back() * (problem.shape.back() + padded) * sizeof(float) +
           (gapsBeforeRow(problem, block.end) - gapsBeforeRow(problem, block.begin)) * sizeof(std::uint64_t);
}

Slabs::Slabs(const Problem& problem, std::size_t padded, const device::Block& block)
{
    const std::size_t slice = sliceOf(problem);
    const device::DeviceSession& session = block.session;
    if (!session.isHere())
        return;
    const auto gapsBefore = [&](std::size_t row) { return gapsBeforeRow(problem, block.begin + row); };
    const std::size_t ofTensor = slice * sizeof(float);
    const std::size_t ofContracted = slice / problem.shape.back() * padded * sizeof(float);
    const std::size_t room = session.memoryLeft() - leastBytes(problem, padded, block) + ofTensor + ofContracted;

    // At a high rank the contraction outgrows the tensor, and is then not worth much of the memory.
    const std::size_t rows = block.size();
    const bool isAmple =
        rows * (ofTensor + ofContracted) <= room && (ofContracted <= ofTensor || 4 * rows * ofContracted <= room);
    const bool streams = rows * ofTensor + ofContracted > room;
    m_keepsContracted = isAmple || (streams && rows * ofContracted + ofTensor <= room / 2);
    const std::size_t taking = (streams ? 3 * ofTensor : 0) + (m_keepsContracted ? 0 : ofContracted);
    const std::size_t spare = room - rows * ((streams ? 0 : ofTensor) + (m_keepsContracted ? ofContracted : 0));
    std::size_t height = std::min(rows, session.device().largestBuffer / std::max(ofTensor, ofContracted));
    if (taking > 0)
        height = std::min(height, std::min<std::size_t>(spare, 1 << 28) / taking);
    height = std::max<std::size_t>(height, 1);

    const auto scratch = session.allocate<float>(m_keepsContracted ? 0 : height * ofContracted / sizeof(float));
    for (std::size_t top = 0; top < rows; top += height) {
        const Range own{top, std::min(top + height, rows)};
        const std::size_t first = (block.begin + top) * slice;
        const std::size_t count = own.size() * slice;
        const std::size_t gaps = gapsBefore(own.end) - gapsBefore(top);
        m_slabs.push_back(
            {own,
             problem.copied.empty() ? session.share(problem.borrowed.slice(first, count))
                                    : session.share(problem.copied.slice(first - problem.firstHeld, count)),
             m_keepsContracted ? session.allocate<float>(own.size() * ofContracted / sizeof(float)) : scratch,
             session.share(problem.gaps.slice(gapsBefore(top), gaps)), first});
    }
}

} // namespace spectau::ntf
