#include "steps/steps.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class StepsTest : public QObject {
    Q_OBJECT

private slots:
    void aParabolaGivesItsOffsetAndDrift()
    {
        std::vector<double> phase;
        for (int i = -50; i <= 50; ++i)
            phase.push_back(i == 7 ? missingValue : 1e-3 + 2e-9 * (10.0 * i) + 0.5 * 3e-15 * std::pow(10.0 * i, 2));
        steps::Effects effects;
        const auto result = steps::trendRemoval().apply(
            ClockRecord{SharedSpan<const double>(phase), ClockType::Phase, 10}, {{"remove", "drift"}}, effects, {});
        COMPARE_NEAR(numberOf(effects.fields, "frequency_offset"), 2e-9, 1e-9);
        COMPARE_NEAR(numberOf(effects.fields, "drift_per_day"), 3e-15 * 86400, 1e-6);
        const auto& left = std::get<ClockRecord>(result.value()).samples;
        QCOMPARE_LT(std::abs(left[0]), 1e-18);
        QVERIFY(std::isnan(left[57]));
    }

    void theLogarithmCountsWhatItLoses()
    {
        const Dataset table = Table::numbered(Array(std::vector<double>{0, 3, -1, 7}, {2, 2}));
        steps::Effects effects;
        QVERIFY(!steps::logarithm().apply(table, {}, effects, {}));
        const auto result = steps::logarithm().apply(table, {{"log2", "true"}}, effects, {});
        QCOMPARE(relativeDistance(std::get<Table>(result.value()).values.toVector(), {0, 2, missingValue, 3}), 0.0);
        VERIFY_CONTAINS(textOf(effects.warnings), "1 cell is at or below -1");
    }

    void edgesAreMergedAndReweighted()
    {
        const Dataset graph =
            Graph(Labels::numbered(3), {{0, 1, 2, 1}, {1, 0, 2, 2}, {2, -3, 9, 0}, {{"Score", {5, 6, 7, 8}}}}, false);
        steps::Effects effects;
        const auto weightsAfter = [&](const steps::Step& step, const Settings& settings) {
            return std::get<Graph>(step.apply(graph, settings, effects, {}).value()).edges().weights;
        };
        QCOMPARE(weightsAfter(steps::simplification(), {{"simplify", "true"}}), (std::vector<double>{-1, 0}));
        QCOMPARE(weightsAfter(steps::reweighting({}), {{"weights", "abs"}}), (std::vector<double>{2, 3, 9, 0}));
        QCOMPARE(weightsAfter(steps::reweighting({}), {{"weights", "score"}}), (std::vector<double>{5, 6, 7, 8}));
        VERIFY_CONTAINS(failureOf([&] {
                            weightsAfter(steps::reweighting({}), {{"weights", "inverse"}});
                        }),
                        "from '2' to '3' has no finite weight");
        VERIFY_CONTAINS(failureOf([&] {
                            weightsAfter(steps::reweighting({}), {{"weights", "cost"}});
                        }),
                        "none, abs, inverse, Score");
    }
};

SPECTAU_TEST(StepsTest)

} // namespace spectau::test

#include "steps_test.moc"
