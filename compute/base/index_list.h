#pragma once

#include "base/parallel.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Lists of positions as people write them: "1-100,205,300-". The text counts from 1, and a Range from 0.
namespace spectau {

/// Rising, and apart from each other.
using Ranges = std::vector<Range>;

/// Empty text gives all `count` positions. Throws UsageError if the text is malformed, and InputError if it names a
/// position past the last. `flag` is the parameter that it came from.
[[nodiscard]] Ranges rangesIn(std::string_view text, std::size_t count, std::string_view flag);

/// The runs of marks that are not zero.
[[nodiscard]] Ranges rangesOf(std::span<const std::uint8_t> marks);

[[nodiscard]] std::string textOf(const Ranges& ranges);

[[nodiscard]] std::vector<std::uint32_t> indicesOf(const Ranges& ranges);

/// One for each of `count` positions: 1 within the ranges, else 0.
[[nodiscard]] std::vector<std::uint8_t> marksOf(const Ranges& ranges, std::size_t count);

} // namespace spectau
