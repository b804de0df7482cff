#pragma once

#include <cstddef>
#include <vector>

/// For arrays of megabytes. Fresh memory from malloc costs a fault for every 4 kB, which for a quick analysis takes
/// longer than the arithmetic. SharedSpan::allocate() avoids that, and so does what is here.
namespace spectau {

/// From the PagePool, if they are many. Throws std::bad_alloc.
[[nodiscard]] void* takeBytes(std::size_t bytes);
void giveBackBytes(void* memory, std::size_t bytes) noexcept;

template <typename T>
struct PoolAllocator {
    using value_type = T;

    PoolAllocator() = default;
    template <typename Other>
    PoolAllocator(const PoolAllocator<Other>& /*other*/)
    {
    }

    [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(takeBytes(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { giveBackBytes(memory, count * sizeof(T)); }
    bool operator==(const PoolAllocator&) const = default;
};

/// For working arrays, which grow, or come and go.
template <typename T>
using PooledVector = std::vector<T, PoolAllocator<T>>;

/// Tells the system that this memory is about to be filled, so that it brings the pages in bulk.
void expectFilling(void* memory, std::size_t bytes);

/// As reserve(), for a vector or string that is about to be filled, and must be of the standard type.
template <typename Container>
void reserveLarge(Container& container, std::size_t count)
{
    container.reserve(count);
    expectFilling(container.data(), count * sizeof(typename Container::value_type));
}

template <typename T>
[[nodiscard]] std::vector<T> largeVector(std::size_t count, const T& value = {})
{
    std::vector<T> values;
    reserveLarge(values, count);
    values.resize(count, value);
    return values;
}

} // namespace spectau
