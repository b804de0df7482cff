#include "io/growing_file.h"
#include "io/reader.h"
#include "support/clocks.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/format.h>

#include <fstream>

namespace spectau::test {

class GrowingTest : public QObject {
    Q_OBJECT

private slots:
    void aSpoiltLineIsAGap()
    {
        const Scratch scratch;
        for (const bool hasStamps : {false, true}) {
            std::string text;
            for (int i = 0; i < 400; ++i)
                text += i == 250 ? "ERR 213\n" : fmt::format("{} 1.{}e-9\n", hasStamps ? std::to_string(i) : "", i * i);
            const auto record =
                std::get<ClockRecord>(*pipeline::load({scratch.write("log.txt", text), {{"growing", "true"}}}).data);
            QCOMPARE(record.samples.size(), 400U);
            QVERIFY(std::isnan(record.samples[250]) && !std::isnan(record.samples[251]));
        }
    }

    void anUpdateReadsWhatIsNewAndGivesWhatAFreshReadingDoes_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("line"); // Of its number, and of a reading of three digits.
        QTest::newRow("columns") << "time phase (ns)\n"
                                 << "%1 %2\r\n";
        QTest::newRow("TICC") << "# TAPR TICC\n"
                              << "%1.000000000%2 chA\n";
        QTest::newRow("linuxptp") << ""
                                  << "ptp4l[%1.000]: master offset %2 s2 freq +1 path delay 8\n";
        QTest::newRow("counter") << ""
                                 << "10.000,000,%2,%1 MHz\n";
        QTest::newRow("loopstats") << ""
                                   << "60000 %1.000 0.000000%2 1.5 0.000001 0.001 4\n";
    }

    void anUpdateReadsWhatIsNewAndGivesWhatAFreshReadingDoes()
    {
        QFETCH(const QString, header);
        QFETCH(const QString, line);
        std::string text = header.toStdString();
        for (int i = 0; i < 9000; ++i)
            text += line.arg(1000 + i).arg(100 + i * i % 797).toStdString();
        const Scratch scratch;
        const pipeline::Source source{scratch.path("log.txt"), {{"growing", "true"}}};
        io::GrowingFile file(source.path);
        std::size_t written = 0;
        // The pieces end anywhere within a line.
        for (const std::size_t end :
             {300UL, 2001UL, 9002UL, 9053UL, text.size() - 1003, text.size() - 501, text.size()}) {
            std::ofstream(source.path, std::ios::app) << text.substr(written, end - written);
            const std::uint64_t before = file.bytesRead();
            const pipeline::Loaded grown = pipeline::loadGrowing(source, file, {});
            QCOMPARE_LE(file.bytesRead() - before, end - std::exchange(written, end) + 8192);
            QCOMPARE(samplesOf(std::get<ClockRecord>(*grown.data)),
                     samplesOf(std::get<ClockRecord>(*pipeline::load(source, {Kind::Clock}).data)));
            QCOMPARE(grown.files[0].sha256, io::sha256Of(text.substr(0, end)));
        }
    }

    void whatWasParsedIsNotParsedAgain()
    {
        const Scratch scratch;
        const auto path = scratch.write("log.txt", "1\n2\n3");
        io::GrowingFile file(path);
        std::vector<std::string> seen;
        for (const char* more : {"", "4\n5\n"}) {
            std::ofstream(path, std::ios::app) << more;
            const io::Input input(path, {.isGrowing = true}, {}, SIZE_MAX, &file);
            seen.clear();
            input.parseOnward(input.text()->view(), {}, seen,
                              [&](std::string_view lines) { seen.emplace_back(lines); });
        }
        QCOMPARE(seen, (std::vector<std::string>{"1\n2\n", "34\n5\n"}));
    }

    void aFileThatIsRewrittenIsReadAnew()
    {
        const Scratch scratch;
        io::GrowingFile file(scratch.write("log.txt", "1\n2\n4\n"));
        const auto samples = [&] {
            return samplesOf(std::get<ClockRecord>(*pipeline::loadGrowing({file.path()}, file, {}).data));
        };
        QCOMPARE(samples(), (std::vector<double>{1, 2, 4}));
        for (const std::vector<double>& next : {std::vector<double>{1, 3, 4}, {7, 3, 4, 9}, {5, 1}}) {
            scratch.write("log.txt", fmt::format("{}\n", fmt::join(next, "\n")));
            QCOMPARE(samples(), next);
        }
    }
};

SPECTAU_TEST(GrowingTest)

} // namespace spectau::test

#include "growing_test.moc"
