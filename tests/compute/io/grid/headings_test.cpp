#include "io/grid/headings.h"
#include "io/grid/roles.h"
#include "support/registry.h"

namespace spectau::test {

class HeadingsTest : public QObject {
    Q_OBJECT

    using Of = io::Measure::Of;

private slots:
    void aUnitIsParsedWholeWhereverItStands()
    {
        const std::vector<std::tuple<const char*, Of, double>> all{
            {"offset (ns)", Of::Time, 1e-9},         {"OffsetNs", Of::Time, 1e-9},
            {"ns_offset", Of::Time, 1e-9},           {"t/ms", Of::Time, 1e-3},
            {"Phase [fs] ch 1", Of::Time, 1e-15},    {"BiasNanos", Of::Time, 1e-9},
            {"drift (ns/s)", Of::Ratio, 1e-9},       {"drift_us_per_s", Of::Ratio, 1e-6},
            {"drift ps/h", Of::Ratio, 1e-12 / 3600}, {"Gyro X (deg/s)", Of::Signal, 1},
            {"w_RS_S_x [rad s^-1]", Of::Signal, 1},  {"acc_z [m/s^2]", Of::Signal, 1},
            {"f (mHz)", Of::Frequency, 1e-3},        {"f (MHz)", Of::Frequency, 1e6},
            {"beat_kHz", Of::Frequency, 1e3},        {"clock_bias_m", Of::Length, 1}};
        for (const auto& [text, quantity, factor] : all) {
            const io::Heading heading = io::Heading::parse(text);
            QVERIFY2(heading.isIn(quantity), text);
            COMPARE_NEAR(heading.unit.value_or(io::Measure{}).factor, factor, 1e-12);
        }
    }

    void aWordIsNotAUnitByChance()
    {
        for (const char* text :
             {"phase H", "channel g", "10 MHz OCXO", "OCXO at 10 MHz", "gate (1 s)", "status", "a/b"})
            QVERIFY2(!io::Heading::parse(text).unit, text);
    }

    void statedRolesReadBack()
    {
        const io::StatedRoles stated = io::StatedRoles::parse("2=ID, 5-6=annotation, line 3=header, 1=id");
        QCOMPARE(stated.text(), "1=id,5=annotation,6=annotation,line 3=header");
        for (const char* wrong : {"2", "0=id", "2=gene", "line 2=source", "4-2=value"})
            VERIFY_CONTAINS(failureOf([&] { (void)io::StatedRoles::parse(wrong); }), "2: --roles cannot have");
    }
};

SPECTAU_TEST(HeadingsTest)

} // namespace spectau::test

#include "headings_test.moc"
