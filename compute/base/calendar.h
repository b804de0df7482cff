#pragma once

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

/// From ISO 8601, such as 2024-03-01T12:00:00.25+01:00, with a T or a space.
[[nodiscard]] std::optional<double> fromIso(std::string_view text);

/// "2024-03-01 12:00:00", with so many decimals of the second.
[[nodiscard]] std::string toIso(double seconds, int decimals = 0);

} // namespace spectau::calendar
