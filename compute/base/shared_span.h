#pragma once

#include "base/platform/system.h"

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace spectau {

/// A span that keeps its memory alive, be that a mapped file, a vector or a large allocation. Copies share it.
template <typename T>
class SharedSpan : public std::span<T> {
public:
    SharedSpan() = default;
    SharedSpan(std::span<T> values, std::shared_ptr<const void> owner) : std::span<T>(values), m_owner(std::move(owner))
    {
    }

    explicit SharedSpan(std::vector<std::remove_const_t<T>> values)
    {
        const auto vector = std::make_shared<decltype(values)>(std::move(values));
        *this = {*vector, vector};
    }

    /// The read-only view of a writable span.
    template <typename Writable, typename = std::enable_if_t<std::is_same_v<const Writable, T>>>
    SharedSpan(const SharedSpan<Writable>& other) : std::span<T>(other), m_owner(other.owner())
    {
    }

    /// Values that are not initialised, aligned for any vector type, and on huge pages if they are many.
    [[nodiscard]] static SharedSpan allocate(std::size_t count)
    {
        const std::shared_ptr<void> memory = system::allocate(count * sizeof(T));
        return {{static_cast<T*>(memory.get()), count}, memory};
    }

    [[nodiscard]] SharedSpan slice(std::size_t start, std::size_t count) const
    {
        return {this->subspan(start, count), m_owner};
    }

    [[nodiscard]] const std::shared_ptr<const void>& owner() const { return m_owner; }

private:
    std::shared_ptr<const void> m_owner;
};

} // namespace spectau
