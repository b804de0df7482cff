#include "base/calendar.h"
#include "io/text/text_file.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {

/// Files as people save them give what the clean file gives.
class SpellingsTest : public QObject {
    Q_OBJECT

    using Texts = std::vector<std::string>;

private slots:
    void everyProposedEncodingOpens()
    {
        const std::map<std::string, std::pair<std::string, std::string>> letters{
            {"windows-1252", {"\x80", "€"}}, {"windows-1250", {"\xA3", "Ł"}}, {"windows-1251", {"\xC6", "Ж"}},
            {"windows-1254", {"\xF0", "ğ"}}, {"macintosh", {"\x8E", "é"}},    {"gb18030", {"\xBB\xF9", "基"}},
            {"cp932", {"\x82\xA0", "あ"}}};
        for (const auto& [encoding, letter] : letters)
            QCOMPARE(table("id,a,b\n" + letter.first + ",1,2\nx,3,4\n", {{"encoding", encoding}}).ids[0],
                     letter.second);
        for (const char* encoding : {"cp932", "no-such"})
            VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a\n\x82,1\n", {{"encoding", encoding}}), "--encoding");
    }

    void utf8IsNotCopied()
    {
        std::string text = "\uFEFF";
        for (int i = 0; i < 5000; ++i)
            text += fmt::format("gène {} µ 基因\n", i);
        const system::Bytes bytes = system::ownedBytes(text);
        const auto decoded = io::TextFile::decode(bytes);
        QVERIFY(decoded && decoded->view().data() == bytes.view.data() + 3);
    }

    void accentsAreComposedAnywhereInALongText()
    {
        const auto decoded =
            io::TextFile::decode(system::ownedBytes(QString("e\u0301,1\u202F000\n").repeated(3000).toStdString()));
        QVERIFY(decoded && decoded->view() == QString("\u00E9,1\u00A0000\n").repeated(3000).toStdString());
    }

    void rawNumbersAreNoWideText()
    {
        std::string bytes;
        for (int i = 0; i < 3000; ++i) {
            const int value = i == 100 ? '\n' : 40 + i;
            bytes += {char(value % 256), char(value / 256)};
        }
        QVERIFY(!io::TextFile::decode(system::ownedBytes(bytes)));
    }

    void namesThatLookAlikeAreOne()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("g.csv", "source,target\nNe\u0301 A,b\nN\u00E9\u00A0A,\u200Bb\n\"two\nlines\",B\n");
        QCOMPARE(std::get<Graph>(*loaded.data).ids().toVector(), (Texts{"N\u00E9 A", "b", "two\nlines", "B"}));
        VERIFY_CONTAINS(textOf(loaded.notices), "differ only in case, such as 'b' and 'B'");
    }

    void aQuotedLineBreakMayStraddleChunks()
    {
        std::string text = "source,target\n";
        for (int i = 0; i < 60'000; ++i)
            text += fmt::format("\"a\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nb\",v{}\n", i % 7);
        QCOMPARE(std::get<Graph>(*m_scratch.load("g.csv", text).data).edgeCount(), 60'000U);
    }

    void groupedDigitsAreRead()
    {
        for (const char* rows :
             {"x;1,234.5;12,000,000\ny;7;2,500\n", "x;1.234,5;12.000.000\ny;7;2.500\n",
              "x;1 234,5;12\u00A0000\u00A0000\ny;7;2\u202F500\n", "x;1'234.5;12'000'000\ny;7;2’500\n"})
            QCOMPARE(table(std::string("id;a;b\n") + rows + rows).values.row(1), (std::vector<double>{7, 2500}));
        QCOMPARE(table("id;a;b\nx;1.234,5;2\ny;1.234,5;3\n").values.row(0)[0], 1234.5);
    }

    void countsThatMayBeFractionsAreAskedAbout()
    {
        const std::string text = "id\ta\tb\nw\t12\t1.487\nx\t2.100\t30\ny\t679\t5\nz\t11.020\t7\n";
        VERIFY_CONTAINS(m_scratch.refusal("t.tsv", text), "line 3: '2.100' may be a fraction, or a count");
        QCOMPARE(table(text, {{"decimal", "point"}}).values.row(0)[1], 1.487);
        QCOMPARE(table(text, {{"decimal", "comma"}}).values.row(0)[1], 1487.0);
        QCOMPARE(table(text + "v\t0.125\t1\n").values.row(0)[1], 1.487);
        VERIFY_CONTAINS(m_scratch.refusal("t.tsv", text + "v\t0.125\t1\n", {{"decimal", "comma"}}), "not a number");
    }

    void totalsAndUnitsAreNoRows()
    {
        const std::string rows = "x,1,10\ny,2,20\nz,4,30\n";
        for (const std::string& text : {rows + "Total,7,60\n", rows + "mean,2.33,20\n", ",-,-\n" + rows})
            QCOMPARE(table("id,a,b\n" + text).ids.toVector(), (Texts{"x", "y", "z"}));
        QCOMPARE(table("id,a,b\n" + rows + "SUM,7,61\n").rows(), 4U);
    }

    void columnsMayComeInAnyOrder()
    {
        QCOMPARE(table("s2,s1,Length,Strand,End,Start,Chr,Geneid\n1,2,10,+,19,10,X,g\n3,4,20,-,49,30,X,h\n")
                     .names.toVector(),
                 (Texts{"s2", "s1"}));
        std::string text = "a,b,ensgene\n";
        for (int i = 0; i < 12; ++i)
            text += fmt::format("0.{},2.5,E{}\n", i * i, i);
        QCOMPARE(table(text).ids[11], "E11");
    }

    void aClockLogMayWriteItsTimeInAnyWay_data()
    {
        QTest::addColumn<QString>("header");
        for (const char* line : {"2024-03-14T15:0{}:00Z,{}", "14/03/2024 15:0{}:00,{}", "3/14/24 3:0{} PM,{}",
                                 "14.3.2024;15:0{}:00,0;{}", "14 Mar 2024 15:0{}:00 {}", "14-Mar-2024 15:0{}:00\t{}",
                                 "\"March 14, 2024 15:0{}\",{}", "2024/3/14 16:0{}:00 +01:00,{}",
                                 "14. März 2024 15:0{}:00;{}", "14-Mrz-24 15:0{}:00;{}", "14 mars 2024 15:0{}:00,{}"})
            QTest::newRow(line) << "";
        QTest::newRow("{1},2024-03-14 15:0{0}:00") << "offset,time\n";
        QTest::newRow("\"3/14/2024\",\"3:0{0}:00 PM\",\"{1}\"") << "date,time,offset\n";
        QTest::newRow("3/14/2024_15:0{0}:00,{1}") << "";
        QTest::newRow("{1},1710428{2}") << "offset,time\n";
        QTest::newRow("1710428{2},{1}") << "time,offset\ns,s\n";
        QTest::newRow("1710428{2}000,{1}") << "timestamp,offset\n";
        QTest::newRow("20240314150{0}00,{1}") << "time,offset\n";
        QTest::newRow("14.03.2024;15:0{0}:00;21;{1}") << "Datum;Uhrzeit;Temperatur;Phase\n";
    }

    void aClockLogMayWriteItsTimeInAnyWay()
    {
        QFETCH(QString, header);
        std::string text = header.toStdString();
        for (const auto& [minute, value] : {std::pair(0, 5), {1, -2}, {2, 7}, {4, 1}, {5, 3}})
            text += fmt::format(fmt::runtime(QTest::currentDataTag()), minute, fmt::format("{}e-9", value),
                                400 + 60 * minute) +
                    "\n";
        const auto record = std::get<ClockRecord>(*m_scratch.load("log.csv", text).data);
        QCOMPARE(calendar::toIso(record.origin), "2024-03-14 15:00:00");
        QCOMPARE(record.tau0, 60.0);
        QCOMPARE(relativeDistance(samplesOf(record), {5e-9, -2e-9, 7e-9, missingValue, 1e-9, 3e-9}), 0.0);
    }

    void aLogDoesNotJumpWithSummerTime_data()
    {
        QTest::addColumn<QString>("before"); // The last minute of one time, and the first of the other.
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("start");
        const auto row = [](const char* before, const char* after, const char* start) {
            QTest::newRow(before) << before << after << start;
        };
        row("2024-03-31 01:59:{} CET", "2024-03-31 03:00:{} CEST", "2024-03-31 00:59:30 UTC");
        row("27.10.2024 02:59:{} MESZ", "27.10.2024 02:00:{} MEZ", "2024-10-27 00:59:30 UTC");
        row("10 Mar 2024 1:59:{} AM EST", "10 Mar 2024 3:00:{} AM EDT", "2024-03-10 06:59:30 UTC");
        row("2024-03-31 00:59:{} GMT", "2024-03-31 02:00:{} BST", "2024-03-31 00:59:30 UTC");
        row("2024-04-07 02:59:{} AEDT", "2024-04-07 02:00:{} AEST", "2024-04-06 15:59:30 UTC");
        row("2024-03-31 01:59:{} GMT+1", "2024-03-31 03:00:{} CEST+02:00", "2024-03-31 00:59:30 UTC");
        row("Sun Mar 31 01:59:{} CET 2024", "Sun Mar 31 03:00:{} CEST 2024", "2024-03-31 00:59:30 UTC");
        row("Sun 31 Mar 2024 01:59:{} AM CET", "Sun 31 Mar 2024 03:00:{} AM CEST", "2024-03-31 00:59:30 UTC");
        // Chicago and Havana both use these.
        row("2024-03-10 01:59:{} CST", "2024-03-10 03:00:{} CDT", "2024-03-10 01:59:30 CST");
    }

    void aLogDoesNotJumpWithSummerTime()
    {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, start);
        for (const char* separator : {",", " "}) {
            std::string text;
            for (int step = 3; step < 9; ++step)
                text +=
                    fmt::format(fmt::runtime((step < 6 ? before : after).toStdString()), fmt::format("{}0", step % 6)) +
                    fmt::format("{}{}e-9\n", separator, step);
            const auto record = std::get<ClockRecord>(*m_scratch.load("log.txt", text).data);
            QCOMPARE(std::pair(record.tau0, record.samples.size()), std::pair(10.0, std::size_t{6}));
            QCOMPARE(calendar::toIso(record.origin) + " " + (record.timescale.empty() ? "UTC" : record.timescale),
                     start.toStdString());
        }
    }

    void summerTimeMayBeginFarIntoALog()
    {
        std::string text;
        const double change = calendar::fromDate(2024, 3, 31).value_or(0) + 3600;
        for (int second = -60'000; second < 20'000; ++second)
            text += calendar::toIso(change + second + (second < 0 ? 3600 : 7200)) + (second < 0 ? " CET" : " CEST") +
                    ",1e-9\n";
        const auto record = std::get<ClockRecord>(*m_scratch.load("log.csv", text).data);
        QCOMPARE(std::pair(record.origin, record.samples.size()), std::pair(change - 60'000, std::size_t{80'000}));
    }

    void anAmbiguousZoneIsNotGuessed()
    {
        const std::string text = "2024-03-01 12:00:00 IST,1e-9\n2024-03-01 12:00:01 IST,2e-9\n";
        VERIFY_CONTAINS(textOf(m_scratch.load("log.csv", text).notices), "Several time zones are called IST");
        VERIFY_CONTAINS(m_scratch.refusal("log.csv", text + "2024-03-01 10:00:02 UTC,3e-9\n"),
                        "line 3: the time stamps are in IST");
    }

    void aMonthIsKnownByAnyStartThatIsItsAlone()
    {
        for (const auto& [name, month] : {std::pair("Okt", 10), {"Şub", 2}, {"déc.", 12}, {"juil", 7}, {"ENE", 1}})
            QCOMPARE(calendar::fromText(fmt::format("3 {} 2024", name)), calendar::fromDate(2024, month, 3));
        QVERIFY(!calendar::fromText("3 jui 2024"));
    }

    void timesOfDayPassMidnight_data()
    {
        QTest::addColumn<QString>("header");
        for (const char* line : {"{0},{2}", "{0}.250 {2}", "{0},5;{2}", "{1} {2}", "{1},{2}", "{3},{0},{2}"})
            QTest::newRow(line) << "";
        QTest::newRow("{2},{0}") << "offset,time\n";
        QTest::newRow("{0}\t{2}") << "12:00:00 Start of the log\nTime\tPhase\n";
    }

    void timesOfDayPassMidnight()
    {
        QFETCH(QString, header);
        std::string text = header.toStdString();
        for (const auto& [step, value] : {std::pair(0, 5), {1, -2}, {2, 7}, {4, 1}, {5, 3}}) {
            const int second = (40 + 10 * step) % 60;
            const bool isNext = step >= 2;
            text += fmt::format(fmt::runtime(QTest::currentDataTag()),
                                fmt::format("{}:{:02}", isNext ? "00:00" : "23:59", second),
                                fmt::format("{}:{:02} {}", isNext ? "12:00" : "11:59", second, isNext ? "AM" : "PM"),
                                fmt::format("{}e-9", value), isNext ? 5 : 4) +
                    "\n";
        }
        const pipeline::Loaded loaded = m_scratch.load("log.csv", text);
        const auto& record = std::get<ClockRecord>(*loaded.data);
        QCOMPARE(record.tau0, 10.0);
        QCOMPARE(relativeDistance(samplesOf(record), {5e-9, -2e-9, 7e-9, missingValue, 1e-9, 3e-9}), 0.0);
        VERIFY_CONTAINS(textOf(loaded.assumptions), "pass midnight");
    }

    void anElapsedTimeDoesNotWrap()
    {
        const std::string text = "0:00:00,5e-9\n50:00:00,2e-9\n100:00:00,7e-9\n";
        QCOMPARE(std::get<ClockRecord>(*m_scratch.load("log.csv", text).data).tau0, 180000.0);
        VERIFY_CONTAINS(m_scratch.refusal("log.csv", text + "0:00:00,1e-9\n"), "line 4: the time stamp goes back");
    }

    void datesThatCanBeReadBothWaysAreAskedAbout()
    {
        const std::string text = "01/02/2024,5e-9\n01/03/2024,2e-9\n01/04/2024,7e-9\n";
        VERIFY_CONTAINS(m_scratch.refusal("log.csv", text), "line 1: dates such as '01/02/2024' may have the day or");
        QCOMPARE(std::get<ClockRecord>(*m_scratch.load("log.csv", text, {{"dates", "month-first"}}).data).tau0,
                 86400.0);
        QCOMPARE(std::get<ClockRecord>(*m_scratch.load("log.csv", text + "01/13/2024,1e-9\n").data).samples.size(),
                 12U);
    }

    void unitsCountInAnyCaseAndOnTheirOwnLine()
    {
        for (const char* header : {"TIME,PHASE (NS)\n", "time,phase\ns,ns\n", "time,phase\n[s],[nanoseconds]\n"}) {
            const pipeline::Loaded loaded = m_scratch.load("log.csv", header + std::string("0,5\n1,2\n2,7\n"));
            COMPARE_NEAR(std::get<ClockRecord>(*loaded.data).samples[2], 7e-9, 1e-15);
        }
    }

    void headingsGiveTheUnitsOfTimeAndOfFrequency()
    {
        const auto read = [&](const std::string& text, Settings options = {}) {
            options["kind"] = "clock";
            return std::get<ClockRecord>(*m_scratch.load("log.csv", text, options).data);
        };
        const std::string rows = "0,5.5\n5,2\n10,7\n15,1\n";
        for (const char* header : {"Time (min),x\n", "Minutes,x\n", "Zeit,x\nmin,ns\n"})
            QCOMPARE(read(header + rows).tau0, 300.0);
        QCOMPARE(read("MJD (d),x\n60000,5.5\n60001,2\n60002,7\n").stamps, ClockRecord::Stamps::Dates);
        const ClockRecord indexed = read(",Time (s),Phase\n0,0,5.5\n1,10,2\n2,20,7\n3,30,1\n");
        QCOMPARE(std::pair(indexed.tau0, indexed.samples[0]), std::pair(10.0, 5.5));
        QCOMPARE(read("t,Offset (ppb)\n" + rows).type, ClockType::Frequency);
        COMPARE_NEAR(read("t,Offset (ppb)\n" + rows).samples[0], 5.5e-9, 1e-15);
        QCOMPARE(read("t,f (MHz)\n" + rows, {{"nominal", "5MHz"}}).samples[0], 0.1);
        COMPARE_NEAR(read("t,Phase (deg)\n" + rows, {{"nominal", "10"}}).samples[1], 2.0 / 3600, 1e-15);
        QCOMPARE(kindOf(*m_scratch.load("log.csv", "5,772\n4,989\n3,366\n4,858\n4,616\n5,001\n").data), Kind::Clock);
    }

    void whatIsLeftOutOrGuessedIsSaid()
    {
        QCOMPARE(table("Nr;Gen;A;B\n1;x;1;2\n2;y;3;4\n3;z;5;6\n").ids.toVector(), (Texts{"x", "y", "z"}));
        QCOMPARE(table("Date:,14.03.2024,,\nGene,a,b,c\nx,1,2,3\ny,4,5,6\n").rows(), 2U);
        VERIFY_CONTAINS(textOf(m_scratch.load("t.csv", "id,a,b,Total\nx,1,2,3\ny,4,5,9\n").notices),
                        "'Total', is read as data");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b\nw,<0.01,1\nx,<0.01,4.5\ny,2.5,2\nz,<0.01,1\n"), "'<0.01'");
        VERIFY_CONTAINS(m_scratch.refusal("g.csv", "Source,Target,Weight\nA,B,\"1,500\"\nB,C,\"2,500\"\nC,A,900\n"),
                        "--decimal");
        VERIFY_CONTAINS(m_scratch.refusal("g.txt", "New York Boston\nBoston Rome\nRome New York\n"),
                        "A name with a space in it needs quotes");
        const std::string turkish = "gen,a,b\n\xDDL6,1,2\nx,3,4\n";
        VERIFY_CONTAINS(textOf(m_scratch.load("t.csv", turkish).assumptions), "--encoding");
        QCOMPARE(table(turkish, {{"encoding", "windows-1254"}}).ids[0], "İL6");
    }

    void faultsAreNamedAndNotSkipped()
    {
        VERIFY_CONTAINS(m_scratch.refusal("log.csv", "time,phase\n2024-03-14,about 5\n2024-03-15,2\n2024-03-16,7\n"
                                                     "2024-03-17,1\n2024-03-18,3\n2024-03-19,2\n"),
                        "line 2: 'about 5' is not a number");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", std::string("id,a\nx,1\ny,") + '\0' + "2\n"),
                        "line 3: it holds a zero byte");
    }

private:
    [[nodiscard]] Table table(const std::string& text, Settings options = {}) const
    {
        options["kind"] = "table";
        return std::get<Table>(*m_scratch.load("t.csv", text, options).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(SpellingsTest)

} // namespace spectau::test

#include "spellings_test.moc"
