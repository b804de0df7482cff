#include "io/clock_readings.h"

#include "base/text.h"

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

std::vector<std::string> dataColumns(const ClockReadings& readings, bool hasStamps)
{
    std::vector<std::string> names;
    for (std::size_t j = hasStamps ? 1 : 0; j < readings.columnNames.size(); ++j)
        if (!isOneOf(readings.columnNames[j], {"flag"}))
            names.push_back(readings.columnNames[j]);
    return names;
}

/// The level at which the readings sit, if they look like a counter's readings in hertz.
std::optional<double> levelInHertz(const ClockReadings& readings)
{
    std::vector<double> sample;
    for (std::size_t i = 0; i < readings.values.size(); i += 1 + readings.values.size() / 101)
        if (isPresent(readings.values[i]))
            sample.push_back(readings.values[i] + readings.subtracted);
    if (sample.empty())
        return std::nullopt;
    std::ranges::sort(sample);
    const double level = sample[sample.size() / 2];
    const double spread = sample[sample.size() * 3 / 4] - sample[sample.size() / 4];
    return level > 40 && spread < (level > 1e4 ? 1e-4 : 1e-3) * level ? std::optional(level) : std::nullopt;
}

/// The number with the fewest digits within 200 ppm: 10 MHz, 32,768 Hz, 50 Hz.
double roundFrequency(double level)
{
    for (const double usual : {32768.0, 50.0, 60.0})
        if (std::abs(level / usual - 1) < 2e-3)
            return usual;
    for (int digits = 1;; ++digits)
        if (const double candidate = toNumber(fmt::format("{:.{}g}", level, digits)).value_or(level);
            std::abs(candidate / level - 1) < 2e-4)
            return candidate;
}

void noticeWrongType(const ClockReadings& readings, ClockType type, Input& input)
{
    const ReadOptions& options = input.options();
    const auto level = levelInHertz(readings);
    if (type == ClockType::Frequency && options.nominal && !(level && std::abs(*level / *options.nominal - 1) < 0.01))
        input.notice(
            fmt::format(
                "The readings are not near the nominal {}. If they are fractional frequencies, leave out --nominal.",
                withUnit(*options.nominal, "Hz")),
            "nominal");
    if (!level || options.unit || readings.unit ||
        (type == ClockType::Frequency ? options.nominal.has_value() : options.type.has_value()))
        return;
    const double nominal = options.nominal.value_or(roundFrequency(*level));
    input.proposals = {{"type", "frequency"}, {"nominal", fmt::format("{}", nominal)}};
    if (type == ClockType::Phase)
        input.notice(
            fmt::format(
                "The readings are taken as phase, but they sit near {0:.9g}, as frequency readings do. If they are "
                "in hertz, give --type frequency --nominal {0:.9g}.",
                nominal),
            "type");
    else
        input.notice(
            fmt::format(
                "The frequencies sit near {0:.9g}, so the deviations will be in hertz. For fractional ones, give "
                "--nominal {0:.9g}.",
                nominal),
            "nominal");
}

void convert(ClockReadings& readings, ClockType type, const ReadOptions& options)
{
    const Unit unit = options.unit.value_or(readings.unit.value_or(Unit::Seconds));
    double shift = readings.subtracted;
    double divisor = 1;
    if (type == ClockType::Frequency) {
        if (options.unit)
            throw UsageError("--unit is the unit of phase, and these readings are frequencies; leave it out");
        shift -= options.nominal.value_or(0);
        divisor = options.nominal.value_or(1);
    } else if (unit == Unit::Cycles || unit == Unit::Radians) {
        if (!options.nominal)
            throw UsageError("phase in cycles or radians needs --nominal, the frequency of the signal");
        divisor = *options.nominal * (unit == Unit::Radians ? 2 * std::numbers::pi : 1);
    } else {
        divisor = std::pow(1000.0, int(unit));
    }
    for (double& value : readings.values)
        value = isPresent(value) ? (value + shift) / divisor : missingValue;
}

void stampsToSeconds(ClockReadings& readings)
{
    std::vector<double>& stamps = readings.stamps;
    if (stamps.empty() || readings.stampsAreSeconds || stamps.front() < 30000 || stamps.back() > 80000)
        return;
    const double origin = stamps.front();
    for (double& stamp : stamps)
        stamp = (stamp - origin) * 86400;
}

/// Decides tau0, and puts the values on its grid.
double applyTimes(ClockReadings& readings, Input& input)
{
    const double firstStamp = readings.stamps.empty() ? 0 : readings.stamps.front();
    stampsToSeconds(readings);
    const std::optional<double> stated = input.options().tau0 ? input.options().tau0 : readings.tau0;
    const double implied = intervalOf(readings.stamps);
    if (implied == 0) {
        if (!stated)
            input.notice(
                "There are no time stamps, so the samples are taken as 1 s apart. If they are not, set --tau0.",
                "tau0");
        return stated.value_or(1);
    }
    if (!stated && implied >= 86400 && firstStamp != readings.stamps.front())
        input.notice(
            fmt::format(
                "The time stamps are taken as MJD, so the samples are {:g} days apart. If they are not, set --tau0.",
                implied / 86400),
            "tau0");

    // Stamps that merely count the samples, or are in another unit, still show the gaps: on a grid of their own step.
    const bool areRegular =
        readings.stamps.back() - readings.stamps.front() < 1.25 * implied * double(readings.stamps.size());
    const bool agree = !stated || std::abs(implied / *stated - 1) < 0.25 || !areRegular;
    readings.values =
        placedOnGrid(std::move(readings.values), readings.stamps, agree ? stated.value_or(implied) : implied, input);
    if (!agree)
        input.notice(fmt::format("The time stamps step by {}, but the sample interval is given as {}, which is used.",
                                 withUnit(implied, "s"), withUnit(*stated, "s")),
                     "tau0");
    return stated.value_or(implied);
}

} // namespace

std::size_t chooseColumn(const ClockReadings& readings, bool hasStamps, Input& input)
{
    const std::vector<std::string>& names = readings.columnNames;
    const std::string& wanted = input.options().column;
    const std::vector<std::string> data = dataColumns(readings, hasStamps);
    for (const std::string& name : data)
        input.offers["column"].push_back({name, name});
    if (wanted.empty() && !data.empty()) {
        if (data.size() > 1)
            input.notice(fmt::format("Read column {}, the first of {} with data. --column chooses another: {}.",
                                     data[0], data.size(), listed({data.begin() + 1, data.end()})),
                         "column");
        return std::size_t(std::find(names.begin() + (hasStamps ? 1 : 0), names.end(), data[0]) - names.begin());
    }
    if (const auto number = toInteger(wanted); number >= 1 && number <= std::int64_t(names.size()))
        return std::size_t(*number - 1);
    const auto named = std::ranges::find(names, lowered(wanted), lowered);
    if (named == names.end())
        throw InputError("it has no data column {}; --column can be {}", inQuotes(wanted), listed(names, 20));
    return std::size_t(named - names.begin());
}

ClockRecord clockRecordOf(ClockReadings readings, Input& input)
{
    const ClockType type = input.options().type.value_or(readings.type.value_or(ClockType::Phase));
    noticeWrongType(readings, type, input);
    if (!input.options().type && !readings.type && !readings.unit && !input.options().unit && input.proposals.empty())
        input.assumptions.push_back(
            {"The readings are taken as phase, in seconds. If they are not, set --type or --unit.", "type"});
    convert(readings, type, input.options());
    const double tau0 = applyTimes(readings, input);

    std::vector<double>& values = readings.values;
    values.erase(std::find_if(values.rbegin(), values.rend(), isPresent).base(), values.end());
    values.erase(values.begin(), std::ranges::find_if(values, isPresent));
    if (values.size() < 2)
        throw InputError("it has {}; a clock record needs at least two", counted(values.size(), "reading"));
    return {SharedSpan<const double>(std::move(values)), type, tau0, dataColumns(readings, !readings.stamps.empty())};
}

} // namespace spectau::io
