// A mapped file may be cut short or rewritten while it is in use. Reading what it has lost raises SIGBUS, on any thread
// and also within a kernel. The handler puts zeros there, so that the work can go on until someone asks hasChanged().

#include "base/platform/posix.h"
#include "base/platform/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace spectau::system {
namespace {

struct Watch {
    // The handler reads these.
    std::atomic<char*> begin = nullptr;
    std::atomic<std::size_t> size = 0;
    std::atomic<bool> hasLostPages = false;

    int descriptor = -1;
    timespec written{};
    std::size_t fingerprint = 0;

    [[nodiscard]] bool holds(const void* address) const
    {
        const char* first = begin;
        return first && std::uintptr_t(address) - std::uintptr_t(first) < size;
    }
};

std::array<Watch, 512> watches;
std::mutex watchesMutex;
std::size_t pageSize = 4096;
struct sigaction formerHandler {};

/// Of some bytes from all over the file.
std::size_t fingerprintOf(int descriptor, std::size_t size)
{
    constexpr std::size_t pieces = 8;
    constexpr std::size_t length = 512;
    std::string bytes(pieces * length, '\0');
    for (std::size_t i = 0; i < pieces; ++i)
        if (pread(descriptor, &bytes[i * length], length, off_t((size - length) * i / (pieces - 1))) < 0)
            return 0;
    return std::hash<std::string>()(bytes);
}

void onLostPage(int signal, siginfo_t* info, void* /*context*/)
{
    for (Watch& watch : watches) {
        if (!watch.holds(info->si_addr))
            continue;
        watch.hasLostPages = true;
        const std::size_t kept = std::size_t(static_cast<char*>(info->si_addr) - watch.begin) / pageSize * pageSize;
        if (mmap(watch.begin + kept, watch.size - kept, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
            MAP_FAILED)
            return;
    }
    sigaction(signal, &formerHandler, nullptr);
    raise(signal);
}

} // namespace

std::shared_ptr<const void> mapWatched(int descriptor, std::size_t size)
{
    const std::scoped_lock lock(watchesMutex);
    Watch* watch = std::ranges::find_if(watches, [](const Watch& each) { return !each.begin; });
    struct stat status {};
    void* address = watch == watches.end() || fstat(descriptor, &status) != 0
                        ? MAP_FAILED
                        : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (address == MAP_FAILED)
        return nullptr;
    watch->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    watch->written = status.st_mtim;
    watch->fingerprint = fingerprintOf(descriptor, size);
    watch->hasLostPages = false;
    watch->size = size;
    watch->begin = static_cast<char*>(address);
    return {address, [watch](void* mapping) {
                const std::scoped_lock own(watchesMutex);
                watch->begin = nullptr;
                munmap(mapping, watch->size);
                close(watch->descriptor);
            }};
}

bool hasChanged(const Bytes& bytes)
{
    if (!bytes.isMapped)
        return false;
    const Watch* watch =
        std::ranges::find_if(watches, [&](const Watch& each) { return each.holds(bytes.view.data()); });
    struct stat now {};
    if (watch == watches.end() || fstat(watch->descriptor, &now) != 0)
        return false;
    if (watch->hasLostPages || std::size_t(now.st_size) < watch->size)
        return true;
    if (std::size_t(now.st_size) > watch->size) // A log that has only grown still holds what was read.
        return fingerprintOf(watch->descriptor, watch->size) != watch->fingerprint;
    return now.st_mtim.tv_sec != watch->written.tv_sec || now.st_mtim.tv_nsec != watch->written.tv_nsec;
}

void catchLostPages()
{
    static std::once_flag once;
    std::call_once(once, [] {
        pageSize = std::size_t(getpagesize());
        struct sigaction handler {};
        handler.sa_sigaction = onLostPage;
        handler.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &handler, &formerHandler);
    });
}

} // namespace spectau::system
