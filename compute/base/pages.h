#pragma once

#include <cstddef>
#include <map>
#include <mutex>

namespace spectau {

/// Memory for large arrays. It lies on huge pages, and some of what is freed is kept for the next array: fresh memory
/// costs a fault and a clearing for every page, which for a quick analysis takes longer than the arithmetic.
class PagePool {
public:
    static constexpr std::size_t alignment = 4096;

    /// Small arrays are better left to malloc. So are all under the address sanitizer, which sees no other bounds.
    [[nodiscard]] static constexpr bool suits([[maybe_unused]] std::size_t bytes)
    {
#ifdef __SANITIZE_ADDRESS__
        return false;
#else
        return bytes >= 128 << 10;
#endif
    }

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

    [[nodiscard]] std::size_t keptBytes() const
    {
        return m_kept;
    }

private:
    using Runs = std::map<std::byte*, std::size_t>;

    void keep(Runs::node_type run) noexcept;
    void releaseDownTo(std::size_t bytes) noexcept;

    std::size_t m_mostKept;
    std::size_t m_kept = 0;
    Runs m_taken, m_free;
    std::mutex m_mutex;
};

} // namespace spectau
