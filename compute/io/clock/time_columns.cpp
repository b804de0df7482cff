#include "io/clock/time_columns.h"

#include "base/text.h"
#include "io/clock/clock_headings.h"
#include "io/clock/time_grid.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Content = GridColumn::Content;
using Part = TimeColumns::Part;
using Form = TimeColumns::Form;

constexpr double secondsInWeek = 7 * calendar::secondsInDay;
constexpr double gpsEpoch = calendar::fromMjd(44244);

std::optional<double> dayOf(double year, double month, double day)
{
    const bool isInRange = year >= 0 && year < 1e4 && month >= 0 && month < 100 && day >= 0 && day < 100;
    const int century = year < 70 ? 2000 : 1900;
    return isInRange ? calendar::fromDate(int(year) + (year < 100 ? century : 0), int(month), int(day)) : std::nullopt;
}

std::optional<double> secondsOf(const Part& part, const Fields& row, const Dialect& dialect,
                                std::optional<calendar::Order> order)
{
    if (part.columns.end > row.size())
        return std::nullopt;
    if (part.form == Form::Date)
        return calendar::fromText(together(row, part.columns), order);
    if (part.form == Form::TimeOfDay)
        return calendar::fromTimeOfDay(together(row, part.columns));
    const auto number = [&](std::size_t k) {
        return readingOf(numberIn(row[part.columns.begin + k], dialect), dialect).value;
    };
    const double first = number(0);
    if (std::isnan(first))
        return std::nullopt;
    switch (part.form) {
    case Form::Calendar:
        return dayOf(first, number(1), number(2));
    case Form::DayOfYear:
        if (const auto year = dayOf(first, 1, 1); year && number(1) >= 1 && number(1) < 367)
            return *year + (number(1) - 1) * calendar::secondsInDay;
        return std::nullopt;
    case Form::PackedDay:
        return dayOf(std::floor(first / 1e4), std::fmod(std::floor(first / 100), 100), std::fmod(first, 100));
    case Form::PackedTime:
        return unpackedTime(first);
    default:
        return part.epoch + first * part.seconds;
    }
}

bool isBareUnit(const Heading& heading)
{
    return heading.key == toLower(heading.unitText);
}

/// Tries the ways in which a time is written, from the most telling to the least.
class TimeFinder {
public:
    explicit TimeFinder(const Grid& grid) : m_grid(grid), m_isStated(grid.columnStatedAs(Role::Time).has_value()) {}

    TimeColumns find(bool isDeclared)
    {
        if (m_grid.firstRows.empty() || m_grid.columns.size() < 2)
            return {};
        const bool startsWithTime = isNumberTime(0) && !countsRows(0);
        for (std::size_t j = 0; j < std::min<std::size_t>(m_grid.columns.size(), 64); ++j) {
            if (tryFrom(j)) {
                addPartOfSecond(m_time.parts.back().columns.end);
                return m_time;
            }
            if (startsWithTime && !isCandidate(1, Content::TimeOfDay))
                break;
        }
        return oneNumber(isDeclared);
    }

private:
    [[nodiscard]] const Heading& headingOf(std::size_t j) const { return m_grid.columns[j].heading; }

    [[nodiscard]] bool isCandidate(std::size_t j) const
    {
        if (j >= m_grid.columns.size() || m_time.covers(j))
            return false;
        const GridColumn& column = m_grid.columns[j];
        return m_isStated ? column.stated == Role::Time : !column.stated && (j == 0 || !column.isSparse);
    }

    [[nodiscard]] bool isCandidate(std::size_t j, Content content) const
    {
        return isCandidate(j) && m_grid.columns[j].content == content;
    }

    /// Whether a column could be a part of the time: numbers in this range, with a column left for the readings.
    [[nodiscard]] bool lies(std::size_t j, double least, double most, bool isWhole = true) const
    {
        if (!isCandidate(j) || !m_grid.columns[j].holdsNumbers() || namesReadings(headingOf(j)) ||
            (isWhole && m_grid.columns[j].content != Content::Whole) ||
            (j + 1 == m_grid.columns.size() && m_start == 0))
            return false;
        const std::vector<double> numbers = m_grid.firstNumbersIn(j);
        return !numbers.empty() && std::ranges::min(numbers) >= least && std::ranges::max(numbers) <= most;
    }

    [[nodiscard]] std::vector<double> firstStamps() const
    {
        std::vector<double> stamps;
        for (const Fields& row : m_grid.firstRows)
            if (const auto stamp = m_time.stampOf(row, m_grid.dialect))
                stamps.push_back(*stamp);
        return stamps;
    }

    /// Whether the parts so far leave many rows with the stamp of the one before.
    [[nodiscard]] bool isTooCoarse() const
    {
        std::vector<double> stamps = firstStamps();
        const auto distinct = std::unique(stamps.begin(), stamps.end()) - stamps.begin();
        return 4 * distinct <= 3 * std::ssize(stamps);
    }

    [[nodiscard]] bool isConstant(std::size_t j) const
    {
        const std::vector<double> numbers = m_grid.firstNumbersIn(j);
        return std::ranges::min(numbers) == std::ranges::max(numbers);
    }

    /// Seconds of the day have five digits at most, and hhmmss has six.
    [[nodiscard]] bool isPackedTime(std::size_t j) const
    {
        const auto hasSixDigits = [&](const Fields& row) {
            return j < row.size() && std::min(row[j].find_first_of(".,"), row[j].size()) == 6 &&
                   unpackedTime(m_grid.dialect.cell(row[j]).value);
        };
        return lies(j, 0, 240000, false) &&
               (headingOf(j).says(Meaning::PackedTime) || std::ranges::all_of(m_grid.firstRows, hasSixDigits));
    }

    /// Adds a part if the stamps need it and then run as time does, or if it is said to be one.
    bool add(Part part, bool isSure = false)
    {
        const std::size_t j = part.columns.begin;
        isSure |= m_isStated || headingOf(j).says(Meaning::WithinDay, Meaning::PackedTime);
        if (!isSure && !isTooCoarse() && !(m_grid.columns[j].content == Content::Whole && isConstant(j)))
            return false;
        m_time.parts.push_back(part);
        const std::vector<double> stamps = firstStamps();
        if (isSure || looksLikeTime(stamps) || (!stamps.empty() && isConstant(j)))
            return true;
        m_time.parts.pop_back();
        return false;
    }

    [[nodiscard]] Part timeOfDayAt(std::size_t j) const
    {
        const Fields& row = m_grid.firstRows[m_grid.firstRows.size() / 2];
        const bool hasHalf = j + 1 < row.size() && isOneOf(row[j + 1], {"am", "pm"});
        return {Form::TimeOfDay, {j, j + (hasHalf ? 2 : 1)}};
    }

    /// What follows a day, from column j on. Returns whether there is any.
    bool addWithinDay(std::size_t j)
    {
        if (isCandidate(j, Content::TimeOfDay))
            return add(timeOfDayAt(j), true);
        if (isPackedTime(j))
            return add({Form::PackedTime, {j, j + 1}});
        if (lies(j, 0, 24) && lies(j + 1, 0, 59) && add({Form::Count, {j, j + 1}, 3600})) {
            if (add({Form::Count, {j + 1, j + 2}, 60}) && lies(j + 2, 0, 61, false))
                add({Form::Count, {j + 2, j + 3}, 1}, isConstant(j + 2));
            return true;
        }
        const bool countsHours =
            lies(j, 0, 24) && !headingOf(j).says(Meaning::WithinDay) && m_time.parts[0].form == Form::Calendar;
        return lies(j, 0, calendar::secondsInDay + 1, false) &&
               add({Form::Count, {j, j + 1}, countsHours ? 3600.0 : 1});
    }

    /// Milliseconds and the like, in a column that is headed by that unit alone.
    void addPartOfSecond(std::size_t j)
    {
        const std::optional<Measure> unit = j < m_grid.columns.size() ? headingOf(j).unit : std::nullopt;
        if (unit && unit->quantity == Measure::Of::Time && unit->factor < 1 && isBareUnit(headingOf(j)) &&
            lies(j, 0, 1 / unit->factor - 0.5))
            add({Form::Count, {j, j + 1}, unit->factor});
    }

    [[nodiscard]] bool isHeadedAsClockTime(std::size_t j) const
    {
        return j + 1 < m_grid.columns.size() && isOneOf(headingOf(j).key, {"h", "hh", "hr", "hour", "hours"}) &&
               isOneOf(headingOf(j + 1).key, {"m", "mm", "min", "minute", "minutes"});
    }

    bool tryDate(std::size_t j)
    {
        m_time.parts = {{Form::Date, m_grid.date}};
        if (contains(m_time.dateIn(m_grid.firstRows[m_grid.firstRows.size() / 2]), ":"))
            return true;
        for (std::size_t k = 0; k < m_grid.columns.size(); ++k)
            if (isCandidate(k, Content::TimeOfDay))
                return add(timeOfDayAt(k), true);
        addWithinDay(j + m_grid.date.size());
        return true;
    }

    /// A day or a week as numbers, and what follows it.
    bool tryNumberedDay(std::size_t j)
    {
        const auto starts = [&](Part part) {
            m_time.parts = {part};
            return firstStamps().size() == m_grid.firstRows.size();
        };
        const bool isYear = lies(j, 1950, 2100);
        if (isYear && lies(j + 1, 1, 12) && lies(j + 2, 1, 31) && starts({Form::Calendar, {j, j + 3}})) {
            addWithinDay(j + 3);
            return looksLikeTime(firstStamps());
        }
        m_time.parts.clear();
        if (lies(j, 0, 99) && isConstant(j) && lies(j + 1, 1, 12) && lies(j + 2, 1, 31) && lies(j + 3, 0, 24) &&
            starts({Form::Calendar, {j, j + 3}}) && addWithinDay(j + 3) && !isTooCoarse() &&
            looksLikeTime(firstStamps()))
            return true;
        m_time.parts.clear();
        if (isYear && lies(j + 1, 1, 366) && starts({Form::DayOfYear, {j, j + 2}}) &&
            (addWithinDay(j + 2) || (isConstant(j) && headingOf(j).key == "year")))
            return true;
        m_time.parts.clear();
        if (lies(j, 19500101, 21001231) && starts({Form::PackedDay, {j, j + 1}}))
            return addWithinDay(j + 1) || looksLikeTime(firstStamps());
        m_time.parts.clear();
        if (lies(j, 30000, 80000) && starts({Form::Count, {j, j + 1}, calendar::secondsInDay, calendar::fromMjd(0)}))
            return addWithinDay(j + 1);
        m_time.parts.clear();
        if (lies(j, 100101, 991231) && starts({Form::PackedDay, {j, j + 1}}))
            return isTooCoarse() && addWithinDay(j + 1);
        m_time.parts.clear();
        if (lies(j, 1000, 4000) && lies(j + 1, 0, secondsInWeek, false) &&
            starts({Form::Count, {j, j + 1}, secondsInWeek, gpsEpoch}))
            return isTooCoarse() && add({Form::Count, {j + 1, j + 2}, 1});
        m_time.parts.clear();
        // Unix time, with its nanoseconds apart.
        const bool hasFraction = lies(j, 6e8, 4e9) && lies(j + 1, 0, 1e9) && headingOf(j + 1).isIn(Measure::Of::Time);
        return hasFraction && starts({Form::Count, {j, j + 1}, 1, calendar::fromUnix(0)}) &&
               add({Form::Count, {j + 1, j + 2}, headingOf(j + 1).unit.value_or(Measure{}).factor},
                   headingOf(j + 1).key.empty() || headingOf(j + 1).says(Meaning::Time) ||
                       Measure::parse(headingOf(j + 1).key));
    }

    bool tryFrom(std::size_t j)
    {
        m_start = j;
        m_time = {.stampsAre = ClockReadings::Stamps::Dates};
        if (isCandidate(j, Content::Date))
            return tryDate(j);
        if (isCandidate(j, Content::TimeOfDay)) {
            if (isCandidate(m_grid.date.begin, Content::Date))
                return tryDate(m_grid.date.begin);
            m_time = {.parts = {timeOfDayAt(j)}, .stampsAre = ClockReadings::Stamps::TimesOfDay};
            return true;
        }
        if (isHeadedAsClockTime(j) && lies(j, 0, 24) && lies(j + 1, 0, 59)) {
            m_time = {.parts = {{Form::Count, {j, j + 1}, 3600}, {Form::Count, {j + 1, j + 2}, 60}},
                      .stampsAre = ClockReadings::Stamps::TimesOfDay};
            if (lies(j + 2, 0, 61, false))
                add({Form::Count, {j + 2, j + 3}, 1},
                    isOneOf(headingOf(j + 2).key, {"s", "ss", "sec", "second", "seconds"}));
            return true;
        }
        const bool mayBeDay =
            j == 0 || (j == 1 && countsRows(0)) || (isCandidate(j) && headingOf(j).says(Meaning::Time)) || m_isStated;
        if (mayBeDay && tryNumberedDay(j))
            return true;
        m_time = {};
        return false;
    }

    [[nodiscard]] bool countsRows(std::size_t j) const
    {
        const bool isHeaded = m_grid.hasHeader() && (headingOf(j).says(Meaning::Counter) || headingOf(j).key.empty());
        return m_grid.columns[j].content == Content::Whole && !headingOf(j).says(Meaning::Time) && !headingOf(j).unit &&
               (isHeaded || (m_grid.counts(j) && m_grid.firstNumbersIn(j)[0] <= 1));
    }

    [[nodiscard]] bool isNumberTime(std::size_t j) const
    {
        if (!isCandidate(j) || !(m_grid.columns[j].holdsNumbers() || m_grid.columns[j].content == Content::Quantity))
            return false;
        if (m_isStated)
            return true;
        const std::vector<double> numbers = m_grid.firstNumbersIn(j);
        if (namesTime(headingOf(j)) || (j == 0 && isBareUnit(headingOf(j)) && headingOf(j).isIn(Measure::Of::Time) &&
                                        m_grid.columns[0].content == Content::Whole))
            return looksLikeTime(numbers) || (j == 0 && !numbers.empty() && !isConstant(j));
        // A phase that gains a few nanoseconds in each row rises too.
        return j == 0 && !namesReadings(headingOf(j)) && looksLikeTime(numbers) &&
               std::abs(numbers.back() - numbers.front()) > 1e-7 * double(numbers.size());
    }

    /// With no headings: after a counter, a column that rises in equal steps.
    [[nodiscard]] bool risesEvenly(std::size_t j) const
    {
        const std::vector<double> numbers = m_grid.firstNumbersIn(j);
        const double step = numbers.size() > 4 ? numbers[1] - numbers[0] : 0;
        const auto isUneven = [&](double one, double next) { return std::abs(next - one - step) > 1e-9 * step; };
        return step >= 1e-6 && std::ranges::adjacent_find(numbers, isUneven) == numbers.end();
    }

    TimeColumns oneNumber(bool isDeclared)
    {
        m_time = {};
        std::optional<std::size_t> found;
        for (std::size_t j = m_grid.columns.size(); j-- > 0;)
            if (isNumberTime(j) && (m_isStated || namesTime(headingOf(j))))
                found = j;
        if (!found && m_grid.columns.size() > 2 && countsRows(0) && !m_grid.hasHeader() && isCandidate(1) &&
            risesEvenly(1))
            found = 1;
        if (!found && (isNumberTime(0) || (isDeclared && isCandidate(0))))
            found = 0;
        if (!found)
            return {};
        const std::string_view unit = unitAfter(m_grid.firstRows[0], *found);
        const bool isCounter = m_grid.hasHeader() && !m_isStated && countsRows(*found) &&
                               (headingOf(*found).says(Meaning::Counter) || headingOf(*found).key.empty());
        return {.parts = {{Form::Number, {*found, *found + 1}}},
                .stampsAre = isCounter ? ClockReadings::Stamps::Counts : ClockReadings::Stamps::Numbers,
                .unit = timeUnitOf(unit.empty() ? headingOf(*found) : Heading::parse({}, unit))};
    }

    const Grid& m_grid;
    bool m_isStated;         ///< --roles names the columns, so only their form is to be found.
    std::size_t m_start = 0; ///< The column that is being tried.
    TimeColumns m_time;
};

} // namespace

TimeColumns TimeColumns::of(const Grid& grid, bool isDeclared)
{
    return TimeFinder(grid).find(isDeclared);
}

bool TimeColumns::covers(std::size_t column) const
{
    return std::ranges::any_of(
        parts, [&](const Part& part) { return column >= part.columns.begin && column < part.columns.end; });
}

std::optional<double> TimeColumns::stampOf(const Fields& row, const Dialect& dialect) const
{
    double sum = 0;
    for (const Part& part : parts) {
        const std::optional<double> seconds = secondsOf(part, row, dialect, order);
        if (!seconds)
            return std::nullopt;
        sum += *seconds;
    }
    return sum;
}

double TimeColumns::resolutionIn(const Grid& grid) const
{
    if (parts.empty())
        return 0;
    const Part& last = parts.back();
    const bool isText = last.form == Form::Date || last.form == Form::TimeOfDay;
    std::size_t decimals = 0;
    for (const Fields& row : grid.firstRows) {
        std::string_view text = together(row, last.columns);
        if (isText ? !contains(text, ":") : text.find_first_of("eE") != std::string_view::npos)
            return 0;
        text = text.substr(isText ? text.find(':') : 0);
        text = text.substr(std::min(text.find_first_of(".,"), text.size()));
        if (!text.empty())
            decimals = std::max(decimals, std::min(text.find_first_not_of("0123456789", 1), text.size()) - 1);
    }
    return last.seconds * std::pow(0.1, double(decimals));
}

std::string_view TimeColumns::dateIn(const Fields& row) const
{
    return !parts.empty() && parts[0].form == Form::Date ? together(row, parts[0].columns) : std::string_view();
}

void TimeColumns::settleOrder(const Grid& grid, Input& input)
{
    using enum calendar::Order;
    order = input.options().dates;
    std::string_view first;
    bool staysOnADay = true;
    Fields row;
    for (std::string_view rest = grid.body; !parts.empty() && parts[0].form == Form::Date && !order && !rest.empty();) {
        grid.dialect.split(takeLine(rest), row);
        const std::string_view text = dateIn(row);
        const auto dayFirst = calendar::fromText(text, DayFirst);
        const auto monthFirst = calendar::fromText(text, MonthFirst);
        if (!dayFirst && !monthFirst)
            continue;
        const std::string_view date = text.substr(0, text.find_first_of(" \t,;|\"_T"));
        if (!monthFirst || contains(date, ".") || calendar::fromIso(text) ||
            std::ranges::count_if(date, isDigit) + 2 != std::ssize(date)) // It has a name, or its year comes first.
            order = DayFirst;
        else if (!dayFirst)
            order = MonthFirst;
        first = first.empty() ? date : first;
        staysOnADay &= date == first;
    }
    if (order || first.empty())
        return;
    if (!staysOnADay)
        throw input.text()
            ->errorAt(first, "dates such as {} may have the day or the month first", inQuotes(first))
            .withRemedy("give --dates day-first or --dates month-first");
    order = DayFirst;
    input.assumptions.push_back({Phrase::format("In {} the day is taken to come first.", inQuotes(first)), "dates"});
}

} // namespace spectau::io
