#include "analyses/clock/sensors.h"

#include "base/text.h"
#include "data/clock_epochs.h"

#include <cmath>
#include <numbers>

namespace spectau::clock {
namespace {

constexpr std::array sensorKindNames{"gyro", "accelerometer", "other"};
constexpr std::array coefficientKeys{"random_walk", "bias_instability", "rate_random_walk"};

struct UsualUnit {
    std::string_view symbol;
    double perSi;
};

constexpr double degrees = 180 / std::numbers::pi;
constexpr double microG = 1e6 / 9.80665;
constexpr std::array<std::array<UsualUnit, 3>, 2> usualUnits{
    {{{{"°/√h", 60 * degrees}, {"°/h", 3600 * degrees}, {"°/h/√h", 216000 * degrees}}},
     {{{"m/s/√h", 60}, {"µg", microG}, {"µg/√h", 60 * microG}}}}};

/// The Allan deviation of a noise whose coefficient is 1.
double unitDeviation(Coefficient which, double tau)
{
    if (which == Coefficient::BiasInstability)
        return std::sqrt(2 * std::numbers::ln2 / std::numbers::pi); // 0.664
    return which == Coefficient::RandomWalk ? 1 / std::sqrt(tau) : std::sqrt(tau / 3);
}

std::string levelText(SensorAxis::Level level, double factor, std::string_view unit)
{
    if (std::isnan(level.value))
        return "unknown";
    return std::string(
        trimmed(fmt::format("{}{} {}", level.isLimit ? "< " : "", readable(level.value * factor, 3), unit)));
}

/// The first factor from which the curve falls as white noise does, while many samples are left. If flicker sets in
/// before a filter's effect has died away, it is where the curve falls most steeply.
std::size_t firstUnfiltered(const Curve& octaves, std::size_t samples)
{
    const auto slopeAt = [&](std::size_t i) { return std::log2(octaves[i + 1].deviation / octaves[i].deviation); };
    std::size_t steepest = 0;
    for (std::size_t i = 0; i + 1 < octaves.size() && double(samples) >= 300 * octaves[i].m; ++i) {
        if (slopeAt(i) < -0.465)
            return std::size_t(octaves[i].m);
        steepest = slopeAt(i) < slopeAt(steepest) ? i : steepest;
    }
    const bool isFiltered = steepest > 0 && slopeAt(steepest) < std::min(slopeAt(0) - 0.1, -0.15);
    return isFiltered ? std::size_t(octaves[steepest].m) : 1;
}

/// A mixture that was fitted to the means of so many samples, with time counted in single samples.
NoiseMixture inSingleSamples(NoiseMixture noise, double count)
{
    for (std::size_t j = 2; j < noiseTypes; ++j)
        noise.levels[j] /= std::pow(count, double(j - 1));
    noise.squaredDrift /= std::pow(count, 4);
    return noise;
}

} // namespace

double SensorAxis::deviation(Coefficient which, double tau) const
{
    return level(which).value * unitDeviation(which, tau);
}

std::string SensorAxis::text(Coefficient which) const
{
    if (sensor.inSi == 0) {
        const std::string unit = sensor.unit.empty() ? "unit" : sensor.unit;
        return levelText(level(which), 1, unit + std::array{"·√s", "", "/√s"}[std::size_t(which)]);
    }
    const UsualUnit unit = usualUnits.at(std::size_t(sensor.kind))[std::size_t(which)];
    return levelText(level(which), sensor.inSi * unit.perSi, unit.symbol);
}

std::string SensorAxis::textInSi(Coefficient which) const
{
    return sensor.inSi == 0 ? "" : levelText(level(which), sensor.inSi, siUnitOf(sensor.kind, which));
}

std::string_view nameOf(Coefficient which)
{
    return std::array{"random walk", "bias instability", "rate random walk"}[std::size_t(which)];
}

std::string_view siUnitOf(Sensor::Kind kind, Coefficient which)
{
    return (kind == Sensor::Kind::Gyro ? std::array{"rad/s/√Hz", "rad/s", "rad/s²/√Hz"}
                                       : std::array{"m/s²/√Hz", "m/s²", "m/s³/√Hz"})[std::size_t(which)];
}

const SensorAxis& noisiestOf(const std::vector<SensorAxis>& axes, Coefficient which)
{
    return *std::ranges::max_element(axes, {}, [&](const SensorAxis& axis) {
        return std::pair(!axis.level(which).isLimit,
                         axis.level(which).value * (axis.sensor.inSi > 0 ? axis.sensor.inSi : 1));
    });
}

SensorFit fitSensor(const ClockRecord& record, Curves& curves, Run& run, const OnProgress& onProgress)
{
    const std::size_t samples = record.samples.size();
    Stretch stretch =
        TauList("octave", nullptr).stretches(Statistic::named("oadev"), curves.phase().size(), record.tau0)[0];
    // The last octaves scatter too much to set a limit.
    std::erase_if(stretch.factors, [&](std::size_t m) { return m > 1 && 8 * m > samples; });
    const Curve octaves = curves.rawAt(stretch, onProgress);
    const std::size_t first = firstUnfiltered(octaves, samples);

    SensorFit fit{{record.name, record.sensor.value_or(Sensor())}, {}};
    std::optional<Curves> ofMeans;
    if (first > 1)
        ofMeans.emplace(averagedDown(record, first), Estimation(), run);
    if (const NoiseFit* fitted = (ofMeans ? *ofMeans : curves).noiseFit())
        fit.noise = inSingleSamples(fitted->overall(), double(first));
    for (const Coefficient which : coefficients) {
        // The three noises are the last three of the mixture.
        const std::size_t type = 2 + std::size_t(which);
        NoiseMixture alone;
        alone.levels[type] = fit.noise ? fit.noise->levels[type] : 0;
        const double deviation = std::sqrt(PhaseDifference{2, 1}.meanSquare(alone) / 2) / record.tau0;
        SensorAxis::Level& level = fit.axis.levels.at(std::size_t(which));
        level = {deviation > 0 ? deviation / unitDeviation(which, record.tau0) : missingValue, !(deviation > 0)};
        for (const Point& point : octaves)
            if (level.isLimit && point.m >= double(first))
                level.value = std::fmin(level.value, point.deviation / unitDeviation(which, point.tau));
    }
    return fit;
}

void addSensors(const std::vector<SensorAxis>& axes, Result& result)
{
    const auto each = [&](const auto& of) {
        std::vector<std::decay_t<decltype(of(axes[0]))>> values(axes.size());
        std::ranges::transform(axes, values.begin(), of);
        return values;
    };
    TableBuilder table("sensor", "Sensor coefficients");
    table.ids("clock", "Sensor", each([](const SensorAxis& axis) { return axis.name; }));
    for (const bool isLimit : {false, true})
        for (const Coefficient which : coefficients)
            table.column(coefficientKeys[std::size_t(which)] + std::string(isLimit ? "_limit" : ""),
                         capitalised(nameOf(which)) + (isLimit ? ", at most" : ""), each([&](const SensorAxis& axis) {
                             return axis.level(which).isLimit == isLimit ? axis.level(which).value : missingValue;
                         }));
    table
        .column("si_factor", "Unit in SI",
                each([](const SensorAxis& axis) { return axis.sensor.inSi > 0 ? axis.sensor.inSi : missingValue; }))
        .text("kind", "Kind",
              each([](const SensorAxis& axis) { return std::string(sensorKindNames[std::size_t(axis.sensor.kind)]); }))
        .text("unit", "Unit", each([](const SensorAxis& axis) { return axis.sensor.unit; }));
    result.tables.emplace_back(table.build()).isPrinted = true;

    result.summary.push_back({"sensors", "Sensors", std::int64_t(axes.size())});
    for (const Sensor::Kind kind : {Sensor::Kind::Gyro, Sensor::Kind::Accelerometer, Sensor::Kind::Other}) {
        std::vector<SensorAxis> alike = axes;
        std::erase_if(alike, [&](const SensorAxis& axis) { return axis.sensor.kind != kind; });
        // Other sensors may have nothing in common.
        if (alike.empty() || (kind == Sensor::Kind::Other && axes.size() > 1))
            continue;
        const std::string name = sensorKindNames[std::size_t(kind)];
        for (const Coefficient which : coefficients)
            result.summary.push_back(
                {fmt::format("sensor_{}_{}", name, coefficientKeys[std::size_t(which)]),
                 capitalised(std::array{"gyro ", "accel. ", ""}[std::size_t(kind)] + std::string(nameOf(which))),
                 noisiestOf(alike, which).text(which)});
    }
}

std::vector<SensorAxis> sensorAxesOf(const Result& result)
{
    std::vector<SensorAxis> axes;
    if (!result.has("sensor"))
        return axes;
    const Table& table = result.table("sensor");
    for (std::size_t i = 0; i < table.rows(); ++i) {
        const auto* kind =
            std::find(sensorKindNames.begin(), sensorKindNames.end() - 1, table.rowAnnotations.at(0).values[i]);
        const std::vector<double> row = table.values.row(i);
        SensorAxis& axis =
            axes.emplace_back(SensorAxis{table.ids[i],
                                         {Sensor::Kind(kind - sensorKindNames.begin()),
                                          table.rowAnnotations.at(1).values[i], std::isnan(row.at(6)) ? 0 : row[6]}});
        for (std::size_t j = 0; j < axis.levels.size(); ++j)
            axis.levels[j] = {std::isnan(row[j]) ? row[j + 3] : row[j], std::isnan(row[j])};
    }
    return axes;
}

} // namespace spectau::clock
