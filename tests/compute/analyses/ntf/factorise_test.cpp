#include "reference/reference.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

const Shape usualShape{13, 11, 17};

std::vector<double> planted(double unit)
{
    std::vector<std::vector<double>> factors;
    for (const std::size_t size : usualShape)
        for (double& value : factors.emplace_back(randomValues(size * 3, size)))
            value *= value * std::cbrt(unit);
    return reference::cpModel(usualShape, factors);
}

Dataset cubeOf(const std::vector<double>& values)
{
    return Tensor::of(Array(values, usualShape));
}

/// The sum of map × spectrum.
std::vector<double> modelOf(const Result& result)
{
    const Array maps =
        result.array("maps").reshaped({result.table("weights").rows(), usualShape[0] * usualShape[1]}).reversedAxes();
    return reference::cpModel({usualShape[0] * usualShape[1], usualShape[2]},
                              {maps.toVector(), result.table("factor_3").values.toVector()});
}

} // namespace

class FactoriseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void recoversAnExactModelInAnyUnit()
    {
        for (const double unit : {1e-20, 1.0, 1e20}) {
            const std::vector<double> tensor = planted(unit);
            const Result result = analyse("ntf", cubeOf(tensor), {{"rank", "3"}, {"restarts", "2"}});
            QCOMPARE_LT(numberOf(result.summary, "relative_error"), 2e-3);
            QCOMPARE_LT(relativeDistance(modelOf(result), tensor), 5e-3);
            QVERIFY(std::ranges::is_sorted(result.table("weights").column("weight"), std::greater()));
        }
    }

    void fillsGapsAndLeavesDeadBandsEmpty()
    {
        const std::vector<double> whole = planted(1);
        std::vector<double> tensor = withGaps(whole, 0.15);
        std::vector<double> expected = whole;
        for (std::size_t i = 4; i < tensor.size(); i += usualShape[2])
            tensor[i] = expected[i] = missingValue;
        const Result result = analyse("ntf", cubeOf(tensor), {{"rank", "3"}});
        QCOMPARE_LT(relativeDistance(modelOf(result), expected), 0.02);
    }

    void multiplicativeUpdatesNeverRaiseTheError()
    {
        const Result result =
            analyse("ntf", cubeOf(randomValues(elementCount(usualShape), 4)),
                    {{"rank", "3"}, {"method", "mu"}, {"iterations", "37"}, {"tolerance", "0"}, {"restarts", "1"}});
        const std::vector<double> errors = result.table("convergence").column("relative_error");
        QCOMPARE(errors.size(), 37U);
        QVERIFY(std::ranges::is_sorted(errors, std::greater()));
        COMPARE_NEAR(errors.back(), numberOf(result.summary, "relative_error"), 1e-4);
    }

    /// Of twelve blocks that share nothing, six components do best to take the six strongest.
    void oneStartFindsTheStrongestOfManyParts()
    {
        constexpr std::size_t side = 24;
        std::vector<double> values(side * side * side);
        double squares = 0;
        double left = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t part = i % side / 2;
            values[i] = i / side % side / 2 == part && i / side / side / 2 == part ? 1 + 0.1 * double(part) : 0;
            squares += values[i] * values[i];
            left += part < 6 ? values[i] * values[i] : 0;
        }
        for (const char* seed : {"1", "2", "3"}) {
            const Result result = analyse("ntf", Tensor::of(Array(values, {side, side, side})),
                                          {{"rank", "6"}, {"restarts", "1"}, {"seed", seed}});
            COMPARE_NEAR(numberOf(result.summary, "relative_error"), std::sqrt(left / squares), 1e-3);
        }
    }

    void aSeedRepeatsToTheBit()
    {
        const auto run = [](const char* seed) {
            return modelOf(analyse("ntf", cubeOf(planted(1)), {{"rank", "2"}, {"iterations", "15"}, {"seed", seed}}));
        };
        QCOMPARE(run("5"), run("5"));
        QVERIFY(run("5") != run("6"));
    }

    void negativeValuesAreKeptWithAWarning()
    {
        VERIFY_CONTAINS(
            textOf(analyse("ntf", cubeOf(randomValues(elementCount(usualShape), 3, -2, 1)), {{"rank", "2"}}).warnings),
            "are negative");
        VERIFY_CONTAINS(failureOf([] {
                            (void)analyse("ntf", cubeOf(planted(-1)), {{"rank", "2"}});
                        }),
                        "1: no value is positive");
    }

    void canBeCancelledOrStoppedAndKept()
    {
        const Settings endless{{"rank", "3"}, {"iterations", "1000000000"}, {"tolerance", "0"}};
        std::stop_source stop;
        const auto ask = [&](const Progress&) { stop.request_stop(); };
        const Result kept =
            analyse("ntf", cubeOf(planted(1)), endless, {.stopAndKeep = stop.get_token(), .onProgress = ask});
        VERIFY_CONTAINS(textOf(kept.warnings), "not final");
        QCOMPARE_LT(numberOf(kept.summary, "relative_error"), 1.0);

        stop = {};
        QCOMPARE(failureOf([&] {
                     (void)analyse("ntf", cubeOf(planted(1)), endless, {.cancel = stop.get_token(), .onProgress = ask});
                 }),
                 "130: interrupted");
    }
};

SPECTAU_TEST(FactoriseTest)

} // namespace spectau::test

#include "factorise_test.moc"
