#pragma once

#include <cstddef>
#include <functional>

/// Compiles a hot loop for wider vectors too; the processor's own are picked when the program starts.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define SPECTAU_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define SPECTAU_VECTORISED
#endif

namespace spectau {

struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
};

[[nodiscard]] constexpr std::size_t divideUp(std::size_t value, std::size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

[[nodiscard]] constexpr std::size_t roundUp(std::size_t value, std::size_t multiple)
{
    return divideUp(value, multiple) * multiple;
}

/// Calls task(0) ... task(count - 1) on all cores of the host. Of the exceptions thrown, that of the lowest index
/// is thrown again, so the first fault in a file is the one reported.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task);

/// Cuts [0, count) into pieces that depend on the work alone, never on the number of cores. So sums that are formed
/// piece by piece and then added in order have the same bits on every machine.
class Pieces {
public:
    /// `cost` is the number of values in one item.
    Pieces(std::size_t count, std::size_t cost) : Pieces({0, count}, cost) {}
    Pieces(Range range, std::size_t cost);

    [[nodiscard]] std::size_t size() const { return m_pieces; }
    void forEach(const std::function<void(std::size_t piece, Range range)>& task) const;

private:
    Range m_range;
    std::size_t m_pieces;
};

} // namespace spectau
