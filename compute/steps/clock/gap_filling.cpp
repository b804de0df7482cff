// Fills the gaps of a clock record with straight lines, for tools and statistics that need an unbroken one.

#include "base/text.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <cmath>

namespace spectau::steps {
namespace {

struct GapFilling {
    std::string longest;

    void describe(Describer& describer)
    {
        describer
            .add(longest, {"fill-gaps", "Fill gaps of up to",
                           "Interpolate each gap of up to so many samples, or all. What is filled has no noise, and "
                           "counts as data"})
            .proposing({{"1", "1 sample"}, {"10", "10 samples"}, {"all", "Any length"}})
            .unset("none");
    }

    [[nodiscard]] std::string sentence() const
    {
        if (longest.empty())
            return "";
        return (isOneOf(longest, {"all"}) ? "All gaps" : "Gaps of up to " + longest + " samples") +
               " were filled by linear interpolation";
    }
};

ClockRecord withGapsFilled(const ClockRecord& clock, std::size_t longest, Effects& effects)
{
    std::vector<double> values = interpolated(clock.samples);
    std::int64_t filled = 0;
    for (std::size_t known = 0, i = 1; i < values.size(); ++i) {
        if (std::isnan(clock.samples[i]))
            continue;
        if (const std::size_t length = i - known - 1; length <= longest)
            filled += std::int64_t(length);
        else
            std::fill_n(values.begin() + std::ptrdiff_t(known + 1), length, missingValue);
        known = i;
    }
    effects.fields.push_back({"samples_filled", "Samples filled", filled});
    if (const double share = double(filled) / double(values.size()); share > 0.05)
        effects.warnings.push_back(
            {Phrase::format(
                 "{:.0f}% of the record is interpolated and has no noise, so its deviations will be too low.",
                 100 * share),
             "fill-gaps"});
    ClockRecord made = clock.with(std::move(values));
    made.gapsBreakPhase &= made.hasGaps();
    return made;
}

std::optional<ClockRecord> fillGaps(const ClockRecord& record, const GapFilling& parameters, Effects& effects)
{
    if (parameters.longest.empty())
        return std::nullopt;
    const std::int64_t longest =
        isOneOf(parameters.longest, {"all"}) ? INT64_MAX : toInteger(parameters.longest).value_or(0);
    if (longest < 1)
        throw UsageError("--fill-gaps cannot be {}", inQuotes(parameters.longest))
            .withRemedy("give a number of samples, or all");
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        return withGapsFilled(clock, std::size_t(longest), own);
    });
}

} // namespace

Step gapFilling()
{
    return Step{"fill-gaps", "Fill gaps", Kind::Clock, {{"fill-gaps", "10"}}}.with(fillGaps);
}

} // namespace spectau::steps
