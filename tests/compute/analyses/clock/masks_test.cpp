#include "analyses/clock/masks.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

ClockRecord rampOf(std::size_t count, double offset, double tau0 = 1)
{
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = offset * tau0 * double(i);
    return phaseRecord(values, tau0);
}

/// The result of a mask on a file, after some steps.
Result tested(const pipeline::Loaded& loaded, const Settings& settings, const pipeline::Steps& steps = {})
{
    return resultOf("stability", std::get<ClockRecord>(*pipeline::prepare(loaded, steps).data), settings);
}

std::string verdictOf(const Result& result, std::string_view requirement)
{
    const Table& table = result.table("requirements");
    return table.rowAnnotations[0].values[table.ids.find(requirement).value()];
}

bool passes(const Result& result)
{
    return std::get<bool>(std::ranges::find(result.summary, "mask_pass", &SummaryField::key)->value);
}

/// Lines of ptp4l, a second apart, with a steady offset in ns.
std::string ptpLines(int first, int count, int offset, const char* state)
{
    std::string text;
    for (int i = first; i < first + count; ++i)
        text += fmt::format("ptp4l[{}.000]: master offset {} {} freq +1 path delay 8\n", i, offset, state);
    return text;
}

} // namespace

class MasksTest : public QObject {
    Q_OBJECT

private slots:
    void standardLimitsMeetAtTheirCorners()
    {
        for (const Choice& choice : clock::Mask::choices())
            for (const clock::Limit& limit : clock::Mask::named(choice.name, clock::statistics[0]).limits)
                for (std::size_t i = 0; i + 1 < limit.pieces.size(); ++i)
                    COMPARE_NEAR(limit.at(limit.pieces[i].to * (1 + 1e-9)), limit.at(limit.pieces[i].to), 3e-3);
    }

    void theVerdictNamesTheWorstMargin()
    {
        // A frequency offset y has an MTIE of y tau, and PRTC-A allows 100 ns.
        const Summary passing =
            resultOf("stability", rampOf(5001, 1.5e-11), {{"mask", "prtc-a"}, {"taus", "1"}, {"delay", "10ns"}})
                .summary;
        QCOMPARE(fieldOf(passing, "mask_verdict"), "Pass where tested, less a delay of 10 ns");
        QCOMPARE(fieldOf(passing, "mask_worst"), "25.0% below the limit, MTIE at 5,000 s");
        QCOMPARE(fieldOf(passing, "mask_untested"), "MTIE below 1 s; TDEV below 1 s and above 416 s");
        const Summary failing = resultOf("stability", rampOf(5001, 1.5e-11), {{"mask", "prtc-b"}}).summary;
        QCOMPARE(fieldOf(failing, "mask_verdict"), "Fail");
        COMPARE_NEAR(numberOf(failing, "mask_margin"), 1 - 75.0 / 40, 1e-9);
        QCOMPARE(
            fieldOf(resultOf("stability", rampOf(121'000, 1e-12, 0.1), {{"mask", "g8262"}}).summary, "mask_verdict"),
            "Pass");
    }

    void aConstantTimeErrorFailsUnlessItIsDeclared()
    {
        const Scratch scratch;
        const pipeline::Loaded log = scratch.load("a.log", ptpLines(100, 600, -400, "s2"));
        const Result plain = tested(log, {{"mask", "prtc-a"}});
        QCOMPARE(fieldOf(plain.summary, "mask_verdict"), "Fail");
        COMPARE_NEAR(numberOf(plain.summary, "max_te"), 400e-9, 1e-12);
        COMPARE_NEAR(numberOf(plain.summary, "mask_margin"), -3.0, 1e-12);
        QCOMPARE(plain.table("requirements").ids.toVector(),
                 (std::vector<std::string>{"max_te", "lock", "mtie", "tdev"}));
        QCOMPARE(verdictOf(plain, "max_te"), "Fail");
        QCOMPARE(verdictOf(plain, "mtie"), "Pass where tested");

        for (const auto& [mask, passing] : {std::pair("prtc-b", true), {"eprtc", false}}) {
            const Result delayed = tested(log, {{"mask", mask}, {"delay", "-365ns"}});
            COMPARE_NEAR(numberOf(delayed.summary, "max_te"), 35e-9, 1e-9);
            QCOMPARE(passes(delayed), passing);
        }
        const Result wander = tested(log, {{"mask", "prtc-a"}, {"wander-only", "true"}});
        QCOMPARE(fieldOf(wander.summary, "mask_verdict"), "Pass where tested, wander only");
        QCOMPARE(verdictOf(wander, "max_te"), "Not tested");
        QVERIFY(passes(tested(log, {{"mask", "g811"}})));
    }

    void onlyTheStartUpMayBeOutOfLock()
    {
        const Scratch scratch;
        const std::string start = ptpLines(95, 5, 90000, "s0") + ptpLines(100, 300, 1, "s2");
        const auto lockOf = [&](const std::string& rest, const pipeline::Steps& steps = {}) {
            const Result result = tested(scratch.load("a.log", start + rest), {{"mask", "g8262"}}, steps);
            return verdictOf(result, "lock") + (passes(result) ? ", passed" : ", failed");
        };
        QCOMPARE(lockOf(""), "Pass, passed");
        const std::string relocked = ptpLines(400, 3, 1, "s0") + ptpLines(403, 300, 1, "s2");
        QCOMPARE(lockOf(relocked), "Fail, failed");
        QCOMPARE(lockOf(relocked, {{"span", {{"from", "310"}}}}), "Pass, passed");
        QCOMPARE(lockOf(ptpLines(400, 1, 1, "s1")), "Fail, failed");
        QCOMPARE(lockOf("ptp4l[403.000]: port 1: SLAVE to LISTENING on ANNOUNCE_RECEIPT_TIMEOUT_EXPIRES\n"),
                 "Fail, failed");
        QCOMPARE(lockOf("", {{"join", {{"join", scratch.write("b.log", relocked).string()}}}}), "Fail, failed");
    }

    void noStepFlattersAStandard()
    {
        // A ramp of 0.2 ns a second, with a spike of 500 ns at 301 s and a step of 300 ns at 700 s.
        std::vector<double> values =
            samplesOf(noiseOf({{"samples", "1000"}, {"white-pm", "1e-10"}, {"offset", "2e-10"}}));
        values[301] += 500e-9;
        std::transform(values.begin() + 700, values.end(), values.begin() + 700, [](double x) { return x + 300e-9; });
        const pipeline::Loaded loaded{.data = std::make_shared<const Dataset>(phaseRecord(values))};
        const pipeline::StepUse span{"span", {{"to", "900"}}};
        const Table expected = tested(loaded, {{"mask", "prtc-a"}}, {span}).table("requirements");
        COMPARE_NEAR(expected.column("value")[0], 560.2e-9, 1e-3);
        for (const auto& [name, value] : {std::pair("remove", "drift"),
                                          {"outliers", "5"},
                                          {"phase-steps", "5"},
                                          {"average", "2"},
                                          {"convert", "frequency"}}) {
            const Result result = tested(loaded, {{"mask", "prtc-a"}}, {{name, {{name, value}}}, span});
            QCOMPARE(result.table("requirements").column("value"), expected.column("value"));
            VERIFY_CONTAINS(QString::fromStdString(fieldOf(result.summary, "mask_record")), "before any step");
        }

        // A mask of one's own tests what the steps have left.
        const Scratch scratch;
        const Settings own{{"mask", scratch.write("own.mask", "mtie 1 10ns\nmtie 900 10ns\n").string()}};
        QVERIFY(!passes(tested(loaded, own)));
        QVERIFY(passes(tested(loaded, own, pipeline::stepsIn({{"phase-steps", "5"}, {"remove", "offset"}}))));
    }

    void noPassRestsOnWhatGapsOrFrequenciesHide()
    {
        // MTIE is 120 ns over the whole record, and 60 ns over either half.
        std::vector<double> values(4000, 3e-11);
        const auto verdict = [&](const Settings& settings) {
            return resultOf("stability", {SharedSpan<const double>(values), ClockType::Frequency}, settings);
        };
        const Settings wander{{"mask", "prtc-a"}, {"wander-only", "true"}};
        QCOMPARE(fieldOf(verdict(wander).summary, "mask_verdict"), "Fail");
        values[2000] = missingValue;
        const Result broken = verdict(wander);
        QCOMPARE(fieldOf(broken.summary, "mask_verdict"), "Inconclusive");
        QVERIFY(!passes(broken));
        VERIFY_CONTAINS(QString::fromStdString(fieldOf(broken.summary, "mask_untested")), "from 2,001 s to 4,000 s");

        values.resize(2000);
        QVERIFY(passes(verdict(wander)));
        QCOMPARE(verdictOf(verdict({{"mask", "prtc-a"}}), "max_te"), "Inconclusive");
        QVERIFY(!passes(verdict({{"mask", "prtc-a"}})));
    }

    void aFailureBetweenTwoTestedTausIsFound()
    {
        // MTIE leaps to 67 ns at 150 s. The tighter limit is below that there, and above it at 158 s, the grid's next
        // tau.
        std::vector<double> values(1000, 67e-9);
        std::fill_n(values.begin(), 400, 0.0);

        for (std::size_t i = 0; i < 149; ++i)
            values[400 + i] = 20e-9 + 0.2e-9 * double(i);
        const Scratch scratch;
        const std::string mask = scratch.write("own.mask", "mtie 100 52.5ns\nmtie 273 100.075ns\n").string();
        const Summary fields = resultOf("stability", phaseRecord(values), {{"mask", mask}}).summary;
        QCOMPARE(fieldOf(fields, "mask_verdict"), "Pass");
        const std::string tighter = scratch.write("tight.mask", "mtie 100 51ns\nmtie 273 99ns\n").string();
        const Summary found = resultOf("stability", phaseRecord(values), {{"mask", tighter}}).summary;
        QCOMPARE(fieldOf(found, "mask_verdict"), "Fail");
        QVERIFY(numberOf(found, "mask_worst_tau") >= 150 && numberOf(found, "mask_worst_tau") < 158);
    }

    void nothingTestedIsNoPass()
    {
        const Summary fields = resultOf("stability", rampOf(50, 0, 86400), {{"mask", "g8262"}}).summary;
        QCOMPARE(fieldOf(fields, "mask_verdict"), "Not tested");
        QVERIFY(!std::get<bool>(std::ranges::find(fields, "mask_pass", &SummaryField::key)->value));
    }

    void aMaskFileMayLimitAnyDeviation()
    {
        const Scratch scratch;
        const ClockRecord record = noiseOf({{"samples", "20000"}, {"white-fm", "1e-11"}});
        const auto verdict = [&](std::string_view text) {
            return fieldOf(resultOf("stability", record, {{"mask", scratch.write("m.txt", text).string()}}).summary,
                           "mask_verdict");
        };
        QCOMPARE(verdict("# data sheet\n1 1.3e-11\n100 1.3e-12\n"), "Pass");
        QCOMPARE(verdict("oadev, 1, 1.3e-11\noadev, 100, 0.8e-12\n"), "Fail");
        VERIFY_CONTAINS(failureOf([&] { (void)verdict("1 1e-11\nodev 10 1e-12\n"); }),
                        "line 2: 'odev 10 1e-12' is no corner");
        VERIFY_CONTAINS(failureOf([&] { (void)verdict("10 1e-11\n1 1e-12\n"); }), "line 2: the tau is below");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)resultOf("stability", record, {{"mask", "g812"}});
                        }),
                        "2: --mask cannot be 'g812'");
    }
};

SPECTAU_TEST(MasksTest)

} // namespace spectau::test

#include "masks_test.moc"
