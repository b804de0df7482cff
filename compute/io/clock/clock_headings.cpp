#include "io/clock/clock_headings.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Unit = ReadOptions::Unit;
using Quantity = Measure::Of;

constexpr double speedOfLight = 299'792'458;

void scale(ClockReadings& readings, double factor)
{
    for (std::vector<double>* values : {&readings.values, &readings.fractions})
        for (double& value : *values)
            value *= factor;
}

/// A unit says more than a word: an offset in ppb is a frequency, and a frequency standard's error in ns a phase.
bool namesFrequency(const Heading& heading)
{
    if (heading.isIn(Quantity::Frequency) || heading.isIn(Quantity::Ratio))
        return true;
    return heading.says(Meaning::Frequency) && !heading.isIn(Quantity::Time) && !heading.isIn(Quantity::Angle) &&
           !contains(heading.key, "phase");
}

void applyPhaseUnit(const Measure& unit, const std::string& label, ClockReadings& readings, Input& input)
{
    if (unit.quantity == Quantity::Angle) {
        readings.unit = Unit::Cycles;
        scale(readings, unit.factor);
        if (!input.options().nominal && !readings.nominal)
            throw InputError("its phase is labelled {}, which needs --nominal, the frequency of the signal", label);
    } else if (unit.quantity == Quantity::Length) {
        readings.unit = Unit::Seconds;
        scale(readings, unit.factor / speedOfLight);
        return input.tell(done(
            Phrase::format("The phase is divided by the speed of light, since it is labelled {}.", label), "unit"));
    } else if (unit.quantity == Quantity::Time && unit.factor <= 1) {
        const double thousands = std::round(-std::log10(unit.factor) / 3);
        readings.unit = Unit(std::min(thousands, double(Unit::Picoseconds)));
        if (thousands > double(Unit::Picoseconds))
            scale(readings, 1e-3);
    } else {
        return input.notice(
            Phrase::format("The readings are labelled {}, which is no unit of phase, and are taken as seconds.", label),
            "type", "If they are not, set --type or --unit.");
    }
    if (readings.unit > Unit::Seconds)
        input.tell(done(Phrase::format("The phase is scaled to seconds, since it is labelled {}.", label), "unit"));
}

/// The seconds between samples that a clause such as "Sample rate: 10 Hz" states.
std::optional<double> intervalIn(std::string_view clause)
{
    const std::size_t digit =
        std::min(clause.find_first_of("0123456789", clause.starts_with("tau0") ? 4 : 0), clause.size());
    const std::string key = Heading::parse(clause.substr(0, digit)).key;
    const Fields words = split(clause.substr(digit), " ");
    const std::string value = joined({words.begin(), words.end()}, " ");
    if (isOneOf(key, {"interval", "sampleinterval", "samplinginterval", "sampleperiod", "samplingperiod", "tau", "tau0",
                      "gate", "gatetime"}))
        return key.starts_with("tau") || !toNumber(value) ? toQuantity(value, "s") : std::nullopt;
    const auto rate =
        isOneOf(key, {"rate", "samplerate", "samplingrate", "samplingfrequency", "acquisitionrate", "updaterate"}) &&
                !toNumber(value)
            ? toQuantity(value, "Hz")
            : std::nullopt;
    return rate > 0 ? std::optional(1 / rate.value_or(1)) : std::nullopt;
}

/// The unit of phase that a clause such as "Unit: ns" or "phase in ps" states.
std::optional<Measure> phaseUnitIn(std::string_view clause)
{
    const Fields words = split(clause, " :=");
    const bool isStated =
        (words.size() == 2 && isOneOf(words[0], {"unit", "units"})) ||
        (words.size() > 2 && isOneOf(words.end()[-2], {"in"}) && Heading::parse(words[0]).says(Meaning::Phase));
    const std::optional<Measure> unit = isStated ? Measure::parse(words.back()) : std::nullopt;
    return unit && unit->quantity == Quantity::Time && unit->factor <= 1 ? unit : std::nullopt;
}

} // namespace

bool namesReadings(const Heading& heading)
{
    return heading.says(Meaning::Phase, Meaning::Frequency, Meaning::Period, Meaning::Sensor, Meaning::Setting,
                        Meaning::Surroundings) ||
           (heading.unit && !heading.isIn(Quantity::Time) && !heading.isIn(Quantity::Other));
}

bool namesTime(const Heading& heading)
{
    return heading.says(Meaning::Time, Meaning::WithinDay, Meaning::PackedTime, Meaning::JulianDate) &&
           !namesReadings(heading);
}

std::optional<ReadOptions::TimeUnit> timeUnitOf(const Heading& heading)
{
    using enum ReadOptions::TimeUnit;
    if (heading.says(Meaning::Mjd, Meaning::JulianDate))
        return heading.says(Meaning::Mjd) ? Mjd : Jd;
    if (heading.says(Meaning::PackedTime))
        return Packed;
    for (const auto& [factor, unit] : {std::pair(1.0, Seconds),
                                       {1e-3, Milliseconds},
                                       {1e-6, Microseconds},
                                       {1e-9, Nanoseconds},
                                       {60, Minutes},
                                       {3600, Hours},
                                       {86400, Days}})
        if (heading.unit && heading.isIn(Quantity::Time) && heading.unit->factor == factor)
            return unit;
    if (heading.says(Meaning::WithinDay))
        return heading.key == "itow" ? Milliseconds : Seconds;
    return std::nullopt;
}

void applyHeading(const Heading& heading, std::string_view label, ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const std::string quoted = inQuotes(label);
    const bool isOpen = !options.type && !options.unit && !readings.type && !options.arePeriods;
    if (isOpen && heading.says(Meaning::Period) && !heading.says(Meaning::Phase)) {
        readings.arePeriods = true;
        input.tell(
            done(Phrase::format("The readings are taken as periods, since they are labelled {}.", quoted), "type"));
    } else if (isOpen && readings.sensor) {
        readings.type = ClockType::Frequency;
        input.tell(done("A sensor's readings are taken as a rate, and the deviations are in their unit.", "type"));
    } else if (isOpen && namesFrequency(heading)) {
        readings.type = ClockType::Frequency;
        input.tell(
            done(Phrase::format("The readings are taken as frequency, since they are labelled {}.", quoted), "type"));
    }

    if ((options.type ? options.type : readings.type) != ClockType::Frequency) {
        if (heading.unit && !options.unit && heading.unitText != "-")
            applyPhaseUnit(*heading.unit, quoted, readings, input);
        return;
    }
    readings.isFractional = readings.sensor || heading.isIn(Quantity::Ratio);
    if (heading.unit && namesFrequency(heading) && heading.unit->factor != 1) {
        scale(readings, heading.unit->factor);
        input.tell(done(Phrase::format("The readings are multiplied by {:g}, since they are labelled {}.",
                                       heading.unit->factor, quoted)));
    }
}

void applyComments(const std::vector<std::string_view>& lines, ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const auto isOpen = [&] {
        return options.type != ClockType::Frequency && readings.type != ClockType::Frequency && !readings.unit &&
               !options.unit;
    };
    for (const std::string_view line : lines) {
        for (const std::string_view clause : split(line.substr(0, 300), ",;")) {
            if (const auto unit = phaseUnitIn(clause); unit && isOpen())
                applyPhaseUnit(*unit, inQuotes(clause), readings, input);
            if (const auto interval = intervalIn(clause);
                interval > 0 && !options.tau0 && !readings.tau0 && (readings.stamps.empty() || readings.sensor)) {
                readings.tau0 = interval;
                const Message guess{Phrase::format("The sample interval is that of {}.", inQuotes(clause)), "tau0"};
                if (std::ranges::count(input.assumptions, guess) == 0)
                    input.assumptions.push_back(guess);
            }
        }
    }
    if (!isOpen() || options.type || readings.type || readings.arePeriods)
        return;
    const std::string all = toLower(joined({lines.begin(), lines.end()}, " "));
    if (!contains(all, "phase") && (contains(all, "fractional freq") || contains(all, "frequency data"))) {
        readings.type = ClockType::Frequency;
        return input.tell(assumed("The readings are taken as frequency, since the file's comments speak of frequency.",
                                  "type", "If they are not, set --type.")
                              .inBrief("Frequency", "phase"));
    }
    for (const std::string_view unit : {"ms", "us", "µs", "ns", "ps"})
        if (contains(all, fmt::format("({})", unit)) || contains(all, fmt::format("[{}]", unit)))
            input.notice(Phrase::format("The readings are taken as seconds, but a line above them speaks of {}.", unit),
                         "unit", "If they are in that, set --unit.");
}

} // namespace spectau::io
