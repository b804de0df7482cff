#include "base/text.h"
#include "pipeline/catalog.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

struct Sample {
    enum class Mode : std::uint8_t { Fast, Slow };

    std::int64_t count = 0;
    std::optional<double> time;
    Mode mode = Mode::Fast;
    bool flag = false;

    void describe(Describer& describer)
    {
        describer.add(count, {"count", "Count", ""}).range(1, 9).required("3");
        describer.add(time, {"time", "Time", ""}).between(0, 1e9).in("s");
        describer.add(mode, {"mode", "Mode", ""}, {{"fast", "Fast"}, {"slow", "Slow"}});
        describer.add(flag, {"flag", "Flag", ""});
    }
};

} // namespace

class ParametersTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryType()
    {
        const auto values =
            parsed<Sample>({{"count", "+7"}, {"time", "250 ms"}, {"mode", "SLOW"}, {"flag", "true"}, {"other", "x"}});
        QCOMPARE(values.count, 7);
        QCOMPARE(values.time, 0.25);
        QCOMPARE(values.mode, Sample::Mode::Slow);
        QVERIFY(values.flag);
    }

    void refusesWithTheFlagAndTheWayOut()
    {
        const auto refusal = [](const Settings& settings) {
            return failureOf([&] { (void)parsed<Sample>(settings); });
        };
        QCOMPARE(refusal({}), "2: --count is needed, as in --count 3");
        QCOMPARE(refusal({{"count", "0"}}), "2: --count must be from 1 to 9, not 0");
        QCOMPARE(refusal({{"count", "1.5"}}), "2: --count must be a whole number, not '1.5'");
        VERIFY_CONTAINS(refusal({{"count", "1"}, {"time", "nan"}}), "--time must be a number");
        VERIFY_CONTAINS(refusal({{"count", "1"}, {"time", "0"}}), "above 0");
        VERIFY_CONTAINS(refusal({{"count", "1"}, {"mode", "warp"}}), "choose from fast, slow");
    }

    void whatIsShownReadsBack()
    {
        const Parameter time = parametersOf<Sample>()[1];
        for (const char* text : {"0.1", "2.5", "1e-09", "86400", "0.0009765625"})
            QCOMPARE(time.checked(time.shown(text)), text);
    }

    void everyAnalysisHasDistinctFlagsWithValidDefaults()
    {
        for (const Analysis& analysis : catalog::analyses()) {
            std::vector<Parameter> all = analysis.parameters;
            for (const auto& more : {catalog::stepParametersFor(analysis), parametersOf<io::ReadOptions>(),
                                     parametersOf<device::DeviceOptions>()})
                all.insert(all.end(), more.begin(), more.end());
            for (const Parameter& parameter : all) {
                QCOMPARE(std::ranges::count(all, parameter.name, &Parameter::name), 1);
                if (const std::string& start = parameter.isRequired() ? parameter.suggestion : parameter.initial;
                    !start.empty())
                    QCOMPARE(parameter.checked(start), start);
            }
        }
    }

    void twoStepsNeverShareAFlag()
    {
        for (const Analysis& analysis : catalog::analyses()) {
            std::map<std::string, std::string> owners;
            for (const steps::Step& step : catalog::steps())
                for (const Parameter& parameter : step.parameters)
                    if (std::ranges::count(analysis.kinds, step.kind) > 0)
                        QCOMPARE(owners.emplace(parameter.name, step.name).first->second, step.name);
        }
    }

    void quotingKeepsCharactersWholeAndHarmless()
    {
        QCOMPARE(inQuotes("a\x1b[2Jb"), "'a [2Jb'");
        const std::string kept(59, 'x');
        QCOMPARE(inQuotes(kept + "éé"), fmt::format("'{}...'", kept));
    }
};

SPECTAU_TEST(ParametersTest)

} // namespace spectau::test

#include "parameters_test.moc"
