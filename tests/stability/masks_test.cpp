#include "stability/masks.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

ClockRecord rampOf(std::size_t count, double offset, double tau0 = 1)
{
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = offset * tau0 * double(i);
    return phaseRecord(values, tau0);
}

} // namespace

class MasksTest : public QObject {
    Q_OBJECT

private slots:
    void standardLimitsMeetAtTheirCorners()
    {
        for (const Choice& choice : stability::Mask::choices())
            for (const stability::Limit& limit : stability::Mask::named(choice.name, stability::statistics[0]).limits)
                for (std::size_t i = 0; i + 1 < limit.pieces.size(); ++i)
                    COMPARE_NEAR(limit.at(limit.pieces[i].to * (1 + 1e-9)), limit.at(limit.pieces[i].to), 3e-3);
    }

    void theVerdictNamesTheWorstMargin()
    {
        // A frequency offset y has an MTIE of y tau, and PRTC-A allows 100 ns.
        const Facts passing = resultOf("stability", rampOf(5001, 1.5e-11), {{"mask", "prtc-a"}, {"taus", "1"}}).summary;
        QCOMPARE(factOf(passing, "mask_verdict"), "Pass where tested");
        QCOMPARE(factOf(passing, "mask_worst"), "25.0% below the limit, MTIE at 5,000 s");
        QCOMPARE(factOf(passing, "mask_untested"), "MTIE below 1 s; TDEV below 1 s and above 416 s");
        const Facts failing = resultOf("stability", rampOf(5001, 1.5e-11), {{"mask", "prtc-b"}}).summary;
        QCOMPARE(factOf(failing, "mask_verdict"), "Fail");
        COMPARE_NEAR(numberOf(failing, "mask_margin"), 1 - 75.0 / 40, 1e-9);
        QCOMPARE(
            factOf(resultOf("stability", rampOf(121'000, 1e-12, 0.1), {{"mask", "g8262"}}).summary, "mask_verdict"),
            "Pass");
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
        const Facts facts = resultOf("stability", phaseRecord(values), {{"mask", mask}}).summary;
        QCOMPARE(factOf(facts, "mask_verdict"), "Pass");
        const std::string tighter = scratch.write("tight.mask", "mtie 100 51ns\nmtie 273 99ns\n").string();
        const Facts found = resultOf("stability", phaseRecord(values), {{"mask", tighter}}).summary;
        QCOMPARE(factOf(found, "mask_verdict"), "Fail");
        QVERIFY(numberOf(found, "mask_worst_tau") >= 150 && numberOf(found, "mask_worst_tau") < 158);
    }

    void nothingTestedIsNoPass()
    {
        const Facts facts = resultOf("stability", rampOf(50, 0, 86400), {{"mask", "g8262"}}).summary;
        QCOMPARE(factOf(facts, "mask_verdict"), "Not tested");
        QVERIFY(!std::get<bool>(std::ranges::find(facts, "mask_pass", &Fact::key)->value));
    }

    void aMaskFileMayLimitAnyDeviation()
    {
        const Scratch scratch;
        const ClockRecord record = noiseOf({{"samples", "20000"}, {"white-fm", "1e-11"}});
        const auto verdict = [&](std::string_view text) {
            return factOf(resultOf("stability", record, {{"mask", scratch.write("m.txt", text).string()}}).summary,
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
