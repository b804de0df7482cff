#include "support/devices.h"
#include "support/driver.h"
#include "support/registry.h"
#include "ui/figures/table/time_courses.h"
#include "ui/plot/render/figure_export.h"

#include <QClipboard>
#include <QInputDialog>
#include <QLineEdit>

namespace spectau::test {

class GeneWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        // Of 1,200 genes, the first 100 rise in the last three samples, and the next 100 fall.
        const std::vector<double> noise = randomValues(7200, 1, 0.9, 1.1);
        std::string csv = "gene,A,B,C,D,E,F\n";
        for (std::size_t i = 0; i < 1200; ++i) {
            csv += fmt::format("G{}", i);
            for (std::size_t j = 0; j < 6; ++j)
                csv += fmt::format(",{:.0f}", (i % 20 == 0 ? 9000 : 100) * noise[6 * i + j] *
                                                  (j < 3 || i >= 200 ? 1
                                                   : i < 100         ? 4
                                                                     : 0.25));
            csv += '\n';
        }
        m_counts = m_scratch.write("counts.csv", csv);
        m_sheet = m_scratch.write("sheet.csv", "id,drug,batch\nF,yes,b\nA,no,a\nB,no,b\nC,no,a\nD,yes,b\nE,yes,a\n");
    }

    void aSheetColoursTheScoresAndTheChoiceIsKept()
    {
        Driver driver;
        driver.open({m_counts});
        QCOMPARE(driver.record().result.table("loadings").rows(), 500U);
        driver.trigger("Add a sample sheet");
        driver.giveFile(m_sheet);
        const auto scores = [&] { return driver.view().figure().panels[0]; };
        QCOMPARE(scores().series.front().heading + ", " + scores().series.back().heading, "drug, batch");
        QCOMPARE(scores().series[0].name, "no");
        driver.choose("view-colour", "by batch");
        driver.choose("view-ellipses", "yes");
        driver.waitForJobs();
        QCOMPARE(scores().series[0].name, "a");
        QVERIFY(!scores().series[0].outline.isEmpty());
        QCOMPARE(driver.window()
                     .workbench()
                     .reportOn({driver.document().current()})
                     .items[0]
                     .presentation.figures[0]
                     .panels[0]
                     .series[0]
                     .name,
                 "a");
        driver.trigger("Undo");
        driver.waitForJobs();
        QVERIFY(scores().series[0].outline.isEmpty());
    }

    void aDroppedSheetJoinsItsTableAndBlanksGetAShapeOfTheirOwn()
    {
        Driver driver;
        driver.open({m_counts});
        driver.open({m_scratch.write("gaps.csv", "id,drug,kind\nA,no,p\nB,no,\nC,no,q\nD,yes,q\nE,yes,p\nF,yes,\n")});
        QCOMPARE(driver.document().nodes().size(), 1U);
        const std::vector<ui::Series> series = driver.view().figure().panels[0].series;
        QCOMPARE(series[0].markers, (std::vector{ui::Marker::Circle, ui::Marker::Triangle, ui::Marker::Square}));
        QCOMPARE(series.back().name, "(blank)");
        driver.open({m_scratch.write("other.csv", "id,drug,kind\nU,no,p\nV,no,p\nW,yes,q\n")});
        QCOMPARE(driver.document().nodes().size(), 2U);
    }

    void profilesFollowTheSampleGroups()
    {
        Driver driver;
        driver.open({m_counts});
        driver.open({m_sheet});
        driver.trigger("Clustered heat map");
        driver.waitForJobs();
        const auto [rows, names] = driver.view().figure().panels[0].image.value_or(ui::Image()).hooks.clusterOf(0);
        QVERIFY(rows.count() > 1 && rows.count() == std::size_t(names.size()));
        driver.click("Profiles");
        driver.choose("view-columns", "by batch");
        driver.waitForJobs();
        const std::vector<double> centroid = driver.record().result.table("centroids").values.row(0);
        const ui::Numbers shown = driver.view().figure().panels[0].series[1].y;
        QVERIFY(shown[1] == centroid[2] && std::isnan(shown[3]) && shown[4] == centroid[1]);
        driver.trigger("Clustered heat map");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().name, "Heat map");
    }

    void profilesKeepTheFilesOrderWithTimesToScale()
    {
        const std::vector<double> noise = randomValues(700, 2, -1, 1);
        std::string csv = "gene,a_0,a_10,a_40,b_0,b_10,b_20,b_60";
        for (std::size_t i = 0; i < noise.size(); ++i)
            csv += (i % 7 == 0 ? fmt::format("\nG{}", i) : "") + fmt::format(",{}", noise[i]);
        Driver driver;
        driver.open({m_scratch.write("courses.csv", csv)});
        driver.trigger("Clustered heat map");
        driver.waitForJobs();
        driver.click("Profiles");
        const std::vector<double> mean = driver.record().result.table("centroids").values.row(0);
        const ui::Series line = driver.view().figure().panels[0].series[1];
        QCOMPARE(std::vector(line.x.begin(), line.x.end()), (std::vector<double>{1, 1.5, 3, 4, 5, 5.5, 6, 8}));
        QCOMPARE(relativeDistance({line.y.begin(), line.y.end()},
                                  {mean[0], mean[1], mean[2], missingValue, mean[3], mean[4], mean[5], mean[6]}),
                 0.0);
    }

    void onlyTimesAreTakenForTimes()
    {
        using Texts = std::vector<std::string>;
        QCOMPARE(ui::timeCoursesIn(Texts{"ctl", "30min", "1h", "4 h"}).at(0).times, (std::vector{0.5, 1.0, 4.0}));
        QCOMPARE(ui::timeCoursesIn(Texts{"t0", "t0.5", "t2"}).at(0).times, (std::vector{0.0, 0.5, 2.0}));
        for (const Texts& names : {Texts{"GSM540", "GSM545", "GSM555"}, {"S1", "S2", "S5"}, {"t0", "t5", "t5"}})
            QVERIFY(ui::timeCoursesIn(names).empty());
    }

    void theSampleTreeIsOfTheValuesShown()
    {
        Driver driver;
        driver.open({m_counts});
        driver.trigger("Clustered heat map");
        for (const auto& [values, merges] : {std::pair("z", "scaled_variable_merges"), {"given", "variable_merges"}}) {
            driver.waitForJobs();
            driver.choose("view-values", values);
            driver.waitForJobs();
            const ui::Margins margins = *driver.view().figure().panels[0].image.value_or(ui::Image()).margins;
            QCOMPARE(margins[1].branches.back().height,
                     float(driver.record().result.table(merges).column("height").back()));
        }
    }

    void aSmallGroupIsDrawnLikeALargeOne()
    {
        const auto pictureOf = [](std::size_t firstGroup) {
            ui::Panel panel{.x = {.range = ui::Interval{0, 301}}, .y = {.range = ui::Interval{0, 2}}};
            for (const Range group : {Range{0, firstGroup}, Range{firstGroup, 300}})
                panel.series.push_back({.style = ui::Series::Style::Points,
                                        .x = ui::sequence(group.size(), double(group.begin + 1)),
                                        .y = ui::sequence(group.size(), 1, 0),
                                        .link = ui::Link{ui::Domain::Rows}});
            return ui::imageOf({"", "", {panel}}, {400, 200}, 1);
        };
        QCOMPARE(pictureOf(20), pictureOf(290));
    }

    void aCropWhosePositionsMoveIsPointedOut()
    {
        Driver driver;
        driver.open({m_counts});
        const auto isToldAfter = [&](const pipeline::Steps& steps) {
            driver.window().workbench().datasets().setSteps(driver.document().current().node, steps, "Edit");
            driver.waitForJobs();
            return driver.visibleText().contains("have now moved");
        };
        const pipeline::StepUse later{"crop", {{"keep-rows", "1-20"}}};
        QVERIFY(!isToldAfter({{"crop", {{"keep-rows", "100-"}}}, later}));
        QVERIFY(isToldAfter({later}));
    }

    void aSelectionIsAnnotated()
    {
        Driver driver;
        driver.open({m_counts});
        for (const char* value : {"treated", "control"}) {
            const std::uint8_t isControl = value[0] == 'c' ? 1 : 0;
            driver.document().setSelection(
                driver.document().current().node,
                {ui::Domain::Columns, ui::IndexSet({isControl, isControl, isControl, std::uint8_t(1 - isControl)})});
            driver.trigger("Annotate the selection");
            driver.type("annotationValue", value);
            QTest::keyClick(&driver.find<QLineEdit>("annotationValue"), Qt::Key_Return);
            driver.waitForJobs();
        }
        QCOMPARE(driver.node().steps.back().settings.at("annotate"), "treated: 4; control: 1-3");
        QCOMPARE(driver.view().figure().panels[0].series.size(), 3U);
    }

    void theHeatMapIsSearchedCutAndExported()
    {
        Driver driver;
        driver.open({m_counts});
        driver.trigger("Clustered heat map");
        driver.waitForJobs();
        const ui::Margins margins = *driver.view().figure().panels[0].image.value_or(ui::Image()).margins;
        QCOMPARE(margins[0].branches.size(), 1199U);
        QCOMPARE(margins[1].branches.size(), 5U);

        driver.type("findRows", "g17");
        QTest::keyClick(&driver.find<QLineEdit>("findRows"), Qt::Key_Return);
        QVERIFY(driver.selection()[ui::Domain::Rows].has(17) && driver.selection()[ui::Domain::Rows].count() == 1);
        QCOMPARE_LT(driver.view().plots()[0]->projection().y.range().width(), 60.0);

        const double width = driver.view().plots()[0]->projection().area.width();
        Driver::drag(driver.view(), 0, {{-60 / width, 0.5}, {-25 / width, 0.5}});
        driver.waitForJobs();
        QCOMPARE_GT(numberOf(driver.record().result.summary, "clusters"), 4.0);

        driver.trigger("Export the trees for TreeView");
        driver.giveFile(m_scratch.path("out.cdt"));
        const Table again = std::get<Table>(*pipeline::load({m_scratch.path("out.cdt")}).data);
        QCOMPARE(again.ids.toVector(), driver.record().result.table("order").ids.toVector());
        QCOMPARE(again.names.toVector(), driver.record().result.table("variable_order").ids.toVector());
        COMPARE_NEAR(again.column("D")[again.ids.find("G17").value_or(0)],
                     driver.record().result.array("values").row(17)[3], 1e-6);
        QCOMPARE(contentOf(m_scratch.path("out.gtr")).count('\n'), 1199);
        QVERIFY(contentOf(m_scratch.path("out.atr")).startsWith("NODE1X\tARRY"));
    }

    void aClustersGenesCopyInOneClickAndAListIsKept()
    {
        Driver driver;
        driver.open({m_counts});
        driver.choose("analysis", "cluster");
        driver.type("clusters", "3");
        driver.click("run");
        driver.waitForJobs();
        QTest::mouseClick(driver.view().viewport(), Qt::LeftButton, {},
                          driver.view().mapFromScene(driver.view().plots()[1]->bounds().topRight() + QPointF(-40, 14)));
        const QString copied = QApplication::clipboard()->text();
        const auto size = std::size_t(driver.record().result.table("clusters").column("size")[1]);
        QCOMPARE(std::size_t(copied.split('\n').size()), size);

        driver.trigger("Keep a list of genes");
        auto* dialog = driver.window().findChild<QInputDialog*>();
        int other = 0;
        while (copied.split('\n').contains(QString("G%1").arg(other)))
            ++other;
        dialog->setTextValue(copied + QString("\nG%1\nNOPE").arg(other));
        dialog->accept();
        driver.waitForJobs();
        QVERIFY(driver.node().countOf(ui::Domain::Rows) == size + 1);
        VERIFY_CONTAINS(textOf(driver.node().data->notices), "not found: NOPE");
    }

private:
    Scratch m_scratch;
    std::filesystem::path m_counts;
    std::filesystem::path m_sheet;
};

SPECTAU_TEST(GeneWindowTest)

} // namespace spectau::test

#include "genes_test.moc"
