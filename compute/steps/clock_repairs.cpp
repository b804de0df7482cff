// The steps that mend a clock record: unwrapping its phase, and taking out phase steps and outliers.

#include "base/text.h"
#include "steps/each_clock.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

void requirePhase(const ClockRecord& clock, std::string_view flag, std::string_view wayOut)
{
    if (clock.type != ClockType::Phase)
        throw UsageError("--{} works on phase, and this record is frequency; {}", flag, wayOut);
}

/// Shifts each phase, and all after it, by what `jumpOf(change, intervals)` says of its change from the one before.
/// Across a gap that change spans several intervals.
template <typename JumpOf>
ClockRecord withoutJumps(const ClockRecord& clock, std::int64_t& jumps, const JumpOf& jumpOf)
{
    std::vector<double> values(clock.samples.begin(), clock.samples.end());
    long double shift = 0;
    for (std::size_t i = 1, last = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
            continue;
        const double jump = jumpOf(clock.samples[i] - clock.samples[last], double(i - last));
        jumps += jump != 0 ? 1 : 0;
        shift += jump;
        values[i] = double(values[i] - shift);
        last = i;
    }
    return clock.with(std::move(values));
}

struct Unwrapping {
    std::string period;

    void describe(Describer& describer)
    {
        describer
            .add(period, {"unwrap", "Unwrap by",
                          "Take out jumps by whole periods: a time such as 100ns, or carrier for one cycle of the "
                          "nominal frequency"})
            .proposing({{"carrier", "A cycle of the carrier"}, {"100 ns", "100 ns (10 MHz)"}, {"1 s", "1 s (1 PPS)"}})
            .unset("nothing");
    }

    [[nodiscard]] std::string sentence() const
    {
        return period.empty()
                   ? ""
                   : "The phase was unwrapped by " + (period == "carrier" ? "cycles of the carrier" : period);
    }
};

std::optional<ClockRecord> unwrap(const ClockRecord& record, const Unwrapping& parameters, Effects& effects)
{
    if (parameters.period.empty())
        return std::nullopt;
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        requirePhase(clock, "unwrap", "leave it out");
        const bool byCarrier = parameters.period == "carrier";
        const double period = byCarrier ? 1 / clock.nominal : toQuantity(parameters.period, "s").value_or(0);
        if (!std::isnormal(period) || period < 0)
            throw UsageError("--unwrap needs a period such as 100ns{}",
                             byCarrier ? ", or --nominal with the frequency of the carrier" : ", or the word carrier");

        // The usual change tells how many periods have passed in a gap.
        std::vector<double> changes;
        for (std::size_t i = 1; i < clock.samples.size(); ++i)
            changes.push_back(std::remainder(clock.samples[i] - clock.samples[i - 1], period));
        const double usual = Outliers(changes, 0).median;
        std::int64_t wraps = 0;
        ClockRecord made = withoutJumps(clock, wraps, [&](double change, double intervals) {
            return period * std::round((change - usual * intervals) / period);
        });
        own.facts.push_back({"wraps_removed", "Wraps removed", wraps});
        return made;
    });
}

void describeLimit(Describer& describer, std::optional<double>& limit, Describer::Words words)
{
    words.help += " more than so many robust standard deviations (MAD / 0.6745) from the median frequency";
    describer.add(limit, std::move(words)).between(0, 1e15).unset("off");
}

struct PhaseSteps {
    std::optional<double> limit;

    void describe(Describer& describer)
    {
        describeLimit(describer, limit,
                      {"phase-steps", "Close steps beyond (σ)", "Close each jump of phase that lies"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return limit ? fmt::format("Phase steps beyond {:g} robust standard deviations of the frequency were closed",
                                   *limit)
                     : "";
    }
};

std::optional<ClockRecord> closeSteps(const ClockRecord& record, const PhaseSteps& parameters, Effects& effects)
{
    if (!parameters.limit)
        return std::nullopt;
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        requirePhase(clock, "phase-steps", "there a phase step is an outlier, so use --outliers");
        const Outliers outliers(asFrequency(clock).samples, *parameters.limit);
        std::int64_t steps = 0;
        ClockRecord made = withoutJumps(clock, steps, [&](double change, double intervals) {
            const double time = intervals * clock.tau0;
            return outliers.has(change / time) ? change - outliers.median * time : 0;
        });
        own.facts.push_back({"phase_steps_removed", "Steps closed", steps});
        return made;
    });
}

struct OutlierRemoval {
    std::optional<double> limit;

    void describe(Describer& describer)
    {
        describeLimit(describer, limit, {"outliers", "Outliers beyond (σ)", "Make a gap of each reading that lies"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return limit ? fmt::format("Readings beyond {:g} robust standard deviations (MAD / 0.6745) from the median "
                                   "frequency were made gaps",
                                   *limit)
                     : "";
    }
};

/// A wild phase shows as a run of wild frequencies after which the phase is back on its course. Where it is not, the
/// phase has stepped, and no gap could hide that. Returns the number of those steps.
std::size_t markWildPhases(std::vector<double>& phases, double tau0, const Outliers& outliers)
{
    const std::vector<double> x = phases;
    const auto isWild = [&](std::size_t from, std::size_t to) {
        return outliers.has((x[to] - x[from]) / (double(to - from) * tau0));
    };
    const auto isEdge = [&](std::size_t i) { return i >= x.size() || std::isnan(x[i]); };
    // Where the samples to one side would put this one.
    const auto levelAt = [&](std::size_t i, int side) {
        std::vector<double> guesses;
        for (int k = side; std::abs(k) <= 9 && !isEdge(i + std::size_t(k)); k += side)
            guesses.push_back(x[i + std::size_t(k)] - k * tau0 * outliers.median);
        return Outliers(guesses, 0).median;
    };
    std::size_t steps = 0;
    for (std::size_t first = 0, last = 0; first + 1 < x.size(); first = ++last) {
        while (last + 1 < x.size() && isWild(last, last + 1))
            ++last;
        if (last == first)
            continue;
        const bool fromEdge = isEdge(first - 1);
        const bool toEdge = isEdge(last + 1);
        const bool returns = last > first + 1 && !isWild(first, last);
        // In white phase noise two samples may lie far apart by chance, with no step between those around them.
        if (const double before = levelAt(first, -1), after = levelAt(last, 1);
            last == first + 1 && !fromEdge && !toEdge && std::abs(after - before) < std::abs(x[last] - x[first]) / 2) {
            phases[std::abs(x[first] - before) > std::abs(x[last] - after) ? first : last] = missingValue;
            continue;
        }
        const std::size_t begin = first + (fromEdge && !returns ? 0 : 1);
        const std::size_t end = last + (toEdge && !returns ? 1 : 0);
        std::fill(phases.begin() + std::ptrdiff_t(begin), phases.begin() + std::ptrdiff_t(end), missingValue);
        steps += returns || fromEdge || toEdge ? 0 : 1;
    }
    return steps;
}

std::optional<ClockRecord> removeOutliers(const ClockRecord& record, const OutlierRemoval& parameters, Effects& effects)
{
    if (!parameters.limit)
        return std::nullopt;
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        const Outliers outliers(asFrequency(clock).samples, *parameters.limit);
        std::vector<double> values(clock.samples.begin(), clock.samples.end());
        const auto gaps = [&] { return std::ranges::count_if(values, [](double value) { return std::isnan(value); }); };
        const std::int64_t before = gaps();
        if (clock.type == ClockType::Frequency)
            std::ranges::replace_if(
                values, [&](double value) { return outliers.has(value); }, missingValue);
        else if (const std::size_t steps = markWildPhases(values, clock.tau0, outliers); steps > 0)
            own.warnings.push_back({fmt::format("The phase has {} left, which no gap can hide. --phase-steps closes "
                                                "steps.",
                                                counted(steps, "step")),
                                    "phase-steps"});
        own.facts.push_back({"outliers_removed", "Outliers removed", gaps() - before});
        return clock.with(std::move(values));
    });
}

} // namespace

Step unwrapping()
{
    return Step{"unwrap", "Unwrap phase", Kind::Clock, {{"unwrap", "100 ns"}}}.with(unwrap);
}

Step phaseStepRemoval()
{
    return Step{"phase-steps", "Close phase steps", Kind::Clock, {{"phase-steps", "5"}}}.with(closeSteps);
}

Step outlierRemoval()
{
    return Step{"outliers", "Remove outliers", Kind::Clock, {{"outliers", "5"}}, true}.with(removeOutliers);
}

} // namespace spectau::steps
