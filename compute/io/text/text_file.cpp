#include "io/text/text_file.h"

#include "base/cancellation.h"
#include "base/text.h"
#include "io/limits.h"

#include <utf8proc.h>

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

/// By the byte-order mark; without one, by the zeros between the letters. Null for an encoding of single bytes.
const char* wideEncodingOf(std::string_view bytes)
{
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv))
        return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        return "UTF-16";
    const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 2048);
    for (const std::size_t low : {0, 1}) {
        std::size_t letters = 0;
        std::size_t lines = 0;
        for (std::size_t i = 0; i < pairs; ++i) {
            const char letter = bytes[2 * i + 1 - low] == 0 ? bytes[2 * i + low] : '\0';
            letters += letter >= ' ' || isBlank(letter) ? 1 : 0;
            lines += letter == '\n' || letter == '\r' ? 1 : 0;
        }
        if (lines > 0 && 10 * letters > 9 * pairs)
            return low == 0 ? "UTF-16LE" : "UTF-16BE";
    }
    return nullptr;
}

/// With each accented letter in one spelling (NFC), no characters of zero width, and a no-break space only where it
/// groups digits. All that looks alike is then alike.
std::string tidied(std::string_view text)
{
    const auto isPlain = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        const auto start = std::size_t(std::ranges::find_if_not(text, isPlain) - text.begin());
        const auto end = std::size_t(std::find_if(text.begin() + start, text.end(), isPlain) - text.begin());
        const std::size_t base = start - (start > 0 && end > start ? 1 : 0); // It may take an accent.
        out += text.substr(0, base);
        std::string run(text.substr(base, end - base));
        const bool isAmongDigits = base < start && isDigit(text[base]) && end < text.size() && isDigit(text[end]);
        text.remove_prefix(end);

        const std::string_view space = isAmongDigits ? "\u00A0" : " ";
        for (const auto& [odd, usual] : {std::pair<std::string_view, std::string_view>("\u00A0", space),
                                         {"\u202F", space},
                                         {"\u2009", space},
                                         {"\u200B", ""},
                                         {"\uFEFF", ""},
                                         {"（", "("},
                                         {"）", ")"}})
            if (contains(run, odd)) {
                std::string changed;
                for (std::string_view rest = run; !rest.empty();) {
                    const bool isOdd = rest.starts_with(odd);
                    changed += isOdd ? usual : rest.substr(0, 1);
                    rest.remove_prefix(isOdd ? odd.size() : 1);
                }
                run = std::move(changed);
            }
        utf8proc_uint8_t* composed = nullptr;
        // Nothing below U+0300 changes. Sorting a flood of accents would take long.
        const bool mayChange =
            run.size() < 1000 && std::ranges::any_of(run, [](char c) { return std::uint8_t(c) >= 0xCC; });
        const utf8proc_ssize_t size =
            mayChange ? utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(run.data()), std::ssize(run), &composed,
                                     utf8proc_option_t(UTF8PROC_STABLE | UTF8PROC_COMPOSE))
                      : -1;
        out +=
            size < 0 ? std::string_view(run) : std::string_view(reinterpret_cast<char*>(composed), std::size_t(size));
        std::free(composed);
    }
    return out;
}

} // namespace

void TextFile::refuseStrayZero(std::string_view bytes)
{
    std::string head(bytes.substr(0, 4096));
    const std::size_t zero = head.find('\0');
    if (std::erase(head, '\0') > 0 && head.size() > std::min<std::size_t>(bytes.size(), 4096) / 2 &&
        contains(head, "\n") && !isBinary(head))
        throw InputError("line {}: it holds a zero byte, as a crash or a full disk leaves them; remove that",
                         1 + std::ranges::count(bytes.substr(0, zero), '\n'));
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
    bool isGuessed = false;
    const char* wide = wideEncodingOf(bytes.view);
    if (!wide && isBinary(bytes.view))
        return std::nullopt;
    if (bytes.view.starts_with("\xEF\xBB\xBF"))
        bytes.view.remove_prefix(3);
    if (wide || !isAscii(bytes.view, stop)) {
        auto converted = system::toUtf8(bytes.view, wide ? wide : "UTF-8");
        if (!converted && !wide && !encoding.empty() && !(converted = system::toUtf8(bytes.view, encoding.c_str())))
            throw InputError("it is not text in the --encoding {}, or there is none of that name", inQuotes(encoding));
        isGuessed = !converted;
        for (const char* other : {"WINDOWS-1252", "ISO-8859-1"}) // The first has five bytes that stand for nothing.
            if (!converted && !wide)
                converted = system::toUtf8(bytes.view, other);
        if (!converted || isBinary(*converted))
            return std::nullopt;
        bytes = system::ownedBytes(tidied(*converted));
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
    TextFile text(std::move(bytes));
    text.m_isGuessed = isGuessed;
    return text;
}

std::string_view TextFile::guessedLine() const
{
    for (std::string_view rest = m_isGuessed ? view() : ""; !rest.empty();)
        if (const std::string_view line = takeLine(rest); !isAscii(line, {}))
            return line;
    return {};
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
