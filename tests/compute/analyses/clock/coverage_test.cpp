// How often the default 68% intervals hold the truth. The noise is white noise through Kasdin and Walter's filters.
// The truth is the expected value of each plain definition, summed over the responses to each white input.

#include "base/random.h"
#include "data/clock_epochs.h"
#include "reference/reference.h"
#include "steps/steps.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

#include <map>

namespace spectau::test {
namespace {

constexpr std::size_t phases = 257;
constexpr std::size_t history = 128; ///< Of white inputs before the record.
constexpr int trials = 300;

using Amplitudes = std::array<double, 5>; ///< Of the white input of each noise, from white PM to random-walk FM.

/// The phase that one white input causes.
std::vector<double> impulseResponse(std::size_t noise)
{
    std::vector<double> response{1};
    for (std::size_t k = 1; k < phases + history; ++k)
        response.push_back(response.back() * (double(k) - 1 + double(noise) / 2) / double(k));
    return response;
}

std::vector<double> drawPhases(const Amplitudes& amplitudes, Random& random)
{
    std::vector<double> x(phases + history);
    for (std::size_t noise = 0; noise < amplitudes.size(); ++noise) {
        const std::vector<double> response = impulseResponse(noise);
        for (std::size_t i = 0; i < x.size() && amplitudes[noise] > 0; ++i) {
            const double input = amplitudes[noise] * random.normal();
            for (std::size_t j = i; j < x.size(); ++j)
                x[j] += input * response[j - i];
        }
    }
    return {x.begin() + history, x.end()};
}

/// The phases that one term needs. Every term has the same expected value, but for those of TOTDEV.
std::size_t spanOf(const std::string& name, std::size_t m)
{
    if (name == "totdev")
        return phases;
    if (name == "theo1")
        return m + 1;
    if (name == "mdev" || name == "tdev" || name == "mtotdev" || name == "ttotdev")
        return 3 * m;
    return (name.find('h') == std::string::npos ? 2 : 3) * m + 1;
}

double expectedUnder(std::size_t noise, const std::string& name, std::size_t m)
{
    static std::map<std::tuple<std::size_t, std::string, std::size_t>, double> known;
    const auto [entry, isNew] = known.try_emplace({noise, name, m}, 0);
    if (!isNew)
        return entry->second;
    const std::vector<double> response = impulseResponse(noise);
    const std::size_t span = spanOf(name, m);
    // Only the flicker noises remember inputs from before a term.
    const std::size_t before = noise % 2 == 1 ? std::min(history, span + 4) : 0;
    for (std::size_t input = 0; input < before + span; ++input) {
        std::vector<double> x(span);
        for (std::size_t i = 0; i < span; ++i)
            x[i] = before + i >= input ? response[before + i - input] : 0;
        entry->second += std::pow(reference::deviation(name, x, false, 1, m).value, 2);
    }
    return entry->second;
}

double expectedVariance(const Amplitudes& amplitudes, const std::string& name, std::size_t m)
{
    if (name == "theobr") {
        double ratios = 0;
        for (std::size_t i = 3; i <= phases / 6; ++i)
            ratios += expectedVariance(amplitudes, "oadev", 3 * i) / expectedVariance(amplitudes, "theo1", 4 * i);
        return ratios / (std::floor(double(phases) / 6) - 2) * expectedVariance(amplitudes, "theo1", m);
    }
    double sum = 0;
    for (std::size_t noise = 0; noise < amplitudes.size(); ++noise)
        if (amplitudes[noise] > 0)
            sum += amplitudes[noise] * amplitudes[noise] * expectedUnder(noise, name, m);
    return sum;
}

/// Counts, for each curve and factor, the intervals that hold the truth.
class Tally {
public:
    void add(const Table& table, const std::function<double(const std::string& id, std::size_t m)>& varianceOf)
    {
        const std::vector<double> taus = table.column("tau");
        const std::vector<double> factors = table.column("m");
        const std::vector<double> lowers = table.column("lower");
        const std::vector<double> uppers = table.column("upper");
        for (std::size_t i = 0; i < table.rows(); ++i) {
            if (4 * taus[i] > phases)
                continue;
            const auto [entry, isNew] = m_counts.try_emplace({table.ids[i], std::size_t(factors[i])});
            Count& count = entry->second;
            if (isNew)
                count.truth = std::sqrt(varianceOf(table.ids[i], std::size_t(factors[i])));
            count.held += lowers[i] <= count.truth && count.truth <= uppers[i] ? 1 : 0;
            ++count.tried;
        }
    }

    [[nodiscard]] std::size_t size() const { return m_counts.size(); }

    /// Those whose share lies outside 55 to 85%.
    [[nodiscard]] QString failures() const
    {
        std::string text;
        for (const auto& [key, count] : m_counts)
            if (const double share = count.held / count.tried; share < 0.55 || share > 0.85)
                text += fmt::format("{} at {}: {:.0f}%; ", key.first, key.second, 100 * share);
        return QString::fromStdString(text);
    }

private:
    struct Count {
        double truth = 0, held = 0, tried = 0;
    };
    std::map<std::pair<std::string, std::size_t>, Count> m_counts;
};

} // namespace

class CoverageTest : public QObject {
    Q_OBJECT

private slots:
    void everyStatisticHasHonestBars_data()
    {
        QTest::addColumn<Amplitudes>("amplitudes");
        QTest::newRow("white PM") << Amplitudes{1, 0, 0, 0, 0};
        QTest::newRow("flicker PM") << Amplitudes{0, 1, 0, 0, 0};
        QTest::newRow("white FM") << Amplitudes{0, 0, 1, 0, 0};
        QTest::newRow("flicker FM") << Amplitudes{0, 0, 0, 1, 0};
        QTest::newRow("random-walk FM") << Amplitudes{0, 0, 0, 0, 1};
        QTest::newRow("white PM and FM") << Amplitudes{1, 0, 0.3, 0, 0};
        QTest::newRow("flicker PM and FM") << Amplitudes{0, 1, 0, 0.08, 0};
        QTest::newRow("all five") << Amplitudes{1, 0.5, 0.5, 0.1, 0.02};
    }

    void everyStatisticHasHonestBars()
    {
        // TDEV, TTOTDEV and TheoH are others of these, scaled or joined.
        QFETCH(Amplitudes, amplitudes);
        Random random(1);
        std::vector<ClockRecord> clocks;
        clocks.reserve(trials);
        for (int trial = 0; trial < trials; ++trial)
            clocks.push_back(phaseRecord(drawPhases(amplitudes, random)));
        const Result result = resultOf(
            "stability", ClockRecord::of(clocks),
            {{"stat", "adev,oadev,mdev,hdev,ohdev,totdev,mtotdev,htotdev,theo1,theobr,pdev"}, {"bias", "off"}});
        Tally tally;
        tally.add(result.table("deviations"),
                  [&](const std::string& name, std::size_t m) { return expectedVariance(amplitudes, name, m); });
        QCOMPARE(tally.size(), 9 * 7 + 2 * 4U);
        QCOMPARE(tally.failures(), "");
    }

    void theHatHasHonestBars_data()
    {
        QTest::addColumn<Amplitudes>("a");
        QTest::addColumn<Amplitudes>("b");
        QTest::addColumn<Amplitudes>("c");
        QTest::newRow("alike") << Amplitudes{0, 0, 1} << Amplitudes{0, 0, 1} << Amplitudes{0, 0, 1};
        QTest::newRow("flicker PM, one quiet") << Amplitudes{0, 0.1} << Amplitudes{0, 1} << Amplitudes{0, 2};
        QTest::newRow("random walks, one loud")
            << Amplitudes{0, 0, 0, 0, 1} << Amplitudes{0, 0, 0, 0, 1} << Amplitudes{0, 0, 0, 0, 3};
        QTest::newRow("unlike noises") << Amplitudes{2} << Amplitudes{0, 0, 1} << Amplitudes{0, 0, 0.3, 0, 0.05};
    }

    void theHatHasHonestBars()
    {
        QFETCH(Amplitudes, a);
        QFETCH(Amplitudes, b);
        QFETCH(Amplitudes, c);
        const std::map<std::string, Amplitudes> clocks{{"A", a}, {"B", b}, {"C", c}};
        Random random(2);
        Tally tally;
        for (int trial = 0; trial < trials; ++trial) {
            std::vector<ClockRecord> records;
            records.reserve(clocks.size());
            for (const auto& [name, amplitudes] : clocks)
                records.push_back(phaseRecord(drawPhases(amplitudes, random)));
            tally.add(
                resultOf("hat", ClockRecord::of(records), {{"records", "clocks"}, {"names", "A,B,C"}}).table("clocks"),
                [&](const std::string& name, std::size_t m) { return expectedVariance(clocks.at(name), "oadev", m); });
        }
        QCOMPARE(tally.size(), 3 * 7U);
        QCOMPARE(tally.failures(), "");
    }

    void scatteredGapsAndDriftKeepTheBarsHonest()
    {
        const Amplitudes amplitudes{1, 0, 0.5, 0, 0};
        for (const auto& [missing, drift] : {std::pair(0.2, 0.0), {0.0, 0.02}}) {
            Random random(3);
            std::vector<ClockRecord> clocks;
            for (int trial = 0; trial < trials; ++trial) {
                std::vector<double> x = drawPhases(amplitudes, random);
                for (std::size_t i = 1; i < phases; ++i)
                    x[i] += i + 1 < phases && random.uniform() < missing ? missingValue : drift * double(i * i) / 2;
                clocks.push_back(phaseRecord(x));
            }
            Tally tally;
            tally.add(resultOf("stability", ClockRecord::of(clocks), {{"stat", "oadev,ohdev"}}).table("deviations"),
                      [&, rate = drift](const std::string& name, std::size_t m) {
                          const double ofDrift = name == "oadev" ? std::pow(rate * double(m), 2) / 2 : 0;
                          return expectedVariance(amplitudes, name, m) + ofDrift;
                      });
            QCOMPARE(tally.size(), 2 * 7U);
            QCOMPARE(tally.failures(), "");
        }
    }

    void theDriftsUncertaintyIsHonestInBothForms()
    {
        for (std::size_t noise = 0; noise < 5; ++noise) {
            Amplitudes amplitudes{};
            amplitudes[noise] = 1e-9;
            Random random(4);
            std::array<double, 2> held{};
            for (int trial = 0; trial < trials; ++trial) {
                std::vector<double> x = drawPhases(amplitudes, random);
                for (std::size_t i = 0; i < phases; ++i)
                    x[i] += 3e-7 / 86400 * std::pow(10.0 * double(i), 2) / 2;
                const ClockRecord phase = phaseRecord(x, 10);
                for (const ClockRecord& form : {phase, asFrequency(phase)}) {
                    steps::Effects effects;
                    (void)steps::trendRemoval().apply(form, {{"remove", "drift"}}, effects, {});
                    const double error = std::abs(numberOf(effects.fields, "drift_per_day") - 3e-7);
                    held[std::size_t(form.type)] += error <= numberOf(effects.fields, "drift_uncertainty") ? 1 : 0;
                }
            }
            for (const double count : held)
                QVERIFY2(count >= 0.55 * trials && count <= 0.85 * trials,
                         qPrintable(QString("noise %1: %2").arg(noise).arg(count / trials)));
        }
    }
};

SPECTAU_TEST(CoverageTest)

} // namespace spectau::test

#include "coverage_test.moc"
