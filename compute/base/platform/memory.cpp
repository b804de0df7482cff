#include "base/error.h"
#include "base/pages.h"
#include "base/parallel.h"
#include "base/platform/paging.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

#include <fstream>

namespace spectau::system {

void releasePages(const Bytes& bytes)
{
    const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.view.data()) % std::size_t(getpagesize());
    if (bytes.isMapped)
        madvise(const_cast<char*>(bytes.view.data()) - before, before + bytes.view.size(), MADV_DONTNEED);
}

std::span<std::byte> mapHugePages(std::size_t bytes)
{
    void* mapped = mmap(nullptr, bytes + hugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        throw std::bad_alloc();
    const std::span all(static_cast<std::byte*>(mapped), bytes + hugePage);
    const auto address = reinterpret_cast<std::uintptr_t>(mapped);
    const std::size_t head = roundUp(address, hugePage) - address;
    unmapPages(all.first(head));
    unmapPages(all.subspan(head + bytes));
    madvise(&all[head], bytes, MADV_HUGEPAGE);
    return all.subspan(head, bytes);
}

void unmapPages(std::span<std::byte> pages)
{
    if (!pages.empty())
        munmap(pages.data(), pages.size());
}

void bringPages(std::span<std::byte> memory)
{
    constexpr int populateForWriting =
        23; // MADV_POPULATE_WRITE, of Linux 5.14. Older ones refuse it, and lose nothing.
    const auto begin = reinterpret_cast<std::uintptr_t>(memory.data());
    const std::uintptr_t end = begin + memory.size();
    const auto advise = [&](std::uintptr_t from, std::uintptr_t to, int advice) {
        if (from < to)
            madvise(memory.data() + (from - begin), to - from, advice);
    };
    const std::uintptr_t hugeBegin = std::min(roundUp(begin, hugePage), end);
    const std::uintptr_t hugeEnd = std::max(end / hugePage * hugePage, hugeBegin);
    advise(hugeBegin, hugeEnd, MADV_HUGEPAGE);
    advise(roundUp(begin, std::size_t(getpagesize())), hugeBegin, populateForWriting);
    advise(hugeEnd, end, populateForWriting);
}

void holdAcrossForks(void (*lock)(), void (*unlock)())
{
    pthread_atfork(lock, unlock, unlock);
}

bool exceedsMemory(std::size_t bytes)
{
    return bytes >= 256 << 20 && bytes > availableMemory() / 10 * 9;
}

std::shared_ptr<Descriptor> scratchFile(std::size_t bytes)
{
    // /tmp is often in memory itself.
    const std::string chosen = environmentVariable("TMPDIR");
    const std::string folder = chosen.empty() ? "/var/tmp" : chosen;
    std::string name = folder + "/spectau-XXXXXX";
    auto file = std::make_shared<Descriptor>(mkostemp(name.data(), O_CLOEXEC));
    if (file->get() < 0 || unlink(name.c_str()) != 0 || (errno = posix_fallocate(file->get(), 0, off_t(bytes))) != 0)
        throw OutputError("{} MB of working data fit neither the memory nor {} ({})", bytes >> 20, folder, lastError())
            .withRemedy("set TMPDIR to a folder with room, or use a part of the data");
    return file;
}

std::shared_ptr<void> allocateOnDisk(std::size_t bytes)
{
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, scratchFile(bytes)->get(), 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    return {memory, [bytes](void* pages) { munmap(pages, bytes); }};
}

std::shared_ptr<void> allocate(std::size_t bytes)
{
    if (exceedsMemory(bytes))
        return allocateOnDisk(bytes);
    if (PagePool::suits(bytes))
        return {PagePool::shared().take(bytes), [](void* memory) { PagePool::shared().giveBack(memory); }};
    void* memory = std::aligned_alloc(128, roundUp(bytes + 1, 128));
    if (!memory)
        throw std::bad_alloc();
    return {memory, std::free};
}

std::size_t availableMemory()
{
    std::size_t available = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE));
    std::ifstream info("/proc/meminfo");
    std::size_t amount = 0;
    for (std::string word; info >> word;)
        if (word == "MemAvailable:" && info >> amount)
            available = amount * 1024;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> amount ? std::min(available, amount) : available;
}

} // namespace spectau::system
