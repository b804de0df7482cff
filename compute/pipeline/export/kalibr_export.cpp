// The imu.yaml of Kalibr, which OpenVINS and others read too.

#include "analyses/clock/sensors.h"
#include "pipeline/export/exports.h"

#include <cmath>

namespace spectau::pipeline {
namespace {

/// Kalibr takes one figure for all three axes, so they get those of the noisiest.
std::string linesFor(const std::vector<clock::SensorAxis>& axes, const std::string& name, std::string_view flag)
{
    if (std::ranges::any_of(axes, [](const clock::SensorAxis& axis) { return axis.sensor.inSi == 0; }))
        throw UsageError("Kalibr needs SI units, and the unit of the {}s is not known", name)
            .withRemedy("give --{}", flag);
    std::string lines;
    for (const auto& [key, coefficient] : {std::pair("noise_density", clock::Coefficient::RandomWalk),
                                           {"random_walk", clock::Coefficient::RateRandomWalk}}) {
        const clock::SensorAxis& worst = clock::noisiestOf(axes, coefficient);
        const auto [value, isLimit] = worst.level(coefficient);
        // Without a point and a signed exponent, YAML 1.1 would read a number as text.
        lines += fmt::format("{}_{}: {:.6e}  # {}{}\n", name, key, value * worst.sensor.inSi,
                             clock::siUnitOf(worst.sensor.kind, coefficient),
                             isLimit ? "; an upper limit, since the record does not show this noise" : "");
    }
    return lines;
}

Messages writeKalibr(const ExportSource& source, const io::Output& output)
{
    const Result& result = source.records.at(0).result;
    std::string text =
        fmt::format("# Written by Spectau {}. Each figure is that of the noisiest axis.\n", system::version());
    Messages lacks;
    for (const auto& [kind, name, flag] :
         {std::tuple(Sensor::Kind::Accelerometer, "accelerometer", "accelerometer-unit"),
          {Sensor::Kind::Gyro, "gyroscope", "gyro-unit"}}) {
        std::vector<clock::SensorAxis> axes = clock::sensorAxesOf(result);
        std::erase_if(axes, [wanted = kind](const clock::SensorAxis& axis) { return axis.sensor.kind != wanted; });
        if (axes.empty())
            lacks.push_back({fmt::format("The log has no {}, so Kalibr still needs its two figures.", name)});
        else
            text += linesFor(axes, name, flag);
    }
    system::writeFile(output.path, text + fmt::format("rostopic: /imu0\nupdate_rate: {:.3f}  # Hz\n",
                                                      1 / numberOf(result.summary, "tau0")));
    return lacks;
}

bool hasInertialAxes(const Result& result)
{
    return std::ranges::any_of(clock::sensorAxesOf(result),
                               [](const clock::SensorAxis& axis) { return axis.sensor.kind != Sensor::Kind::Other; });
}

} // namespace

Export kalibrExport()
{
    return {.name = "kalibr",
            .title = "Export for Kalibr",
            .help = "Write an inertial unit's noise densities and random walks for Kalibr",
            .kind = Kind::Clock,
            .uses = Export::Uses::Result,
            .fileTypes = {{"YAML", {".yaml", ".yml"}}},
            .write = writeKalibr,
            .suits = hasInertialAxes,
            .needs = "gyros or accelerometers",
            .analyses = {"stability"}};
}

} // namespace spectau::pipeline
