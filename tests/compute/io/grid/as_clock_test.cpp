#include "base/calendar.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {

/// Clock logs as instruments and scripts write them.
class AsClockTest : public QObject {
    Q_OBJECT

private slots:
    void theTimeMayBeSpreadOverColumns_data()
    {
        QTest::addColumn<QString>("header");
        // {0} to {2} are the hour, the minute and the second, {3} the second of the day, and {4} the reading.
        const auto row = [](const char* line, const char* header = "") { QTest::newRow(line) << header; };
        row("60383 {3} {4}");
        row("60383,{0:02}{1:02}{2:02},{4}");
        row("60383;{3}.000;{4}", "MJD;SOD;offset\n");
        row("2024 3 14 {0} {1} {2}.0 {4}");
        row("2024,3,14,{0},{1},{2},{4}", "year,month,day,hour,min,sec,x\n");
        row("2024 74 {3} {4}");
        row("20240314 {0:02}{1:02}{2:02} {4}");
        row("240314 {0:02}{1:02}{2:02}.000 {4} 7.5");
        row("2024-03-14 {3} {4}");
        row("{0}:{1:02}:{2:02},14.03.2024,{4}", "time,date,offset\n");
        row("24 03 14 {0} {1:02} {2:02} {4}");
        row("2024,03,14,{0},{1:02},{2:02},{4}", "YYYY,MM,DD,hh,mm,ss,phase\n");
        row("2305,{5},{4}", "week,sow,clock bias\n");
        row("2024-03-14T{0}:{1:02}:{2:02},{3},ok,{4}", "date,uptime,state,phase\n");
        row("2024-03-14T{0}:{1:02}:{2:02} {4} # checked 2025-01-01");
    }

    void theTimeMayBeSpreadOverColumns()
    {
        QFETCH(QString, header);
        std::string text = header.toStdString();
        std::vector<double> expected;
        for (int i = 0; i < 12; ++i) {
            const int second = 53940 + 20 * i;
            expected.push_back(i == 7 ? missingValue : (i * i % 7) + 0.5);
            if (i != 7)
                text += fmt::format(fmt::runtime(QTest::currentDataTag()), second / 3600, second / 60 % 60, second % 60,
                                    second, expected.back(), second + 4 * 86400) +
                        "\n";
        }
        const ClockRecord record = read(text);
        QCOMPARE(calendar::toIso(record.origin), "2024-03-14 14:59:00");
        QCOMPARE(record.tau0, 20.0);
        QCOMPARE(relativeDistance(samplesOf(record), expected), 0.0);
    }

    void partsOfATimeAreNoReadings()
    {
        QCOMPARE(read("hh,mm,ss,x\n23,59,58,5.5\n23,59,59,2\n0,0,0,7\n0,0,2,4\n").samples.size(), 5U);
        QCOMPARE(read("time x\n2024-03-14 10:00:00 5.5\n2024-03-14 10:00:02 2\n2024-03-14 10:00:04 7\n").tau0, 2.0);
        QCOMPARE(read("time,ms,x\n10:00:00,0,5.5\n10:00:00,500,2\n10:00:01,0,7\n10:00:01,500,4\n").tau0, 0.5);
    }

    void stampsAreCoarseOnlyIfTheirDigitsAre()
    {
        const auto log = [](const char* line) {
            std::string text;
            for (int second = 0; second < 60; ++second)
                text += second % 10 == 5 ? "" : fmt::format(fmt::runtime(line), second, second * second % 7);
            return text;
        };
        QCOMPARE(read(log("{}.000 {}.5\n")).samples.size(), 60U);
        QCOMPARE(read(log("2024-03-14T10:00:{:02}.000Z,{}.5\n")).samples.size(), 60U);
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", log("{} {}.5\n")).notices), "If the skipped ones are lost");
        QCOMPARE(read(log("{} {}.5\n"), {{"tau0", "1"}}).samples.size(), 60U);
    }

    void titlesNotesAndRepeatedHeadersAreNoReadings()
    {
        for (const char* text : {"OCXO\n10 MHz against GPS\n1.5\n2.5\n0.5\n", "1.5\n2.5\n0.5\n3 samples written\n",
                                 "phase\nRun: 7\n1.5\n2.5\n0.5\n", "t,x\n0,1.5\nt,x\n1,2.5\n2,0.5\n"})
            QCOMPARE(samplesOf(read(text)), (std::vector{1.5, 2.5, 0.5}));
    }

    void commentsMayStateTheUnitAndTheInterval()
    {
        for (const char* top :
             {"# phase in ns, gate time 10 s\n", "# Unit: ns\n# Interval: 10 s\n", "Units=ns\nSample rate: 0.1 Hz\n"}) {
            const ClockRecord record = read(top + std::string("1.5\n2.5\n0.5\n4\n"));
            QCOMPARE(record.tau0, 10.0);
            COMPARE_NEAR(record.samples[0], 1.5e-9, 1e-12);
        }
    }

    void aRemarkChangesNothing()
    {
        for (const char* separator : {" ", ",", "\t"}) {
            for (const char* remark : {" 2024-03-14", " 12:30:00 restarted", " # 5 min", " 3 of them moved"}) {
                for (int marked = 0; marked < 5; ++marked) {
                    std::string text;
                    for (int i = 0; i < 5; ++i)
                        text += fmt::format("{}{}{}.5e-9{}\n", 10 * i, separator, i * i % 3, i == marked ? remark : "");
                    const ClockRecord record = read(text);
                    QVERIFY2(record.tau0 == 10 &&
                                 relativeDistance(samplesOf(record), {0.5e-9, 1.5e-9, 1.5e-9, 0.5e-9, 1.5e-9}) == 0,
                             text.c_str());
                }
            }
        }
    }

    void theUnitOfTheStampsIsStatedOrAsked()
    {
        const auto log = [](const char* header, double first, double step) {
            std::string text = header;
            for (int i = 0; i < 8; ++i)
                text += fmt::format("{:.15g},{}.5\n", first + step * i, i * i % 5);
            return text;
        };
        QCOMPARE(read(log("", 2460383.5, 1.0 / 24)).tau0, 3600.0);
        QCOMPARE(read(log("time (s),x\n", 60383, 1)).tau0, 1.0);
        QCOMPARE(read("0 min,1.5 ns\n5 min,2 ns\n10 min,1 ns\n").tau0, 300.0);
        QCOMPARE(calendar::toIso(read(log("", 45365.5, 1.0 / 24)).origin), "2024-03-14 12:00:00");
        QCOMPARE(read(log("elapsedMillis,x\n", 0, 250)).tau0, 0.25);
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", log("", 5, 2)).assumptions), "taken as seconds");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", log("", 60383, 0.01)), "--time-unit mjd or --time-unit s");
        QCOMPARE(read(log("", 60383, 0.01), {{"time-unit", "mjd"}}).tau0, 864.0);
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", log("stamp,accel_z\n", 5000, 10)), "or --time-unit");
        QCOMPARE(read(log("stamp,accel_z\n", 5000, 10), {{"time-unit", "ms"}}).tau0, 0.01);
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", log("sample,phase\n", 1, 1)).notices), "no time stamps");
        QCOMPARE(read("235958,1.5\n235959,2.5\n0,1.5\n1,3.5\n2,1.5\n", {{"time-unit", "hhmmss"}, {"roles", "1=time"}})
                     .samples.size(),
                 5U);
        QCOMPARE(
            read("sec,nanosec,x\n1700000000,0,1.5\n1700000000,500000000,2.5\n1700000001,0,1\n1700000001,500000000,7\n")
                .tau0,
            0.5);
    }

    void headingsSayWhatTheReadingsAre()
    {
        const auto first = [&](const std::string& heading, const Settings& options = {}) {
            const ClockRecord record = read("t," + heading + "\n0,3\n1,4.5\n2,2\n", options);
            return fmt::format("{} {:.6g}", record.type == ClockType::Phase ? "phase" : "frequency", record.samples[0]);
        };
        QCOMPARE(first("skew (us/s)"), "frequency 3e-06");
        QCOMPARE(first("omega_z [rad/s]"), "frequency 3");
        QCOMPARE(first("AccelX (g)"), "frequency 3");
        QCOMPARE(first("TIE [fs]"), "phase 3e-15");
        QCOMPARE(first("rx clock (km)"), "phase 1.00069e-05");
        QCOMPARE(first("phi (mrad)", {{"nominal", "1"}}), "phase 0.000477465");
        const ClockRecord periods = read("t,period_ns\n0,100.000001\n1,99.999998\n2,100\n");
        QCOMPARE(periods.nominal, 1e7);
        COMPARE_NEAR(periods.samples[1], 2e-8, 1e-6);
        COMPARE_NEAR(read("0.020001\n0.019999\n0.02\n", {{"periods", "true"}}).samples[1], 1 / 19999.0, 1e-9);
    }

    void theColumnThatIsAClockIsRead()
    {
        const auto nameIn = [&](const std::string& header, const char* line) {
            std::string text = header;
            for (int i = 0; i < 8; ++i)
                text += fmt::format(fmt::runtime(line), i, i * i % 5, 0.25 * i) + "\n";
            return read(text).name;
        };
        QCOMPARE(nameIn("t,ref,dut\n", "{0},0,{1}.5"), "dut");
        QCOMPARE(nameIn("t,locked for,queue,offset\n", "{0},{2},{1},{1}.5"), "offset");
        QCOMPARE(nameIn("", "{0} {2} {1}.5 {1}.25"), "column 3");
        const ClockRecord cycles = read("t,Set Frequency (MHz),Phase (cyc)\n0,5,1.5\n1,5,2\n2,5,1\n");
        COMPARE_NEAR(cycles.samples[0], 3e-7, 1e-12);
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", "1.5\n1.5\n1.5\n1.5\n1.5\n1.5\n").notices), "are the same");
    }

    void aColumnWithNoReadingsIsNotReplacedByTheTime()
    {
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "time,phase\n0,\n1,\n2,\n"), "at least two");
    }

    void clocksThatTakeTurnsAreToldApart()
    {
        const std::string text = "time,prn,bias (ns)\n0,G01,1\n0,G02,50\n30,G01,2.5\n30,G02,60\n60,G01,4\n60,G02,55\n";
        QCOMPARE_LT(relativeDistance(samplesOf(read(text)), {1e-9, 2.5e-9, 4e-9}), 1e-15);
        QCOMPARE_LT(relativeDistance(samplesOf(read(text, {{"column", "G02"}})), {50e-9, 60e-9, 55e-9}), 1e-15);
    }

    void readingsMayComeInOneLine() { QCOMPARE(samplesOf(read("1.5;2;3;+9.9E+37;1;7;4;2;6\n")).size(), 9U); }

private:
    [[nodiscard]] ClockRecord read(const std::string& text, const Settings& options = {}) const
    {
        return std::get<ClockRecord>(*pipeline::load({m_scratch.write("c.txt", text), options}, {Kind::Clock}).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(AsClockTest)

} // namespace spectau::test

#include "as_clock_test.moc"
