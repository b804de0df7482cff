#include "pipeline/export/exports.h"
#include "pipeline/growth.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

ClockRecord after(const pipeline::Loaded& loaded, const Settings& flags)
{
    return std::get<ClockRecord>(*pipeline::prepare(loaded, pipeline::stepsIn(flags)).data);
}

pipeline::Loaded inMemory(const ClockRecord& record)
{
    return {.data = std::make_shared<const Dataset>(record)};
}

} // namespace

#define COMPARE_SAMPLES(record, ...) QCOMPARE_LT(relativeDistance(samplesOf(record), __VA_ARGS__), 1e-9)

class ClockStepsTest : public QObject {
    Q_OBJECT

private slots:
    void aSpanIsNamedByElapsedTimeOrByDate()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("a.txt", "60310.00 1\n60310.25 2\n60310.50 3\n60310.75 4\n60311.00 5\n");
        COMPARE_SAMPLES(after(loaded, {{"from", "6h"}, {"to", "0.5d"}}), {2, 3});
        COMPARE_SAMPLES(after(loaded, {{"from", "MJD 60310.5"}}), {3, 4, 5});
        COMPARE_SAMPLES(after(loaded, {{"to", "2024-01-01T06:00"}}), {1, 2});
        QCOMPARE(after(loaded, {{"from", "43200"}}).start, 43200.0);
        VERIFY_CONTAINS(failureOf([&] { (void)after(loaded, {{"from", "2d"}}); }), "1: --from and --to leave fewer");
        VERIFY_CONTAINS(failureOf([&] { (void)after(loaded, {{"from", "noon"}}); }), "2: --from cannot be 'noon'");
    }

    void unwrappingCountsThePeriodsInAGap()
    {
        COMPARE_SAMPLES(
            after(inMemory(phaseRecord({0.5, 0.8, 0.1, 0.4, missingValue, missingValue, missingValue, 0.6})),
                  {{"unwrap", "1s"}}),
            {0.5, 0.8, 1.1, 1.4, missingValue, missingValue, missingValue, 2.6});
    }

    void spikesAreInterpolatedAndStepsAreClosed()
    {
        const ClockRecord clean = noiseOf({{"samples", "500"}, {"white-fm", "1"}});
        std::vector<double> values = samplesOf(clean);
        values[0] -= 400;
        values[100] += 1000;
        std::transform(values.begin() + 300, values.end(), values.begin() + 300, [](double x) { return x + 500; });
        const pipeline::Prepared marked =
            pipeline::prepare(inMemory(clean.with(values)), {{"outliers", {{"outliers", "5"}}}});
        const auto& record = std::get<ClockRecord>(*marked.data);
        QCOMPARE(numberOf(marked.effects.fields, "outliers_removed"), 2.0);
        QCOMPARE(numberOf(marked.effects.fields, "outliers_interpolated"), 1.0);
        QVERIFY(record.start == 1 && record.samples[99] == (values[99] + values[101]) / 2);
        VERIFY_CONTAINS(textOf(marked.effects.warnings), "1 step left");
        const ClockRecord closed = after(inMemory(record), {{"phase-steps", "5"}});
        QCOMPARE_LT(std::abs(closed.samples.back() - clean.samples.back()), 5.0);
    }

    void outliersAreJudgedAgainstTheTrend_data()
    {
        QTest::addColumn<double>("drift");
        QTest::addColumn<double>("warmUp");
        QTest::addColumn<double>("step");
        QTest::newRow("drift") << 3.0 << 0.0 << 0.0;
        QTest::newRow("warming up") << 0.0 << 2000.0 << 0.0;
        QTest::newRow("a step of frequency") << 0.01 << 0.0 << 300.0;
    }

    void outliersAreJudgedAgainstTheTrend()
    {
        QFETCH(double, drift);
        QFETCH(double, warmUp);
        QFETCH(double, step);
        const ClockRecord noise = asFrequency(noiseOf({{"samples", "5001"}, {"white-fm", "1"}}));
        std::vector<double> expected = samplesOf(noise);
        for (std::size_t i = 0; i < expected.size(); ++i)
            expected[i] += drift * double(i) + warmUp * std::exp(-double(i) / 400) + (i >= 2730 ? step : 0);
        std::vector<double> values = expected;
        for (const std::size_t lone : {1500, 4000}) {
            values[lone] += 12;
            expected[lone] = (expected[lone - 1] + expected[lone + 1]) / 2;
        }
        values[2000] += 50; // One wild phase.
        values[2001] -= 50;
        expected[2000] = expected[2001] = (expected[2000] + expected[2001]) / 2;
        std::fill_n(values.begin() + 3220, 170, -1e5);
        std::fill_n(expected.begin() + 3220, 170, missingValue);
        const pipeline::Prepared cleaned =
            pipeline::prepare(inMemory(noise.with(values)), {{"outliers", {{"outliers", "5"}}}});
        QCOMPARE(numberOf(cleaned.effects.fields, "outliers_removed"), 174.0);
        QCOMPARE(numberOf(cleaned.effects.fields, "outliers_interpolated"), 4.0);
        COMPARE_SAMPLES(std::get<ClockRecord>(*cleaned.data), expected);
    }

    void driftHidesNoStepAndNoWrapInAGap()
    {
        const ClockRecord clean = noiseOf({{"samples", "4000"}, {"white-fm", "1e-3"}, {"drift", "8"}});
        std::vector<double> expected = samplesOf(clean);
        std::fill_n(expected.begin() + 3500, 60, missingValue);
        std::vector<double> wrapped = expected;
        std::vector<double> stepped = expected;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            wrapped[i] = std::remainder(expected[i], 1);
            stepped[i] += (i > 500 ? 0.02 : 0) + (i > 3520 ? 2 : 0);
        }
        COMPARE_SAMPLES(after(inMemory(clean.with(wrapped)), {{"unwrap", "1s"}}), expected);
        const pipeline::Prepared closed =
            pipeline::prepare(inMemory(clean.with(stepped)), pipeline::stepsIn({{"phase-steps", "5"}}));
        QCOMPARE(numberOf(closed.effects.fields, "phase_steps_removed"), 2.0);
        QCOMPARE_LT(std::abs(std::get<ClockRecord>(*closed.data).samples.back() - expected.back()), 0.03);
    }

    void aBreakOutlastsAveragingAndBendsNoDrift()
    {
        std::vector<double> values(101);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = 5 + double(i);
        std::fill_n(values.begin() + 11, 3, missingValue);
        const pipeline::Loaded phase = inMemory(asPhase({SharedSpan<const double>(values), ClockType::Frequency}));
        QVERIFY(std::isnan(after(phase, {{"average", "10"}}).samples[2]));
        const pipeline::Prepared flat = pipeline::prepare(phase, pipeline::stepsIn({{"remove", "drift"}}));
        COMPARE_NEAR(numberOf(flat.effects.fields, "drift_per_day"), 86400.0, 1e-9);
        const auto& left = std::get<ClockRecord>(*flat.data).samples;
        QCOMPARE_LT(std::abs(left[100] - left[20]) + std::abs(left[10] - left[0]), 1e-9);
    }

    void theDriftIsShownToTheDigitsThatItHas()
    {
        // A line through N white frequencies has a slope with the standard error σ √(12 / N³).
        const ClockRecord record = noiseOf({{"samples", "10001"}, {"white-fm", "1e-11"}, {"drift", "1e-9"}});
        const Summary fields =
            pipeline::prepare(inMemory(asFrequency(record)), pipeline::stepsIn({{"remove", "drift"}})).effects.fields;
        COMPARE_NEAR(numberOf(fields, "drift_uncertainty"), 86400 * 1e-11 * std::sqrt(12e-12), 0.03);
        QCOMPARE(fieldOf(fields, "drift_estimator"), "a line in frequency");
        VERIFY_CONTAINS(QString::fromStdString(fieldOf(fields, "drift")), "30)e-");
    }

    void aQuantisedLogKeepsItsSingleCounts()
    {
        std::vector<double> values(200, 7);
        for (std::size_t i = 3; i < values.size(); i += 5)
            values[i] = i % 2 == 0 ? 8 : 6;
        values[50] = 90;
        ClockRecord record = phaseRecord(values);
        record.type = ClockType::Frequency;
        values[50] = 7;
        COMPARE_SAMPLES(after(inMemory(record), {{"outliers", "5"}}), values);
    }

    void averagingAndConvertingAgree()
    {
        const pipeline::Loaded loaded = inMemory(phaseRecord({0, 2, 6, 8, 14, missingValue, 20, 22, 30}, 2));
        COMPARE_SAMPLES(after(loaded, {{"average", "2"}, {"convert", "frequency"}}), {1.5, 2, 1.5, 2.5});
        const pipeline::Loaded frequency = inMemory(after(loaded, {{"convert", "frequency"}}));
        COMPARE_SAMPLES(after(frequency, {{"average", "2"}, {"scale-by", "2"}}), {3, 4, missingValue, 5});
        COMPARE_SAMPLES(after(frequency, {{"convert", "phase"}}), {0, 2, 6, 8, 14, missingValue, missingValue, 24, 32});
    }

    void dailyFilesJoinWithTheirGaps()
    {
        m_scratch.write("day1.txt", "0 1\n10 2\n20 3\n");
        m_scratch.write("day3.txt", "60 7\n70 8\n80 9\n");
        const pipeline::Loaded second = m_scratch.load("day2.txt", "20 3\n30 4\n40 5\n");
        const Settings flags{{"join", m_scratch.path("day*.txt").string()}};
        COMPARE_SAMPLES(after(second, flags), {1, 2, 3, 4, 5, missingValue, 7, 8, 9});
        QCOMPARE(pipeline::prepare(second, pipeline::stepsIn(flags)).files.size(), 2U);
        COMPARE_SAMPLES(after(second, {{"join", "/moved/away/day3.txt"}}), {3, 4, 5, missingValue, 7, 8, 9});

        const auto refusal = [&](std::string_view text) {
            return failureOf([&] { (void)after(second, {{"join", m_scratch.write("other.txt", text).string()}}); });
        };
        VERIFY_CONTAINS(refusal("20 6\n30 7\n40 8\n"), "other.txt has other readings at the same time stamps");
        VERIFY_CONTAINS(refusal("50 6\n55 7\n60 8\n"), "other.txt has a sample every 5 s");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)after(second, {{"join", "/moved/day2.txt"}});
                        }),
                        "there is no file /moved/day2.txt");
    }

    void aDifferenceIsTakenOnSharedEpochs()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("two.txt", "t a b\n0 1 5\n10 2 7\n20 3 nan\n30 4 4\n40 5 1\n50 7 1\n");
        COMPARE_SAMPLES(after(loaded, {{"minus-column", "b"}}), {-4, -5, missingValue, 0, 4, 6});
        const std::string slower = m_scratch.write("slow.txt", "10 0.5\n30 0.25\n50 1\n70 9\n").string();
        const ClockRecord difference = after(loaded, {{"minus", slower}});
        COMPARE_SAMPLES(difference, {1.5, 3.75, 6});
        QCOMPARE(std::pair(difference.start, difference.tau0), std::pair(10.0, 20.0));
        VERIFY_CONTAINS(
            failureOf([&] {
                (void)after(loaded, {{"minus", m_scratch.write("late.txt", "100 1\n110 3\n120 2\n").string()}});
            }),
            "0 epochs in common");
    }

    void stepsApplyToEveryClock()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("two.txt", "t a b\n0 1 nan\n1 5 7\n2 3 8\n3 4 4\n", {{"column", "all"}});
        const std::vector<ClockRecord> clocks = after(loaded, {{"keep-samples", "1-3"}, {"scale-by", "2"}}).clocks();
        COMPARE_SAMPLES(clocks[0], {2, 10, 6});
        COMPARE_SAMPLES(clocks[1], {14, 16});
    }

    void aSavedRecordReadsBackTheSame()
    {
        const pipeline::Loaded loaded = m_scratch.load("in.txt",
                                                       "2024-01-01T00:00:00 1.25e-13\n2024-01-01T00:00:02 "
                                                       "0\n2024-01-01T00:00:04 0.1e-12\n2024-01-01T00:00:08 -3e-13\n",
                                                       {{"type", "frequency"}});
        for (const char* name : {"out.txt", "out.csv", "out.dat"}) {
            pipeline::save(pipeline::recordExport(), {.data = loaded.data, .files = loaded.files},
                           m_scratch.path(name));
            const auto record = std::get<ClockRecord>(*pipeline::load({m_scratch.path(name)}).data);
            COMPARE_SAMPLES(record, {1.25e-13, 0, 1e-13, missingValue, -3e-13});
            QVERIFY(record.type == ClockType::Frequency && record.tau0 == 2);
            QCOMPARE(fieldOf(summarise(record), "start"), "2024-01-01 00:00:00 UTC");
        }
        VERIFY_CONTAINS(failureOf([&] {
                            pipeline::save(pipeline::recordExport(), {.data = loaded.data, .files = loaded.files},
                                           loaded.source.path);
                        }),
                        "this is an input");
    }

    void aSavedFileSaysWhatItLoses()
    {
        const ClockRecord record =
            asFrequency(noiseOf({{"samples", "200"}, {"tau0", "0.0268435456"}, {"white-fm", "1e-9"}}));
        const auto save = [&](const ClockRecord& saved, const char* name) {
            return textOf(pipeline::save(pipeline::recordExport(), {std::make_shared<const Dataset>(saved)},
                                         m_scratch.path(name)));
        };
        const auto read = [&](const char* name, const Settings& options = {}) {
            return std::get<ClockRecord>(*pipeline::load({m_scratch.path(name), options}, {Kind::Clock}).data);
        };
        VERIFY_CONTAINS(save(record, "y.npy"), "Read it with --type frequency --tau0 0.0268435456.");
        QCOMPARE(save(phaseRecord({1, 2, 4}), "x.npy"), "");
        QCOMPARE(save(record, "y.txt"), "");
        COMPARE_NEAR(read("y.txt").tau0, record.tau0, 1e-6);

        // Clocks of one file keep their own gaps, ends and types.
        const pipeline::Loaded two =
            m_scratch.load("two.txt", "t a freq\n0 1 nan\n1 5 7\n2 nan 8\n3 4 4\n", {{"column", "all"}});
        QCOMPARE(save(std::get<ClockRecord>(*two.data), "two.csv"), "");
        const std::vector<ClockRecord> clocks = read("two.csv", {{"column", "all"}}).clocks();
        COMPARE_SAMPLES(clocks[0], {1, 5, missingValue, 4});
        COMPARE_SAMPLES(clocks[1], {7, 8, 4});
        QVERIFY(clocks[1].start == 1 && clocks[1].type == ClockType::Frequency);
    }

    void aLogContinuesUntilItStartsAnew()
    {
        std::string rows;
        for (int i = 0; i < 200; ++i)
            rows += std::to_string(i) + " 1.5\n";
        QVERIFY(pipeline::continues("1 2\n3 4", "1 2\n3 4.5\n"));
        QVERIFY(pipeline::continues("Points: 99\n" + rows, "Points: 100\n" + rows + "200 1\n"));
        QVERIFY(!pipeline::continues(rows, "200 1.5\n"));
        QVERIFY(!pipeline::continues(rows, std::string(5000, '7')));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ClockStepsTest)

} // namespace spectau::test

#include "clock_steps_test.moc"
