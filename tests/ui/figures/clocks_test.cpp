#include "support/clocks.h"
#include "support/driver.h"
#include "support/files.h"
#include "support/registry.h"
#include "ui/figures/presentation.h"
#include "ui/plot/model/date_ticks.h"

#include <fmt/core.h>

#include <fstream>

namespace spectau::test {
namespace {

/// Rows of MJD and phase, a second apart.
std::string rowsOf(int first, int count, int seed = 1)
{
    const ClockRecord noise =
        noiseOf({{"samples", std::to_string(count)}, {"white-pm", "1e-9"}, {"seed", std::to_string(seed)}});
    std::string text;
    for (int i = 0; i < count; ++i)
        text += fmt::format("{:.8f} {:.6e}\n", 60000 + (first + i) / 86400.0, noise.samples[std::size_t(i)]);
    return text;
}

std::size_t samplesIn(const ui::DatasetNode& node)
{
    return node.data ? node.countOf(ui::Domain::Rows) : 0;
}

} // namespace

class ClocksTest : public QObject {
    Q_OBJECT

private slots:
    void aSelectedSpanGetsItsOwnCurve()
    {
        Driver driver;
        driver.open({m_scratch.write("span.txt", rowsOf(0, 2000))});
        const auto curves = [&] { return driver.view().figure().panels[0].series; };
        QCOMPARE(curves().size(), 1U);
        std::vector<std::uint8_t> flags(2000);
        std::fill_n(flags.begin() + 500, 100, 1);
        driver.document().setSelection(driver.document().current().node, {ui::Domain::Rows, ui::IndexSet(flags)});
        driver.waitForJobs();
        QCOMPARE(curves().size(), 2U);
        const auto& clockRecord = std::get<ClockRecord>(*driver.node().data->prepared.data);
        const Result expected = resultOf("stability", clockRecord.with(clockRecord.samples.slice(500, 100)));
        const ui::Numbers drawn = curves()[1].y;
        QCOMPARE(std::vector(drawn.begin(), drawn.end()), expected.table("deviations").column("deviation"));
        driver.trigger("Clear");
        QCOMPARE(curves().size(), 1U);
    }

    void phaseAndFrequencyZoomTogetherOnEveryTimeAxis()
    {
        Driver driver;
        driver.open({m_scratch.write("axes.txt", rowsOf(0, 7200))});
        driver.showTab("Data");
        driver.click("UTC");
        driver.click("Zoom");
        Driver::drag(driver.view(), 0, {{0.4, 0.1}, {0.6, 0.9}});
        const ui::Scale& time = driver.view().plots()[1]->projection().x;
        QVERIFY(std::abs(time.range().low - 2880) < 30);
        QCOMPARE(time.text(3600), "2023-02-25 01:00:00");
        driver.click("MJD");
        QCOMPARE(driver.view().plots()[0]->projection().x.text(43200), "60000.5");
    }

    void dateTicksFallOnRoundTimes()
    {
        const auto labels = [](double from, double to) {
            QStringList texts;
            for (const ui::Tick& tick : ui::dateTicks({from, to}, 6))
                texts << tick.text;
            return texts.join(' ');
        };
        QCOMPARE(labels(-4000, 9000), "23:00 2000-01-01 01:00 02:00");
        QCOMPARE(labels(0, 200 * 86400), "2000-01 2000-03 2000-05 2000-07");
    }

    void aFollowedLogGrowsAndOutlivesItsRotation()
    {
        Driver driver;
        const auto path = m_scratch.write("live.txt", rowsOf(0, 300));
        driver.open({path});
        driver.trigger("Follow the file as it grows");
        const QString undo = driver.document().undoLabel();
        const QPointer page = driver.window().page();
        std::ofstream(path, std::ios::app) << rowsOf(300, 200) << "60000.00578704 1.2";
        QTRY_COMPARE_WITH_TIMEOUT(samplesIn(driver.node()), 500U, 30'000);
        QCOMPARE(numberOf(driver.record().result.summary, "samples"), 500.0);
        QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");
        QCOMPARE(driver.document().undoLabel(), undo);
        QCOMPARE(driver.window().page(), page.data());

        std::ofstream(path).flush();
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("Waiting for live.txt"), 30'000);
        QCOMPARE(samplesIn(driver.node()), 500U);
        std::ofstream(path) << rowsOf(600, 50, 2);
        QTRY_COMPARE_WITH_TIMEOUT(samplesIn(driver.node()), 50U, 30'000);
        driver.waitForJobs();
        const ui::DatasetNode& earlier = *driver.document().nodes().rbegin()->second;
        QVERIFY(earlier.isEmbedded && samplesIn(earlier) == 500);
        QCOMPARE(earlier.whyOutOfDate(earlier.results.begin()->second), "");
    }

    void joinedFilesTravelInsideAProject()
    {
        Driver driver;
        const Scratch tuesday;
        const std::vector files{m_scratch.write("day.txt", rowsOf(0, 100)), tuesday.write("day.txt", rowsOf(150, 100))};
        driver.open(files);
        driver.clickRow(0);
        driver.clickRow(2, Qt::ControlModifier);
        driver.trigger("Join the chosen records");
        driver.waitForJobs();
        QCOMPARE(fieldOf(driver.node().data->summary, "missing"), "50");
        driver.trigger("Embed all inputs");
        driver.trigger("Save project");
        driver.giveFile(m_scratch.path("joined.spectau"));
        for (const auto& file : files)
            remove(file);
        driver.open({m_scratch.path("joined.spectau")});
        const ui::DatasetNode& joined = *driver.document().nodes().rbegin()->second;
        QCOMPARE(samplesIn(joined), 250U);
        QCOMPARE(joined.whyOutOfDate(joined.results.begin()->second), "");
    }

    void aClockThatTheHatCannotSeeHasUpperLimits()
    {
        // The two records are opposite, so the variance of their reference is negative at every tau.
        const ClockRecord noise = noiseOf({{"samples", "500"}, {"white-fm", "1e-9"}});
        std::string text = "time a b\n";
        for (std::size_t i = 0; i < noise.samples.size(); ++i)
            text += fmt::format("{} {} {}\n", i, noise.samples[i], -noise.samples[i]);
        const pipeline::AnalysisRecord record =
            pipeline::run({{m_scratch.write("hat.txt", text), {{"column", "all"}}}, {}, "hat", {}}, {});
        const std::vector<ui::Series> series = ui::presentResult(record).figures[0].panels[0].series;
        QVERIFY(std::ranges::all_of(series[2].y, [](double y) { return std::isnan(y); }));
        const ui::Series& limits = series.back();
        QCOMPARE(std::vector(limits.upper.begin(), limits.upper.end()),
                 columnOf(record.result.table("clocks"), "Reference", "upper"));
        QVERIFY(limits.lower[0] == 0 && limits.upper[0] > 0);
    }

    void generatedNoiseGoesThroughEveryAnalysisAndAMask()
    {
        Driver driver;
        driver.trigger("Generate noise");
        driver.type("samples", "3000");
        driver.click("generate");
        driver.waitForJobs();
        driver.choose("mask", "prtc-b");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.visibleText(), "Pass where tested");
        QCOMPARE(driver.view().figure().panels.at(1).title, "MTIE: Pass");
        for (const auto& [analysis, figure] : {std::pair("dynamic", "Level"), {"spectrum", "L(f)"}}) {
            driver.choose("analysis", analysis);
            driver.click("run");
            driver.waitForJobs();
            QCOMPARE(driver.view().figure().name, figure);
        }
        driver.trigger("Export the record");
        driver.giveFile(m_scratch.path("saved.dat"));
        QCOMPARE(extentOf(*pipeline::load({m_scratch.path("saved.dat")}).data), "3,000 samples");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ClocksTest)

} // namespace spectau::test

#include "clocks_test.moc"
