#pragma once

#include "io/text/text_file.h"

#include <map>
#include <string>

namespace spectau::io {

/// The `key = value` entries of an ENVI header. Keys are in lower case; values lose their braces.
class EnviHeader {
public:
    /// Throws InputError if a brace is never closed.
    explicit EnviHeader(TextFile text);

    [[nodiscard]] bool has(const std::string& key) const { return m_entries.contains(key); }

    /// Empty if the key is absent.
    [[nodiscard]] std::string_view text(const std::string& key) const;

    /// Throws InputError if it is absent and has no fallback, or is not a whole number of at least `least`.
    [[nodiscard]] std::size_t count(const std::string& key, std::size_t least,
                                    std::optional<std::size_t> fallback = {}) const;

    /// Throws InputError if an item is not a number.
    [[nodiscard]] std::vector<double> numbers(const std::string& key) const;

    /// An error about an entry that is there.
    [[nodiscard]] InputError errorIn(const std::string& key, std::string_view problem) const;

private:
    TextFile m_text;
    std::map<std::string, std::string_view> m_entries;
};

} // namespace spectau::io
