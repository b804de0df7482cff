#include "base/calendar.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

namespace spectau::calendar {
namespace {

constexpr std::chrono::sys_days firstDay = std::chrono::year(2000) / 1 / 1;

/// From 1, for the start of a name in lower case; -1 if it could be several months, or none.
int monthNamed(std::string_view start)
{
    // English, German, French, Spanish, Italian and Turkish.
    static constexpr std::array<std::string_view, 12> months{"january januar jänner janvier enero gennaio ocak",
                                                             "february februar février febrero febbraio şubat Şubat",
                                                             "march märz mrz mars marzo mart",
                                                             "april avril abril aprile nisan",
                                                             "may mai mayo maggio mayıs",
                                                             "june juni juin junio giugno haziran",
                                                             "july juli juillet julio luglio temmuz",
                                                             "august août agosto ağustos",
                                                             "september septembre septiembre settembre eylül",
                                                             "october oktober octobre octubre ottobre ekim",
                                                             "november novembre noviembre kasım",
                                                             "december dezember décembre diciembre dicembre aralık"};
    static const auto names = [] {
        std::vector<std::pair<std::string_view, int>> all;
        for (std::size_t i = 0; i < months.size(); ++i)
            for (const std::string_view name : split(months[i], " "))
                all.emplace_back(name, int(i) + 1);
        std::ranges::sort(all);
        return all;
    }();
    int month = -1;
    for (auto each = std::ranges::lower_bound(names, std::pair(start, 0));
         each != names.end() && each->first.starts_with(start); ++each) {
        if (month > 0 && month != each->second)
            return -1;
        month = each->second;
    }
    return month;
}

/// Takes the parts of a date off the front of a text.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_rest(trimmed(text)) {}

    [[nodiscard]] bool isDone() const { return m_rest.empty(); }

    std::optional<double> day(std::optional<Order> order)
    {
        const Part a = part();
        const std::string_view mark = any("-/., ");
        const Part b = part();
        const std::string_view nextMark = any("-/., ");
        const Part c = part();
        if (a.value < 0 || b.value < 0 || c.digits == 0)
            return std::nullopt;
        const bool hasName = a.digits == 0 || b.digits == 0;
        if (!hasName && (mark != nextMark || (mark != "-" && mark != "/" && mark != ".")))
            return std::nullopt;
        if (a.digits == 4)
            return std::max(b.digits, c.digits) <= 2 ? fromDate(a.value, b.value, c.value) : std::nullopt;
        if (std::max(a.digits, b.digits) > 2 || (c.digits != 2 && c.digits != 4))
            return std::nullopt;
        const int year = c.value + (c.digits == 4 ? 0 : c.value < 70 ? 2000 : 1900);
        const bool isMonthFirst = hasName ? a.digits == 0 : order ? order == Order::MonthFirst : b.value > 12;
        return isMonthFirst ? fromDate(year, a.value, b.value) : fromDate(year, b.value, a.value);
    }

    /// What stands between a date and its time.
    bool divider() { return !any("T_ \t,;|\"").empty(); }

    /// In seconds, less the offset of its zone.
    std::optional<double> timeOfDay(int mostHours)
    {
        const Part hour = part();
        const Part minute = any(":") == ":" ? part() : Part();
        std::string seconds(any(":") == ":" ? any("0123456789.,") : "0");
        std::ranges::replace(seconds, ',', '.');
        const std::optional<double> second = toNumber(seconds);
        if (hour.digits == 0 || hour.value > mostHours || minute.digits != 2 || minute.value > 59 || !second ||
            *second >= 62)
            return std::nullopt;
        double time = 3600.0 * hour.value + 60.0 * minute.value + *second;

        any(" ");
        std::string_view zone = letters();
        if (isOneOf(zone, {"am", "pm"})) {
            time += 3600.0 * (hour.value % 12 - hour.value + (isOneOf(zone, {"pm"}) ? 12 : 0));
            any(" ");
            zone = letters();
        }
        if (const std::string_view sign = any("+-"); !sign.empty()) {
            const Part hours = part();
            const int minutes = any(":") == ":" ? part().value : 0;
            if (hours.digits == 0 || minutes < 0)
                return std::nullopt;
            time -= (sign == "-" ? -60.0 : 60.0) *
                    (hours.digits > 2 ? hours.value / 100 * 60 + hours.value % 100 : 60 * hours.value + minutes);
        }
        return zone.size() <= 5 && !isOneOf(zone, {"nan", "na", "inf", "null", "none"}) ? std::optional(time)
                                                                                        : std::nullopt;
    }

private:
    /// A number, or with no digits a month's name. Negative if it is neither.
    struct Part {
        int value = -1;
        std::size_t digits = 0;
    };

    template <typename Test>
    std::string_view takeWhile(Test test)
    {
        const std::string_view taken(m_rest.begin(), std::ranges::find_if_not(m_rest, test));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string_view any(std::string_view marks)
    {
        return takeWhile([&](char c) { return std::ranges::find(marks, c) != marks.end(); });
    }

    std::string_view letters()
    {
        return takeWhile([](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0; });
    }

    Part part()
    {
        if (const std::string_view digits = takeWhile(isDigit); !digits.empty())
            return digits.size() <= 4 ? Part{int(toInteger(digits).value_or(0)), digits.size()} : Part();
        const std::string name = toLower(letters().substr(0, 12));
        return name.size() < 3 ? Part() : Part{monthNamed(name), 0};
    }

    std::string_view m_rest;
};

} // namespace

std::optional<double> fromDate(int year, int month, int day)
{
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok() || year > 9999 || month > 12 || day > 31)
        return std::nullopt;
    return secondsInDay * double((std::chrono::sys_days(date) - firstDay).count());
}

std::optional<double> fromText(std::string_view text, std::optional<Order> order)
{
    Scanner scanner(text);
    const std::optional<double> midnight = scanner.day(order);
    if (!midnight || scanner.isDone())
        return midnight;
    const std::optional<double> time = scanner.divider() ? scanner.timeOfDay(24) : std::nullopt;
    return time && scanner.isDone() ? std::optional(*midnight + *time) : std::nullopt;
}

std::optional<double> fromTimeOfDay(std::string_view text)
{
    Scanner scanner(text);
    const std::optional<double> time = std::ranges::count(text, ':') == 2 ? scanner.timeOfDay(9999) : std::nullopt;
    return scanner.isDone() ? time : std::nullopt;
}

std::optional<double> fromIso(std::string_view text)
{
    return text.size() >= 8 && std::ranges::all_of(text.substr(0, 4), isDigit) ? fromText(text) : std::nullopt;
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
