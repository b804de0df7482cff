#include "io/text/text_file.h"

#include "base/text.h"
#include "io/limits.h"
#include "io/text/unicode.h"

#include <algorithm>

namespace spectau::io {
namespace {

constexpr std::size_t headSize = 1 << 16;

bool isBinary(std::string_view bytes)
{
    const std::string_view head = bytes.substr(0, 4096);
    const auto controls = std::ranges::count_if(head, [](char c) { return c >= 0 && c < ' ' && !isBlank(c); });
    return head.find('\0') != std::string_view::npos || std::size_t(controls) > 1 + head.size() / 50;
}

/// Whether a file is text at all. Raw numbers of 16 bits can be valid UTF-16, but then lack the digits and separators
/// that any of our formats has.
bool isText(std::string_view bytes)
{
    const std::string_view head = bytes.substr(0, 4096);
    if (!isBinary(head))
        return true;
    const auto [start, isMarked] = startOfText(head, head.size());
    const auto ascii = std::size_t(std::ranges::count_if(start, [](char c) { return (c & 0x80) == 0; }));
    const bool hasLines = start.find_first_of("\r\n") != std::string::npos;
    return !isBinary(start) && (isMarked || (hasLines && 2 * ascii > start.size()));
}

} // namespace

void TextFile::refuseStrayZero(std::string_view bytes)
{
    std::string head(bytes.substr(0, 4096));
    const std::size_t zero = head.find('\0');
    if (std::erase(head, '\0') > 0 && head.size() > std::min<std::size_t>(bytes.size(), 4096) / 2 &&
        contains(head, "\n") && !isBinary(head))
        throw InputError("it holds a zero byte, as a crash or a full disk leaves them")
            .withRemedy("remove that")
            .atLine(1 + std::ranges::count(bytes.substr(0, zero), '\n'));
}

void TextFile::refuseLongLines() const
{
    if (trimmed(view().substr(0, 256)).starts_with('<')) // XML need have no lines.
        return;
    for (std::string_view rest = view(); rest.size() > longestLine;) {
        const std::size_t end = rest.substr(0, longestLine + 1).rfind('\n');
        if (end == std::string_view::npos)
            throw errorAt(rest, "it is longer than {} MB; turn the table, or save it as NPY", longestLine >> 20);
        rest.remove_prefix(end + 1);
    }
}

std::optional<TextFile> TextFile::decode(system::Bytes bytes, const std::stop_token& stop, const std::string& encoding)
{
    std::optional<Utf8Text> decoded = isText(bytes.view) ? utf8Of(bytes, encoding, stop) : std::nullopt;
    if (!decoded)
        return std::nullopt;
    bytes = std::move(decoded->bytes);

    const std::string_view head = bytes.view.substr(0, std::max(headSize, bytes.view.find_first_of("\r\n") + 2));
    if (std::ranges::count(head, '\r') > 2 * std::ranges::count(head, '\n')) {
        std::string text(bytes.view);
        for (std::size_t i = 0; i < text.size(); ++i)
            text[i] = text[i] == '\r' && text[i + 1] != '\n' ? '\n' : text[i];
        bytes = system::ownedBytes(std::move(text));
    }
    if (bytes.view.ends_with('\x1A')) // The end-of-file mark of DOS.
        bytes.view.remove_suffix(1);
    TextFile text(std::move(bytes));
    text.m_isGuessed = decoded->isAssumed;
    return text;
}

std::string_view TextFile::guessedLine() const
{
    for (std::string_view rest = m_isGuessed ? view() : ""; !rest.empty();)
        if (const std::string_view line = takeLine(rest); !isAscii(line))
            return line;
    return {};
}

void TextFile::skipLines(std::size_t count)
{
    for (; m_skipped < count && !m_bytes.view.empty(); ++m_skipped)
        (void)takeLine(m_bytes.view);
}

void TextFile::emptyLines(const std::vector<std::size_t>& numbers)
{
    if (numbers.empty())
        return;
    std::string kept;
    std::string_view rest = view();
    for (std::size_t number = 1; number <= numbers.back(); ++number) {
        if (rest.empty())
            throw InputError("--roles names line {}, and it has only {}", numbers.back(), number - 1);
        const std::string_view line = takeLine(rest);
        kept.append(std::ranges::binary_search(numbers, number) ? "" : line) += '\n';
    }
    m_bytes = system::ownedBytes(std::move(kept.append(rest)));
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
