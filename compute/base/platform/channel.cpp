// A packet is its sizes, its text, and then for each block its place in a file, with that file's descriptor attached.
// The child has the socket as its standard input.

#include "base/platform/channel.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/platform/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace spectau::system {
namespace {

struct PacketSizes {
    std::size_t text, blocks;
};

struct BlockPlace {
    std::size_t offset, size;
};

/// The deleter of shared memory, by which send() finds its file.
struct SharedPages {
    std::shared_ptr<Descriptor> file;
    char* begin;
    std::size_t size;

    void operator()(char* /*pages*/) const { munmap(begin, size); }
};

std::shared_ptr<Descriptor> fileToShare(std::size_t bytes)
{
    if (exceedsMemory(bytes))
        return scratchFile(bytes);
    auto file = std::make_shared<Descriptor>(memfd_create("spectau", MFD_CLOEXEC));
    if (file->get() < 0 || ftruncate(file->get(), off_t(bytes)) != 0)
        throw OutputError("{} MB of shared memory cannot be had: {}", bytes >> 20, lastError());
    return file;
}

/// At the start of a huge page, so that those of the file can be mapped whole.
char* mapShared(int file, std::size_t size, int access)
{
    const std::span<std::byte> place = mapHugePages(roundUp(size, hugePage));
    if (mmap(place.data(), size, access, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED) {
        unmapPages(place);
        throw std::bad_alloc();
    }
    unmapPages(place.subspan(roundUp(size, std::size_t(getpagesize()))));
    return reinterpret_cast<char*>(place.data());
}

/// Most systems give shared memory huge pages only on this request, which passes over those that are wholly untouched.
/// Filling small pages takes four times as long.
void makeHuge(char* pages, std::size_t size)
{
    constexpr int collapse = 25; // MADV_COLLAPSE, of Linux 6.1. Older ones refuse it.
    const std::size_t whole = size / hugePage * hugePage;
    for (std::size_t at = 0; at < whole; at += hugePage)
        pages[at] = 0;
    madvise(pages, whole, collapse);
}

/// A piece of a stream, with room for a descriptor.
struct Envelope {
    iovec piece;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &piece, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

bool sendAll(int socket, const void* data, std::size_t size)
{
    for (std::string_view rest(static_cast<const char*>(data), size); !rest.empty();) {
        const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        rest.remove_prefix(std::size_t(std::max<ssize_t>(sent, 0)));
    }
    return true;
}

bool sendPlace(int socket, int file, BlockPlace place)
{
    Envelope envelope{{&place, sizeof place}};
    cmsghdr* attachment = CMSG_FIRSTHDR(&envelope.header);
    attachment->cmsg_len = CMSG_LEN(sizeof file);
    attachment->cmsg_level = SOL_SOCKET;
    attachment->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(attachment), &file, sizeof file);
    return TEMP_FAILURE_RETRY(sendmsg(socket, &envelope.header, MSG_NOSIGNAL)) == sizeof place;
}

bool sendBlock(int socket, const Bytes& block)
{
    const std::size_t size = block.view.size();
    if (const auto* shared = std::get_deleter<SharedPages>(block.owner))
        return sendPlace(socket, shared->file->get(), {std::size_t(block.view.data() - shared->begin), size});
    const std::shared_ptr<char> copy = allocateShared(size);
    std::ranges::copy(block.view, copy.get());
    return sendBlock(socket, {{copy.get(), size}, copy});
}

void awaitData(int socket, const std::function<void()>& whileWaiting)
{
    for (pollfd wanted{socket, POLLIN, 0}; whileWaiting && wanted.revents == 0; poll(&wanted, 1, 20))
        whileWaiting();
}

bool receiveAll(int socket, void* data, std::size_t size, const std::function<void()>& whileWaiting)
{
    for (std::span rest(static_cast<char*>(data), size); !rest.empty();) {
        awaitData(socket, whileWaiting);
        const ssize_t got = TEMP_FAILURE_RETRY(recv(socket, rest.data(), rest.size(), 0));
        if (got <= 0)
            return false;
        rest = rest.subspan(std::size_t(got));
    }
    return true;
}

std::optional<Bytes> receiveBlock(int socket)
{
    BlockPlace place{};
    Envelope envelope{{&place, sizeof place}};
    const ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC));
    const cmsghdr* attachment = got > 0 ? CMSG_FIRSTHDR(&envelope.header) : nullptr;
    int descriptor = -1;
    if (attachment && attachment->cmsg_type == SCM_RIGHTS)
        std::memcpy(&descriptor, CMSG_DATA(attachment), sizeof descriptor);
    const Descriptor file(descriptor);
    struct stat status {};
    if (got != sizeof place || fstat(file.get(), &status) != 0)
        return std::nullopt;
    const auto size = std::size_t(status.st_size);
    if (size == 0 || place.offset > size || place.size > size - place.offset)
        return std::nullopt;
    const std::shared_ptr<char> pages(mapShared(file.get(), size, PROT_READ),
                                      [size](char* begin) { munmap(begin, size); });
    return Bytes{{pages.get() + place.offset, place.size}, pages};
}

/// Returns the number of the error, or 0.
int spawnWithInput(pid_t& process, const std::filesystem::path& program, const std::string& argument, int input)
{
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);

    const std::array<char*, 3> arguments{const_cast<char*>(program.c_str()), const_cast<char*>(argument.c_str())};
    const int error = posix_spawn(&process, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

} // namespace

std::shared_ptr<char> allocateShared(std::size_t bytes)
{
    const std::size_t size = std::max<std::size_t>(bytes, 1);
    const std::shared_ptr<Descriptor> file = fileToShare(size);
    char* begin = mapShared(file->get(), size, PROT_READ | PROT_WRITE);
    if (!exceedsMemory(size))
        makeHuge(begin, size);
    return {begin, SharedPages{file, begin, size}};
}

void withTemporaryFile(const std::vector<std::string_view>& pieces, const std::function<void(const std::string&)>& use)
{
    const Descriptor file(memfd_create("spectau", MFD_CLOEXEC));
    for (const std::string_view piece : pieces)
        if (!writeAll(file.get(), piece))
            throw InputError("there is no room to unpack it: {}", lastError());
    use(fmt::format("/proc/self/fd/{}", file.get()));
}

bool Channel::send(const Packet& packet) const
{
    const PacketSizes sizes{packet.text.size(), packet.blocks.size()};
    return sendAll(m_socket, &sizes, sizeof sizes) && sendAll(m_socket, packet.text.data(), sizes.text) &&
           std::ranges::all_of(packet.blocks, [&](const Bytes& block) { return sendBlock(m_socket, block); });
}

std::optional<Packet> Channel::receive(const std::function<void()>& whileWaiting) const
{
    PacketSizes sizes{};
    if (!receiveAll(m_socket, &sizes, sizeof sizes, whileWaiting))
        return std::nullopt;
    Packet packet{std::string(sizes.text, '\0'), {}};
    if (!receiveAll(m_socket, packet.text.data(), sizes.text, whileWaiting))
        return std::nullopt;
    while (packet.blocks.size() < sizes.blocks) {
        awaitData(m_socket, whileWaiting);
        const std::optional<Bytes> block = receiveBlock(m_socket);
        if (!block)
            return std::nullopt;
        packet.blocks.push_back(*block);
    }
    return packet;
}

ChildProcess::ChildProcess(const std::filesystem::path& program, const std::string& argument,
                           std::chrono::milliseconds grace)
    : m_grace(grace)
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    const Descriptor theirs(ends[1]);
    m_socket = ends[0];
    if (const int error = spawnWithInput(m_process, program, argument, theirs.get())) {
        close(m_socket);
        throw std::system_error(error, std::generic_category());
    }
}

ChildProcess::~ChildProcess()
{
    shutdown(m_socket, SHUT_RDWR);
    close(m_socket);
    // A program that has loaded the library may reap children itself, and then the number is no longer ours to kill.
    const auto deadline = std::chrono::steady_clock::now() + m_grace;
    while (waitpid(m_process, nullptr, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() >= deadline) {
            kill(m_process, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(m_process, nullptr, 0));
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

std::optional<Channel> joinParent()
{
    struct stat input {};
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode))
        return std::nullopt;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    return Channel(STDIN_FILENO);
}

void allowProcessorSeconds(double seconds)
{
    itimerval timer{};
    getitimer(ITIMER_PROF, &timer);
    const auto microseconds = timer.it_value.tv_usec + std::int64_t(std::min(seconds, 1e9) * 1e6);
    timer.it_value.tv_sec += microseconds / 1'000'000;
    timer.it_value.tv_usec = microseconds % 1'000'000;
    setitimer(ITIMER_PROF, &timer, nullptr);
}

void discardErrorStream()
{
    dup2(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)).get(), STDERR_FILENO);
}

OpeningRule::OpeningRule(bool isAllowed)
{
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    m_earlierLimit = std::exchange(limit.rlim_cur, isAllowed ? limit.rlim_max : 0);
    setrlimit(RLIMIT_NOFILE, &limit);
}

OpeningRule::~OpeningRule()
{
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = m_earlierLimit;
    setrlimit(RLIMIT_NOFILE, &limit);
}

} // namespace spectau::system
