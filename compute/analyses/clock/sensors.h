#pragma once

#include "analyses/clock/curves.h"

/// The noise coefficients of IEEE 952, by which gyros and accelerometers are specified.
namespace spectau::clock {

/// N, B and K: the noises whose Allan deviation falls, stays and rises as the root of tau.
enum class Coefficient : std::uint8_t { RandomWalk, BiasInstability, RateRandomWalk };

inline constexpr std::array coefficients{Coefficient::RandomWalk, Coefficient::BiasInstability,
                                         Coefficient::RateRandomWalk};

/// One sensor's coefficients, in its own unit and seconds.
struct SensorAxis {
    struct Level {
        double value;
        bool isLimit; ///< The noise does not show, and the curve leaves room for this much at most.
    };

    std::string name;
    Sensor sensor;
    std::array<Level, 3> levels = {};

    [[nodiscard]] Level level(Coefficient which) const { return levels.at(std::size_t(which)); }
    /// The Allan deviation of that noise alone.
    [[nodiscard]] double deviation(Coefficient which, double tau) const;
    /// As data sheets give it: "0.21 °/√h", or "< 3.1 °/h" for a limit. With no known unit, in the sensor's own.
    [[nodiscard]] std::string text(Coefficient which) const;
    /// Empty if its unit is not known.
    [[nodiscard]] std::string textInSi(Coefficient which) const;
};

[[nodiscard]] std::string_view nameOf(Coefficient which);
[[nodiscard]] std::string_view siUnitOf(Sensor::Kind kind, Coefficient which);

/// The axis with the highest level. Those at which the noise shows go first. There is at least one.
[[nodiscard]] const SensorAxis& noisiestOf(const std::vector<SensorAxis>& axes, Coefficient which);

struct SensorFit {
    SensorAxis axis;
    std::optional<NoiseMixture> noise; ///< None if the record is too short to tell it. The levels are all limits then.
};

/// Most sensors filter their output, which flattens the first octaves of their curves. The fit starts after those.
[[nodiscard]] SensorFit fitSensor(const ClockRecord& record, Curves& curves, Run& run, const OnProgress& onProgress);

/// The table `sensor`, and fields with the noisiest axis of each kind, whose keys start with sensor_.
void addSensors(const std::vector<SensorAxis>& axes, Result& result);
/// Those of that table; none if the result lacks it.
[[nodiscard]] std::vector<SensorAxis> sensorAxesOf(const Result& result);

} // namespace spectau::clock
