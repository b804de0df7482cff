#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class ClockTest : public QObject {
    Q_OBJECT

private slots:
    void logsGiveTheSameRecord_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        row("seconds", "0 1e-9\n10 2e-9\n30 4e-9\n40 5e-9\n");
        row("MJD, remarks, D exponents", "% log\n60000.000000\t+1.0E-009\r\n60000.0001157\t2D-9\r\n60000.0003472\t4e-9 "
                                         "ok\r\n60000.0004630\t5e-9\r\n");
        row("ISO times, unit in the heading", "time,phase "
                                              "(ns)\n2024-02-28T23:59:50Z,1\n2024-02-29T01:00:00+01:00,2\n2024-02-"
                                              "29T00:00:20Z,4\n2024-02-29T00:00:30Z,5\n");
        row("date and time apart",
            "2024-01-01 00:00:00 1e-9\n2024-01-01 00:00:10 2e-9\n2024-01-01 00:00:30 4e-9\n2024-01-01 00:00:40 5e-9\n");
        row("title, decimal commas, NaN",
            "10 MHz against the maser\n0;1,0e-9\n\n10;2,0e-9\n20;NaN\n# pause\n30;4,0e-9\n40;5,0e-9\n50;9,91E37\n");
        row("flags", "# t\tx\tflag\n0\t1e-9\t1\n10\t2e-9\t1\n20\t7\t0\n30\t4e-9\t1\n40\t5e-9\t2\n");
        row("Stable32", "Type: Phase\nPoints: 5\nTau: 1.0e+01\n# Header End\n1e-9\n2e-9\n0.0\n4e-9\n5e-9\n");
    }

    void logsGiveTheSameRecord()
    {
        QFETCH(QByteArray, text);
        const ClockRecord record = read(text.toStdString());
        QCOMPARE(record.tau0, 10.0);
        QCOMPARE_LT(relativeDistance(samplesOf(record), {1e-9, 2e-9, missingValue, 4e-9, 5e-9}), 1e-15);
    }

    void hertzKeepDigitsThatADoubleWouldLose()
    {
        const ClockRecord record =
            read("10000000.000000000123\n+9.999999999999999544E+006\n", {{"type", "frequency"}, {"nominal", "10 MHz"}});
        COMPARE_NEAR(record.samples[0], 1.23e-17, 1e-12);
        COMPARE_NEAR(record.samples[1], -4.56e-17, 1e-6);
    }

    void unitsAndColumnsFollowTheOptions()
    {
        QCOMPARE(read("1\n3\n", {{"unit", "cycles"}, {"nominal", "4"}}).samples[1], 0.75);
        QCOMPARE(read("t,a,b\n0,1,5\n1,2,6\n", {{"column", "B"}}).samples[1], 6.0);
        QCOMPARE(read("1,5e-3\n1,25e-3\n2,5e-3\n").samples[1], 1.25e-3);
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "t,a,b\n0,1,5\n1,2,6\n", {{"column", "z"}}),
                        "--column can be t, a, b");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "1\n2\n", {{"unit", "rad"}}),
                        "2: phase in cycles or radians needs --nominal");
    }

    void stampsThatCountSamplesMakeNoGaps()
    {
        const ClockRecord record = read("1 0.5\n2 0.25\n3 0.5\n4 0.75\n", {{"tau0", "0.1"}});
        QCOMPARE(record.samples.size(), 4U);
        QCOMPARE(record.tau0, 0.1);
    }

    void unevenStampsUnderAStatedIntervalAreConsecutive()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("c.txt", "# Type: Freq\n# Tau: 2.5\n0 1\n1.3 2\n2.6 3\n9.1 4\n10.4 5\n");
        QCOMPARE(std::get<ClockRecord>(*loaded.data).samples.size(), 5U);
        VERIFY_CONTAINS(textOf(loaded.notices), "taken as consecutive");
    }

    void guessesAreSaid()
    {
        const pipeline::Loaded loaded = m_scratch.load("c.txt", "5000000.12\n5000000.13\n5000000.11\n");
        VERIFY_CONTAINS(textOf(loaded.notices), "taken as frequency in hertz, since they sit near 5 MHz");
        VERIFY_CONTAINS(textOf(loaded.notices), "--tau0");
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", "# Fractional frequency\n# Run 7\n892\n809\n").notices),
                        "speak of frequency");
        VERIFY_CONTAINS(textOf(m_scratch.load("c.txt", "892\n809\n").assumptions), "taken as phase");
    }

    void hertzAreKnownByTheirLevel()
    {
        const std::string hertz = "10000000.000000125\n9999999.99999975\n10000000.0000005\n";
        for (const Settings& options : {Settings(), {{"type", "frequency"}}, {{"nominal", "10MHz"}}}) {
            const ClockRecord record = read(hertz, options);
            QVERIFY(record.type == ClockType::Frequency && record.nominal == 1e7);
            QCOMPARE_LT(relativeDistance(samplesOf(record), {1.25e-14, -2.5e-14, 5e-14}), 1e-8);
        }
        QCOMPARE(read(hertz, {{"type", "frequency"}, {"nominal", "1"}}).samples[0], 9999999.000000125);
        QVERIFY(read("# Fractional frequency\n892\n809\n").type == ClockType::Frequency);
        QVERIFY(read(hertz, {{"type", "phase"}}).type == ClockType::Phase);
        QVERIFY(read("# Type: Phase\n# Tau: 1\n" + hertz).type == ClockType::Phase);
        QVERIFY(read("276.845\n276.851\n276.848\n").type == ClockType::Phase);
    }

    void columnsThatAreReadTogetherAreAsIfReadAlone()
    {
        const std::string text = "t a b c\n0 1 10000000.000000125 7\n1 nan 10000000.00000025 8 # remark\n3 3 "
                                 "10000000.0000005 9\n4 2 10000000.000001 5\n";
        const std::vector<ClockRecord> clocks = read(text, {{"kind", "clock"}, {"column", "c,b,a"}}).clocks();
        QCOMPARE(clocks.size(), 3U);
        for (const ClockRecord& clock : clocks) {
            const ClockRecord alone = read(text, {{"kind", "clock"}, {"column", clock.name}});
            QCOMPARE(clock.samples.size(), 5U);
            QCOMPARE(relativeDistance(samplesOf(clock), samplesOf(alone)), 0.0);
        }
    }

    void faultsNameTheirPlace()
    {
        const Settings asClock{{"kind", "clock"}};
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "1e-9\n2e-9\noverflow\n3e-9\n", asClock),
                        "line 3: 'overflow' is not a number");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "t,x\nO,1.5\n1,2.5\n2,3.5\n"), "line 2: 'O' is not a time stamp");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "0 1.5\n1 2.5\n2 3.5\n3", asClock),
                        "line 4: '3' has too few columns");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "0 1.5\n1 2.5\n2 3.5\n1e12 4.5\n"), "look for a wrong stamp");
        VERIFY_CONTAINS(m_scratch.refusal("c.dat", "# Type: Phase\n# Points: 9\n1\n2\n"),
                        "declares 9 points, and it has 2");
    }

private:
    [[nodiscard]] ClockRecord read(const std::string& text, const Settings& options = {}) const
    {
        return std::get<ClockRecord>(*m_scratch.load("c.txt", text, options).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(ClockTest)

} // namespace spectau::test

#include "clock_test.moc"
