#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Dates as seconds since the start of 2000. Every day has 86,400 of them, as in MJD and Unix time.
namespace spectau::calendar {

inline constexpr double secondsInDay = 86400;

[[nodiscard]] constexpr double fromMjd(double mjd)
{
    return (mjd - 51544) * secondsInDay;
}

[[nodiscard]] constexpr double toMjd(double seconds)
{
    return 51544 + seconds / secondsInDay;
}

[[nodiscard]] constexpr double fromUnix(double seconds)
{
    return seconds - 946'684'800;
}

/// Whether a time stamp with no unit is to be taken as an MJD: the years 1941 to 2077.
[[nodiscard]] constexpr bool couldBeMjd(double stamp)
{
    return stamp >= 30000 && stamp <= 80000;
}

/// The start of a day; nothing if there is no such day.
[[nodiscard]] std::optional<double> fromDate(int year, int month, int day);

/// How to take 01/02/2024.
enum class Order : std::uint8_t { DayFirst, MonthFirst };

/// A date with an optional time of day: ISO 8601, 14.3.2024, 3/14/24 2:30 PM, 14-Mar-2024 or "Mar 14, 2024". Without an
/// `order` it takes whichever gives a date, the day first. The name of a time zone is passed over; an offset is not.
[[nodiscard]] std::optional<double> fromText(std::string_view text, std::optional<Order> order = {});

/// The same, but only with the year first, as in 2024-03-01T12:00:00.25+01:00.
[[nodiscard]] std::optional<double> fromIso(std::string_view text);

/// The seconds in 14:30:05.25 or 2:30:05 PM, or in an elapsed time such as 130:00:00. 14:30 alone is nothing, since it
/// may be hours or minutes.
[[nodiscard]] std::optional<double> fromTimeOfDay(std::string_view text);

/// "2024-03-01 12:00:00", with so many decimals of the second.
[[nodiscard]] std::string toIso(double seconds, int decimals = 0);

} // namespace spectau::calendar
