// Takes a least-squares frequency offset, or an offset and a linear drift, out of a clock record.
// In phase those are a line and a parabola; in frequency, the mean and a line.

#include "data/trend.h"
#include "steps/each_clock.h"

#include <algorithm>
#include <array>

namespace spectau::steps {
namespace {

struct Parameters {
    enum class Trend : std::uint8_t { None, Offset, Drift };

    Trend trend = Trend::None;

    void describe(Describer& describer)
    {
        describer.add(trend,
                      {"remove", "Remove", "Take out the fitted frequency offset, or the offset and the linear drift"},
                      {{"none", "Nothing"}, {"offset", "Frequency offset"}, {"drift", "Offset and drift"}});
    }

    [[nodiscard]] std::string sentence() const
    {
        return std::array{"", "The least-squares frequency offset was removed",
                          "The least-squares frequency offset and linear drift were removed"}[std::size_t(trend)];
    }
};

ClockRecord withoutTrend(const ClockRecord& record, bool drifts, Effects& effects)
{
    const bool isPhase = record.type == ClockType::Phase;
    const int degree = int(isPhase) + int(drifts);

    // A trend may dwarf the noise. Fitting what the first fit leaves removes that one's rounding.
    std::vector<double> values(record.samples.begin(), record.samples.end());
    std::array fit = subtractTrend(values, degree);
    std::ranges::transform(fit, subtractTrend(values, degree), fit.begin(), std::plus());

    const double halfSpan = record.tau0 * double(values.size() - 1) / 2;
    effects.facts.push_back({"frequency_offset", "Offset removed", isPhase ? fit[1] / halfSpan : fit[0]});
    if (drifts)
        effects.facts.push_back({"drift_per_day", "Drift removed",
                                 86400 * (isPhase ? 2 * fit[2] / halfSpan : fit[1]) / halfSpan, "per day"});
    ClockRecord made = record.with(std::move(values));
    made.offset = 0;
    made.isDetrended = true;
    return made;
}

std::optional<ClockRecord> removeTrend(const ClockRecord& record, const Parameters& parameters, Effects& effects)
{
    if (parameters.trend == Parameters::Trend::None)
        return std::nullopt;
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        return withoutTrend(clock, parameters.trend == Parameters::Trend::Drift, own);
    });
}

} // namespace

Step trendRemoval()
{
    return Step{"remove", "Remove drift", Kind::Clock, {{"remove", "drift"}}}.with(removeTrend);
}

} // namespace spectau::steps
