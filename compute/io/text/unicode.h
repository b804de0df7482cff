#pragma once

#include "base/platform/system.h"

/// Bytes to UTF-8, by ICU.
namespace spectau::io {

struct Utf8Text {
    system::Bytes bytes;    ///< With no byte-order mark. They are the file's own, not a copy, if nothing had to change.
    bool isAssumed = false; ///< The file is not Unicode, and no encoding was named for it.
};

/// The text of a file. Accents are composed (NFC), characters of no width go, and a no-break space stays only where it
/// groups digits, so that all that looks alike is alike.
/// `encoding` is that of a file that is not Unicode; empty stands for Windows-1252. Throws InputError if the bytes are
/// not valid in it. Returns nothing for broken UTF-16 or UTF-32.
[[nodiscard]] std::optional<Utf8Text> utf8Of(system::Bytes bytes, const std::string& encoding,
                                             const std::stop_token& stop);

struct StartOfText {
    std::string text; ///< Only its ASCII can be relied on.
    bool isMarked;    ///< A byte-order mark stands before it.
};

/// The text of the first `size` bytes, at little cost.
[[nodiscard]] StartOfText startOfText(std::string_view bytes, std::size_t size);

[[nodiscard]] bool isAscii(std::string_view bytes);

} // namespace spectau::io
