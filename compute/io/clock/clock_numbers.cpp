#include "io/clock/clock_numbers.h"

#include "base/text.h"
#include "data/array.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

/// Digits as a whole number, and the power of ten that they stand at.
struct Digits {
    std::uint64_t value = 0;
    std::int64_t power = 0;

    /// Beyond 19 digits, the rest only count.
    void append(char digit)
    {
        if (value < 1'000'000'000'000'000'000)
            value = 10 * value + std::uint64_t(digit - '0');
        else
            ++power;
    }

    [[nodiscard]] double times10To(std::int64_t exponent) const
    {
        const std::int64_t total = power + exponent;
        const auto size = std::size_t(std::abs(total));
        static const auto powers = [] {
            std::array<long double, 28> exact{1};
            for (std::size_t i = 1; i < exact.size(); ++i)
                exact[i] = 10 * exact[i - 1];
            return exact;
        }();
        const long double scale = size < powers.size() ? powers[size] : std::pow(10.0L, size);
        return value == 0 ? 0 : double(total < 0 ? value / scale : value * scale);
    }
};

} // namespace

Cell readingOf(std::string_view field, const Dialect& dialect)
{
    Cell cell = dialect.cell(field);
    if (const std::size_t d = cell.isText() ? field.find_first_of("dD") : std::string_view::npos;
        d != std::string_view::npos)
        cell = dialect.cell(std::string(field).replace(d, 1, "e"));
    return isFillValue(cell.value) ? Cell{Cell::Type::Missing, missingValue} : cell;
}

SplitNumber splitNumber(std::string_view number, int exponent)
{
    const auto* mark =
        std::ranges::find_if(number, [](char c) { return c == 'e' || c == 'E' || c == 'd' || c == 'D'; });
    const std::string_view digits(number.begin(), mark);
    // How many of the digits that are still to come stand before the point.
    std::int64_t before =
        std::count_if(digits.begin(), std::ranges::find_if(digits, [](char c) { return c == '.' || c == ','; }),
                      isDigit) +
        exponent + (mark == number.end() ? 0 : toInteger({mark + 1, number.end()}).value_or(0));
    Digits whole;
    Digits fraction;
    for (const char c : digits)
        if (isDigit(c))
            (before-- > 0 ? whole : fraction).append(c);
    const double sign = number.starts_with('-') || number.starts_with("−") ? -1 : 1;
    return {sign * whole.times10To(std::max<std::int64_t>(before, 0)), sign * fraction.times10To(before)};
}

bool outgrowsDouble(std::string_view number)
{
    return splitNumber(number).whole != 0 &&
           std::ranges::count_if(number.substr(0, number.find_first_of("eEdD")), isDigit) > 14;
}

bool readPlainRow(std::string_view line, char separator, std::span<double> values)
{
    const char* next = line.data();
    const char* end = next + line.size();
    const auto skipBlanks = [&] {
        while (next != end && (*next == ' ' || (*next == '\t' && separator != '\t')))
            ++next;
    };
    skipBlanks();
    for (double& value : values) {
        const char* start = next + (end - next > 1 && *next == '+' && isDigit(next[1]) ? 1 : 0);
        const auto [stop, error] = fast_float::from_chars(start, end, value);
        if (error != std::errc() || !(std::abs(value) < 9e36))
            return false;
        next = stop;
        skipBlanks();
        if (&value == &values.back())
            break;
        if (separator == ' ' ? next == stop : next == end || *next++ != separator)
            return false;
        skipBlanks();
    }
    return next == end;
}

} // namespace spectau::io
