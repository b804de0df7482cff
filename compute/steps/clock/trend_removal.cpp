// Takes a frequency offset, or an offset and a drift, out of a clock record.

#include "numerics/clock_trend.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <array>

namespace spectau::steps {
namespace {

using numerics::ClockTrend;

struct Parameters {
    enum class Trend : std::uint8_t { None, Offset, Drift };

    Trend trend = Trend::None;
    std::optional<numerics::DriftModel> model;

    void describe(Describer& describer)
    {
        describer.add(trend, {"remove", "Remove", "Take out the fitted frequency offset, or the offset and the drift"},
                      {{"none", "Nothing"}, {"offset", "Frequency offset"}, {"drift", "Offset and drift"}});
        describer
            .add(model,
                 {"drift-model", "Drift model",
                  "The parabola suits phase noise, the line white FM, and three points random-walk FM. A crystal ages "
                  "as a ln(bt + 1) + c. By default, a parabola is fitted to phases and a line to frequencies"},
                 numerics::driftModelChoices())
            .unset("by the readings")
            .onlyWith("remove", {"drift"});
    }

    [[nodiscard]] std::string sentence() const
    {
        if (trend == Trend::Drift && model)
            return std::string("The frequency offset and the drift were removed, as ") +
                   std::array{
                       "a least-squares line in frequency", "a least-squares parabola in phase",
                       "the parabola through the first, middle and last phase",
                       "the least-squares logarithmic ageing a ln(bt + 1) + c of MIL-PRF-55310"}[std::size_t(*model)];
        return std::array{"", "The least-squares frequency offset was removed",
                          "The frequency offset and linear drift were removed by least squares, as a parabola from "
                          "phase or a line from frequency"}[std::size_t(trend)];
    }
};

ClockRecord withoutTrend(const ClockRecord& record, const Parameters& parameters, Effects& effects)
{
    const bool drifts = parameters.trend == Parameters::Trend::Drift;
    const ClockTrend trend = drifts ? ClockTrend::ofDrift(record, parameters.model) : ClockTrend::ofOffset(record);
    ClockRecord made = trend.residuals;
    if (!record.isDetrended)
        numerics::addFrequencyInHertz(record, trend.offset, effects.fields);
    effects.fields.push_back({"frequency_offset", "Offset removed", trend.offset});
    if (drifts) {
        std::ranges::move(trend.driftFields("Drift removed"), std::back_inserter(effects.fields));
        made.removedDrift = std::make_shared<const TrendPicture>(trend.pictureOn(record));
    }
    made.offset = 0;
    made.isDetrended = true;
    return made;
}

std::optional<ClockRecord> removeTrend(const ClockRecord& record, const Parameters& parameters, Effects& effects)
{
    if (parameters.trend == Parameters::Trend::None)
        return std::nullopt;
    return cleanEachClock(record, effects,
                          [&](const ClockRecord& clock, Effects& own) { return withoutTrend(clock, parameters, own); });
}

} // namespace

Step trendRemoval()
{
    return Step{"remove", "Remove drift", Kind::Clock, {{"remove", "drift"}}}.with(removeTrend);
}

} // namespace spectau::steps
