#include "analyses/clock/time_error.h"
#include "analyses/clock/verdict.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

#include <numbers>

namespace spectau::test {
namespace {

/// A time error in nanoseconds, as a function of seconds.
ClockRecord errorOf(double seconds, double tau0, const std::function<double(double)>& nanoseconds)
{
    std::vector<double> values(std::size_t(seconds / tau0));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = 1e-9 * nanoseconds(double(i) * tau0);
    return phaseRecord(values, tau0);
}

double swing(double hertz, double time)
{
    return std::sin(2 * std::numbers::pi * hertz * time);
}

/// "max_te Pass, cte Fail, ...".
std::string outcomesOf(const ClockRecord& record, const Settings& settings)
{
    const Table table = resultOf("stability", record, settings).table("requirements");
    std::string text;
    for (std::size_t i = 0; i < table.rows(); ++i)
        text += fmt::format("{}{} {}", i > 0 ? ", " : "", table.ids[i], table.rowAnnotations[0].values[i]);
    return text;
}

} // namespace

class TimeErrorTest : public QObject {
    Q_OBJECT

private slots:
    void aGapIsNoObservation()
    {
        const ClockRecord pieces = errorOf(2500, 0.0625, [](double t) { return t < 20 || t > 2480 ? 1 : NAN; });
        QCOMPARE(outcomesOf(pieces, {{"mask", "g8273.2-d"}}), "max_te_l Not tested");
    }

    void theFiltersHaveTheGainsOfTheFirstOrder()
    {
        for (const double hertz : {0.01, 0.1, 1.0}) {
            const clock::TimeError error(errorOf(2000, 1.0 / 64, [&](double t) { return 10 * swing(hertz, t); }), 0);
            const auto settled = [](std::span<const double> values) {
                return std::abs(clock::TimeError::extremeOf(values.subspan(6400)));
            };
            const double ratio = hertz / 0.1;
            COMPARE_NEAR(settled(error.low), 10e-9 / std::hypot(1, ratio), 0.01);
            COMPARE_NEAR(settled(error.high), 10e-9 * ratio / std::hypot(1, ratio), 0.01);
        }
    }

    void theErrorIsDividedIntoItsParts()
    {
        const ClockRecord record =
            errorOf(3000, 1.0 / 16, [](double t) { return -15 + 4 * swing(0.002, t) + 6 * swing(4, t); });
        const Result result = resultOf("stability", record, {{"time-error", "true"}});
        COMPARE_NEAR(numberOf(result.summary, "max_te"), 25e-9, 0.001);
        COMPARE_NEAR(numberOf(result.summary, "cte"), -15e-9, 0.001);
        COMPARE_NEAR(numberOf(result.summary, "max_te_l"), 19e-9, 0.02);
        COMPARE_NEAR(numberOf(result.summary, "dte_h"), 12e-9, 0.03);
        COMPARE_NEAR(
            numberOf(resultOf("stability", record, {{"time-error", "true"}, {"delay", "-10ns"}}).summary, "cte"), -5e-9,
            0.002);
    }

    void eachRequirementFailsByItself()
    {
        const auto classC = [](const std::function<double(double)>& nanoseconds) {
            return QString::fromStdString(outcomesOf(errorOf(12'100, 1, nanoseconds), {{"mask", "g8273.2-c"}}));
        };
        QCOMPARE(classC([](double) { return 9; }), "max_te Pass, cte Pass, dte_h Pass, mtie Pass, tdev Pass");
        QCOMPARE(classC([](double) { return -11; }), "max_te Pass, cte Fail, dte_h Pass, mtie Pass, tdev Pass");
        QCOMPARE(classC([](double t) { return 16 * swing(0.5, t + 0.5); }).section(", mtie", 0, 0),
                 "max_te Pass, cte Pass, dte_h Fail");
        QCOMPARE(classC([](double t) { return 4 * swing(0.005, t); }),
                 "max_te Pass, cte Pass, dte_h Pass, mtie Pass, tdev Fail");
        QCOMPARE(classC([](double t) { return t == 5000 ? 31 : 9; }),
                 "max_te Fail, cte Pass, dte_h Pass, mtie Pass, tdev Pass");
    }

    void lowPassedLimitsPassFastNoise()
    {
        const ClockRecord fast = errorOf(1200, 1.0 / 16, [](double t) { return 3 + 20 * swing(4, t); });
        QCOMPARE(outcomesOf(fast, {{"mask", "g8273.2-d"}}), "max_te_l Pass");
        QCOMPARE(outcomesOf(errorOf(1200, 1, [](double) { return 6; }), {{"mask", "g8273.2-d"}}), "max_te_l Fail");
        QCOMPARE(outcomesOf(errorOf(10'100, 1, [](double) { return 1050; }), {{"mask", "g8271.1"}}),
                 "max_te_l Pass, dte_h Pass, mtie Pass");
        QCOMPARE(outcomesOf(errorOf(10'100, 1, [](double t) { return 300 * swing(1e-3, t); }), {{"mask", "g8271.1"}}),
                 "max_te_l Pass, dte_h Pass, mtie Fail");
    }

    void aShortOrSlowRecordNeverPasses()
    {
        for (const auto& [seconds, tau0] : {std::pair(900.0, 1.0), {20'000.0, 16.0}}) {
            for (const char* mask : {"g8273.2-a", "g8273.2-d", "g8271.1"}) {
                const Result result =
                    resultOf("stability", errorOf(seconds, tau0, [](double) { return 1; }), {{"mask", mask}});
                const auto verdict = clock::VerdictView::of(result.summary);
                QVERIFY2(verdict && !verdict->passes && !verdict->fails, mask);
            }
        }
        QCOMPARE(outcomesOf(errorOf(900, 1, [](double) { return 101; }), {{"mask", "g8273.2-a"}}),
                 "max_te Fail, cte Not tested, dte_h Not tested, mtie Not tested, tdev Not tested");
    }

    void aFailureIsPlacedInTime()
    {
        const Result result =
            resultOf("stability", errorOf(3000, 1, [](double t) { return t >= 1200 && t < 1260 ? 120 : 0; }),
                     {{"mask", "prtc-a"}});
        QCOMPARE(columnOf(result.table("failures"), "max_te", "from"), std::vector{1200.0});
        QCOMPARE(columnOf(result.table("failures"), "max_te", "to"), std::vector{1259.0});
    }

    void aPtpLogOffersItsPathDelayAndItsFrequency()
    {
        std::string text;
        for (int i = 0; i < 40; ++i)
            if (i != 20)
                text += fmt::format("ptp4l[{}.000]: master offset {} s2 freq {:+} path delay {}\n", 100 + i, i % 3,
                                    -2000 - i, 700 + i);
        const Scratch scratch;
        const auto read = [&](const char* column) {
            return std::get<ClockRecord>(*scratch.load("ptp.log", text, {{"column", column}}).data);
        };
        QCOMPARE(read("").companions->size(), 2U);
        COMPARE_NEAR(read("").companions->at(0).samples[21], 721e-9, 1e-12);
        COMPARE_NEAR(read("path delay").samples[21], 721e-9, 1e-12);
        QCOMPARE(read("servo frequency").type, ClockType::Frequency);
        COMPARE_NEAR(read("servo frequency").samples[39], -2039e-9, 1e-12);
        QVERIFY(!read("all").partners);
    }
};

SPECTAU_TEST(TimeErrorTest)

} // namespace spectau::test

#include "time_error_test.moc"
