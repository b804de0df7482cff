#pragma once

#include "base/message.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace spectau::system {

/// Whether a path is a pipe or a serial port, which can be read only once.
[[nodiscard]] bool isStream(const std::filesystem::path& path);

/// The serial ports that instruments are likely to be on.
[[nodiscard]] std::vector<std::filesystem::path> serialPorts();

/// A name for a new recording, by the local time: "readings-20240314-143005.log".
[[nodiscard]] std::string nameForRecording();

/// Copies a pipe or a serial port into a new file, on a thread of its own. So the readings are on disk as they come,
/// however long their analysis takes. A file that has stayed empty is removed at the end.
class Recorder {
public:
    /// With no `baud`, a port keeps its speed. Throws InputError for the stream, UsageError for the speed, and
    /// OutputError, also if the file exists.
    Recorder(const std::filesystem::path& stream, const std::filesystem::path& file, std::optional<std::int64_t> baud);
    ~Recorder();

    /// Whether the pipe has closed, the port has gone or the disk has failed. The file then grows no more.
    [[nodiscard]] bool hasEnded() const;
    /// Once it has ended: what went wrong. Empty for a stream that has simply closed.
    [[nodiscard]] Message failure() const;

private:
    class Copier;
    std::unique_ptr<Copier> m_copier;
};

} // namespace spectau::system
