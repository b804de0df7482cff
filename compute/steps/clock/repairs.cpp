// The steps that mend a clock record: unwrapping its phase, and taking out phase steps and outliers.

#include "base/text.h"
#include "data/clock_outliers.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::steps {
namespace {

void requirePhase(const ClockRecord& clock, std::string_view flag, const Phrase& wayOut)
{
    if (clock.type != ClockType::Phase)
        throw UsageError("--{} works on phase, and this record is frequency", flag).withRemedy("{}", wayOut);
}

/// Shifts each phase, and all after it, by `jumpOf(from, to)`, where `from` is the last phase before it that is no gap.
template <typename JumpOf>
ClockRecord withoutJumps(const ClockRecord& clock, std::int64_t& jumps, const JumpOf& jumpOf)
{
    std::vector<double> values(clock.samples.begin(), clock.samples.end());
    long double shift = 0;
    for (std::size_t i = 1, last = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
            continue;
        const double jump = jumpOf(last, i);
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

/// Tells how far a wrapped phase has moved in a gap, from how it moves on either side.
class WrappedRates {
public:
    WrappedRates(const ClockRecord& clock, double period) : m_sums(clock.samples.size()), m_counts(m_sums.size())
    {
        std::vector<double> changes;
        for (std::size_t i = 1; i < clock.samples.size(); ++i)
            changes.push_back(std::remainder(clock.samples[i] - clock.samples[i - 1], period));
        m_usual = RobustSpread(changes).median;
        for (std::size_t i = 0; i < changes.size(); ++i) {
            const bool isKnown = !std::isnan(changes[i]);
            m_sums[i + 1] = m_sums[i] + (isKnown ? std::remainder(changes[i] - m_usual, period) : 0);
            m_counts[i + 1] = m_counts[i] + (isKnown ? 1 : 0);
        }
    }

    /// The change in one interval that is usual for the whole record.
    [[nodiscard]] double usual() const { return m_usual; }

    /// The change from one phase to another, at the mean rate of as long a time before and after them.
    [[nodiscard]] double across(std::size_t from, std::size_t to) const
    {
        const std::size_t reach = std::max<std::size_t>(to - from, 16);
        const std::size_t first = from - std::min(from, reach);
        const std::size_t last = std::min(to + reach, m_sums.size() - 1);
        const double known = std::max(m_counts[last] - m_counts[first], 1.0);
        return double(to - from) * (m_usual + (m_sums[last] - m_sums[first]) / known);
    }

private:
    double m_usual = 0;
    std::vector<double> m_sums; ///< Of the changes less the usual one, up to each phase.
    std::vector<double> m_counts;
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

        const WrappedRates rates(clock, period);
        std::int64_t wraps = 0;
        ClockRecord made = withoutJumps(clock, wraps, [&](std::size_t from, std::size_t to) {
            const double expected = to == from + 1 ? rates.usual() : rates.across(from, to);
            return period * std::round((clock.samples[to] - clock.samples[from] - expected) / period);
        });
        own.fields.push_back({"wraps_removed", "Wraps removed", wraps});
        return made;
    });
}

void describeLimit(Describer& describer, std::optional<double>& limit, Describer::Words words)
{
    words.help += " more than so many robust standard deviations (MAD / 0.6745) from the trend of the frequency";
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

/// Judges the changes of a phase record by the frequencies that they amount to.
class PhaseJudge {
public:
    PhaseJudge(const ClockRecord& clock, double limit)
        : m_x(clock.samples), m_tau0(clock.tau0), m_outliers(frequenciesOf(clock), limit),
          m_hasNeighbours(std::ranges::adjacent_find(m_x, [](double a, double b) { return !std::isnan(a + b); }) !=
                          m_x.end())
    {
    }

    /// What the phase gains on the trend from one sample to a later one.
    [[nodiscard]] double excess(std::size_t from, std::size_t to) const
    {
        return m_x[to] - m_x[from] - timeBetween(from, to) * m_outliers.trendAt(middleOf(from, to));
    }

    [[nodiscard]] bool isWild(std::size_t from, std::size_t to) const
    {
        if (to == from + 1)
            return m_outliers.has(from);
        return m_hasNeighbours && m_outliers.isFar((m_x[to] - m_x[from]) / timeBetween(from, to), middleOf(from, to));
    }

    /// Where the samples to one side, -1 or 1, would put this one.
    [[nodiscard]] double levelAt(std::size_t i, int side) const
    {
        std::vector<double> guesses;
        for (int k = side; std::abs(k) <= 9 && !isEdge(i + std::size_t(k)); k += side)
            guesses.push_back(m_x[i + std::size_t(k)] - k * m_tau0 * m_outliers.trendAt(double(i) + (k - 1) / 2.0));
        return RobustSpread(guesses).median;
    }

    /// Whether there is no sample at this index, which may have wrapped below 0.
    [[nodiscard]] bool isEdge(std::size_t i) const { return i >= m_x.size() || std::isnan(m_x[i]); }

private:
    [[nodiscard]] double timeBetween(std::size_t from, std::size_t to) const { return double(to - from) * m_tau0; }
    [[nodiscard]] static double middleOf(std::size_t from, std::size_t to) { return double(from + to - 1) / 2; }

    SharedSpan<const double> m_x;
    double m_tau0;
    Outliers m_outliers;
    bool m_hasNeighbours; ///< Without two phases in a row there is no frequency to judge by.
};

std::optional<ClockRecord> closeSteps(const ClockRecord& record, const PhaseSteps& parameters, Effects& effects)
{
    if (!parameters.limit)
        return std::nullopt;
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        requirePhase(clock, "phase-steps", "there a phase step is an outlier, so use --outliers");
        const PhaseJudge judge(clock, *parameters.limit);
        std::int64_t steps = 0;
        ClockRecord made = withoutJumps(clock, steps, [&](std::size_t from, std::size_t to) {
            return judge.isWild(from, to) ? judge.excess(from, to) : 0;
        });
        own.fields.push_back({"phase_steps_removed", "Steps closed", steps});
        return made;
    });
}

struct OutlierRemoval {
    std::optional<double> limit;

    void describe(Describer& describer)
    {
        describeLimit(describer, limit,
                      {"outliers", "Outliers beyond (σ)",
                       "Interpolate, or in a run of three or more make a gap of, each reading that lies"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return limit ? fmt::format("Readings beyond {:g} robust standard deviations (MAD / 0.6745) from a robust trend "
                                   "of the frequency were removed, and lone ones interpolated",
                                   *limit)
                     : "";
    }
};

/// A wild phase shows as a run of wild frequencies after which the phase is back on its course. Where it is not, the
/// phase has stepped, and no gap could hide that. Returns the number of those steps.
std::size_t markWildPhases(const ClockRecord& clock, double limit, std::vector<double>& phases)
{
    const std::span<const double> x = clock.samples;
    const PhaseJudge judge(clock, limit);
    std::size_t steps = 0;
    for (std::size_t first = 0, last = 0; first + 1 < x.size(); first = ++last) {
        while (last + 1 < x.size() && judge.isWild(last, last + 1))
            ++last;
        if (last == first)
            continue;
        const bool fromEdge = judge.isEdge(first - 1);
        const bool toEdge = judge.isEdge(last + 1);
        const bool returns = last > first + 1 && !judge.isWild(first, last);
        // In white phase noise two samples may lie far apart by chance, with no step between those around them.
        if (const double before = judge.levelAt(first, -1), after = judge.levelAt(last, 1);
            last == first + 1 && !fromEdge && !toEdge &&
            std::abs(judge.excess(first, last) + (after - x[last]) - (before - x[first])) <
                std::abs(judge.excess(first, last)) / 2) {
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

/// One wild phase makes two wild frequencies that cancel. Such a pair gets its mean, as if that phase had been
/// interpolated. Returns the number of readings in those pairs.
std::int64_t markWildFrequencies(const ClockRecord& clock, double limit, std::vector<double>& frequencies)
{
    const std::span<const double> y = clock.samples;
    const Outliers outliers(y, limit);
    std::int64_t paired = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
        if (!outliers.has(i))
            continue;
        if (i + 1 < y.size() && outliers.has(i + 1) && !outliers.isFar((y[i] + y[i + 1]) / 2, double(i) + 0.5)) {
            frequencies[i] = frequencies[i + 1] = (y[i] + y[i + 1]) / 2;
            paired += 2;
            ++i;
        } else {
            frequencies[i] = missingValue;
        }
    }
    return paired;
}

/// A gap costs every term that spans it, which is too much for a reading or two. So such gaps among `values` that were
/// none among the readings are filled. Returns the number of values filled.
std::int64_t interpolateLone(std::span<const double> readings, std::vector<double>& values)
{
    constexpr std::size_t longest = 2;
    std::int64_t filled = 0;
    for (std::size_t before = 0, after = 1; after < values.size(); ++after) {
        if (std::isnan(values[after]))
            continue;
        const auto between = readings.subspan(before + 1, after - before - 1);
        if (between.size() <= longest && !std::isnan(std::reduce(between.begin(), between.end(), values[before]))) {
            for (std::size_t i = before + 1; i < after; ++i, ++filled)
                values[i] =
                    (values[before] * double(after - i) + values[after] * double(i - before)) / double(after - before);
        }
        before = after;
    }
    return filled;
}

std::optional<ClockRecord> removeOutliers(const ClockRecord& record, const OutlierRemoval& parameters, Effects& effects)
{
    if (!parameters.limit)
        return std::nullopt;
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        std::vector<double> values(clock.samples.begin(), clock.samples.end());
        std::int64_t filled = 0;
        if (clock.type == ClockType::Frequency)
            filled = markWildFrequencies(clock, *parameters.limit, values);
        else if (const std::size_t steps = markWildPhases(clock, *parameters.limit, values); steps > 0)
            own.warnings.push_back({Phrase::format("The phase has {} left, which no gap can hide. --phase-steps closes "
                                                   "steps.",
                                                   pluralise(steps, "step")),
                                    "phase-steps"});

        const auto gapsIn = [](std::span<const double> readings) {
            return std::ranges::count_if(readings, [](double value) { return std::isnan(value); });
        };
        const std::int64_t removed = filled + gapsIn(values) - gapsIn(clock.samples);
        filled += interpolateLone(clock.samples, values);
        own.fields.push_back({"outliers_removed", "Outliers removed", removed});
        own.fields.push_back({"outliers_interpolated", removed > 0 ? "Of those, interpolated" : "", filled});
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
