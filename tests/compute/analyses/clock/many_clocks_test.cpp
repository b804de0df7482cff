#include "data/clock_epochs.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

/// G01, G02... with white FM of 1, 2, 3... × 1e-12, each against one noisy reference.
std::vector<ClockRecord> ensembleOf(int count, int samples, int seed = 0)
{
    const auto noise = [&](double level, int own) {
        return noiseOf({{"samples", std::to_string(samples)},
                        {"white-fm", fmt::format("{}", level)},
                        {"seed", std::to_string(100 * seed + own)}});
    };
    std::vector<ClockRecord> clocks;
    for (int c = 1; c <= count; ++c)
        clocks.emplace_back(combined(noise(1e-12 * c, c), -1, noise(2e-12, 99))).name = fmt::format("G{:02}", c);
    return clocks;
}

} // namespace

class ManyClocksTest : public QObject {
    Q_OBJECT

private slots:
    void aWildClockDrownsNoOther()
    {
        std::vector<ClockRecord> clocks = ensembleOf(6, 20'000);
        clocks.emplace_back(noiseOf({{"samples", "20000"}, {"white-fm", "1e-6"}})).name = "GUAM";
        ClockRecord all = clocks[0];
        all.partners = std::make_shared<const std::vector<ClockRecord>>(clocks.begin() + 1, clocks.end());
        const Table ranking = resultOf("hat", all, {{"clocks", "all"}, {"rank-at", "1"}}).table("ranking");
        for (std::size_t c = 0; c < 7; ++c)
            COMPARE_NEAR(ranking.column("deviation_at_1")[c], c < 6 ? 1e-12 * double(c + 1) : 1e-6, 0.15);
        QCOMPARE(resultOf("hat", all, {{"clocks", "G*"}}).table("ranking").rows(), 6U);
    }

    void theHatOfManyIsThatOfAllPairs()
    {
        const std::vector<ClockRecord> clocks = ensembleOf(5, 600);
        const Settings taus{{"taus", "1,7,50"}, {"clocks", "all"}};
        std::vector sums(5, std::vector(3, 0.0));
        std::vector all(3, 0.0);
        for (std::size_t i = 0; i < 5; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const auto pair = resultOf("stability", combined(clocks[i], -1, clocks[j]), taus)
                                      .table("deviations")
                                      .column("deviation");
                for (std::size_t t = 0; t < 3; ++t)
                    for (double* sum : {&sums[i][t], &sums[j][t], &all[t]})
                        *sum += pair[t] * pair[t];
            }
        }
        const Table hat = resultOf("hat", ClockRecord::of(clocks), taus).table("clocks");
        for (std::size_t i = 0; i < 5; ++i) {
            for (std::size_t t = 0; t < 3; ++t)
                sums[i][t] = (sums[i][t] - all[t] / 4) / 3;
            QCOMPARE_LT(relativeDistance(columnOf(hat, clocks[i].name, "variance"), sums[i]), 1e-10);
        }
    }

    void itsIntervalsHoldTheTruth()
    {
        std::array<int, 6> covered{};
        for (int seed = 1; seed <= 25; ++seed) {
            const Table hat =
                resultOf("hat", ClockRecord::of(ensembleOf(6, 1000, seed)), {{"taus", "1,8,64"}, {"clocks", "G*"}})
                    .table("clocks");
            for (std::size_t row = 0; row < hat.rows(); ++row) {
                const std::size_t clock = row / 3;
                const double truth = 1e-12 * double(clock + 1) / std::sqrt(hat.column("tau")[row]);
                covered.at(clock) += hat.column("lower")[row] <= truth && truth <= hat.column("upper")[row] ? 1 : 0;
            }
        }
        for (const int count : covered)
            QVERIFY2(count >= 0.53 * 75 && count <= 0.88 * 75, qPrintable(QString::number(count)));
    }

    void aSparseClockDoesNotCostTheOthersTheirEpochs()
    {
        std::vector<ClockRecord> clocks = ensembleOf(5, 400);
        clocks[1] = clocks[1].with(clocks[1].samples.slice(0, 30));
        const Result result = resultOf("hat", ClockRecord::of(clocks), {{"clocks", "all"}});
        QCOMPARE(numberOf(result.summary, "samples"), 400.0);
        VERIFY_CONTAINS(textOf(result.warnings), "left out unless --clocks names them: G02");
    }

    void clocksAreRankedAtTheFirstTau()
    {
        std::vector<ClockRecord> clocks = ensembleOf(4, 3000);
        // This one is the best at first, and then drifts away.
        clocks[2] = noiseOf({{"samples", "3000"}, {"white-fm", "1e-13"}, {"drift", "1e-8"}});
        clocks[2].name = "drifting";
        const auto rankingAt = [&](const char* taus) {
            return resultOf("stability", ClockRecord::of(clocks), {{"rank-at", taus}}).table("ranking");
        };
        QCOMPARE(rankingAt("").ids.toVector(), (std::vector<std::string>{"drifting", "G01", "G02", "G04"}));
        QCOMPARE(rankingAt("100,1").ids[3], "drifting");
        QCOMPARE(rankingAt("100,1").column("deviation_at_100")[3],
                 numberOf(resultOf("stability", clocks[2]).summary, "deviation_at_100"));
    }

    void aPatternChoosesColumns()
    {
        std::string text = "time G01 E01 G02 R05\n";
        for (int i = 0; i < 20; ++i)
            text += fmt::format("{} {}e-9 {}e-9 {}e-9 {}e-9\n", i, i % 2, i % 3, i % 4, i % 5);
        const Scratch scratch;
        const auto chosen = [&](const char* column) {
            return fieldOf(summarise(*scratch.load("a.txt", text, {{"column", column}}).data), "clock");
        };
        QCOMPARE(chosen("g*"), "G01, G02");
        QCOMPARE(chosen("R05,?01"), "R05, G01, E01");
        VERIFY_CONTAINS(scratch.refusal("a.txt", text, {{"column", "C*"}}), "no column or clock 'C*'");
    }
};

SPECTAU_TEST(ManyClocksTest)

} // namespace spectau::test

#include "many_clocks_test.moc"
