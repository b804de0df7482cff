#include "io/text_file.h"

#include "base/cancellation.h"
#include "base/text.h"

#include <algorithm>

namespace spectau::io {
namespace {

constexpr std::size_t headSize = 1 << 16;

bool isAscii(std::string_view bytes, const std::stop_token& stop)
{
    constexpr std::size_t piece = 16 << 20;
    unsigned char all = 0;
    for (std::size_t at = 0; at < bytes.size() && all < 0x80; at += piece) {
        throwIfStopped(stop);
        for (const char byte : bytes.substr(at, piece))
            all |= static_cast<unsigned char>(byte);
    }
    return all < 0x80;
}

bool isBinary(std::string_view bytes)
{
    const std::string_view head = bytes.substr(0, 4096);
    const auto controls = std::ranges::count_if(head, [](char c) { return c >= 0 && c < ' ' && !isBlank(c); });
    return head.find('\0') != std::string_view::npos || std::size_t(controls) > 1 + head.size() / 50;
}

} // namespace

std::optional<TextFile> TextFile::decode(system::Bytes bytes, const std::stop_token& stop)
{
    const bool isUtf16 = bytes.view.starts_with("\xFF\xFE") || bytes.view.starts_with("\xFE\xFF");
    if (!isUtf16 && isBinary(bytes.view))
        return std::nullopt;
    if (bytes.view.starts_with("\xEF\xBB\xBF"))
        bytes.view.remove_prefix(3);
    if (!isAscii(bytes.view, stop)) {
        auto converted = system::toUtf8(bytes.view, isUtf16 ? "UTF-16" : "UTF-8");
        if (!converted && !isUtf16)
            converted = system::toUtf8(bytes.view, "WINDOWS-1252");
        if (!converted || isBinary(*converted))
            return std::nullopt;
        bytes = system::ownedBytes(std::move(*converted));
    }

    const std::string_view head = bytes.view.substr(0, std::max(headSize, bytes.view.find_first_of("\r\n") + 2));
    if (std::ranges::count(head, '\r') > 2 * std::ranges::count(head, '\n')) {
        std::string text(bytes.view);
        for (std::size_t i = 0; i < text.size(); ++i)
            text[i] = text[i] == '\r' && text[i + 1] != '\n' ? '\n' : text[i];
        bytes = system::ownedBytes(std::move(text));
    }
    if (bytes.view.ends_with('\x1A')) // The end-of-file mark of DOS.
        bytes.view.remove_suffix(1);
    return TextFile(std::move(bytes));
}

void TextFile::skipLines(std::size_t count)
{
    for (; m_skipped < count && !m_bytes.view.empty(); ++m_skipped)
        (void)takeLine(m_bytes.view);
}

bool TextFile::shortenTo(std::size_t size)
{
    const std::size_t whole = view().size();
    m_bytes.view = view().substr(0, view().find('\n', size));
    return view().size() + 1 < whole;
}

std::size_t TextFile::lineOf(std::string_view part) const
{
    return 1 + m_skipped + std::size_t(std::count(view().data(), part.data(), '\n'));
}

std::vector<std::string_view> firstLines(std::string_view text, std::size_t most)
{
    std::vector<std::string_view> lines;
    while (!text.empty() && lines.size() < most)
        if (const std::string_view line = takeLine(text); !trimmed(line).empty())
            lines.push_back(line);
    return lines;
}

std::vector<std::string_view> chunksOfLines(std::string_view text)
{
    std::vector<std::string_view> chunks;
    while (!text.empty()) {
        const std::size_t size = std::min(text.find('\n', 1 << 20), text.size() - 1) + 1;
        chunks.push_back(text.substr(0, size));
        text.remove_prefix(size);
    }
    return chunks;
}

} // namespace spectau::io
