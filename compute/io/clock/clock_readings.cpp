#include "io/clock/clock_readings.h"

#include "base/text.h"
#include "data/clock_names.h"
#include "io/clock/sensor_columns.h"
#include "io/clock/time_grid.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spectau::io {
namespace {

using Unit = ReadOptions::Unit;

bool isPresent(double value)
{
    return std::isfinite(value);
}

/// The level at which the readings sit, if they stay as close to it as a counter's readings of an oscillator do.
std::optional<double> steadyLevel(const ClockReadings& readings)
{
    std::vector<double> sample;
    for (std::size_t i = 0; i < readings.values.size(); i += 1 + readings.values.size() / 101)
        if (isPresent(readings.values[i]))
            sample.push_back(readings.values[i] + (readings.fractions.empty() ? 0 : readings.fractions[i]));
    if (sample.empty())
        return std::nullopt;
    std::ranges::sort(sample);
    const double level = sample[sample.size() / 2];
    const double spread = sample[sample.size() * 3 / 4] - sample[sample.size() / 4];
    return level > 0 && spread < (level > 1e4 ? 1e-4 : 1e-3) * level ? std::optional(level) : std::nullopt;
}

/// The number with the fewest digits within 200 ppm: 10 MHz, 32,768 Hz, 50 Hz. A low level that is no round number
/// could as well be a steady delay in nanoseconds, and has none. Nor has a laser, which is made to no round frequency.
std::optional<double> roundFrequency(double level)
{
    if (level > 1e12)
        return std::nullopt;
    for (const double usual : {32768.0, 50.0, 60.0})
        if (std::abs(level / usual - 1) < 2e-3)
            return usual;
    for (int digits = 1; digits <= (level > 1e4 ? 5 : 1); ++digits)
        if (const double candidate = toNumber(fmt::format("{:.{}g}", level, digits)).value_or(level);
            std::abs(candidate / level - 1) < 2e-4)
            return candidate;
    return std::nullopt;
}

/// What the readings are, and for hertz the frequency that they are compared with.
struct Interpretation {
    ClockType type;
    std::optional<double> nominal;
};

/// An option goes before the file's words, and those before its numbers. A guess from the numbers is said.
Interpretation interpretationOf(const ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const std::optional<ClockType> stated = options.type ? options.type : readings.type;
    const bool isAngle = options.unit.value_or(readings.unit.value_or(Unit::Seconds)) >= Unit::Cycles;
    const Interpretation plain{stated.value_or(ClockType::Phase),
                               isAngle && !options.nominal ? readings.nominal : options.nominal};
    if (readings.isFractional || stated == ClockType::Phase || options.unit || readings.unit)
        return plain;
    std::optional<double> level = steadyLevel(readings);
    if (level <= 40)
        level.reset();
    const bool isNearNominal = level && options.nominal && std::abs(*level / *options.nominal - 1) < 0.01;
    if (stated && options.nominal) {
        if (!isNearNominal && options.nominal != 1)
            input.notice(Phrase::format("The readings are not near the nominal {}.", withUnit(*options.nominal, "Hz")),
                         "nominal", "If they are fractional frequencies, leave out --nominal.");
        return plain;
    }
    std::optional<double> nominal = isNearNominal ? options.nominal : std::nullopt;
    if (level && !options.nominal)
        nominal = roundFrequency(*level);
    if (nominal && stated)
        input.tell(
            assumed(Phrase::format("The frequencies are taken as hertz, with a nominal of {}. --nominal gives another; "
                                   "--nominal 1 leaves the deviations in hertz.",
                                   withUnit(*nominal, "Hz")),
                    "nominal")
                .inBrief("Hertz"));
    else if (nominal)
        input.tell(assumed(Phrase::format("The readings are taken as frequency in hertz, since they sit near {}.",
                                          withUnit(*nominal, "Hz")),
                           "type", "If they are not, set --type or --nominal.")
                       .inBrief(withUnit(*nominal, "Hz") + " nominal"));
    else if (level && stated)
        input.notice(Phrase::format("The frequencies sit near {:.6g}, so the deviations are in their unit. For "
                                    "fractional ones, give --nominal.",
                                    *level),
                     "nominal");
    else if (level)
        input.notice(Phrase::format("The readings are taken as phase in seconds, but they sit near {:.6g}.", *level),
                     "type", "If they are something else, set --unit, or --type and --nominal.");
    else if (!stated && std::ranges::count(input.assumptions, "type", &Message::parameter) == 0)
        input.assumptions.push_back(
            assumed("The readings are taken as phase, in seconds.", "type", "If they are not, set --type or --unit.")
                .inBrief("Phase in seconds", "frequency"));
    return nominal ? Interpretation{ClockType::Frequency, nominal} : plain;
}

SharedSpan<const double> unlockedTimesOf(const ClockReadings& readings, const ClockRecord& record)
{
    // The start-up lies before the record, and counts only if an earlier log is joined to it.
    std::vector<double> times(readings.startsUnlocked ? 1 : 0, record.origin - record.tau0);
    for (std::size_t i = 0; i < readings.unlocked.size(); ++i)
        if (readings.unlocked[i] == 1)
            times.push_back(record.origin + record.timeOf(i));
    return SharedSpan<const double>(std::move(times));
}

/// What a reading is divided by to give seconds.
long double unitsInSecond(const ClockReadings& readings, const ReadOptions& options)
{
    const Unit unit = options.unit.value_or(readings.unit.value_or(Unit::Seconds));
    if (unit != Unit::Cycles && unit != Unit::Radians)
        return std::pow(1000.0, int(unit));
    const std::optional<double> nominal = options.nominal ? options.nominal : readings.nominal;
    if (!nominal)
        throw UsageError("phase in cycles or radians needs --nominal, the frequency of the signal");
    return *nominal * (unit == Unit::Radians ? 2 * std::numbers::pi_v<long double> : 1);
}

/// Replaces each value by `change(index, value, fraction)`.
template <typename Change>
void changeEach(ClockReadings& readings, const Change& change)
{
    Pieces(readings.values.size(), 1).forEach([&](std::size_t, Range range) {
        for (std::size_t i = range.begin; i < range.end; ++i) {
            double& value = readings.values[i];
            value = isPresent(value) ? change(i, value, readings.fractions.empty() ? 0 : readings.fractions[i])
                                     : missingValue;
        }
    });
}

void toFractional(ClockReadings& readings, std::optional<double> hertz, const ReadOptions& options)
{
    if (options.unit)
        throw UsageError("--unit is the unit of phase, and these readings are frequencies").withRemedy("leave it out");
    const double nominal = readings.isFractional ? 0 : hertz.value_or(0);
    changeEach(readings, [&](std::size_t, double whole, double fraction) {
        return ((whole - nominal) + fraction) / (nominal > 0 ? nominal : 1);
    });
}

/// A period T gives the fractional frequency (T0 - T) / T. Returns the nominal frequency 1 / T0.
double periodsToFractional(ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const auto units = double(unitsInSecond(readings, options));
    const std::optional<double> level = steadyLevel(readings);
    if (!level && !options.nominal)
        throw InputError("its readings do not stay near one value, as periods would")
            .withRemedy("give --type, or --nominal");
    const double measured = units / level.value_or(1);
    const double nominal = options.nominal.value_or(roundFrequency(measured).value_or(measured));
    if (!options.nominal)
        input.assumptions.push_back(
            {Phrase::format("The nominal frequency is taken as {}.", withUnit(nominal, "Hz")), "nominal"});
    const double period = units / nominal;
    changeEach(readings, [&](std::size_t, double whole, double fraction) {
        return ((period - whole) - fraction) / (whole + fraction);
    });
    return nominal;
}

/// What is plainly not a clock's noise means that the wrong thing was read.
void checkReadings(const ClockReadings& readings, const ClockRecord& record, Input& input)
{
    const std::vector<double>& values = readings.values;
    const auto first = std::ranges::find_if(values, isPresent);
    if (values.end() - first > 4 &&
        std::all_of(first, values.end(), [&](double value) { return !isPresent(value) || value == *first; }))
        input.notice(Phrase::format("All the readings of {} are the same, so its deviations are 0.", record.name),
                     "column");
}

/// A counter's periods and its time intervals are both in seconds, and only the user knows which they are.
void noticePossiblePeriods(const ClockReadings& readings, Input& input)
{
    const std::optional<double> level = steadyLevel(readings);
    if (!level || input.options().type || !readings.stamps.empty())
        return;
    const double seconds = *level / double(unitsInSecond(readings, input.options()));
    if (std::abs(seconds / std::pow(10.0, std::round(std::log10(seconds))) - 1) < 2e-5)
        input.notice(Phrase::format("The readings are taken as phase, but they sit near {}, as periods would.",
                                    withUnit(seconds, "s", 3)),
                     "periods", "If they are periods, give --periods.");
}

/// Long readings that rise as time does are the times of events, or a count of all cycles. Their phase is what they
/// gain on the ideal signal. From other long readings the first one's whole part is taken, and kept in the record.
void toSeconds(ClockReadings& readings, ClockRecord& record, Input& input)
{
    const std::vector<double>& values = readings.values;
    const long double units = unitsInSecond(readings, input.options());
    const auto first = std::size_t(std::ranges::find_if(values, isPresent) - values.begin());
    const auto end = std::size_t(std::find_if(values.rbegin(), values.rend(), isPresent).base() - values.begin());
    if (first + 1 >= end)
        return;
    const auto at = [&](std::size_t i) {
        return values[i] + (readings.fractions.empty() ? 0.0L : readings.fractions[i]);
    };
    // A tenth of a second is no double, and its multiples must be exact.
    const double rate = std::round(1 / record.tau0);
    const long double step = std::abs(rate * record.tau0 - 1) < 1e-12 ? units / rate : units * record.tau0;
    const bool mayCount = !readings.fractions.empty() || input.options().unit >= Unit::Cycles;
    const bool counts = mayCount && std::abs((at(end - 1) - at(first)) / (step * (end - 1 - first)) - 1) < 2e-3;
    if (counts && !readings.areEventTimes)
        input.tell(
            assumed("The readings rise as time does, so they are taken as a count of the signal itself. The phase is "
                    "what they gain on its nominal rate."));
    if (counts) {
        const long double before = std::round(at(first) / step) - first;
        changeEach(readings, [&](std::size_t i, double whole, double fraction) {
            return double(((whole - (before + i) * step) + fraction) / units);
        });
        return;
    }
    const double base = readings.fractions.empty() || std::abs(values[first]) < 1000 ? 0 : values[first];
    record.offset = base / units;
    if (units == 1 && readings.fractions.empty())
        return;
    changeEach(readings, [&, divisor = double(units)](std::size_t, double whole, double fraction) {
        return ((whole - base) + fraction) / divisor;
    });
}

/// Leaves an empty offer for each option that these readings have nothing for.
void noteIdleOptions(const ClockReadings& readings, ClockType type, Input& input)
{
    if (readings.stamps.empty())
        input.offers["stamps"] = {};
    if (readings.stamps.empty() || readings.stampsAre != ClockReadings::Stamps::Dates)
        input.offers["dates"] = {};
    if (readings.stamps.empty() || readings.stampsAre > ClockReadings::Stamps::Counts)
        input.offers["time-unit"] = {};
    const Unit unit = input.options().unit.value_or(readings.unit.value_or(Unit::Seconds));
    if (type == ClockType::Phase ? unit != Unit::Cycles && unit != Unit::Radians : readings.isFractional)
        input.offers["nominal"] = {};
}

/// Those of a clock's companions that have readings, on its own grid.
std::shared_ptr<const std::vector<ClockRecord>> companionsOf(ClockReadings& readings, ClockRecord grid)
{
    std::vector<ClockRecord> records;
    for (ClockReadings::Companion& each : readings.companions) {
        grid.name = each.name;
        grid.type = each.type;
        if (std::ranges::count_if(each.values, isPresent) >= 2)
            records.push_back(grid.with(std::move(each.values)));
    }
    return records.empty() ? nullptr : std::make_shared<const std::vector<ClockRecord>>(std::move(records));
}

} // namespace

std::string ClockReadings::placeOf(std::size_t index) const
{
    return lineOf ? fmt::format("line {}", lineOf(index)) : "reading " + grouped(index + 1);
}

void offerColumns(const std::vector<std::string>& channels, Input& input)
{
    std::vector<Choice>& offers = input.offers["column"];
    if (channels.size() > 1)
        offers.push_back({"all", fmt::format("All {}", channels.size())});
    // The satellites of one system share a letter.
    std::map<char, std::size_t> families;
    for (const std::string& name : channels)
        if (name.size() == 3 && !isDigit(name[0]) && isDigit(name[1]) && isDigit(name[2]))
            ++families[name[0]];
    for (const std::string& name : channels)
        offers.push_back({name, name});
    for (const auto& [letter, count] : families)
        if (count > 1 && count < channels.size())
            offers.push_back({fmt::format("{}*", letter), fmt::format("{}*", letter)});
}

std::vector<std::size_t> columnsListed(const std::string& list, const std::vector<std::string>& names,
                                       const std::vector<std::string>& channels)
{
    const bool isOneName = std::ranges::count(names, toLower(list), toLower) > 0;
    std::vector<std::size_t> chosen;
    for (const std::string_view entry : isOneName ? Fields{list} : split(list, ",")) {
        std::vector<std::size_t> found;
        if (const auto number = toInteger(entry); number >= 1 && number <= std::int64_t(names.size()))
            found = {std::size_t(*number - 1)};
        else if (const auto named = std::ranges::find(names, toLower(entry), toLower); named != names.end())
            found = {std::size_t(named - names.begin())};
        else
            for (std::size_t j = 0; j < names.size(); ++j)
                if (system::fitsPattern(names[j], patternOfClocks(entry, names)) &&
                    std::ranges::count(channels, names[j]) > 0)
                    found.push_back(j);
        if (found.empty())
            throw InputError("it has no column or clock {}; --column can be {}", inQuotes(entry), listed(names, 200));
        std::ranges::copy_if(found, std::back_inserter(chosen),
                             [&](std::size_t j) { return std::ranges::count(chosen, j) == 0; });
    }
    return chosen;
}

std::vector<std::size_t> chooseColumns(const std::vector<std::string>& names, const std::vector<std::string>& channels,
                                       Input& input, const std::function<int(std::size_t)>& merit)
{
    const std::string& wanted = input.options().column;
    offerColumns(channels, input);
    if (channels.empty())
        throw InputError("it has no column of readings");
    const bool isOneName = std::ranges::count(names, toLower(wanted), toLower) > 0;

    std::vector<std::size_t> chosen;
    if (wanted.empty() || (isOneOf(wanted, {"all"}) && !isOneName)) {
        // The channels are the last of the names, but for those that hold no data.
        for (std::size_t j = names.size(), left = channels.size(); j-- > 0 && left > 0;)
            if (names[j] == channels[left - 1]) {
                chosen.insert(chosen.begin(), j);
                --left;
            }
        if (wanted.empty())
            chosen = {merit ? *std::ranges::max_element(chosen, {}, merit) : chosen.at(0)};
    } else {
        chosen = columnsListed(wanted, names, channels);
    }
    if (wanted.empty() && channels.size() > 1) {
        std::vector<std::string> others = channels;
        others.erase(std::ranges::find(others, names[chosen[0]]));
        input.tell(assumed(Phrase::format("Read column {}, {} of {} with data. --column chooses another, or all: {}.",
                                          names[chosen[0]], names[chosen[0]] == channels[0] ? "the first" : "one",
                                          channels.size(), listed(others)),
                           "column")
                       .inBrief(fmt::format("{} of {}", names[chosen[0]], channels.size()), "all"));
    }
    if (chosen.empty())
        throw UsageError("--column names nothing");
    return chosen;
}

ClockRecord clockRecordOf(ClockReadings readings, Input& input)
{
    const ReadOptions& options = input.options();
    const bool arePeriods = readings.arePeriods || options.arePeriods;
    if (options.arePeriods && options.type)
        throw UsageError("--periods and --type contradict each other").withRemedy("choose one");
    auto [type, nominal] = arePeriods ? Interpretation{ClockType::Frequency, {}} : interpretationOf(readings, input);
    noteIdleOptions(readings, type, input);
    ClockRecord record = placeInTime(readings, input);
    record.companions = companionsOf(readings, record);
    if (readings.sensor && type == ClockType::Frequency)
        record.sensor = withUnitSettled(*readings.sensor, input);
    if (arePeriods) {
        nominal = periodsToFractional(readings, input);
    } else if (type == ClockType::Frequency) {
        toFractional(readings, nominal, options);
    } else {
        noticePossiblePeriods(readings, input);
        toSeconds(readings, record, input);
    }

    record.type = type;
    record.nominal = nominal.value_or(readings.nominal.value_or(0));
    if (!readings.unlocked.empty())
        record.unlockedTimes = unlockedTimesOf(readings, record);
    const bool isNamed = readings.channels.size() > 1 || readings.isTitled;
    record.name = isNamed ? readings.name : input.plainPath().filename().string();
    if (toInteger(record.name))
        record.name = "column " + record.name;
    checkReadings(readings, record, input);
    record.channels = std::move(readings.channels);
    for (const InputFile& file : input.files)
        system::releasePages(file.bytes);
    return record.with(std::move(readings.values));
}

ClockRecord clockRecordOf(const std::vector<std::size_t>& chosen,
                          const std::function<ClockReadings(std::size_t)>& readingsOf, Input& input)
{
    std::vector<ClockRecord> clocks;
    std::vector<std::string> scant;
    bool anyTakesNominal = false;
    for (const std::size_t index : chosen) {
        ClockReadings readings = readingsOf(index);
        const auto second = std::ranges::find_if(
            std::ranges::next(std::ranges::find_if(readings.values, isPresent), 1, readings.values.end()),
            readings.values.end(), isPresent);
        if (second == readings.values.end() && readings.channels.size() > 1) {
            scant.push_back(readings.name);
            continue;
        }
        clocks.push_back(clockRecordOf(std::move(readings), input));
        anyTakesNominal |= input.offers.erase("nominal") == 0;
    }
    if (!anyTakesNominal)
        input.offers["nominal"] = {};
    if (clocks.empty() || (!scant.empty() && !isOneOf(input.options().column, {"all"}) &&
                           input.options().column.find_first_of("*?") == std::string::npos))
        throw InputError("it has fewer than two readings of {}; a clock record needs at least two", listed(scant));
    if (!scant.empty())
        input.notice(Phrase::format("These have fewer than two readings, and are left out: {}.", listed(scant)));
    return ClockRecord::of(std::move(clocks));
}

} // namespace spectau::io
