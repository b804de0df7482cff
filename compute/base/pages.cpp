#include "base/pages.h"

#include "base/parallel.h"
#include "base/platform/paging.h"
#include "base/platform/system.h"

#include <cstdint>
#include <span>

namespace spectau {
namespace {

/// The whole huge pages within a run.
std::span<std::byte> wholePagesOf(std::byte* start, std::size_t size)
{
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const std::size_t head = std::min(size, roundUp(address, system::hugePage) - address);
    return {start + head, (size - head) / system::hugePage * system::hugePage};
}

} // namespace

PagePool::~PagePool()
{
    releaseDownTo(0);
}

PagePool& PagePool::shared()
{
    static PagePool* const pool = [] {
        system::holdAcrossForks([] { shared().m_mutex.lock(); }, [] { shared().m_mutex.unlock(); });
        return new PagePool(64 << 20);
    }();
    return *pool;
}

void* PagePool::take(std::size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        throw std::bad_alloc();
    const std::size_t size = roundUp(std::max<std::size_t>(bytes, 1), alignment);
    Runs nodes{{nullptr, 0}}; // Made first, so that nothing throws once the lists have changed.
    Runs::node_type taken = nodes.extract(nodes.begin());
    const std::scoped_lock lock(m_mutex);

    auto best = m_free.end();
    for (auto run = m_free.begin(); run != m_free.end(); ++run)
        if (run->second >= size && (best == m_free.end() || run->second < best->second))
            best = run;
    if (best == m_free.end()) {
        // As much is released as is mapped, so that what is kept does not raise the peak.
        const std::size_t mapped = roundUp(size, system::hugePage);
        releaseDownTo(m_kept - std::min(m_kept, mapped));
        best = m_free.emplace(system::mapHugePages(mapped).data(), mapped).first;
        m_kept += mapped;
    }

    Runs::node_type rest = m_free.extract(best);
    taken.key() = rest.key();
    taken.mapped() = size;
    m_kept -= rest.mapped();
    rest.key() += size;
    rest.mapped() -= size;
    if (rest.mapped() > 0)
        keep(std::move(rest));
    return m_taken.insert(std::move(taken)).position->first;
}

bool PagePool::giveBack(void* memory) noexcept
{
    if (reinterpret_cast<std::uintptr_t>(memory) % alignment != 0 || !memory)
        return false;
    const std::scoped_lock lock(m_mutex);
    Runs::node_type run = m_taken.extract(static_cast<std::byte*>(memory));
    if (!run)
        return false;
    keep(std::move(run));
    releaseDownTo(m_mostKept);
    return true;
}

void PagePool::keep(Runs::node_type run) noexcept
{
    m_kept += run.mapped();
    if (const auto after = m_free.find(run.key() + run.mapped()); after != m_free.end()) {
        run.mapped() += after->second;
        m_free.erase(after);
    }
    const auto next = m_free.lower_bound(run.key());
    if (next != m_free.begin() && std::prev(next)->first + std::prev(next)->second == run.key())
        std::prev(next)->second += run.mapped();
    else
        m_free.insert(std::move(run));
}

void PagePool::releaseDownTo(std::size_t bytes) noexcept
{
    for (auto run = m_free.begin(); run != m_free.end() && m_kept > bytes;) {
        const auto [start, size] = *run;
        std::span<std::byte> pages = wholePagesOf(start, size);
        pages = pages.last(std::min(pages.size(), roundUp(m_kept - bytes, system::hugePage)));
        if (pages.empty()) {
            ++run;
            continue;
        }
        if (std::byte* const tail = pages.data() + pages.size(); tail < start + size) {
            try {
                m_free.emplace(tail, std::size_t(start + size - tail));
            } catch (const std::bad_alloc&) {
                return;
            }
        }
        system::unmapPages(pages);
        m_kept -= pages.size();
        run->second = std::size_t(pages.data() - start);
        run = run->second == 0 ? m_free.erase(run) : std::next(run);
    }
}

} // namespace spectau
