#include "io/clock/clock_headings.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Unit = ReadOptions::Unit;

Fields wordsOf(std::string_view heading)
{
    return split(heading, " _/()[]");
}

/// The remark, or the end of "phase (ns)", "offset_ns" or "t/ms".
std::string_view unitWordOf(std::string_view heading, std::string_view remark)
{
    const Fields apart = wordsOf(remark);
    const Fields words = wordsOf(heading);
    return apart.size() == 1 && isUnit(remark) && apart[0] != "-" ? apart[0] : words.size() > 1 ? words.back() : "";
}

std::optional<double> secondsIn(std::string_view word)
{
    if (const auto unit = unitNamed(word))
        return std::pow(0.001, int(*unit));
    if (isOneOf(word, {"min", "mins", "minute", "minutes", "minuten"}))
        return 60;
    if (isOneOf(word, {"h", "hr", "hrs", "hour", "hours", "stunden"}))
        return 3600;
    return isOneOf(word, {"d", "day", "days", "tag", "tage"}) ? std::optional(86400.0) : std::nullopt;
}

/// What makes hertz, or a fractional frequency, of a reading.
std::optional<double> frequencyFactorOf(std::string_view word)
{
    if (word == "mHz")
        return 1e-3;
    for (const auto& [name, factor] :
         {std::pair("hz", 1.0), {"khz", 1e3}, {"mhz", 1e6}, {"ghz", 1e9}, {"ppm", 1e-6}, {"ppb", 1e-9}, {"ppt", 1e-12}})
        if (isOneOf(word, {name}))
            return factor;
    return std::nullopt;
}

void scale(ClockReadings& readings, double factor)
{
    for (std::vector<double>* values : {&readings.values, &readings.fractions})
        for (double& value : *values)
            value *= factor;
}

} // namespace

std::optional<Unit> unitNamed(std::string_view word)
{
    if (isOneOf(word, {"s", "sec", "secs", "seconds"}))
        return Unit::Seconds;
    if (isOneOf(word, {"ms", "msec", "milliseconds"}))
        return Unit::Milliseconds;
    if (isOneOf(word, {"us", "µs", "μs", "usec", "microseconds"}))
        return Unit::Microseconds;
    if (isOneOf(word, {"ns", "nsec", "nanoseconds"}))
        return Unit::Nanoseconds;
    return isOneOf(word, {"ps", "psec", "picoseconds"}) ? std::optional(Unit::Picoseconds) : std::nullopt;
}

bool isUnit(std::string_view field)
{
    return field.starts_with('(') || field.starts_with('[') || secondsIn(field) || frequencyFactorOf(field) ||
           isOneOf(field, {"", "-", "mjd", "k", "°c", "c", "v", "%", "rad", "deg", "°", "cycles"});
}

bool namesTime(std::string_view heading)
{
    const Fields words = wordsOf(heading);
    return (words.size() == 1 && words[0].size() > 2 && secondsIn(words[0]) >= 60) ||
           std::ranges::any_of(words, [](std::string_view word) {
               return isOneOf(word, {"t", "time", "mjd", "timestamp", "epoch", "seconds", "date", "datetime", "utc",
                                     "elapsed", "zeit", "datum", "temps", "tiempo", "zaman", "tarih"});
           });
}

bool namesSurroundings(std::string_view heading)
{
    const std::string name = toLower(heading);
    return std::ranges::any_of(std::array{"temp", "humid", "press", "volt"},
                               [&](const char* start) { return name.starts_with(start); });
}

std::optional<double> secondsInStamp(std::string_view heading, std::string_view remark)
{
    const std::string_view word = unitWordOf(heading, remark);
    return word.empty() && heading.size() > 2 ? secondsIn(heading) : secondsIn(word);
}

void applyHeading(std::string_view heading, std::string_view remark, ClockReadings& readings, Input& input)
{
    const ReadOptions& options = input.options();
    const std::string_view word = unitWordOf(heading, remark);
    const std::string label = inQuotes(!word.empty() && contains(remark, word) ? remark : heading);
    const std::optional<double> factor = frequencyFactorOf(word);
    const bool namesFrequency = isOneOf(heading.substr(0, 4), {"freq", "frek"}) || toLower(heading).starts_with("fréq");
    if (!options.type && !readings.type && (namesFrequency || factor)) {
        readings.type = ClockType::Frequency;
        input.notice(Phrase::format("The readings are taken as frequency, since they are labelled {}.", label), "type");
    }
    if ((options.type ? options.type : readings.type) == ClockType::Frequency && factor.value_or(1) != 1) {
        scale(readings, *factor);
        readings.isFractional = isOneOf(word.substr(0, 2), {"pp"});
        input.notice(
            Phrase::format("The readings are multiplied by {:g}, since they are labelled {}.", *factor, label));
    }

    readings.unit = unitNamed(word);
    if (!options.unit && isOneOf(word, {"rad", "radians", "cycles", "deg", "degrees", "°"})) {
        readings.unit = isOneOf(word, {"rad", "radians"}) ? Unit::Radians : Unit::Cycles;
        if (isOneOf(word, {"deg", "degrees", "°"}))
            scale(readings, 1.0 / 360);
        if (!options.nominal)
            throw InputError("its phase is labelled {}, which needs --nominal, the frequency of the signal", label);
    }
    if (readings.unit > Unit::Seconds && !options.unit)
        input.notice(Phrase::format("The phase is scaled to seconds, since it is labelled {}.", label), "unit");
}

} // namespace spectau::io
