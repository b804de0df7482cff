#include "base/parallel.h"

#include "base/platform/system.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace spectau {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task)
{
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(count);
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                task(index);
            } catch (...) {
                failures[index] = std::current_exception();
                next = count; // Every lower index has been handed out already.
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        try {
            for (std::size_t i = 1; i < std::min(count, system::coreCount()); ++i)
                helpers.emplace_back(work);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do the same work.
        }
        work();
    }
    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
}

Pieces::Pieces(Range range, std::size_t cost)
    : m_range(range), m_pieces(std::min({range.size(), std::size_t{32}, 1 + range.size() * cost / 100'000}))
{
}

void Pieces::forEach(const std::function<void(std::size_t, Range)>& task) const
{
    parallelFor(m_pieces, [&](std::size_t piece) {
        task(piece, {m_range.begin + m_range.size() * piece / m_pieces,
                     m_range.begin + m_range.size() * (piece + 1) / m_pieces});
    });
}

} // namespace spectau
