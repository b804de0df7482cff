#include "io/clock/clock_numbers.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

#include <numeric>

namespace spectau::test {
namespace {

constexpr double gap = missingValue;

const std::string rinexHeader =
    "     3.04                 C                    M                 RINEX VERSION / TYPE\n"
    "   GAL                                                           TIME SYSTEM ID\n"
    "                                                                 END OF HEADER\n";

std::string cggttsOf(const std::vector<std::array<const char*, 3>>& tracks)
{
    std::string text = "CGGTTS     GENERIC DATA FORMAT VERSION = 2E\nCKSUM = 00\n\n"
                       "SAT CL  MJD  STTIME TRKL ELV AZTH   REFSV      SRSV     REFSYS    SRSYS FRC CK\n"
                       "             hhmmss  s  .1dg .1dg    .1ns     .1ps/s     .1ns    .1ps/s\n";
    for (const auto& [time, value, signal] : tracks) {
        const std::string line =
            fmt::format("G01 FF 60000 {}  780 450 1000    +1000000    +10 {:>11}    +10 {} ", time, value, signal);
        text += fmt::format("{}{:02X}\n", line, std::accumulate(line.begin(), line.end(), 0) % 256);
    }
    return text;
}

} // namespace

class InstrumentsTest : public QObject {
    Q_OBJECT

private slots:
    void eachFormatGivesTheSameRecord_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<double>("tau0");
        const auto row = [](const char* format, double tau0, const std::string& text) {
            QTest::newRow(format) << QByteArray::fromStdString(text) << tau0;
        };
        row("timelab", 0.1,
            ";\nSTR 0x05000001 \"Trace\" A\nDBL 0x32200041 \"Sample Interval\" 0.1\nDBL 0x2D000000 \"Scale Factor\" "
            "0.5\n\n"
            "TIC 5 1\n 2E-9\n 4E-9\n nan\n 8E-9\n 10E-9\n\nOTH 2\n 7\n 7\n");
        row("ticc", 1,
            "# TICC\n9999998.000000001000 chA\n9999998.3 chB\n9999999.000000002000 chA\n9999999.3 chB\n"
            "10000001.000000004000 chA\n10000002.000000005000 chA\n");
        row("rinex", 30,
            rinexHeader + "AR ABCD00XYZ 2020 02 29 23 59  0.000000  4    0.1E-08  0.1E-10\n   0.1E-10 0.1E-10\n"
                          "AS G01       2020 02 29 23 59  0.000000  1    0.7E-03\n"
                          "AR ABCD00XYZ 2020 02 29 23 59 30.000000  1    0.2D-08\n"
                          "AR ABCD00XYZ 2020 03 01 00 00 30.000000  1    0.4E-08\n"
                          "AR ABCD00XYZ 2020 03 01 00 01  0.000000  1    0.5E-08\n");
        row("cggtts", 960,
            cggttsOf({{"001000", "+5", "L1C"},
                      {"001000", "+15", "L1C"},
                      {"001000", "+900", "L2P"},
                      {"002600", "+20", "L1C"},
                      {"002600", "+9999999999", "L1C"},
                      {"005800", "+40", "L1C"},
                      {"011400", "+50", "L1C"}}));
        row("linuxptp", 1,
            "Jan 1 host ptp4l[77]: [9.001] port 1: LISTENING to UNCALIBRATED\nJan 1 host ptp4l[77]: [10.001] master "
            "offset 900 s1 freq +1\n"
            "Jan 1 host ptp4l[77]: [11.001] master offset 1 s2 freq +1\nptp4l[12.002]: master offset 2 s2 freq +1\n"
            "ptp4l[14.001]: master offset 4 s3 freq +1\nptp4l[15.001]: "
            "master offset 5 s2 freq +1\n");
        row("loopstats", 16,
            "60000 86376.100 0.000000001 1.5 0.000000100 0.001 4\n60000 86392.100 0.000000002 1.5 0.000000100 0.001 4\n"
            "60001 24.100 0.000000004 1.5 0.000000100 0.001 4\n60001 40.100 0.000000005 1.5 0.000000100 0.001 4\n");
        row("peerstats", 64,
            "60000 10.5 192.0.2.1 961a 0.000000001 0.1 0.1 0.1\n60000 30.5 192.0.2.9 941a 0.000700000 0.1 0.1 0.1\n"
            "60000 74.5 192.0.2.1 961a 0.000000002 0.1 0.1 0.1\n60000 202.5 192.0.2.1 961a 0.000000004 0.1 0.1 0.1\n"
            "60000 266.5 192.0.2.1 961a 0.000000005 0.1 0.1 0.1\n");
        std::string orbits = "#dP2024  3 14  0  0  0.00000000       5 ORBIT IGS20 FIT TEST\n## 2305\n%c M  cc GAL\n";
        for (const auto& [minute, bias] :
             {std::pair(0, 0.001), {5, 0.002}, {10, 999999.999999}, {15, 0.004}, {20, 0.005}})
            orbits += fmt::format("*  2024  3 14  0 {:2}  0.00000000\nPE01{:14.6f}{:14.6f}{:14.6f}{:14.6f}\n", minute,
                                  -11044.8, -10475.6, 21929.4, bias);
        row("sp3", 300, orbits + "EOF\n");
        const std::string banner =
            "=========\n   Date (UTC) Time     IP Address   St   Freq ppm   Skew ppm     Offset L Co\n=========\n";
        row("chrony", 2,
            banner +
                "2024-05-01 09:59:50 0.0.0.0 0 -3.1 0.2 0.000e+00 ? 0\n2024-05-01 10:00:00 PPS 1 -3.1 0.2 1e-09 N 1\n"
                "2024-05-01 10:00:02 PPS 1 -3.1 0.2 2e-09 N 1\n" +
                banner +
                "2024-05-01 10:00:06 PPS 1 -3.1 0.2 4e-09 N 1\n2024-05-01 10:00:08 PPS 1 -3.1 0.2 5e-09 N 1\n");
    }

    void eachFormatGivesTheSameRecord()
    {
        QFETCH(QByteArray, text);
        QFETCH(double, tau0);
        const pipeline::Loaded loaded = m_scratch.load("log", text.toStdString());
        const auto& record = std::get<ClockRecord>(*loaded.data);
        QCOMPARE(loaded.format, QTest::currentDataTag());
        QCOMPARE(record.tau0, tau0);
        QCOMPARE_LT(relativeDistance(samplesOf(record), {1e-9, 2e-9, gap, 4e-9, 5e-9}), 1e-12);
        QVERIFY(!textOf(loaded.notices).contains("checksum"));
        VERIFY_CONTAINS(m_scratch.refusal("log", text.toStdString(), {{"column", "X9"}}), "no column or clock 'X9'");
    }

    void offsetsOutOfLockAreKeptAfterTheStartUp()
    {
        const std::string lines = "ptp4l[1.0]: master offset 9 s0 freq +1\nptp4l[2.0]: master offset 8 s0 freq +1\n";
        QCOMPARE_LT(relativeDistance(samplesOf(read(lines)), {9e-9, 8e-9}), 1e-12);
        const ClockRecord record =
            read(lines + "ptp4l[3.0]: master offset 1 s2 freq +1\nptp4l[4.0]: master offset 700 s0 freq +1\n");
        QCOMPARE_LT(relativeDistance(samplesOf(record), {1e-9, 700e-9}), 1e-12);
    }

    void aJournalTellsItsProcessesApart()
    {
        const auto line = [](int process, int second, int offset) {
            return fmt::format("Jan 1 10:00:00 box ptp4l[{}]: [{}.5] master offset {} s2 freq +1\n", process, second,
                               offset);
        };
        const std::string together =
            line(7, 1, 1) + line(8, 1, 50) + line(7, 2, 2) + line(7, 2, 2) + line(8, 2, 60) + line(7, 3, 4);
        QCOMPARE_LT(relativeDistance(samplesOf(read(together)), {1e-9, 2e-9, 4e-9}), 1e-12);
        QCOMPARE(read(together, {{"column", "box ptp4l[8]"}}).samples.size(), 2U);
        QCOMPARE(read(line(7, 1, 1) + line(7, 2, 2) + line(9, 3, 4)).samples.size(), 3U);
    }

    void eachOfChronysLogsGivesItsOffsets()
    {
        for (const char* line :
             {"2024-05-01 10:00:0{} 192.0.2.1 N 2 111 111 1111 10 10 1.0 {}e-09 2.2e-03 1e-06 0 0 C0000201 4B D K\n",
              "2024-05-01 10:00:0{} PPS 1.7e-07 {}e-09 1.2e-07 -3e-08 1.7e-07 3e-03 7 1 4 0.00\n",
              "2024-05-01 10:00:0{0}.0 PPS 2 N 1 7e-07 {1}e-09 1e-06\n2024-05-01 10:00:0{0}.0 PPS - N - - 9e-07 "
              "1e-06\n"}) {
            std::string text;
            for (int i = 0; i < 3; ++i)
                text += fmt::format(fmt::runtime(line), i, 1 + i * i);
            QCOMPARE_LT(relativeDistance(samplesOf(read(text)), {1e-9, 2e-9, 5e-9}), 1e-12);
        }
    }

    void aStepOfTheScheduleIsNoStepOfPhase()
    {
        // 1 ns in 960 s, with the daily step of 1,680 s after the third track.
        const ClockRecord record = read(cggttsOf({{"001000", "+0", "L1C"},
                                                  {"002600", "+100", "L1C"},
                                                  {"004200", "+200", "L1C"},
                                                  {"011000", "+375", "L1C"},
                                                  {"012600", "+475", "L1C"}}));
        QCOMPARE_LT(relativeDistance(samplesOf(record), {0, 1e-8, 2e-8, gap, 4e-8, 5e-8}), 1e-12);
    }

    void theReferenceClockIsReadOnlyOnRequest()
    {
        std::string text =
            "     3.00           C                                       RINEX VERSION / TYPE\n"
            "USN7 40451S009                                              ANALYSIS CLK REF\nEND OF HEADER\n";
        for (int i = 0; i < 3; ++i)
            for (const char* name : {"USN7", "ZERO", "PTBB"})
                text += fmt::format("AR {} 2020 01 01 00 0{} 0.0 1 {}E-09\n", name, i, name[0] == 'Z' ? 0 : i * i);
        QCOMPARE(read(text).name, "PTBB");
    }

    void aTiccMayWrapAndATimeLabFileHaveChannels()
    {
        const ClockRecord wrapped = read("98.000000001 chA\n98.0000005 chC (int(B) + (B - A))\n99.000000002 "
                                         "chA\n0.000000004 chA\n1.000000005 chA\n");
        QCOMPARE_LT(relativeDistance(samplesOf(wrapped), {1e-9, 2e-9, 4e-9, 5e-9}), 1e-6);
        QCOMPARE(samplesOf(read("STR 0x1 \"A\" b\nSTR 0x2 \"B\" c\nTIC 3 2\n1 4\n2 6\n3 5\n", {{"column", "2"}})),
                 (std::vector<double>{4, 6, 5}));
    }

    void groupedDigitsAndUnitsLoseNothing()
    {
        const ClockRecord record =
            read("10.000,000,000,000,001 MHz\n9.999,999,999,999,998 MHz\n10,000.000,000,000,003 kHz\n",
                 {{"nominal", "1e7"}});
        QCOMPARE_LT(relativeDistance(samplesOf(record), {1e-16, -2e-16, 3e-16}), 1e-6);
        QCOMPARE_LT(
            relativeDistance(samplesOf(read("0.276,5 us\n0.276,6 us\n999.9 ns\n")), {2.765e-7, 2.766e-7, 9.999e-7}),
            1e-15);
        VERIFY_CONTAINS(m_scratch.refusal("log", "10.000,1 MHz\n10.000,2 MHz\n10.000,3 MHz\n10.0\n"),
                        "line 4: '10.0' is no reading");
    }

    void aCountOfCyclesLosesNothing()
    {
        const Settings options{{"unit", "cycles"}, {"nominal", "1e7"}, {"tau0", "0.1"}};
        const ClockRecord counted =
            read("5000000000000.0000001\n5000001000000.0000003\n5000002000000.0000002\n", options);
        QCOMPARE_LT(relativeDistance(samplesOf(counted), {1e-14, 3e-14, 2e-14}), 1e-9);
        const ClockRecord still =
            read("5000000000000.0000001\n5000000000000.0000003\n5000000000000.0000002\n", options);
        QCOMPARE_LT(relativeDistance(samplesOf(still), {1e-14, 3e-14, 2e-14}), 1e-9);
        QCOMPARE(double(still.offset), 5e5);
    }

    void splitNumbersAddUp()
    {
        for (const char* text :
             {"0", "-12.5", "+1.25E+007", "0.00075", "123456789012345678901234.5", "7e-30", "31415e-4"}) {
            const io::SplitNumber number = io::splitNumber(text);
            QCOMPARE(number.whole, std::trunc(number.whole));
            COMPARE_NEAR(number.whole + number.fraction + 1e-300, std::strtod(text, nullptr) + 1e-300, 1e-15);
        }
    }

    void backwardStampsAreRefusedUnlessSortedOrIgnored()
    {
        const std::string text =
            "# t x\n0 1\n1 5\n2 3\n3 9\n4 2\n5 7\n7 4\n6 8\n8 1\n9 2\n10 6\n11 3\n12 0\n13 5\n14 4\n15 8\n16 1\n";
        VERIFY_CONTAINS(m_scratch.refusal("log", text, {{"kind", "clock"}}), "line 9: the time stamp goes back by 1 s");
        QCOMPARE(read(text, {{"stamps", "sort"}}).samples[6], 8.0);
        QCOMPARE(read(text, {{"stamps", "ignore"}}).samples[6], 4.0);
        VERIFY_CONTAINS(m_scratch.refusal("log", "50 1e-9\n40 3e-9\n30 2e-9\n20 7e-9\n10 4e-9\n0 5e-9\n"),
                        "line 2: the time stamp goes back");
    }

    void aHalfWrittenLineIsLeftOutOrPointedOut()
    {
        std::string text;
        for (int i = 0; i < 30; ++i)
            text += fmt::format("{}.500000e-09\n", 1 + i % 7);
        QCOMPARE(read(text + "3.5", {{"growing", "true"}}).samples.size(), 30U);
        VERIFY_CONTAINS(textOf(m_scratch.load("log", text + "3.5").notices), "--growing leaves it out");
    }

    void damagedFilesNameThePlace()
    {
        VERIFY_CONTAINS(m_scratch.refusal("log", rinexHeader + "AS G01 2020 02 30 00 00 0.0 1 0.1E-08\n"), "line 4: ");
        VERIFY_CONTAINS(m_scratch.refusal("log", rinexHeader + "AS G01 2020 02 03 00\n"), "line 4: ");
        VERIFY_CONTAINS(m_scratch.refusal("log", "STR 0x1 \"A\" b\nSTR 0x2 \"B\" c\nTIC 4 1\n1\n2\n3\n"),
                        "declares 4 phases, and has 3");
        VERIFY_CONTAINS(m_scratch.refusal("log", "ptp4l[1.0]: rms 5 max 9 freq +1 +/- 2\n"), "no single offsets");
        std::string tracks = cggttsOf({{"001000", "+51", "L1C"}, {"002600", "+20", "L1C"}});
        VERIFY_CONTAINS(
            m_scratch.refusal("log", std::string(tracks).replace(tracks.find(" CL "), 4, " CK ") + "G01 FF 60000\n"),
            "has 3 of its 12 fields");
        tracks.replace(tracks.find("+51"), 3, "+52");
        VERIFY_CONTAINS(textOf(m_scratch.load("log", tracks).notices), "1 track has a wrong checksum, first on line 6");
    }

private:
    [[nodiscard]] ClockRecord read(std::string_view text, Settings options = {}) const
    {
        options["kind"] = "clock";
        return std::get<ClockRecord>(*m_scratch.load("log.txt", text, options).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(InstrumentsTest)

} // namespace spectau::test

#include "instruments_test.moc"
