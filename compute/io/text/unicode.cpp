#include "io/text/unicode.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>

namespace spectau::io {
namespace {

constexpr std::string_view byteOrderMark = "\uFEFF";

/// "UTF-16LE" or the like, if ICU finds UTF-16 or UTF-32; else empty. Its other findings rest on the letters of prose,
/// and are wrong for columns of numbers: it takes "phase (µs)" for Czech.
std::string wideFormOf(std::string_view bytes)
{
    constexpr std::int32_t leastConfidence = 50;
    const std::string_view start = bytes.substr(0, 256);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), start.data(), std::int32_t(start.size()), &status);
    std::int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (std::int32_t i = 0; i < count && ucsdet_getConfidence(matches[i], &status) >= leastConfidence; ++i) {
        const std::string_view name = ucsdet_getName(matches[i], &status);
        if (name.starts_with("UTF-16") || name.starts_with("UTF-32"))
            return std::string(name);
    }
    return {};
}

/// Nothing if ICU has no encoding of that name, or the bytes are not valid in it.
std::optional<std::string> converted(std::string_view bytes, const std::string& encoding, const std::stop_token& stop)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);

    constexpr std::size_t bytesAtOnce = 1 << 16; // ICU counts in 32 bits.
    std::string room(4 * bytesAtOnce, '\0');
    std::array<UChar, 1024> pivot{};
    UChar* pivotRead = pivot.data();
    UChar* pivotWritten = pivot.data();
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty() && U_SUCCESS(status)) {
        throwIfStopped(stop);
        const std::string_view piece = bytes.substr(0, bytesAtOnce);
        bytes.remove_prefix(piece.size());
        const char* in = piece.data();
        char* out = room.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &out, out + room.size(), &in, in + piece.size(), pivot.data(),
                       &pivotRead, &pivotWritten, pivot.data() + pivot.size(), false, bytes.empty(), &status);
        text.append(room.data(), out);
    }
    return U_SUCCESS(status) ? std::optional(std::move(text)) : std::nullopt;
}

/// Cuts UTF-8 text into pieces of nearly that length: if possible before ASCII, so that a letter keeps its accents.
std::vector<std::string_view> piecesOfText(std::string_view text, std::size_t longest)
{
    const auto endOfFirst = [&] {
        if (text.size() <= longest)
            return text.size();
        for (std::size_t end = longest; end > longest / 2; --end)
            if (U8_IS_SINGLE(text[end]))
                return end;
        std::size_t end = longest;
        while (end > longest - U8_MAX_LENGTH && U8_IS_TRAIL(text[end]))
            --end;
        return end;
    };
    std::vector<std::string_view> pieces;
    for (; !text.empty(); text.remove_prefix(pieces.back().size()))
        pieces.push_back(text.substr(0, endOfFirst()));
    return pieces;
}

/// ASCII needs no work, and most files have little else. The pieces are short, since the time to sort a flood of
/// accents grows with its square.
std::vector<std::string_view> piecesBeyondAscii(std::string_view text, const std::stop_token& stop)
{
    const std::vector<std::string_view> blocks = piecesOfText(text, 1 << 21);
    std::vector<std::vector<std::string_view>> ofBlocks(blocks.size());
    parallelFor(blocks.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        if (isAscii(blocks[i]))
            return;
        ofBlocks[i] = piecesOfText(blocks[i], 1024);
        std::erase_if(ofBlocks[i], isAscii);
    });
    std::vector<std::string_view> pieces;
    for (const std::vector<std::string_view>& some : ofBlocks)
        pieces.insert(pieces.end(), some.begin(), some.end());
    return pieces;
}

bool isUtf8(std::string_view piece)
{
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, piece.data(), std::int32_t(piece.size()), &status);
    return status != U_INVALID_CHAR_FOUND;
}

/// A piece of a text, with the usual character in place of each that only looks like it.
std::string withoutLookAlikes(std::string_view piece, std::string_view text)
{
    using Pair = std::pair<std::string_view, std::string_view>;
    static constexpr auto lookAlikes = std::to_array<Pair>(
        {{"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u200B", ""}, {"\uFEFF", ""}, {"（", "("}, {"）", ")"}});
    std::string plain(piece);
    if (std::ranges::none_of(lookAlikes, [&](const Pair& pair) { return contains(piece, pair.first); }))
        return plain;
    plain.clear();
    const auto isDigitAt = [&](std::size_t at) { return at < text.size() && isDigit(text[at]); };
    while (!piece.empty()) {
        const auto* found =
            std::ranges::find_if(lookAlikes, [&](const Pair& pair) { return piece.starts_with(pair.first); });
        const auto [odd, usual] = found == lookAlikes.end() ? Pair(piece.substr(0, 1), piece.substr(0, 1)) : *found;
        const auto at = std::size_t(piece.data() - text.data());
        const bool groupsDigits = odd != usual && usual == " " && isDigitAt(at - 1) && isDigitAt(at + odd.size());
        plain += groupsDigits ? "\u00A0" : usual;
        piece.remove_prefix(odd.size());
    }
    return plain;
}

std::string composed(std::string_view piece)
{
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    icu::StringByteSink<std::string> sink(&text, std::int32_t(piece.size()));
    if (const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status))
        nfc->normalizeUTF8(0, {piece.data(), std::int32_t(piece.size())}, sink, nullptr, status);
    if (U_FAILURE(status))
        throw std::bad_alloc();
    return text;
}

/// The text itself, unless one of its pieces changes.
system::Bytes normalised(const system::Bytes& text, const std::vector<std::string_view>& pieces,
                         const std::stop_token& stop)
{
    std::string copy;
    const char* copiedUpTo = text.view.data();
    for (const std::string_view piece : pieces) {
        throwIfStopped(stop);
        const std::string normal = composed(withoutLookAlikes(piece, text.view));
        if (normal == piece)
            continue;
        copy.reserve(text.view.size());
        copy.append(copiedUpTo, piece.data()).append(normal);
        copiedUpTo = piece.data() + piece.size();
    }
    if (copiedUpTo == text.view.data())
        return text;
    copy.append(copiedUpTo, text.view.data() + text.view.size());
    return system::ownedBytes(std::move(copy));
}

std::string_view withoutMark(std::string_view text)
{
    return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
}

} // namespace

std::optional<Utf8Text> utf8Of(system::Bytes bytes, const std::string& encoding, const std::stop_token& stop)
{
    std::string name = wideFormOf(bytes.view);
    const bool isWide = !name.empty();
    if (!isWide) {
        bytes.view = withoutMark(bytes.view);
        if (const auto pieces = piecesBeyondAscii(bytes.view, stop); std::ranges::all_of(pieces, isUtf8))
            return Utf8Text{normalised(bytes, pieces, stop)};
        name = encoding.empty() ? "windows-1252" : encoding;
    }
    std::optional<std::string> text = converted(bytes.view, name, stop);
    if (!text && isWide)
        return std::nullopt;
    if (!text)
        throw InputError("it is not text in the --encoding {}, or there is none of that name", inQuotes(name));
    bytes = system::ownedBytes(std::move(*text));
    bytes.view = withoutMark(bytes.view);
    return Utf8Text{normalised(bytes, piecesBeyondAscii(bytes.view, stop), stop), !isWide && encoding.empty()};
}

StartOfText startOfText(std::string_view bytes, std::size_t size)
{
    std::string text(bytes.substr(0, size));
    if (const std::string name = wideFormOf(bytes); !name.empty()) {
        const icu::UnicodeString start(text.data(), std::int32_t(text.size()), name.c_str());
        text.clear();
        start.toUTF8String(text);
    }
    return {std::string(withoutMark(text)), text.starts_with(byteOrderMark)};
}

bool isAscii(std::string_view bytes)
{
    unsigned char all = 0;
    for (const char byte : bytes)
        all |= static_cast<unsigned char>(byte);
    return all < 0x80;
}

} // namespace spectau::io
