#pragma once

#include <cstddef>

/// What a file may ask of the memory. docs/limits.md states these.
namespace spectau::io {

inline constexpr std::size_t longestLine = 64 << 20;
inline constexpr int deepestNesting = 200;
inline constexpr std::size_t mostAttributes = 1000;

/// Throws InputError if so many bytes are too much to come from so few, as a header claims or an archive unpacks them.
void checkExpansion(std::size_t unpacked, std::size_t packed);

/// The most rows or vertices that a file of this size may declare without listing them.
[[nodiscard]] std::size_t mostDeclared(std::size_t fileSize);

} // namespace spectau::io
