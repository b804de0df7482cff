#pragma once

#include "base/platform/system.h"

#include <chrono>

/// Starting another program, and talking to it.
namespace spectau::system {

/// Zeroed memory that a Channel hands over without a copy. What the memory cannot hold is on disk.
/// Throws OutputError if there is no room, or std::bad_alloc.
[[nodiscard]] std::shared_ptr<char> allocateShared(std::size_t bytes);

/// Calls `use` with a path at which the pieces can be opened as one file, for libraries that take only file names.
void withTemporaryFile(const std::vector<std::string_view>& pieces,
                       const std::function<void(const std::string& path)>& use);

struct Packet {
    std::string text;          ///< It is copied through a socket.
    std::vector<Bytes> blocks; ///< They arrive mapped, and are first copied unless they are from allocateShared().
};

/// One end of a connection between two processes. One thread may send while another receives.
class Channel {
public:
    explicit Channel(int socket) : m_socket(socket) {}

    /// Returns false if the other end has gone.
    [[nodiscard]] bool send(const Packet& packet) const;

    /// Nothing if the other end has gone. It calls `whileWaiting`, which may throw, fifty times a second or more.
    [[nodiscard]] std::optional<Packet> receive(const std::function<void()>& whileWaiting = {}) const;

private:
    int m_socket;
};

/// A program that is spawned, with no fork, and lives no longer than this object or the thread that made it.
/// It is deaf to SIGINT and SIGTERM, which are this process's to act on.
class ChildProcess {
public:
    /// Once its channel has closed, the child has the time `grace` to end by itself. Throws std::system_error.
    ChildProcess(const std::filesystem::path& program, const std::string& argument, std::chrono::milliseconds grace);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    [[nodiscard]] Channel channel() const { return Channel(m_socket); }

private:
    std::chrono::milliseconds m_grace;
    int m_socket = -1;
    int m_process = 0;
};

/// For the program that a ChildProcess runs. From now on it ends with its parent, and a crash leaves no core file.
/// Nothing if it was started in another way.
[[nodiscard]] std::optional<Channel> joinParent();

/// Ends this process if it computes for so many seconds more than it was allowed before.
void allowProcessorSeconds(double seconds);

void discardErrorStream();

/// While it lives, this process can or cannot open a file or a socket, on any thread. Those that are open still work.
class OpeningRule {
public:
    explicit OpeningRule(bool isAllowed);
    OpeningRule(const OpeningRule&) = delete;
    OpeningRule& operator=(const OpeningRule&) = delete;
    ~OpeningRule();

private:
    std::size_t m_earlierLimit = 0;
};

} // namespace spectau::system
