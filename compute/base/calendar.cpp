#include "base/calendar.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace spectau::calendar {
namespace {

constexpr std::chrono::sys_days firstDay = std::chrono::year(2000) / 1 / 1;

} // namespace

std::optional<double> fromDate(int year, int month, int day)
{
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok() || year > 9999 || month > 12 || day > 31)
        return std::nullopt;
    return secondsInDay * double((std::chrono::sys_days(date) - firstDay).count());
}

std::optional<double> fromIso(std::string_view text)
{
    if (text.size() < 10 || text[4] != text[7] || (text[4] != '-' && text[4] != '/'))
        return std::nullopt;
    const auto part = [&](std::size_t at, std::size_t size) {
        return toInteger(text.substr(std::min(at, text.size()), size));
    };
    const auto midnight =
        fromDate(int(part(0, 4).value_or(0)), int(part(5, 2).value_or(0)), int(part(8, 2).value_or(0)));
    if (!midnight || !part(0, 4))
        return std::nullopt;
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
    return *midnight + time - (text.starts_with('-') ? -offset : offset);
}

std::string toIso(double seconds, int decimals)
{
    const double scale = std::pow(10.0, decimals);
    const double ticks = std::round(seconds * scale);
    const double days = std::floor(ticks / (secondsInDay * scale));
    const double ofDay = ticks - days * secondsInDay * scale;
    const auto minutes = int(ofDay / (60 * scale));
    const std::chrono::year_month_day date(firstDay + std::chrono::days(long(days)));
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:0{}.{}f}", int(date.year()), unsigned(date.month()),
                       unsigned(date.day()), minutes / 60, minutes % 60, (ofDay - minutes * 60 * scale) / scale,
                       decimals > 0 ? decimals + 3 : 2, decimals);
}

} // namespace spectau::calendar
