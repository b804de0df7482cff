// Takes a least-squares frequency offset, or an offset and a linear drift, out of a clock record.
// In phase those are a line and a parabola; in frequency, the mean and a line.

#include "data/clock_noise.h"
#include "data/gaps.h"
#include "numerics/trend.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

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
                          "The frequency offset and linear drift were removed by least squares, as a parabola from "
                          "phase or a line from frequency"}[std::size_t(trend)];
    }
};

/// The weights that give the fit's highest coefficient from the readings. They are its own power of time, less what
/// the lower powers explain, over the sum of the squares of that. Gaps weigh nothing.
std::vector<double> weightsOfFit(std::span<const double> readings, int degree)
{
    std::vector<double> weights(readings.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double time = 2 * double(i) / double(weights.size() - 1) - 1;
        weights[i] = (degree == 2 ? time * time : time) + zeroOrGap(readings[i]);
    }
    numerics::subtractTrend(weights, degree - 1);
    double squares = 0;
    for (double& weight : weights) {
        weight = std::isnan(weight) ? 0 : weight;
        squares += weight * weight;
    }
    for (double& weight : weights)
        weight /= squares;
    return weights;
}

/// The standard error of that coefficient, under the noise that the residuals show at long taus. The usual formula of
/// least squares assumes white residuals, and is far too small for a clock. Nothing if the noise cannot be told.
std::optional<double> uncertaintyOfFit(const ClockRecord& residuals, int degree)
{
    const bool isPhase = residuals.type == ClockType::Phase;
    std::vector<double> weights = weightsOfFit(residuals.samples, degree);
    if (!isPhase) {
        weights.push_back(0);
        for (std::size_t i = weights.size(); i-- > 0;)
            weights[i] = ((i > 0 ? weights[i - 1] : 0) - weights[i]) / residuals.tau0;
    }
    const ClockRecord phase = asPhase(residuals);
    const auto noise = NoiseFit::of(phase.samples);
    if (!noise)
        return std::nullopt;
    return std::sqrt(
        varianceOfWeightedSum(std::move(weights), noise->cautiouslyNear(double(phase.samples.size()) / 8).levels));
}

/// "(1.40 ± 0.52)e-10": two digits of the uncertainty, and the value to the same place.
std::string withUncertainty(double value, std::optional<double> uncertainty)
{
    if (!uncertainty || !std::isnormal(*uncertainty))
        return fmt::format("{:.3g}", value);
    const int exponent = int(std::floor(std::log10(std::max(std::abs(value), *uncertainty))));
    const int decimals = std::clamp(exponent + 1 - int(std::floor(std::log10(*uncertainty))), 1, 12);
    const double unit = std::pow(10.0, exponent);
    return fmt::format("({0:.{2}f} ± {1:.{2}f})e{3}", value / unit, *uncertainty / unit, decimals, exponent);
}

void addDrift(const ClockRecord& residuals, const std::array<double, 3>& fit, Summary& fields)
{
    const bool isPhase = residuals.type == ClockType::Phase;
    const int degree = isPhase ? 2 : 1;
    const double halfSpan = residuals.tau0 * double(residuals.samples.size() - 1) / 2;
    const double perDay = 86400 * (isPhase ? 2 / halfSpan : 1) / halfSpan;
    const double drift = perDay * fit[std::size_t(degree)];
    std::optional<double> uncertainty = uncertaintyOfFit(residuals, degree);
    if (uncertainty)
        fields.push_back({"drift_uncertainty", "", *uncertainty *= perDay, "per day"});
    fields.push_back({"drift_per_day", "", drift, "per day"});
    fields.push_back({"drift", "Drift removed", withUncertainty(drift, uncertainty) + " per day"});
    fields.push_back(
        {"drift_estimator", "Drift fitted as", std::string(isPhase ? "a parabola in phase" : "a line in frequency")});
}

/// Fits the record as it is, phase or frequency. `fit` gets the coefficients for a time from -1 to 1.
ClockRecord residualsOf(const ClockRecord& record, bool drifts, std::array<double, 3>& fit, Summary& fields)
{
    const bool isPhase = record.type == ClockType::Phase;
    const int degree = int(isPhase) + int(drifts);

    // A trend may dwarf the noise. Fitting what the first fit leaves removes that one's rounding.
    std::vector<double> values(record.samples.begin(), record.samples.end());
    fit = numerics::subtractTrend(values, degree);
    std::ranges::transform(fit, numerics::subtractTrend(values, degree), fit.begin(), std::plus());

    const double halfSpan = record.tau0 * double(values.size() - 1) / 2;
    ClockRecord residuals = record.with(std::move(values));
    fields.push_back({"frequency_offset", "Offset removed", isPhase ? fit[1] / halfSpan : fit[0]});
    if (drifts)
        addDrift(residuals, fit, fields);
    return residuals;
}

/// No one curve runs through a phase that its gaps break. So the trend is fitted to its frequencies, and summed.
ClockRecord residualsOfBrokenPhase(const ClockRecord& record, bool drifts, Summary& fields)
{
    const ClockRecord frequency = asFrequency(record);
    std::array<double, 3> fit{};
    (void)residualsOf(frequency, drifts, fit, fields);
    const double halfSpan = record.tau0 * double(frequency.samples.size() - 1) / 2;
    const double middle = frequency.start + halfSpan + record.tau0 / 2;
    std::vector<double> values(record.samples.begin(), record.samples.end());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double time = record.timeOf(i) - middle;
        values[i] -= time * (fit[0] + fit[1] * time / (2 * halfSpan));
    }
    numerics::subtractTrend(values, 0);
    return record.with(std::move(values));
}

ClockRecord withoutTrend(const ClockRecord& record, bool drifts, Effects& effects)
{
    std::array<double, 3> fit{};
    ClockRecord made = record.gapsBreakPhase ? residualsOfBrokenPhase(record, drifts, effects.fields)
                                             : residualsOf(record, drifts, fit, effects.fields);
    made.offset = 0;
    made.isDetrended = true;
    return made;
}

std::optional<ClockRecord> removeTrend(const ClockRecord& record, const Parameters& parameters, Effects& effects)
{
    if (parameters.trend == Parameters::Trend::None)
        return std::nullopt;
    return cleanEachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        return withoutTrend(clock, parameters.trend == Parameters::Trend::Drift, own);
    });
}

} // namespace

Step trendRemoval()
{
    return Step{"remove", "Remove drift", Kind::Clock, {{"remove", "drift"}}}.with(removeTrend);
}

} // namespace spectau::steps
