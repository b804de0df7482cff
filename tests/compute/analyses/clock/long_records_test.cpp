#include "analyses/clock/correlation.h"
#include "pipeline/catalog.h"
#include "reference/reference.h"
#include "support/clocks.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

Table deviationsBy(const std::string& kernels, const Dataset& record, const Settings& settings)
{
    device::DeviceGroup devices(parsed<device::DeviceOptions>({{"kernels", kernels}}));
    return Run(devices, {})
        .execute([&](Run& run) { return catalog::analysis("stability").run(record, settings, run); })
        .table("deviations");
}

} // namespace

/// The methods that only long records take.
class LongRecordsTest : public QObject {
    Q_OBJECT

private slots:
    void theTransformGivesEveryLag()
    {
        const std::vector<double> values = randomValues(1237, 1, -1, 1);
        for (const auto& [order, name, divisor] : {std::tuple(1, "tierms", 1), {2, "oadev", 2}, {3, "ohdev", 6}}) {
            const std::size_t most = (values.size() - 1) / std::size_t(order);
            const std::vector<double> sums = clock::squaredDifferences(values, order, most, [] {});
            for (std::size_t m = 1; m <= most; ++m) {
                const auto expected = reference::deviation(name, values, false, 1 / double(m), m);
                COMPARE_NEAR(sums[m], expected.value * expected.value * divisor * double(expected.terms), 1e-10);
            }
        }
    }

    void theTransformOwnsUpWhereRedNoiseCancels()
    {
        const ClockRecord record = noiseOf({{"samples", "20001"}, {"random-walk-fm", "1"}});
        const std::vector<double> sums = clock::squaredDifferences(samplesOf(record), 2, 10000, [] {});
        QVERIFY(std::isnan(sums[1]));
        QVERIFY(sums[3000] > 0);
    }

    void allTausOfALongRecordMatchListedOnes()
    {
        const ClockRecord record =
            noiseOf({{"samples", "200003"}, {"white-pm", "1e-9"}, {"random-walk-fm", "1e-12"}, {"offset", "1e-6"}});
        const std::string names = "oadev,mdev,ohdev,tierms";
        const Table all =
            resultOf("stability", record, {{"stat", names}, {"taus", "all"}, {"alpha", "0"}}).table("deviations");
        const Table few =
            resultOf("stability", record, {{"stat", names}, {"taus", "1,7,90,1001,33333,66667"}}).table("deviations");
        QCOMPARE(few.rows(), 24U);
        for (std::size_t i = 0; i < few.rows(); ++i) {
            const std::vector<double> row = few.values.row(i);
            COMPARE_NEAR(columnOf(all, few.ids[i], "deviation")[std::size_t(row[1]) - 1], row[3], 1e-9);
        }
    }

    void allTausWithGapsMatchTheDefinitions()
    {
        std::vector<double> values =
            samplesOf(noiseOf({{"samples", "120001"}, {"white-pm", "1e-9"}, {"white-fm", "1e-10"}}));
        for (const std::size_t gap : {1, 777, 778, 779, 1554, 2331, 30'000, 30'003, 119'999})
            values[gap] = missingValue;
        for (const ClockType type : {ClockType::Phase, ClockType::Frequency}) {
            const Table all = resultOf("stability", ClockRecord{SharedSpan<const double>(values), type, 1},
                                       {{"stat", "oadev,mdev,ohdev,tierms"}, {"taus", "all"}, {"alpha", "0"}})
                                  .table("deviations");
            for (const std::string name : {"oadev", "mdev", "ohdev", "tierms"}) {
                for (const std::size_t m : {1, 3, 777, 20'011}) {
                    if (name == "mdev" && m > 3) // Its definition takes m steps for each term.
                        continue;
                    const auto expected = reference::deviation(name, values, type == ClockType::Frequency, 1, m);
                    QCOMPARE(std::size_t(columnOf(all, name, "n")[m - 1]), expected.terms);
                    COMPARE_NEAR(columnOf(all, name, "deviation")[m - 1], expected.value, 1e-8);
                }
            }
        }
    }

    void theTermsAtGapsAreCountedOnce()
    {
        const std::vector<double> values = randomValues(1301, 4, -1, 1);
        const std::vector<std::size_t> missing{0, 5, 6, 7, 12, 600, 1195, 1300};
        const auto [sums, counts] = clock::differencesAtGaps(values, missing, 2, 650, [] {});
        for (std::size_t m = 1; m <= 650; ++m) {
            double sum = 0;
            double count = 0;
            for (std::size_t i = 0; i + 2 * m < values.size(); ++i) {
                if (std::ranges::any_of(missing,
                                        [&](std::size_t j) { return j == i || j == i + m || j == i + 2 * m; })) {
                    sum += std::pow(values[i] - 2 * values[i + m] + values[i + 2 * m], 2);
                    ++count;
                }
            }
            QCOMPARE(counts[m], count);
            COMPARE_NEAR(sums[m], sum, 1e-12);
        }
    }

    void longOctavesMatchPlainSums()
    {
        const std::vector<double> values = randomValues(600'011, 5, -1, 1);
        std::vector<double> sums(values.size() + 1);
        std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
        const Table table = deviationsBy("cpu", phaseRecord(values), {{"stat", "oadev,mdev,ohdev,tierms"}});
        QVERIFY(table.rows() > 70);
        for (std::size_t i = 0; i < table.rows(); ++i) {
            const std::vector<double> row = table.values.row(i);
            const auto m = std::size_t(row[1]);
            // MDEV is a third difference of the phase's running sum.
            const bool isModified = table.ids[i] == "mdev";
            const auto expected =
                reference::deviation(isModified ? "ohdev" : table.ids[i], isModified ? sums : values, false, 1, m);
            QCOMPARE(std::size_t(row[2]), expected.terms);
            COMPARE_NEAR(row[3], expected.value * (isModified ? std::sqrt(3) / row[1] : 1), 1e-9);
        }
    }

    void mtieSpansThePiecesOfItsWindows()
    {
        std::vector<double> values(1'000'003);
        values[262'140] = 3;
        values[262'150] = -2;
        values[900'000] = missingValue;
        values.back() = -4;
        const Result result =
            resultOf("stability", phaseRecord(values), {{"stat", "mtie"}, {"taus", "9,10,737861,737862"}});
        QCOMPARE(result.table("deviations").column("deviation"), (std::vector<double>{4, 5, 5, 7}));
    }

    void groupsThatShareALongBlockMatchTheDefinition()
    {
        constexpr std::size_t m = 5501;
        const std::vector<double> values = randomValues(3 * m + 1, 2);
        const Table table = deviationsBy("gpu", phaseRecord(values),
                                         {{"stat", "mtotdev,htotdev,pdev"}, {"taus", "5501"}, {"bias", "off"}});
        QCOMPARE(table.rows(), 3U);
        for (std::size_t i = 0; i < table.rows(); ++i)
            COMPARE_NEAR(table.column("deviation")[i], reference::deviation(table.ids[i], values, false, 1, m).value,
                         1e-9);

        // Many blocks, in several launches, are too much for the definition. The CPU shape is checked against that.
        std::vector<double> longer = randomValues(150'001, 3);
        for (const double gap : {longer[40'000], missingValue}) {
            longer[40'000] = gap;
            const Settings settings{{"stat", "mtotdev,htotdev,pdev"}, {"taus", "3001,9000,33333"}};
            const Table shared = deviationsBy("gpu", phaseRecord(longer), settings);
            const Table alone = deviationsBy("cpu", phaseRecord(longer), settings);
            QCOMPARE(shared.values.column(2), alone.values.column(2));
            for (std::size_t i = 0; i < alone.rows(); ++i)
                COMPARE_NEAR(shared.column("deviation")[i], alone.column("deviation")[i], 1e-8);
        }
    }

    void theoBrIsTheo1ScaledToOadev()
    {
        const ClockRecord record = noiseOf({{"samples", "131"}, {"flicker-fm", "1"}});
        const auto raw = [&](const char* name, std::size_t m) {
            return reference::deviation(name, samplesOf(record), false, 1, m).value;
        };
        for (const auto& [rule, ratios] : {std::pair("stable32", 19U), {"howe", 2U}}) {
            double factor = 0;
            for (std::size_t i = 0; i < ratios; ++i)
                factor += std::pow(raw("oadev", 9 + 3 * i) / raw("theo1", 12 + 4 * i), 2) / ratios;
            const Result result = resultOf("stability", record, {{"stat", "theobr,theoh"}, {"theo-bias", rule}});
            const Table& table = result.table("deviations");
            COMPARE_NEAR(numberOf(result.summary, "theo_factor"), factor, 1e-9);
            COMPARE_NEAR(columnOf(table, "theobr", "deviation")[2], raw("theo1", 40) * std::sqrt(factor), 1e-9);
            QCOMPARE(columnOf(table, "theoh", "tau"), (std::vector<double>{1, 2, 4, 8, 16, 48, 96}));
        }
    }

    void aStatisticThatHasNoTermIsNamed()
    {
        const Result result = resultOf("stability", phaseRecord(randomValues(15, 1)), {{"stat", "oadev,theobr"}});
        VERIFY_CONTAINS(textOf(result.warnings), "too short for TheoBR");
        VERIFY_CONTAINS(failureOf([] {
                            (void)resultOf("stability", phaseRecord({1, 2, 4}), {{"stat", "htotdev"}});
                        }),
                        "1: its 3 samples give no term of HTOTDEV");
    }

    void aJobOfHoursSaysSoBeforeItStarts()
    {
        std::stop_source stop;
        std::string told;
        const JobControl control{.cancel = stop.get_token(), .onLongJob = [&](const Message& message) {
                                     told = message.text();
                                     stop.request_stop();
                                 }};
        const ClockRecord record = phaseRecord(std::vector<double>(3'000'000));
        (void)resultOf("stability", record, {{"taus", "1"}}, control);
        QVERIFY(told.empty());
        VERIFY_CONTAINS(failureOf([&] {
                            (void)resultOf("stability", record, {{"stat", "mtotdev"}, {"taus", "all"}}, control);
                        }),
                        "130: interrupted");
        VERIFY_CONTAINS(QString::fromStdString(told), "This will take roughly");
    }
};

SPECTAU_TEST(LongRecordsTest)

} // namespace spectau::test

#include "long_records_test.moc"
