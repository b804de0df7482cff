#include "support/clocks.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/serial_port.h"
#include "support/shell.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

/// Columns of white noise under a header, with the time in seconds first.
std::string columnsUnder(const std::string& header, int columns, int rows, double tau0)
{
    std::vector<ClockRecord> noises;
    noises.reserve(std::size_t(columns));
    for (int j = 0; j < columns; ++j)
        noises.push_back(noiseOf({{"samples", std::to_string(rows)},
                                  {"white-pm", fmt::format("{}e-9", 1 + j)},
                                  {"seed", std::to_string(1 + j)}}));
    std::string text = header + "\n";
    for (int i = 0; i < rows; ++i) {
        text += fmt::format("{:.2f}", i * tau0);
        for (const ClockRecord& noise : noises)
            text += fmt::format(",{:.5e}", noise.samples[std::size_t(i)]);
        text += '\n';
    }
    return text;
}

QStringList seriesNamesIn(const ui::Panel& panel)
{
    QStringList names;
    for (const ui::Series& series : panel.series)
        names << series.name;
    names.removeAll(QString());
    return names;
}

} // namespace

class ClockJobsTest : public QObject {
    Q_OBJECT

private slots:
    void anOscillatorGetsItsSheetOnOnePage()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.choose("analysis", "datasheet");
        driver.click("run");
        driver.waitForJobs();
        driver.trigger("Export a one-page sheet");
        driver.giveFile(m_scratch.path("sheet.pdf"));
        const QString text = runLine(m_scratch, "pdftotext sheet.pdf -").out;
        QCOMPARE(text.count('\f'), 1);
        for (const char* part :
             {"Phase noise at 10 MHz", "dBc/Hz", "OADEV at 100 s", "3.61×10", "Drift, not removed", "Mean frequency"})
            VERIFY_CONTAINS(text, part);
    }

    void theResidualViewChangesNoData()
    {
        Driver driver;
        driver.open({samples().clock});
        const auto data = driver.node().data;
        driver.showTab("Data");
        driver.click("Drift");
        driver.waitForJobs();
        driver.choose("view-fit", "three-point");
        driver.waitForJobs();
        const ui::Numbers residuals = driver.view().figure().panels.at(3).series[0].y;
        QCOMPARE(residuals.size(), 86400U);
        QCOMPARE_LT(std::abs(residuals.back() - residuals.front()), 1e-18);
        QCOMPARE(driver.node().data, data);
    }

    void aPtpLogOpensOnItsTimeErrorAndShadesItsFailure()
    {
        std::string log;
        for (int i = 0; i < 1500; ++i)
            log += fmt::format("ptp4l[{}.000]: master offset {} s2 freq +{} path delay {}\n", 1000 + i,
                               i / 10 == 70 ? 90 : i % 3, 40 + i % 7, 500 + i % 2);
        Driver driver;
        driver.open({m_scratch.write("ptp4l.log", log)});
        QCOMPARE(driver.view().figure().panels[0].title, "Time error");
        VERIFY_CONTAINS(driver.visibleText(), "90 ns");
        driver.choose("mask", "g8273.2-b");
        driver.waitForJobs();
        const ui::Panel panel = driver.view().figure().panels[0];
        QCOMPARE(panel.title, "Time error: Fail");
        QCOMPARE(panel.failing, (std::vector<ui::Interval>{{700, 709}}));
        QVERIFY(driver.table().isVisible());
        QCOMPARE(driver.table().table().cells(0), (std::vector<std::string>{"max|TE|", "90", "70", "-28.6", "Fail"}));
        driver.showTab("Data");
        driver.click("Servo");
        QCOMPARE(driver.view().figure().panels.at(1).title, "Path delay");
    }

    void anInertialLogOpensOnItsCoefficients()
    {
        Driver driver;
        driver.open(
            {m_scratch.write("imu.csv", columnsUnder("time (s),gx (rad/s),gy (rad/s),ax (g),ay (g)", 4, 3000, 0.01))});
        const std::vector<ui::Panel> panels = driver.view().figure().panels;
        QCOMPARE(panels.at(1).title, "Accelerometers");
        QVERIFY(seriesNamesIn(panels[0]).at(2).startsWith("N = "));
        driver.showTab("Tables");
        QVERIFY(driver.table().table().cells(0).at(1).ends_with("°/√h"));
        driver.trigger("Export for Kalibr");
        driver.giveFile(m_scratch.path("imu.yaml"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("imu.yaml")), "gyroscope_noise_density");
    }

    void manyClocksAreDrawnByFamily()
    {
        std::string header = "time (s)";
        for (int c = 0; c < 150; ++c)
            header += fmt::format(",{}{:02}", "GEC"[c / 50], c % 50);
        const pipeline::AnalysisRecord record =
            pipeline::run({{m_scratch.write("many.csv", columnsUnder(header, 150, 100, 30)), {{"column", "all"}}},
                           {},
                           "stability",
                           {}},
                          {});
        const ui::Presentation presentation = ui::presentResult(record);
        const QStringList names = seriesNamesIn(presentation.figures[0].panels[0]);
        QCOMPARE(names.mid(0, 4), QStringList({"C* (50)", "E* (50)", "G* (50)", "G00, ranked first"}));
        QCOMPARE(names.size(), 5);
        QCOMPARE(presentation.tables[0].name, "ranking");
    }

    void aRecordingGoesOnThroughRunAndKeep()
    {
        SerialPort port;
        Driver driver;
        driver.trigger("Record from a port or a pipe");
        driver.type("stream", port.path().c_str());
        driver.type("record-to", m_scratch.path("kept.txt").c_str());
        driver.click("record");
        QTest::qWait(200); // What comes at once is taken for the end of a line.
        const auto shownSamples = [&] {
            return driver.document().result(driver.document().current())
                       ? numberOf(driver.record().result.summary, "samples")
                       : 0;
        };
        port.send(0, 100);
        QTRY_COMPARE_WITH_TIMEOUT(shownSamples(), 100.0, 60'000);
        driver.click("run");
        driver.waitForJobs();
        port.send(100, 20);
        QTRY_COMPARE_WITH_TIMEOUT(shownSamples(), 120.0, 30'000);
        driver.click("keep");
        port.send(120, 20);
        QTRY_COMPARE_WITH_TIMEOUT(shownSamples(), 140.0, 30'000);
        std::vector<double> counts;
        for (const auto& [id, result] : driver.node().results)
            counts.push_back(numberOf(result.record().result.summary, "samples"));
        QCOMPARE(counts, (std::vector<double>{120, 100, 140}));
        port.unplug();
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("The recording has ended"), 30'000);
        QCOMPARE(contentOf(m_scratch.path("kept.txt")).count('\n'), 140);
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ClockJobsTest)

} // namespace spectau::test

#include "clock_jobs_test.moc"
