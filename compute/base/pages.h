#pragma once

#include <cstddef>
#include <cstdlib>
#include <map>
#include <mutex>

namespace spectau {

/// Memory for large arrays. It lies on huge pages, and some of what is freed is kept for the next array: fresh memory
/// costs a fault and a clearing for every page, which for a quick analysis takes longer than the arithmetic.
class PagePool {
public:
    /// Smaller arrays are better left to malloc.
    static constexpr std::size_t leastBytes = 128 << 10;
    static constexpr std::size_t alignment = 4096;

    explicit PagePool(std::size_t mostKept) : m_mostKept(mostKept) {}
    PagePool(const PagePool&) = delete;
    PagePool& operator=(const PagePool&) = delete;
    ~PagePool();

    /// The process's own. It is never destroyed.
    [[nodiscard]] static PagePool& shared();

    /// Throws std::bad_alloc.
    [[nodiscard]] void* take(std::size_t bytes);
    /// Returns false, and does nothing, for memory that is not from take().
    bool giveBack(void* memory) noexcept;

    [[nodiscard]] std::size_t keptBytes() const { return m_kept; }

private:
    /// The pool may serve operator new, so its own lists must not.
    template <typename T>
    struct Malloc {
        using value_type = T;
        Malloc() = default;
        template <typename Other>
        Malloc(const Malloc<Other>& /*other*/)
        {
        }
        T* allocate(std::size_t count)
        {
            void* memory = std::malloc(count * sizeof(T));
            return memory ? static_cast<T*>(memory) : throw std::bad_alloc();
        }
        void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
        bool operator==(const Malloc&) const = default;
    };
    using Runs = std::map<std::byte*, std::size_t, std::less<>, Malloc<std::pair<std::byte* const, std::size_t>>>;

    void keep(Runs::node_type run) noexcept;
    void releaseDownTo(std::size_t bytes) noexcept;

    std::size_t m_mostKept;
    std::size_t m_kept = 0;
    Runs m_taken, m_free;
    std::mutex m_mutex;
};

} // namespace spectau
