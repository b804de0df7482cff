#include "io/clock_numbers.h"

#include "base/text.h"
#include "data/array.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace spectau::io {

Cell readingOf(std::string_view field, const Dialect& dialect)
{
    Cell cell = dialect.cell(field);
    if (const std::size_t d = cell.isText() ? field.find_first_of("dD") : std::string_view::npos;
        d != std::string_view::npos)
        cell = dialect.cell(std::string(field).replace(d, 1, "e"));
    return std::abs(cell.value) == 9.91e37 ? Cell{Cell::Type::Missing, missingValue} : cell;
}

double differenceFrom(std::string_view number, double origin)
{
    const std::size_t mark = std::min(number.find_first_of("eEdD"), number.size());
    std::string digits;
    std::int64_t point = -1;
    for (const char c : number.substr(0, mark)) {
        if (isDigit(c))
            digits += c;
        else if (c == '.' || c == ',')
            point = std::int64_t(digits.size());
    }
    point = (point < 0 ? std::int64_t(digits.size()) : point) +
            (mark < number.size() ? toInteger(number.substr(mark + 1)).value_or(0) : 0);

    const auto cut = std::size_t(std::clamp<std::int64_t>(point, 0, std::int64_t(digits.size())));
    const std::string exponent = "e" + std::to_string(point - std::int64_t(cut));
    const double whole = toNumber("0" + digits.substr(0, cut) + exponent).value_or(missingValue);
    const double fraction = toNumber("0." + digits.substr(cut) + "0" + exponent).value_or(missingValue);
    const bool negative = number.starts_with('-') || number.starts_with("−");
    return negative ? -(whole + origin) - fraction : (whole - origin) + fraction;
}

std::optional<double> secondsOfIsoTime(std::string_view text)
{
    if (text.size() < 10 || text[4] != text[7] || (text[4] != '-' && text[4] != '/'))
        return std::nullopt;
    const auto part = [&](std::size_t at, std::size_t size) {
        return toInteger(text.substr(std::min(at, text.size()), size));
    };
    using namespace std::chrono;
    const year_month_day date(year(int(part(0, 4).value_or(0))), month(unsigned(part(5, 2).value_or(0))),
                              day(unsigned(part(8, 2).value_or(0))));
    if (!date.ok() || !part(0, 4))
        return std::nullopt;
    const double midnight = 86400.0 * double((sys_days(date) - sys_days(year(2000) / 1 / 1)).count());
    if (text.size() == 10)
        return midnight;

    text = trimmed(text.substr(11));
    const std::size_t zone = std::min(text.find_first_of("Z+- "), text.size());
    std::string secondsText(zone > 6 ? text.substr(6, zone - 6) : "0");
    std::ranges::replace(secondsText, ',', '.');
    const auto second = toNumber(secondsText);
    if (zone < 5 || text[2] != ':' || !part(0, 2) || !part(3, 2) || !second)
        return std::nullopt;
    const double time = double(3600 * *part(0, 2) + 60 * *part(3, 2)) + *second;

    text = trimmed(text.substr(zone));
    const bool hasOffset = text.starts_with('+') || text.starts_with('-');
    const auto offset =
        hasOffset ? double(3600 * part(1, 2).value_or(0) + 60 * part(text.size() == 6 ? 4 : 3, 2).value_or(0)) : 0;
    return midnight + time - (text.starts_with('-') ? -offset : offset);
}

} // namespace spectau::io
