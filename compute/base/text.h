#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Text helpers. None of them depends on the locale; case means ASCII case.
namespace spectau {

[[nodiscard]] constexpr bool isBlank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

[[nodiscard]] constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

[[nodiscard]] std::string toLower(std::string_view text);
[[nodiscard]] std::string toUpper(std::string_view text);
[[nodiscard]] std::string capitalised(std::string_view text);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);

/// Whether the text equals one of the lower-case words, in any case.
[[nodiscard]] bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words);

/// Whether the text is blank, or stands for a missing value among numbers: NA, n.d., a spreadsheet's #N/A and the like.
[[nodiscard]] bool isMissingWord(std::string_view text);

/// The trimmed, non-empty pieces between any of the separators.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// "a, b, c and 7 more": at most `most` items, for a message.
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::size_t most = 5);

/// In single quotes, cut short if long and with control characters replaced: safe to put in a message.
[[nodiscard]] std::string inQuotes(std::string_view text);

/// The whole text as a number, with an optional plus sign. "nan" and "inf" count.
[[nodiscard]] std::optional<double> toNumber(std::string_view text);
[[nodiscard]] std::optional<std::int64_t> toInteger(std::string_view text);

/// A number with an optional SI prefix and the given unit: "10 MHz", "1e7", "250ms".
[[nodiscard]] std::optional<double> toQuantity(std::string_view text, std::string_view unit);

/// "10 MHz": a value with the SI prefix that suits it, to the given significant digits.
[[nodiscard]] std::string withUnit(double value, std::string_view unit, int digits = 6);

/// A number for the eye: a whole one in full, others to the given significant digits, and NaN as nothing.
[[nodiscard]] std::string readable(double value, int digits = 6);

/// "1,234,567".
[[nodiscard]] std::string grouped(std::uint64_t count);

/// "1 row", "2,000 rows". The plural defaults to the noun with an s.
[[nodiscard]] std::string pluralise(std::uint64_t count, std::string_view noun, std::string_view plural = {});

} // namespace spectau
