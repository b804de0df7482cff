#pragma once

#include "base/error.h"
#include "base/platform/system.h"

#include <optional>
#include <vector>

namespace spectau::io {

/// A file's content as composed UTF-8 with no byte-order mark, and with lines that end in LF or CRLF.
class TextFile {
public:
    /// Nothing if the bytes are not text at all. utf8Of() says what `encoding` means, and what is thrown.
    [[nodiscard]] static std::optional<TextFile> decode(system::Bytes bytes, const std::stop_token& stop = {},
                                                        const std::string& encoding = {});

    /// The first line with a letter whose encoding is a guess; else empty.
    [[nodiscard]] std::string_view guessedLine() const;

    /// Throws InputError if the bytes would be text but for some zeros.
    static void refuseStrayZero(std::string_view bytes);
    /// Throws InputError if a line is beyond the limit.
    void refuseLongLines() const;

    /// Lines keep their numbers.
    void skipLines(std::size_t count);
    /// Call it before skipLines(). The numbers rise, from 1. Throws InputError for a line that is not there.
    void emptyLines(const std::vector<std::size_t>& numbers);
    /// Keeps the lines that start within `size` bytes. Returns whether there were more.
    bool shortenTo(std::size_t size);

    [[nodiscard]] std::string_view view() const { return m_bytes.view; }

    /// Lets the system take back the memory of a part of view(), which stays readable.
    void release(std::string_view part) const { system::releasePages({part, nullptr, m_bytes.isMapped}); }

    /// The number, from 1, of the line on which a part of view() starts. It counts from the top: use it for messages.
    [[nodiscard]] std::size_t lineOf(std::string_view part) const;

    /// An error about a part of view().
    template <typename... Args>
    [[nodiscard]] InputError errorAt(std::string_view part, fmt::format_string<Args...> format, Args&&... args) const
    {
        return InputError(format, std::forward<Args>(args)...).atLine(lineOf(part));
    }

private:
    explicit TextFile(system::Bytes bytes) : m_bytes(std::move(bytes)) {}

    system::Bytes m_bytes;
    std::size_t m_skipped = 0;
    bool m_isGuessed = false;
};

/// Takes the first line off `rest`, and returns it without its ending.
[[nodiscard]] inline std::string_view takeLine(std::string_view& rest)
{
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    std::string_view line = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    while (line.ends_with('\r'))
        line.remove_suffix(1);
    return line;
}

/// The first lines that are not blank, `most` at most.
[[nodiscard]] std::vector<std::string_view> firstLines(std::string_view text, std::size_t most);

/// Pieces of about a megabyte that end with a line, to be parsed side by side.
[[nodiscard]] std::vector<std::string_view> chunksOfLines(std::string_view text);

/// The text from the start of one of its parts on.
[[nodiscard]] inline std::string_view textFrom(std::string_view text, std::string_view part)
{
    return text.substr(std::size_t(part.data() - text.data()));
}

} // namespace spectau::io
