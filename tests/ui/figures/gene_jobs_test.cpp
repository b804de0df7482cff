#include "pipeline/examples/examples.h"
#include "support/driver.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class GeneJobsTest : public QObject {
    Q_OBJECT

private slots:
    void anExperimentGoesToAVolcanoAndAHeatMap()
    {
        for (const examples::File& file : examples::drugExperiment("counts.csv"))
            m_scratch.write(file.name, file.content);
        Driver driver;
        driver.open({m_scratch.path("synthetic-samples.csv"), m_scratch.path("counts.csv")});
        driver.open({m_scratch.path("synthetic-pathways.gmt")});
        driver.choose("analysis", "differential");
        driver.choose("between", "treatment=control,drug");
        driver.click("run");
        driver.waitForJobs();
        QVERIFY(driver.record().result.table("samples").names.find("library"));
        QCOMPARE(numberOf(driver.record().result.summary, "enriched"), 5.0);
        QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");
        QCOMPARE(driver.view().figure().panels[0].title, "control over drug");

        std::vector<std::uint8_t> flags(driver.node().countOf(ui::Domain::Rows));
        flags[7] = 1;
        const std::vector<ui::Series> shown =
            driver.view().figure().panels[1].hooks.seriesForSelection(ui::IndexSet(flags));
        QCOMPARE(shown[0].name, ui::qText(driver.record().result.table("differential").ids[7]));

        driver.click("Heat map");
        QCOMPARE(driver.view().figure().panels[0].image.value_or(ui::Image()).rows, 30U);
    }

    void cellsOpenOnTheirMapAndASelectionHasMarkers()
    {
        Driver driver;
        driver.open({m_scratch.write("cells.csv", examples::singleCells("cells.csv")[0].content)});
        const ui::Panel map = driver.view().figure().panels[0];
        QCOMPARE(map.series.size(), 6U);
        const std::string best = driver.record().result.table("marker_means").ids[0];

        std::vector<std::uint8_t> flags(driver.node().countOf(ui::Domain::Columns));
        for (const std::uint32_t cell : map.series[0].link.value_or(ui::Link()).items)
            flags[cell] = 1;
        driver.document().setSelection(driver.document().current().node, {ui::Domain::Columns, ui::IndexSet(flags)});
        driver.trigger("Find the selection's marker genes");
        driver.waitForJobs();
        QCOMPARE(driver.record().recipe.analysis, "markers");
        QVERIFY(driver.record().result.table("marker_means").ids.find(best));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(GeneJobsTest)

} // namespace spectau::test

#include "gene_jobs_test.moc"
