#include "io/clock/clock_roles.h"

#include "base/text.h"
#include "io/clock/clock_headings.h"
#include "io/clock/sensor_columns.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spectau::io {
namespace {

bool holdsReadings(const GridColumn& column)
{
    return column.holdsNumbers() || column.content == GridColumn::Content::Quantity;
}

/// Words after the readings begin a remark, in which numbers and dates are not columns.
std::size_t columnsBeforeRemark(const Grid& grid, const TimeColumns& time)
{
    const Fields& row = grid.firstRows[grid.firstRows.size() / 2];
    bool hasReadings = false;
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        const GridColumn& column = grid.columns[j];
        const bool isBare = column.name.empty() && grid.dialect.separator == ' ';
        if (hasReadings && column.holdsText() && !time.covers(j) && !column.stated && unitAfter(row, j - 1).empty() &&
            (isBare || (j < row.size() && isComment(row[j], "#%;"))))
            return j;
        hasReadings |= holdsReadings(column) && !time.covers(j);
    }
    return grid.columns.size();
}

/// A column of few names, with the rows of each name at times of their own, and those of several at the same times.
bool namesClocks(const Grid& grid, const TimeColumns& time, std::size_t column)
{
    std::set<std::string_view> names;
    std::set<double> stamps;
    std::set<std::pair<double, std::string_view>> pairs;
    for (const Fields& row : grid.firstRows) {
        const std::string_view name = column < row.size() ? row[column] : "";
        const double stamp = time.stampOf(row, grid.dialect).value_or(0);
        names.insert(name);
        stamps.insert(stamp);
        pairs.emplace(stamp, name);
    }
    const std::size_t rows = grid.firstRows.size();
    const bool isHeadedSo =
        isOneOf(grid.columns[column].heading.key, {"clock", "channel", "ch", "sat", "satellite", "prn", "sv", "station",
                                                   "source", "peer", "device", "id", "name"});
    return names.size() > 1 && 2 * names.size() <= rows && pairs.size() == rows &&
           (isHeadedSo || 3 * stamps.size() <= 2 * rows);
}

/// Whether the first readings neither vary nor scatter about a line: a setting, or a second count of the time.
bool isFeatureless(const std::vector<double>& numbers)
{
    for (std::size_t i = 2; i < numbers.size(); ++i)
        if (std::abs(numbers[i] - 2 * numbers[i - 1] + numbers[i - 2]) > 1e-9 * std::abs(numbers[1] - numbers[0]))
            return false;
    return numbers.size() > 4 || (numbers.size() > 1 && numbers[0] == numbers[1]);
}

int meritOf(const Grid& grid, std::size_t column)
{
    const Heading& heading = grid.columns[column].heading;
    if (!holdsReadings(grid.columns[column]))
        return -1;
    if (heading.says(Meaning::Setting, Meaning::Surroundings) || isFeatureless(grid.firstNumbersIn(column)))
        return 0;
    if (heading.says(Meaning::Phase, Meaning::Frequency, Meaning::Period, Meaning::Sensor))
        return 2;
    const bool hasUnit = heading.unit && !heading.isIn(Measure::Of::Other) && heading.key != toLower(heading.unitText);
    return hasUnit ? 2 : 1;
}

} // namespace

ClockRoles ClockRoles::of(const Grid& grid, const ReadOptions& options, bool isDeclared)
{
    ClockRoles roles{.time = TimeColumns::of(grid, isDeclared), .clock = grid.columnStatedAs(Role::Id)};
    if (grid.firstRows.empty())
        return roles;
    const std::size_t width = columnsBeforeRemark(grid, roles.time);
    if (!roles.time.parts.empty() && roles.time.parts[0].columns.begin >= width)
        roles.time = {};
    for (std::size_t j = 0; j < width; ++j) {
        const GridColumn& column = grid.columns[j];
        const bool isTime = roles.time.covers(j);
        if (column.content == GridColumn::Content::DatePart || (isTime && column.holdsText()))
            continue;
        roles.entries.push_back({j, column.name.empty() ? std::to_string(roles.entries.size() + 1) : column.name});
        const bool hasTime = !roles.time.parts.empty();
        const bool isUnfilled = column.content == GridColumn::Content::Empty && !column.name.empty();
        const bool onlyCounts =
            hasTime && (namesTime(column.heading) ||
                        (j == 0 && column.content == GridColumn::Content::Whole &&
                         (std::ranges::is_sorted(grid.firstNumbersIn(j)) || column.heading.says(Meaning::Counter))));
        if (column.stated ? column.stated == Role::Value
                          : (holdsReadings(column) || isUnfilled) && !isTime && !onlyCounts)
            roles.channels.push_back(j);
        if (!column.stated && column.heading.says(Meaning::Flag) && column.holdsNumbers())
            roles.flag = j;
        if (!roles.clock && !column.stated && column.holdsText() && hasTime && namesClocks(grid, roles.time, j) &&
            std::ranges::count(grid.columns, options.column, &GridColumn::name) <=
                (options.column.empty() ? std::ssize(grid.columns) : 0))
            roles.clock = j;
        if (const std::vector<double> numbers = grid.firstNumbersIn(j);
            !roles.nominal && column.heading.says(Meaning::Setting) && column.heading.unit &&
            column.heading.isIn(Measure::Of::Frequency) && isFeatureless(numbers) && numbers[0] == numbers[1] &&
            numbers[0] > 0)
            roles.nominal = numbers[0] * column.heading.unit->factor;
    }
    std::erase(roles.channels, roles.flag);
    // Beside the only other column, one that is called time holds the readings.
    for (std::size_t j = width; roles.channels.empty() && j-- > 0;)
        if (holdsReadings(grid.columns[j]) && !roles.time.covers(j) && !grid.columns[j].stated)
            roles.channels.push_back(j);
    return roles;
}

Match ClockRoles::match(const Grid& grid) const
{
    if (grid.columnStatedAs(Role::Time))
        return Match::Certain;
    const bool hasTime = !time.parts.empty();
    const GridColumn* first = grid.columns.empty() ? nullptr : grid.columns.data();
    if (channels.empty() ||
        (first->holdsText() && !(hasTime && (clock || !first->heading.says(Meaning::Id, Meaning::Gene)))))
        return Match::No;
    if (first->heading.says(Meaning::Wavelength, Meaning::Gene))
        return Match::Possible;
    // Infrared spectra are written with falling wavenumbers.
    if (const std::vector<double> places = grid.firstNumbersIn(0);
        !grid.hasHeader() && grid.columns.size() == 2 && places.size() >= 20 && places[0] <= 15000 &&
        places.back() >= 400 && places.back() < places[0] && std::ranges::is_sorted(places, std::greater()))
        return Match::No;
    const auto saysClock = [&](std::size_t j) {
        const Heading& heading = grid.columns[j].heading;
        return heading.says(Meaning::Sensor) || sensorOf(heading, {}).value_or(Sensor()).kind == Sensor::Kind::Gyro ||
               contains(heading.key, "phase") ||
               (heading.says(Meaning::Phase, Meaning::Frequency, Meaning::Period) && heading.unit &&
                !heading.isIn(Measure::Of::Other));
    };
    const bool isTimeNamed = hasTime && namesTime(grid.columns[time.parts[0].columns.begin].heading);
    const bool namesIds = grid.hasHeader() && (first->name.empty() || first->heading.says(Meaning::Id, Meaning::Gene));
    const bool hasWords = std::ranges::any_of(entries, [&](const Entry& entry) {
        return grid.hasHeader() && grid.columns[entry.column].holdsText() && !grid.columns[entry.column].name.empty();
    });
    const bool isSaid = hasTime ? std::ranges::any_of(channels, saysClock) : std::ranges::all_of(channels, saysClock);
    bool isLog = entries.size() == 1 || (grid.firstRows.size() == 1 && !grid.hasHeader() && entries.size() >= 8);
    if (hasTime && !time.isOneNumber()) {
        isLog = !first->holdsText() || clock;
    } else if (hasTime && !first->holdsText() && first->heading.key != "year") {
        // No row is numbered, and no spectrum measured, in the millions.
        const bool countsTicks = !grid.hasHeader() && time.stampOf(grid.firstRows[0], grid.dialect) > 1e6;
        // Nothing but the phases of clocks is so small in all columns.
        const bool areTiny = std::ranges::all_of(channels, [&](std::size_t j) {
            return std::ranges::all_of(grid.firstNumbersIn(j), [](double value) { return !(std::abs(value) > 1e-3); });
        });
        isLog = (isTimeNamed && (entries.size() <= 8 || areTiny)) || (entries.size() <= 3 && !namesIds && !hasWords) ||
                countsTicks;
    }
    return isLog || isSaid ? Match::Likely : Match::Possible;
}

std::string ClockRoles::nameOf(std::size_t column) const
{
    const auto entry = std::ranges::find(entries, column, &Entry::column);
    return entry == entries.end() ? std::to_string(column + 1) : entry->name;
}

std::vector<std::string> ClockRoles::entryNames() const
{
    std::vector<std::string> names(entries.size());
    std::ranges::transform(entries, names.begin(), &Entry::name);
    return names;
}

std::vector<std::string> ClockRoles::namesOf(const std::vector<std::size_t>& columns) const
{
    std::vector<std::string> names;
    for (const Entry& entry : entries)
        if (std::ranges::count(columns, entry.column) > 0)
            names.push_back(entry.name);
    return names;
}

std::vector<std::size_t> ClockRoles::columnsIn(const std::string& list) const
{
    std::vector<std::size_t> columns = columnsListed(list, entryNames(), namesOf(channels));
    for (std::size_t& each : columns)
        each = entries[each].column;
    return columns;
}

/// Those that the options name. Failing that, the gyros and accelerometers, if the likeliest column is one of several.
std::vector<std::size_t> ClockRoles::inertialAxes(const Grid& grid, const ReadOptions& options) const
{
    std::vector<std::size_t> axes = columnsIn(options.gyros + "," + options.accelerometers);
    if (!axes.empty() || channels.empty() || options.type == ClockType::Phase)
        return axes;
    const auto merit = [&](std::size_t j) { return meritOf(grid, j); };
    std::ranges::copy_if(channels, std::back_inserter(axes), [&](std::size_t j) {
        return merit(j) == 2 &&
               sensorOf(grid.columns[j].heading, grid.columns[j].name).value_or(Sensor()).kind != Sensor::Kind::Other;
    });
    const std::size_t likeliest = *std::ranges::max_element(channels, {}, merit);
    const bool isOfSensors = sensorOf(grid.columns[likeliest].heading, {}).has_value();
    return isOfSensors && axes.size() > 1 ? axes : std::vector<std::size_t>();
}

std::vector<std::size_t> ClockRoles::choose(const Grid& grid, Input& input) const
{
    std::vector<std::size_t> stated = channels;
    std::erase_if(stated, [&](std::size_t j) { return grid.columns[j].stated != Role::Value; });
    if (clock && !channels.empty()) // There --column chooses among the clocks.
        return {stated.empty() ? *std::ranges::max_element(channels, {}, [&](auto j) { return meritOf(grid, j); })
                               : stated[0]};
    if (!stated.empty() && input.options().column.empty())
        return stated;

    if (const std::vector<std::size_t> axes = inertialAxes(grid, input.options());
        !axes.empty() && input.options().column.empty()) {
        offerColumns(namesOf(channels), input);
        std::vector<std::size_t> others = channels;
        std::erase_if(others, [&](std::size_t j) { return std::ranges::count(axes, j) > 0; });
        if (!others.empty())
            input.tell(assumed(Phrase::format("The gyros and accelerometers are read. --column chooses others: {}.",
                                              listed(namesOf(others))),
                               "column"));
        return axes;
    }
    std::vector<std::size_t> chosen = chooseColumns(entryNames(), namesOf(channels), input, [&](std::size_t entry) {
        return meritOf(grid, entries[entry].column);
    });
    for (std::size_t& each : chosen)
        each = entries[each].column;
    return chosen;
}

void ClockRoles::report(const Grid& grid, const std::vector<std::size_t>& chosen, Input& input) const
{
    grid.checkStatedRoles(Kind::Clock, {Role::Time, Role::Value, Role::Id, Role::Annotation, Role::LeftOut});
    std::vector<Role> roles;
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        Role role = j == flag ? Role::Annotation : Role::LeftOut;
        if (std::ranges::count(chosen, j) > 0)
            role = Role::Value;
        else if (time.covers(j))
            role = Role::Time;
        else if (j == clock)
            role = Role::Id;
        else if (j > 0 && roles.back() == Role::Value && !unitAfter(grid.firstRows[0], j - 1).empty())
            role = Role::Unit;
        roles.push_back(role);
    }
    grid.report(roles, {}, input);
    if (time.parts.size() > 1 || (!time.parts.empty() && time.parts[0].form > TimeColumns::Form::TimeOfDay)) {
        std::vector<std::string> numbers;
        for (std::size_t j = 0; j < roles.size(); ++j)
            if (time.covers(j))
                numbers.push_back(std::to_string(j + 1));
        if (!grid.columnStatedAs(Role::Time))
            input.assumptions.push_back({Phrase::format("The date and time are in column{} {}.",
                                                        numbers.size() > 1 ? "s" : "", listed(numbers, 8)),
                                         "roles"});
    }
}

} // namespace spectau::io
