#include "analyses/clock/sensors.h"
#include "base/text.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

/// A signal at 100 Hz with these coefficients of IEEE 952.
ClockRecord signalWith(double n, double b, double k, std::size_t samples = 400'000)
{
    constexpr double tau0 = 0.01;
    ClockRecord record = asFrequency(noiseOf({{"samples", std::to_string(samples)},
                                              {"tau0", "0.01"},
                                              {"white-fm", fmt::format("{}", n / std::sqrt(tau0))},
                                              {"flicker-fm", fmt::format("{}", 0.6643 * b)},
                                              {"random-walk-fm", fmt::format("{}", k * std::sqrt(tau0 / 3))}}));
    record.sensor = Sensor{Sensor::Kind::Gyro, "rad/s", 1};
    return record;
}

std::string inertialLog(const std::string& header, std::size_t columns)
{
    std::string text = header.empty() ? "" : header + "\n";
    for (std::size_t i = 0; i < 60; ++i) {
        text += fmt::format("{:.2f}", 0.01 * double(i));
        for (std::size_t j = 0; j < columns; ++j)
            text += fmt::format(",{:.4f}", std::sin(double(i * i + 7 * j)));
        text += '\n';
    }
    return text;
}

/// "g rad/s, a m/s²": the kind and the unit of each sensor that is read.
QString sensorsIn(const pipeline::Loaded& loaded)
{
    std::vector<std::string> parts;
    for (const ClockRecord& axis : std::get<ClockRecord>(*loaded.data).clocks())
        parts.push_back(axis.sensor ? std::string(trimmed(fmt::format("{} {}", "gao"[std::size_t(axis.sensor->kind)],
                                                                      axis.sensor->unit)))
                                    : "clock");
    return QString::fromStdString(joined(parts, ", "));
}

} // namespace

class SensorsTest : public QObject {
    Q_OBJECT

private slots:
    void theCoefficientsAreThoseThatMadeTheRecord()
    {
        const Result result = resultOf("stability", signalWith(1e-4, 2e-4, 4e-5));
        const Table& table = result.table("sensor");
        COMPARE_NEAR(table.column("random_walk")[0], 1e-4, 0.03);
        COMPARE_NEAR(table.column("bias_instability")[0], 2e-4, 0.1);
        COMPARE_NEAR(table.column("rate_random_walk")[0], 4e-5, 0.3);
    }

    void aSensorsOwnFilterDoesNotLowerItsRandomWalk()
    {
        const ClockRecord white = signalWith(1e-4, 0, 0);
        std::vector<double> values = samplesOf(white);
        for (std::size_t i = 1; i < values.size(); ++i)
            values[i] = values[i - 1] + 0.25 * (values[i] - values[i - 1]);
        COMPARE_NEAR(resultOf("stability", white.with(values)).table("sensor").column("random_walk")[0], 1e-4, 0.05);
    }

    void aSteepFilterBeforeFlickerSpoilsNoCoefficient()
    {
        const ClockRecord raw = signalWith(1.7e-4, 1e-4, 0);
        std::vector<double> values = samplesOf(raw);
        for (int order = 0; order < 2; ++order)
            for (std::size_t i = 1; i < values.size(); ++i)
                values[i] = values[i - 1] + 0.35 * (values[i] - values[i - 1]);
        const Table table = resultOf("stability", raw.with(values)).table("sensor");
        COMPARE_NEAR(table.column("random_walk")[0], 1.7e-4, 0.1);
        COMPARE_NEAR(table.column("bias_instability")[0], 1e-4, 0.15);
    }

    void aNoiseThatDoesNotShowHasOnlyALimit()
    {
        const Result result = resultOf("stability", signalWith(1e-4, 0, 0, 20'000));
        QVERIFY(std::isnan(result.table("sensor").column("rate_random_walk")[0]));
        const clock::SensorAxis axis = clock::sensorAxesOf(result).at(0);
        QVERIFY(axis.level(clock::Coefficient::RateRandomWalk).value > 0);
        QVERIFY(axis.text(clock::Coefficient::RateRandomWalk).starts_with("< "));
    }

    void theUsualUnitsAreThoseOfDataSheets()
    {
        using enum clock::Coefficient;
        const clock::SensorAxis gyro{
            "x", {Sensor::Kind::Gyro, "°/s", 0.017453292519943295}, {{{0.005, false}, {0.001, false}, {1e-4, false}}}};
        QCOMPARE(gyro.text(RandomWalk), "0.3 °/√h");
        QCOMPARE(gyro.text(BiasInstability), "3.6 °/h");
        QCOMPARE(gyro.text(RateRandomWalk), "21.6 °/h/√h");
        QCOMPARE(gyro.textInSi(RandomWalk), "8.73e-05 rad/s/√Hz");
        const clock::SensorAxis accelerometer{
            "z", {Sensor::Kind::Accelerometer, "g", 9.80665}, {{{1e-4, false}, {2.5e-5, false}, {0, true}}}};
        QCOMPARE(accelerometer.text(RandomWalk), "0.0588 m/s/√h");
        QCOMPARE(accelerometer.text(BiasInstability), "25 µg");
    }

    void aLogOpensAsItsGyrosAndAccelerometers()
    {
        const Scratch scratch;
        const auto read = [&](const std::string& header, std::size_t columns, const Settings& options = {}) {
            return scratch.load("imu.csv", inertialLog(header, columns), options);
        };
        QCOMPARE(sensorsIn(read("time (s),Gyro X (deg/s),Gyro Y (dps),Accel X (g),Temperature (C)", 4)),
                 "g °/s, g °/s, a g");
        QCOMPARE(sensorsIn(read("#timestamp [s],w_RS_S_x [rad s^-1],a_RS_S_x [m s^-2]", 2)), "g rad/s, a m/s²");
        QCOMPARE(sensorsIn(read("t,mag_x (mG),gyr_x_rad_s,acc_x_g,acc_y (m/s^2)", 4)), "g rad/s, a g, a m/s²");

        const pipeline::Loaded bare = read("time,gx,ax", 2);
        QCOMPARE(sensorsIn(bare), "g, a");
        VERIFY_CONTAINS(textOf(bare.notices), "The gyros have no known unit, so they keep their numbers");
        QCOMPARE(std::get<ClockRecord>(*bare.data).samples[1], 0.8415);
        QCOMPARE(sensorsIn(read("", 3, {{"gyros", "2,3"}, {"accelerometers", "4"}, {"gyro-unit", "deg/h"}})),
                 "g °/h, g °/h, a");
        VERIFY_CONTAINS(scratch.refusal("imu.csv", inertialLog("time,gx,ax", 2), {{"gyro-unit", "g"}}),
                        "--gyro-unit cannot be");
    }
};

SPECTAU_TEST(SensorsTest)

} // namespace spectau::test

#include "sensors_test.moc"
