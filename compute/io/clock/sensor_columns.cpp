#include "io/clock/sensor_columns.h"

#include "base/text.h"

#include <numbers>

namespace spectau::io {
namespace {

using SensorKind = Sensor::Kind;

constexpr double standardGravity = 9.80665;
constexpr double radiansInDegree = std::numbers::pi / 180;

/// The sensor that a unit belongs to. That of any other unit has just its text.
Sensor sensorMeasuring(std::string_view unit)
{
    std::string text = toLower(unit);
    std::erase_if(text, [](char c) { return contains(" ^*()[]", {&c, 1}); });
    static const std::map<std::string, Sensor, std::less<>> named{
        {"dps", {SensorKind::Gyro, "°/s", radiansInDegree}},
        {"mdps", {SensorKind::Gyro, "mdps", 1e-3 * radiansInDegree}},
        {"g", {SensorKind::Accelerometer, "g", standardGravity}},
        {"mg", {SensorKind::Accelerometer, "mg", 1e-3 * standardGravity}},
        {"µg", {SensorKind::Accelerometer, "µg", 1e-6 * standardGravity}},
        {"μg", {SensorKind::Accelerometer, "µg", 1e-6 * standardGravity}}};
    if (named.contains(text))
        return named.at(text);
    const auto before = [&](std::string_view ending, Measure::Of quantity) {
        const auto top =
            text.ends_with(ending) ? Measure::parse(text.substr(0, text.size() - ending.size())) : std::nullopt;
        return top && top->quantity == quantity ? top->factor : 0;
    };
    for (const std::string_view ending : {"/s2", "/s²", "/s/s", "s-2", "/sec2"})
        if (const double metres = before(ending, Measure::Of::Length); metres > 0)
            return {SensorKind::Accelerometer, metres == 1 ? "m/s²" : std::string(unit), metres};
    for (const auto& [ending, seconds] : {std::pair("/s", 1), {"/sec", 1}, {"s-1", 1}, {"/h", 3600}, {"/hr", 3600}}) {
        const double radians = 2 * std::numbers::pi * before(ending, Measure::Of::Angle);
        const std::string below = seconds == 1 ? "/s" : "/h";
        if (std::abs(radians - 1) < 1e-9)
            return {SensorKind::Gyro, "rad" + below, 1.0 / seconds};
        if (radians > 0)
            return {SensorKind::Gyro, std::abs(radians - radiansInDegree) < 1e-9 ? "°" + below : std::string(unit),
                    radians / seconds};
    }
    return {.unit = std::string(unit)};
}

SensorKind kindNamedBy(const Heading& heading)
{
    const std::string& key = heading.key;
    if (!heading.says(Meaning::Sensor))
        return SensorKind::Other;
    if (contains(key, "gyr") || contains(key, "angular") || isOneOf(key, {"gx", "gy", "gz", "wx", "wy", "wz"}))
        return SensorKind::Gyro;
    return contains(key, "acc") || isOneOf(key, {"ax", "ay", "az"}) ? SensorKind::Accelerometer : SensorKind::Other;
}

} // namespace

std::optional<Sensor> sensorOf(const Heading& heading, std::string_view name)
{
    using enum Measure::Of;
    const bool isNamed = heading.says(Meaning::Sensor) && !heading.isIn(Time) && !heading.isIn(Length);
    if (!isNamed && !(heading.isIn(Signal) && !contains(heading.key, "phase")))
        return std::nullopt;
    const SensorKind named = kindNamedBy(heading);
    const std::string lower = toLower(name);
    std::string unit = heading.unitText;
    if (named == SensorKind::Accelerometer && !heading.unit && lower.ends_with("_g"))
        unit = "g";
    else if (lower.starts_with("gyro_rad[")) // As PX4 calls its rates.
        unit = "rad/s";
    else if (named == SensorKind::Accelerometer && contains(lower, "_m_s2"))
        unit = "m/s2";
    const Sensor measured = sensorMeasuring(unit);
    // A magnetometer's G and mG are gauss.
    if (named == SensorKind::Other && (contains(heading.key, "mag") || heading.unitText.ends_with('G')))
        return Sensor{.unit = heading.unitText};
    return measured.kind != SensorKind::Other ? measured : Sensor{named, measured.unit};
}

Sensor withUnitSettled(Sensor sensor, Input& input)
{
    if (sensor.kind == SensorKind::Other) {
        if (sensor.unit.empty())
            input.tell(done("A sensor with no known unit keeps its numbers as they are."));
        return sensor;
    }
    const bool isGyro = sensor.kind == SensorKind::Gyro;
    const std::string option = isGyro ? "gyro-unit" : "accelerometer-unit";
    input.offers.erase(option);
    if (const std::string& given = isGyro ? input.options().gyroUnit : input.options().accelerometerUnit;
        !given.empty()) {
        if (sensorMeasuring(given).kind != sensor.kind)
            throw UsageError("--{} cannot be {}", option, inQuotes(given))
                .withRemedy("give a unit such as {}", isGyro ? "rad/s or deg/s" : "m/s2 or g");
        if (sensor.inSi > 0 && sensor.inSi != sensorMeasuring(given).inSi)
            input.notice(Phrase::format("The headings say {}, but --{} says {}.", sensor.unit, option, given), option);
        return sensorMeasuring(given);
    }
    if (sensor.inSi == 0)
        input.tell(assumed(Phrase::format("The {} have no known unit, so they keep their numbers as they are.",
                                          isGyro ? "gyros" : "accelerometers"),
                           option, Phrase::format("--{} names it.", option))
                       .inBrief(isGyro ? "Gyros: no unit" : "Accelerometers: no unit"));
    return sensor;
}

} // namespace spectau::io
