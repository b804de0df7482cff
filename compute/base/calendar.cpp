#include "base/calendar.h"

#include "base/text.h"

#include <fmt/core.h>
#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <vector>

namespace spectau::calendar {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::chrono::sys_days firstDay = std::chrono::year(2000) / 1 / 1;

using MonthNames = std::vector<std::pair<std::string, int>>;

/// ICU's names of the months in the languages that are read, in lower case and sorted, with their numbers from 1.
MonthNames monthNames()
{
    MonthNames names{{"mrz", 3}}; // German Windows writes März so.
    for (const icu::Locale language : {"en", "de", "de_AT", "fr", "es", "it", "tr"}) {
        UErrorCode status = U_ZERO_ERROR;
        const icu::DateFormatSymbols symbols(language, status);
        std::int32_t count = 0;
        const icu::UnicodeString* months = symbols.getMonths(count);
        int number = 0;
        for (const icu::UnicodeString& month : std::span(months, std::size_t(count))) {
            ++number;
            // Our toLower() leaves a capital that is not ASCII, so such a name is listed both ways.
            for (const icu::UnicodeString& name : {month, icu::UnicodeString(month).toLower(language)}) {
                std::string text;
                names.emplace_back(toLower(name.toUTF8String(text)), number);
            }
        }
    }
    std::ranges::sort(names);
    return names;
}

/// From 1, for the start of a name; -1 if it could be several months, or none.
int monthNamed(std::string_view word)
{
    static const MonthNames names = monthNames();
    const std::string start = toLower(word.substr(0, 12));
    int month = -1;
    for (auto each = std::ranges::lower_bound(names, start, {}, &MonthNames::value_type::first);
         each != names.end() && each->first.starts_with(start); ++each) {
        if (month > 0 && month != each->second)
            return -1;
        month = each->second;
    }
    return month;
}

/// The same, and quick for the rows of a log, which repeat one name.
int rememberedMonth(std::string_view word)
{
    thread_local std::pair<std::string, int> last{"", -1};
    if (word != last.first)
        last = {std::string(word), monthNamed(word)};
    return last.second;
}

bool startsWithWeekday(std::string_view text)
{
    return text.size() > 10 && text.size() < 60 && (text[3] == ' ' || text[3] == ',') && !isDigit(text[0]) &&
           isOneOf(text.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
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
        if (!a.isValid() || !b.isValid() || c.digits == 0)
            return std::nullopt;
        const bool hasName = a.digits == 0 || b.digits == 0;
        if (!hasName && (mark != nextMark || (mark != "-" && mark != "/" && mark != ".")))
            return std::nullopt;
        if (a.digits == 4)
            return std::max(b.digits, c.digits) <= 2 ? fromDate(a.value, b.month(), c.value) : std::nullopt;
        if (std::max(a.digits, b.digits) > 2 || (c.digits != 2 && c.digits != 4))
            return std::nullopt;

        int year = c.value;
        if (c.digits == 2)
            year += year < 70 ? 2000 : 1900;
        bool isMonthFirst = b.value > 12;
        if (hasName)
            isMonthFirst = a.digits == 0;
        else if (order)
            isMonthFirst = order == Order::MonthFirst;
        const auto [month, day] = isMonthFirst ? std::pair(a, b) : std::pair(b, a);
        return day.digits > 0 ? fromDate(year, month.month(), day.value) : std::nullopt;
    }

    /// What stands between a date and its time.
    bool divider() { return !any("T_ \t,;|\"").empty(); }

    /// In seconds, less the offset of its zone.
    std::optional<double> timeOfDay(int mostHours)
    {
        const Part hour = part();
        const Part minute = any(":") == ":" ? part() : Part();
        const std::optional<double> second = any(":") == ":" ? seconds() : 0;
        if (hour.digits == 0 || hour.value > mostHours || minute.digits != 2 || minute.value > 59 || !second ||
            *second >= 62)
            return std::nullopt;

        std::chrono::hours hours(hour.value);
        const auto timeWith = [&](std::chrono::minutes ahead) {
            return Seconds(hours + std::chrono::minutes(minute.value) - ahead).count() + *second;
        };
        if (isDone())
            return timeWith({});
        any(" ");
        std::string_view zone = letters();
        if (isOneOf(zone, {"am", "pm"})) {
            hours = std::chrono::make24(std::chrono::make12(hours), isOneOf(zone, {"pm"}));
            any(" ");
            zone = letters();
        }
        const std::optional<std::chrono::minutes> ahead = offset();
        const bool isMissingReading = isOneOf(zone, {"nan", "na", "inf", "null", "none"});
        return ahead && zone.size() <= 5 && !isMissingReading ? std::optional(timeWith(*ahead)) : std::nullopt;
    }

private:
    /// A number, or a word that may name a month, or neither.
    struct Part {
        int value = -1;
        std::size_t digits = 0;
        std::string_view word = {};

        [[nodiscard]] bool isValid() const { return digits > 0 || word.size() >= 3; }
        [[nodiscard]] int month() const { return digits > 0 ? value : rememberedMonth(word); }
    };

    /// With either decimal mark.
    std::optional<double> seconds()
    {
        const std::string_view text = takeWhile([](char c) { return isDigit(c) || c == '.' || c == ','; });
        if (text.size() == 2 && isDigit(text[0]) && isDigit(text[1]))
            return valueOf(text);
        std::string number(text);
        std::ranges::replace(number, ',', '.');
        return toNumber(number);
    }

    static int valueOf(std::string_view digits)
    {
        int value = 0;
        for (const char digit : digits)
            value = 10 * value + (digit - '0');
        return value;
    }

    /// +01:00, -0500 or +1; zero if there is no sign, and nothing if it is malformed.
    std::optional<std::chrono::minutes> offset()
    {
        using std::chrono::hours, std::chrono::minutes;
        const std::string_view sign = any("+-");
        if (sign.empty())
            return minutes(0);
        const Part first = part();
        const int second = any(":") == ":" ? part().value : 0;
        if (first.digits == 0 || second < 0)
            return std::nullopt;
        const minutes size = first.digits > 2 ? hours(first.value / 100) + minutes(first.value % 100)
                                              : hours(first.value) + minutes(second);
        return sign == "-" ? -size : size;
    }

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
        if (const std::string_view digits = takeWhile([](char c) { return isDigit(c); }); !digits.empty())
            return digits.size() <= 4 ? Part{valueOf(digits), digits.size()} : Part();
        return {.word = letters()};
    }

    std::string_view m_rest;
};

} // namespace

std::optional<double> fromDate(int year, int month, int day)
{
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok() || year > 9999 || month < 1 || month > 12 || day > 31)
        return std::nullopt;
    return Seconds(std::chrono::sys_days(date) - firstDay).count();
}

std::optional<double> fromText(std::string_view text, std::optional<Order> order)
{
    if (startsWithWeekday(text)) {
        // date(1) puts the year last: "Sat Mar 30 22:39:00 CET 2024".
        std::vector<std::string_view> words = split(text.substr(4), " ");
        if (words.size() > 3 && contains(words[2], ":") && words.back().size() == 4 && toInteger(words.back()))
            std::rotate(words.begin() + 2, words.end() - 1, words.end());
        return fromText(joined({words.begin(), words.end()}, " "), order);
    }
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
    using namespace std::chrono;
    const double scale = std::pow(10.0, decimals);
    const double ticks = std::round(seconds * scale);
    const double wholeMinutes = std::floor(ticks / (60 * scale));
    const auto time = firstDay + minutes(std::llround(wholeMinutes));
    const year_month_day date(floor<days>(time));
    const hh_mm_ss ofDay(time - floor<days>(time));
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:0{}.{}f}", int(date.year()), unsigned(date.month()),
                       unsigned(date.day()), ofDay.hours().count(), ofDay.minutes().count(),
                       (ticks - wholeMinutes * 60 * scale) / scale, decimals > 0 ? decimals + 3 : 2, decimals);
}

} // namespace spectau::calendar
