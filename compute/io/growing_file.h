#pragma once

#include "base/parameters.h"
#include "io/input_file.h"
#include "io/text/text_file.h"

#include <any>

struct sha256_ctx;

namespace spectau::io {

/// A log that an instrument is writing. An update reads and checksums only the bytes that are new, and a reader can
/// go on parsing where it left off. One thread at a time may use it; the bytes that it hands out never change.
class GrowingFile {
public:
    explicit GrowingFile(std::filesystem::path path);
    ~GrowingFile();

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

    /// Catches up with the file. If its start or its former end has changed, it is read anew. Throws InputError,
    /// without the file's name.
    [[nodiscard]] InputFile update();

    /// All the bytes that have been taken from the disk so far.
    [[nodiscard]] std::uint64_t bytesRead() const { return m_bytesRead; }

    /// What a reader has made of some whole lines.
    struct Parsed {
        std::optional<TextFile> text; ///< It keeps the lines, and so any views into them, alive.
        std::string_view lines;
        std::string method; ///< All that decided how they were parsed, besides the options.
        std::any state;
    };

    Parsed parsed;
    Settings options; ///< With which that was parsed.

private:
    std::filesystem::path m_path;
    std::shared_ptr<std::vector<char>> m_bytes; ///< It grows only within its capacity, so that views stay valid.
    std::unique_ptr<sha256_ctx> m_checksum;
    std::uint64_t m_bytesRead = 0;
};

} // namespace spectau::io
