// The steps that give a clock record another form: a span of it, a scale, a longer interval, the other type.

#include "base/calendar.h"
#include "base/text.h"
#include "base/time_zones.h"
#include "data/clock_epochs.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct Span {
    std::string from;
    std::string to;

    void describe(Describer& describer)
    {
        const std::string forms = ": a time after the file's start such as 600, 90min, 2h or 1.5d, or a date such as "
                                  "'MJD 60310.5' or 2024-01-01T12:00";
        describer.add(from, {"from", "From", "Leave out what lies before" + forms}).unset("the start");
        describer.add(to, {"to", "To", "Leave out what lies after" + forms}).unset("the end");
    }

    [[nodiscard]] std::string sentence() const
    {
        return from.empty() && to.empty() ? ""
                                          : fmt::format("The span from {} to {} was kept",
                                                        from.empty() ? "the start" : from, to.empty() ? "the end" : to);
    }
};

/// A date on the record's scale of time.
std::optional<double> dateNamed(std::string_view text, std::string_view flag, const ClockRecord& clock)
{
    const std::optional<double> date = calendar::fromIso(text);
    const std::string zone(calendar::zoneNameIn(text));
    if (!date || zone.empty() || zone == clock.timescale)
        return date;
    const std::optional<calendar::ZoneOffsets> offsets = calendar::offsetsOfZones({zone}, *date);
    if (!offsets || !offsets->scale.empty() || offsets->seconds.empty())
        throw UsageError("in --{}, {} does not name one time zone", flag, zone)
            .withRemedy("write an offset such as -06:00");
    return *date - offsets->seconds.at(zone);
}

/// In seconds from the record's origin.
double timeNamed(const std::string& text, std::string_view flag, const ClockRecord& clock)
{
    const std::string lower = toLower(trimmed(text));
    std::optional<double> date = dateNamed(trimmed(text), flag, clock);
    if (const auto mjd = lower.starts_with("mjd") ? toNumber(trimmed(std::string_view(lower).substr(3))) : std::nullopt)
        date = calendar::fromMjd(*mjd);
    if (date && clock.stamps != ClockRecord::Stamps::Dates)
        throw UsageError("--{} is a date, and the record has none", flag)
            .withRemedy("give a time after its start, such as 2h");
    if (date && std::isfinite(*date))
        return *date - clock.origin;
    for (const auto& [unit, seconds] : {std::pair("min", 60.0), {"h", 3600.0}, {"d", 86400.0}, {"days", 86400.0}})
        if (const auto count = toNumber(trimmed(lower.substr(0, lower.size() - std::string_view(unit).size())));
            lower.ends_with(unit) && count && std::isfinite(*count))
            return *count * seconds;
    if (const auto seconds = toQuantity(text, "s"); seconds && std::isfinite(*seconds))
        return *seconds;
    throw UsageError("--{} cannot be {}", flag, inQuotes(text))
        .withRemedy("give a time such as 600, 2h or 1.5d, 'MJD 60310.5' or 2024-01-01T12:00");
}

std::optional<ClockRecord> keepSpan(const ClockRecord& record, const Span& span, Effects& effects)
{
    if (span.sentence().empty())
        return std::nullopt;
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects&) {
        // A sample that a rounded stamp puts just outside is inside.
        const auto size = double(clock.samples.size());
        const auto place = [&](const std::string& text, std::string_view flag) {
            return (timeNamed(text, flag, clock) - clock.start) / clock.tau0;
        };
        const double first = span.from.empty() ? 0 : std::max(0.0, std::ceil(place(span.from, "from") - 0.1));
        const double end = span.to.empty() ? size : std::min(size, std::floor(place(span.to, "to") + 0.1) + 1);
        if (end < first + 2)
            throw InputError("--from and --to leave fewer than two readings; the record runs from {:g} s to {:g} s{}",
                             clock.start, clock.timeOf(clock.samples.size() - 1),
                             clock.stamps == ClockRecord::Stamps::Dates ? " after " + calendar::toIso(clock.origin)
                                                                        : "");
        return clock.with(clock.samples.slice(std::size_t(first), std::size_t(end - first)), std::ptrdiff_t(first));
    });
}

struct Scaling {
    double factor = 1;

    void describe(Describer& describer)
    {
        describer.add(factor,
                      {"scale-by", "Scale by",
                       "Multiply the readings: by 0.7071 for one of two like clocks, or by a heterodyne ratio"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return factor == 1 ? "" : fmt::format("The readings were multiplied by {}", factor);
    }
};

std::optional<ClockRecord> scale(const ClockRecord& record, const Scaling& scaling, Effects& effects)
{
    if (scaling.factor == 1)
        return std::nullopt;
    if (scaling.factor == 0)
        throw UsageError("--scale-by cannot be 0");
    return eachClock(record, effects, [&](ClockRecord clock, Effects&) {
        std::vector<double> values(clock.samples.size());
        std::ranges::transform(clock.samples, values.begin(), [&](double value) { return value * scaling.factor; });
        clock.offset *= scaling.factor;
        return clock.with(std::move(values));
    });
}

struct Averaging {
    std::int64_t count = 1;

    void describe(Describer& describer)
    {
        describer
            .add(count, {"average", "Average over",
                         "Make the interval so many times longer: frequencies are averaged, and of phases every n-th "
                         "is kept"})
            .range(1, 1e12);
    }

    [[nodiscard]] std::string sentence() const
    {
        return count == 1 ? "" : fmt::format("The record was averaged down by a factor of {}", count);
    }
};

std::optional<ClockRecord> average(const ClockRecord& record, const Averaging& averaging, Effects& effects)
{
    if (averaging.count == 1)
        return std::nullopt;
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects&) {
        if (std::size_t(averaging.count) >= clock.samples.size())
            throw InputError("--average {} leaves fewer than two of its {}", averaging.count,
                             pluralise(clock.samples.size(), "sample"));
        return averagedDown(clock, std::size_t(averaging.count));
    });
}

struct Conversion {
    std::optional<ClockType> type;

    void describe(Describer& describer)
    {
        describer
            .add(type, {"convert", "Convert to", "Turn phase into frequency, or frequency into phase"},
                 {{"phase", "Phase"}, {"frequency", "Frequency"}})
            .unset("nothing");
    }

    [[nodiscard]] std::string sentence() const
    {
        return type ? fmt::format("The record was converted to {}", type == ClockType::Phase ? "phase" : "frequency")
                    : "";
    }
};

std::optional<ClockRecord> convert(const ClockRecord& record, const Conversion& conversion, Effects& effects)
{
    if (!conversion.type)
        return std::nullopt;
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects&) {
        return conversion.type == ClockType::Phase ? asPhase(clock) : asFrequency(clock);
    });
}

} // namespace

Step spanOfTime()
{
    return Step{"span", "Span of time", Kind::Clock, {}, true}.with(keepSpan);
}

Step scaling()
{
    return Step{"scale-by", "Scale", Kind::Clock, {{"scale-by", "0.7071"}}}.with(scale);
}

Step averaging()
{
    return Step{"average", "Average down", Kind::Clock, {{"average", "10"}}, true}.with(average);
}

Step conversion()
{
    return Step{"convert", "Phase or frequency", Kind::Clock, {{"convert", "frequency"}}, true}.with(convert);
}

} // namespace spectau::steps
