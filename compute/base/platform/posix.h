#pragma once

// Private to this folder.

#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>

namespace spectau::system {

class Descriptor {
public:
    explicit Descriptor(int value) : m_value(value) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor()
    {
        if (m_value >= 0)
            close(m_value);
    }

    [[nodiscard]] int get() const { return m_value; }

private:
    int m_value;
};

[[nodiscard]] inline std::string lastError()
{
    return std::generic_category().message(errno);
}

/// Returns false if it fails.
[[nodiscard]] bool writeAll(int descriptor, std::string_view content);

/// Whether it is a terminal other than the user's own.
[[nodiscard]] bool isSerialPort(int descriptor);

/// Whether so large an array had better be on disk.
[[nodiscard]] bool exceedsMemory(std::size_t bytes);

/// A file of that size with no name, in TMPDIR or else /var/tmp. Throws OutputError if there is no room.
[[nodiscard]] std::shared_ptr<Descriptor> scratchFile(std::size_t bytes);

/// Maps a file that is open, and keeps watch on it. Null if it cannot be mapped.
[[nodiscard]] std::shared_ptr<const void> mapWatched(int descriptor, std::size_t size);

/// From now on, what a mapped file has lost reads as zeros.
void catchLostPages();

} // namespace spectau::system
