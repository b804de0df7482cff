#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace spectau {
namespace {

struct Prefix {
    std::string_view symbol;
    int exponent;
};

// Where a power has two spellings, the first is the one that is written.
constexpr std::array<Prefix, 11> prefixes{{{"T", 12},
                                           {"G", 9},
                                           {"M", 6},
                                           {"k", 3},
                                           {"", 0},
                                           {"m", -3},
                                           {"µ", -6},
                                           {"u", -6},
                                           {"n", -9},
                                           {"p", -12},
                                           {"f", -15}}};

char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
}

char upper(char c)
{
    return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c;
}

std::string_view withoutPlus(std::string_view text)
{
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

} // namespace

std::string toLower(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

std::string toUpper(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), upper);
    return result;
}

std::string capitalised(std::string_view text)
{
    std::string result(text);
    if (!result.empty())
        result[0] = upper(result[0]);
    return result;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(words, [&](std::string_view word) { return std::ranges::equal(text, word, {}, lower); });
}

bool isMissingWord(std::string_view text)
{
    return isOneOf(text,
                   {"",       "na",     "nan",  "n/a", "null", "none", "#n/a", "#div/0!", "#num!", "#value!", "#nv",
                    "#wert!", "#zahl!", "#yok", "?",   "-",    ".",    "n.d.", "n.a.",    "<na>",  "filtered"});
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(separators), text.size());
        if (const std::string_view piece = trimmed(text.substr(0, end)); !piece.empty())
            pieces.push_back(piece);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string result;
    for (std::size_t i = 0; i < parts.size(); ++i)
        result.append(i == 0 ? "" : separator).append(parts[i]);
    return result;
}

std::string listed(const std::vector<std::string>& items, std::size_t most)
{
    if (items.size() <= most)
        return joined(items, ", ");
    return fmt::format("{} and {} more", joined({items.begin(), items.begin() + std::ptrdiff_t(most)}, ", "),
                       grouped(items.size() - most));
}

std::string inQuotes(std::string_view text)
{
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80)
        --length; // Keep a UTF-8 sequence whole.
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(
        shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::optional<double> toNumber(std::string_view text)
{
    text = withoutPlus(text);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> toInteger(std::string_view text)
{
    text = withoutPlus(text);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> toQuantity(std::string_view text, std::string_view unit)
{
    text = trimmed(text);
    if (unit.empty() || !text.ends_with(unit))
        return toNumber(text);
    text.remove_suffix(unit.size());
    for (const Prefix& prefix : prefixes) {
        if (!text.ends_with(prefix.symbol))
            continue;
        // Dividing by an exact power of ten rounds once, so "100 ms" is the same double as 0.1.
        const double power = std::pow(10.0, std::abs(prefix.exponent));
        if (const auto value = toNumber(trimmed(text.substr(0, text.size() - prefix.symbol.size()))))
            return prefix.exponent < 0 ? *value / power : *value * power;
    }
    return std::nullopt;
}

std::string withUnit(double value, std::string_view unit, int digits)
{
    for (const Prefix& prefix : prefixes) {
        if (unit == "s" && prefix.exponent > 0)
            continue; // Nobody speaks of kiloseconds.
        const double scaled = value / std::pow(10.0, prefix.exponent);
        if (std::abs(scaled) >= 0.9995)
            return fmt::format("{} {}{}", *toNumber(fmt::format("{:.{}g}", scaled, digits)), prefix.symbol, unit);
    }
    return fmt::format("{:.{}g} {}", value, digits, unit);
}

std::string readable(double value, int digits)
{
    if (std::isnan(value))
        return {};
    if (value == std::floor(value) && std::abs(value) < 1e12)
        return std::to_string(std::int64_t(value));
    return fmt::format("{:.{}g}", value, digits);
}

std::string grouped(std::uint64_t count)
{
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3; at -= 3)
        digits.insert(at - 3, 1, ',');
    return digits;
}

std::string pluralise(std::uint64_t count, std::string_view noun, std::string_view plural)
{
    if (count == 1)
        return fmt::format("1 {}", noun);
    return fmt::format("{} {}{}", grouped(count), plural.empty() ? noun : plural, plural.empty() ? "s" : "");
}

} // namespace spectau
