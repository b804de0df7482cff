// The models of a clock's drift. Each estimate is a weighted sum of the phases, exactly or to first order, and so its
// variance follows from the noise that is fitted to the residuals.

#include "numerics/clock_trend.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/array.h"
#include "data/clock_noise.h"
#include "data/gaps.h"
#include "numerics/trend.h"

#include <algorithm>
#include <cmath>

namespace spectau::numerics {
namespace {

constexpr double secondsInDay = 86400;

/// A drift per second, and the weights that give it from the phases.
struct DriftFit {
    ClockTrend trend;
    std::vector<double> phaseWeights;
};

/// A trend may dwarf the noise. Fitting what the first fit leaves removes that one's rounding.
std::array<double, 3> subtractExactly(std::vector<double>& values, int degree)
{
    std::array<double, 3> fit = subtractTrend(values, degree);
    std::ranges::transform(fit, subtractTrend(values, degree), fit.begin(), std::plus());
    return fit;
}

std::vector<double> copyOf(std::span<const double> values)
{
    return {values.begin(), values.end()};
}

/// The record less a frequency for each interval. A phase also loses its mean.
ClockRecord lessFrequencies(const ClockRecord& record, const std::function<double(double interval)>& frequencyOf)
{
    std::vector<double> values = copyOf(record.samples);
    if (record.type == ClockType::Frequency) {
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] -= frequencyOf(double(i));
        return record.with(std::move(values));
    }
    long double phase = values[0];
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = double(values[i] - phase);
        phase += static_cast<long double>(frequencyOf(double(i))) * record.tau0;
    }
    subtractTrend(values, 0);
    return record.with(std::move(values));
}

/// The record less a frequency that is `offset` at its middle, and gains `drift` in a second.
ClockTrend steadyTrend(const ClockRecord& record, double offset, double drift)
{
    const double middle = double(record.samples.size() - (record.type == ClockType::Phase ? 2 : 1)) / 2;
    return {.residuals = lessFrequencies(record, [&](double i) { return offset + drift * (i - middle) * record.tau0; }),
            .offset = offset,
            .drift = drift};
}

/// A function of time at each reading, with NaN in the gaps, and its slope where the drift is wanted.
struct Basis {
    std::vector<double> values;
    double slope;
};

template <typename Function>
Basis basisOf(std::span<const double> readings, double slope, const Function& at)
{
    std::vector<double> values(readings.size());
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = at(double(i)) + zeroOrGap(readings[i]);
    subtractTrend(values, 0);
    return {std::move(values), slope};
}

double productOf(std::span<const double> a, std::span<const double> b)
{
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        sum += std::isnan(a[i]) ? 0 : a[i] * b[i];
    return sum;
}

/// The weights that give, from the readings, the slope of their least-squares fit by a constant and these functions.
std::vector<double> weightsOfSlope(std::vector<Basis> bases)
{
    std::vector<double> weights(bases[0].values.size());
    for (std::size_t j = 0; j < bases.size(); ++j) {
        const auto& [values, slope] = bases[j];
        const double squares = productOf(values, values);
        for (Basis& later : std::span(bases).subspan(j + 1)) {
            const double share = productOf(later.values, values) / squares;
            for (std::size_t i = 0; i < values.size(); ++i)
                later.values[i] -= share * values[i];
            later.slope -= share * slope;
        }
        for (std::size_t i = 0; i < values.size(); ++i)
            weights[i] += std::isnan(values[i]) ? 0 : values[i] * slope / squares;
    }
    return weights;
}

/// Weights of frequencies as weights of the phases around them.
std::vector<double> onPhases(std::vector<double> weights, double tau0)
{
    weights.push_back(0);
    for (std::size_t i = weights.size(); i-- > 0;)
        weights[i] = ((i > 0 ? weights[i - 1] : 0) - weights[i]) / tau0;
    return weights;
}

DriftFit fitLine(const ClockRecord& record)
{
    std::vector<double> values = copyOf(frequenciesOf(record));
    const double halfSpan = record.tau0 * double(values.size() - 1) / 2;
    const std::array<double, 3> fit = subtractExactly(values, 1);
    std::vector<double> weights = weightsOfSlope({basisOf(values, 1 / record.tau0, std::identity())});
    return {record.type == ClockType::Frequency
                ? ClockTrend{.residuals = record.with(std::move(values)), .offset = fit[0], .drift = fit[1] / halfSpan}
                : steadyTrend(record, fit[0], fit[1] / halfSpan),
            onPhases(std::move(weights), record.tau0)};
}

DriftFit fitParabola(const ClockRecord& record, const ClockRecord& phase)
{
    std::vector<double> values = copyOf(phase.samples);
    const double middle = double(values.size() - 1) / 2;
    const double halfSpan = record.tau0 * middle;
    const std::array<double, 3> fit = subtractExactly(values, 2);
    const double offset = fit[1] / halfSpan;
    const double drift = 2 * fit[2] / halfSpan / halfSpan;
    std::vector<Basis> bases;
    bases.push_back(basisOf(values, 0, [&](double i) { return i / middle - 1; }));
    bases.push_back(
        basisOf(values, 2 / halfSpan / halfSpan, [&](double i) { return (i / middle - 1) * (i / middle - 1); }));
    return {record.type == ClockType::Phase
                ? ClockTrend{.residuals = record.with(std::move(values)), .offset = offset, .drift = drift}
                : steadyTrend(record, offset, drift),
            weightsOfSlope(std::move(bases))};
}

/// The parabola through the first phase, the last, and the one nearest to the middle.
DriftFit fitThreePoints(const ClockRecord& record, std::span<const double> x)
{
    const std::size_t last = x.size() - 1;
    const auto distance = [&](std::size_t i) { return std::abs(double(i) - double(last) / 2); };
    std::size_t middle = 0;
    for (std::size_t i = 1; i < last; ++i)
        middle = !std::isnan(x[i]) && distance(i) < distance(middle) ? i : middle;
    if (middle == 0)
        throw InputError("it has too few samples to fit a trend");
    const double span = double(last) * record.tau0;
    std::vector<double> weights(x.size());
    weights[0] = 2 / span / (double(middle) * record.tau0);
    weights[last] = 2 / span / (double(last - middle) * record.tau0);
    weights[middle] = -weights[0] - weights[last];
    const double drift = weights[0] * (x[0] - x[middle]) + weights[last] * (x[last] - x[middle]);
    return {steadyTrend(record, (x[last] - x[0]) / span, drift), std::move(weights)};
}

/// The b, for each sample, of the closest a ln(b i + 1) + c. It is sought among means of the frequencies, whose bins
/// are narrow where the logarithm bends.
double ageingRateOf(std::span<const double> y)
{
    struct Mean {
        double place = 0, value = 0, count = 0;
    };
    std::vector<Mean> means;
    const double level = *std::ranges::find_if(y, [](double value) { return !std::isnan(value); });
    for (std::size_t begin = 0, end = 0; begin < y.size(); begin = end) {
        end = std::min(begin + 1 + begin / 200, y.size());
        Mean mean;
        for (std::size_t i = begin; i < end; ++i)
            if (!std::isnan(y[i]))
                mean = {mean.place + double(i), mean.value + (y[i] - level), mean.count + 1};
        if (mean.count > 0)
            means.push_back({mean.place / mean.count, mean.value / mean.count, mean.count});
    }
    const auto explained = [&](double logRate) {
        Mean centre;
        for (const auto& [place, value, count] : means)
            centre = {centre.place + count * std::log1p(std::exp(logRate) * place), centre.value + count * value,
                      centre.count + count};
        double product = 0;
        double squares = 0;
        for (const auto& [place, value, count] : means) {
            const double logarithm = std::log1p(std::exp(logRate) * place) - centre.place / centre.count;
            product += count * logarithm * (value - centre.value / centre.count);
            squares += count * logarithm * logarithm;
        }
        return product * product / squares;
    };
    // At the least rate the curve is as good as a line, and at the greatest it is a bare logarithm.
    const double least = std::log(0.01 / double(y.size()));
    const double most = std::log(10.0);
    double best = (least + most) / 2;
    double reach = (most - least) / 2;
    for (int round = 0; round < 6; ++round, reach /= 10) {
        std::vector<double> tried;
        for (int step = -10; step <= 10; ++step)
            tried.push_back(std::clamp(best + reach * step / 10, least, most));
        best = std::ranges::max(tried, {}, explained);
    }
    return std::exp(best);
}

DriftFit fitAgeing(const ClockRecord& record)
{
    std::vector<double> y = copyOf(frequenciesOf(record));
    if (std::ranges::count_if(y, [](double value) { return !std::isnan(value); }) < 5)
        throw InputError("it has too few samples to fit a trend");
    const double b = ageingRateOf(y);
    const auto logarithm = [b](double i) { return std::log1p(b * i); };
    const double atEnd = 1 + b * double(y.size() - 1);
    // The second function is what a change of b would add.
    std::vector<Basis> bases;
    bases.push_back(basisOf(y, b / atEnd / record.tau0, logarithm));
    bases.push_back(basisOf(y, b / atEnd / atEnd / record.tau0, [b](double i) { return b * i / (1 + b * i); }));
    const double mean = subtractExactly(y, 0)[0];
    const double a = productOf(y, bases[0].values) / productOf(bases[0].values, bases[0].values);
    const auto first =
        std::size_t(std::ranges::find_if(y, [](double value) { return !std::isnan(value); }) - y.begin());
    const double c = mean - a * (logarithm(double(first)) - bases[0].values[first]);
    ClockTrend trend{.residuals = lessFrequencies(record, [&](double i) { return a * logarithm(i) + c; }),
                     .offset = mean,
                     .drift = a * bases[0].slope,
                     .ageing = ClockTrend::Ageing{a, b * secondsInDay / record.tau0, c}};
    return {std::move(trend), onPhases(weightsOfSlope(std::move(bases)), record.tau0)};
}

DriftFit fitDrift(const ClockRecord& record, DriftModel model)
{
    if (model == DriftModel::Linear)
        return fitLine(record);
    if (model == DriftModel::Logarithmic)
        return fitAgeing(record);
    const ClockRecord phase = asPhase(record);
    if (phase.gapsBreakPhase)
        throw InputError("its phase is unknown across the gaps in its frequencies, so no parabola can be fitted to it")
            .withRemedy("give --drift-model linear");
    return model == DriftModel::Quadratic ? fitParabola(record, phase) : fitThreePoints(record, phase.samples);
}

/// The means of so many values at a time, or with `skips` the first of them.
SharedSpan<const double> thinned(std::span<const double> values, std::size_t stride, bool skips)
{
    std::vector<double> kept;
    for (std::size_t begin = 0; begin < values.size(); begin += stride) {
        double sum = 0;
        double count = 0;
        for (const double value : values.subspan(begin, skips ? 1 : std::min(stride, values.size() - begin))) {
            sum += std::isnan(value) ? 0 : value;
            count += std::isnan(value) ? 0 : 1;
        }
        // A mean of few samples would stand out from the others.
        kept.push_back(2 * count >= double(skips ? 1 : stride) ? sum / count : missingValue);
    }
    return SharedSpan<const double>(std::move(kept));
}

TrendPicture::Curve curveOfTrend(const ClockRecord& record, std::span<const double> values,
                                 std::span<const double> residuals, std::size_t most, bool isPhase)
{
    const std::size_t stride = divideUp(values.size(), most);
    std::vector<double> times;
    for (std::size_t i = 0; i < values.size(); i += stride)
        times.push_back(record.timeOf(i) + (isPhase ? 0 : record.tau0 * double(stride) / 2));
    return {SharedSpan<const double>(std::move(times)), thinned(values, stride, isPhase),
            thinned(residuals, stride, isPhase)};
}

} // namespace

std::vector<Choice> driftModelChoices()
{
    return {{"linear", "Line in frequency"},
            {"quadratic", "Parabola in phase"},
            {"three-point", "Three points of phase"},
            {"log", "Logarithmic ageing"}};
}

ClockTrend ClockTrend::ofOffset(const ClockRecord& record)
{
    // No one curve runs through a phase that its gaps break. So the trend is fitted to its frequencies, and summed.
    if (record.gapsBreakPhase) {
        std::vector<double> frequencies = copyOf(frequenciesOf(record));
        return steadyTrend(record, subtractExactly(frequencies, 0)[0], 0);
    }
    const bool isPhase = record.type == ClockType::Phase;
    std::vector<double> values = copyOf(record.samples);
    const double halfSpan = record.tau0 * double(values.size() - 1) / 2;
    const std::array<double, 3> fit = subtractExactly(values, isPhase ? 1 : 0);
    return {record.with(std::move(values)), isPhase ? fit[1] / halfSpan : fit[0]};
}

ClockTrend ClockTrend::ofDrift(const ClockRecord& record, std::optional<DriftModel> model)
{
    const bool suitsParabola = record.type == ClockType::Phase && !record.gapsBreakPhase;
    const DriftModel chosen = model.value_or(suitsParabola ? DriftModel::Quadratic : DriftModel::Linear);
    auto [trend, weights] = fitDrift(record, chosen);
    trend.model = chosen;
    trend.drift *= secondsInDay;
    const ClockRecord phase = asPhase(trend.residuals);
    if (const std::optional<NoiseFit> noise = NoiseFit::of(phase.samples))
        trend.uncertainty =
            secondsInDay * std::sqrt(varianceOfWeightedSum(
                               std::move(weights), noise->cautiouslyNear(double(phase.samples.size()) / 8).levels));
    return std::move(trend);
}

std::string ClockTrend::driftText() const
{
    if (!uncertainty || !std::isnormal(*uncertainty))
        return fmt::format("{:.3g} per day", drift);
    // Two digits of the uncertainty, and the value to the same place.
    const int exponent = int(std::floor(std::log10(std::max(std::abs(drift), *uncertainty))));
    const int decimals = std::clamp(exponent + 1 - int(std::floor(std::log10(*uncertainty))), 1, 12);
    const double unit = std::pow(10.0, exponent);
    return fmt::format("({0:.{2}f} ± {1:.{2}f})e{3} per day", drift / unit, *uncertainty / unit, decimals, exponent);
}

Summary ClockTrend::driftFields(const std::string& label) const
{
    constexpr std::array estimators{"a line in frequency", "a parabola in phase", "a parabola through three phases",
                                    "logarithmic ageing"};
    Summary fields;
    if (uncertainty)
        fields.push_back({"drift_uncertainty", "", *uncertainty, "per day"});
    fields.push_back({"drift_per_day", "", drift, "per day"});
    fields.push_back({"drift", ageing ? label + ", at the end" : label, driftText()});
    fields.push_back({"drift_estimator", "Drift fitted as",
                      std::string(estimators[std::size_t(model.value_or(DriftModel::Linear))])});
    if (!ageing)
        return fields;
    const auto [a, b, c] = *ageing;
    fields.insert(fields.end(),
                  {{"ageing", "Ageing, t in days",
                    fmt::format("{:.3g} ln({:.3g} t + 1) {} {:.3g}", a, b, c < 0 ? "−" : "+", std::abs(c))},
                   {"ageing_a", "", a},
                   {"ageing_b", "", b, "per day"},
                   {"ageing_c", "", c}});
    // An ageing test runs for about a month. A much shorter record says little of a year.
    if (const double days = double(residuals.samples.size()) * residuals.tau0 / secondsInDay; days >= 20)
        fields.push_back({"ageing_next_year", "Ageing in the next year", a * std::log1p(b * 365.25 / (1 + b * days))});
    return fields;
}

TrendPicture ClockTrend::pictureOn(const ClockRecord& record, std::size_t mostPhases) const
{
    return {curveOfTrend(record, asPhase(record).samples, asPhase(residuals).samples, mostPhases, true),
            curveOfTrend(record, frequenciesOf(record), frequenciesOf(residuals), 300, false)};
}

void addFrequencyInHertz(const ClockRecord& record, double fractional, Summary& fields)
{
    if (!(record.nominal > 0) || record.sensor)
        return;
    const double hertz = record.nominal + record.nominal * fractional;
    if (!(hertz > 0 && hertz < 1e18))
        return;
    const int decimals = std::clamp(13 - int(std::log10(hertz)), 1, 12);
    const std::string digits = fmt::format("{:.{}f}", hertz, decimals);
    fields.push_back({"mean_frequency_hz", "", hertz, "Hz"});
    fields.push_back({"mean_frequency_text", "Mean frequency",
                      grouped(std::uint64_t(toInteger(digits.substr(0, digits.find('.'))).value_or(0))) +
                          digits.substr(digits.find('.')) + " Hz"});
}

} // namespace spectau::numerics
