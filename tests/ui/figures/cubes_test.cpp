#include "pipeline/catalog.h"
#include "support/cubes.h"
#include "support/driver.h"
#include "support/files.h"
#include "support/registry.h"
#include "ui/figures/comparison.h"

#include <QLineEdit>
#include <QSlider>

namespace spectau::test {

class CubesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { io::write(catalog::cubeWriters(), m_scene.tensor, {m_scratch.path("scene.hdr")}); }

    void theSliderShowsABandAndTheHistogramSetsItsStretch()
    {
        Driver driver;
        driver.open({m_scratch.path("scene.hdr")});
        const auto picture = [&] { return driver.view().figure().panels[0]; };
        QCOMPARE(picture().title, "True colour");
        driver.find<QSlider>().setValue(6);
        driver.waitForJobs();
        QCOMPARE(picture().title, "Band 6: 500 nm");
        const ui::Image before = picture().image.value_or(ui::Image());
        COMPARE_NEAR(before.values[1], m_scene.spectra.values[1][5], 1e-6);
        Driver::drag(driver.view(), 2, {{0.4, 0.5}, {0.6, 0.5}});
        driver.waitForJobs();
        QCOMPARE_LT(picture().image.value_or(before).range.width(), before.range.width() / 3);
    }

    void aLongRunIsEstimatedBeforeItStarts()
    {
        Driver driver;
        driver.open({samples().cube});
        driver.choose("analysis", "ntf");
        driver.type("rank", "1");
        driver.waitForJobs();
        QVERIFY(!driver.visibleText().contains("A run will take"));
        QTest::keyClicks(&driver.find<QLineEdit>("restarts"), "1000");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.visibleText(), "A run will take about ");
    }

    void regionsAreClassifiedAndTheModelGoesToAnotherScene()
    {
        Driver driver;
        driver.open({m_scratch.path("scene.hdr")});
        for (std::size_t r = 0; r < 2; ++r) {
            std::vector<std::uint8_t> flags(m_scene.tensor.values.rows());
            for (std::size_t i = 0; i < flags.size(); ++i)
                flags[i] = m_scene.amounts[3 * i + r] > 0.5 ? 1 : 0;
            driver.document().setSelection(driver.document().current().node, {ui::Domain::Rows, ui::IndexSet(flags)});
            addRegion(driver, r == 0 ? "<b>one" : "other");
        }
        driver.trigger("Classify from the regions");
        driver.waitForJobs();
        QCOMPARE_GT(numberOf(driver.record().result.summary, "accuracy"), 0.9);
        QCOMPARE(driver.record().result.table("class_summary").ids[0], "<b>one");
        const std::vector<double> classes = driver.record().result.array("classes").toVector();

        io::write(catalog::cubeWriters(), m_scene.tensor, {m_scratch.path("second.hdr")});
        driver.trigger("Apply this model to other files");
        driver.giveFile(m_scratch.path("second.hdr"));
        driver.waitForJobs();
        QCOMPARE(driver.record().recipe.analysis, "project");
        QCOMPARE(driver.record().result.array("classes").toVector(), classes);
    }

    void regionsBecomeALibraryThatUnmixesTheCube()
    {
        Driver driver;
        driver.open({m_scratch.path("scene.hdr")});
        for (std::size_t r = 0; r < 3; ++r) {
            std::vector<std::uint8_t> flags(r + 1);
            flags[r] = 1;
            driver.document().setSelection(driver.document().current().node, {ui::Domain::Rows, ui::IndexSet(flags)});
            addRegion(driver, ui::qText(m_scene.spectra.names[r]));
        }
        QCOMPARE(driver.view().figure().panels[1].series[2].name, "leaf");
        driver.trigger("Save the regions' spectra as a library");
        driver.giveFile(m_scratch.path("regions.sli"));
        driver.choose("analysis", "unmix");
        driver.type("library", ui::qText(m_scratch.path("regions.sli").string()));
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE_LT(numberOf(driver.record().result.summary, "relative_error"), 1e-5);
        QCOMPARE(driver.view().figure().panels[0].title, "leaf"); // Regions are saved in the order of their names.
        const ui::Image map = driver.view().figure().panels[0].image.value_or(ui::Image());
        QCOMPARE(map.quantity, "Fraction");
        COMPARE_NEAR(map.values[7], m_scene.amounts[22], 1e-4);
    }

    void aComparisonPairsMaterialsByName()
    {
        const Spectra& all = m_scene.spectra;
        const Spectra other{{"water", "soil"}, {all.values[2], all.values[0]}, all.axis};
        std::vector<pipeline::AnalysisRecord> records;
        for (const Spectra& library : {all, other}) {
            io::write(catalog::libraryWriters(), library, {m_scratch.path("library.csv")});
            const Settings settings{{"library", m_scratch.path("library.csv").string()}};
            records.push_back(pipeline::run({{m_scratch.path("scene.hdr")}, {}, "unmix", settings}, {}));
        }
        const ui::Comparison comparison =
            ui::compare({{"scene", "A", records.data(), ui::presentResult(records[0]).figures},
                         {"scene", "B", &records[1], ui::presentResult(records[1]).figures}},
                        true);
        QStringList overlaid;
        for (const ui::Panel& panel : comparison.overlays.at(0).panels)
            overlaid << QString("%1: %2").arg(panel.title).arg(panel.series.size());
        QCOMPARE(overlaid.join("; "), "Spectrum of soil: 2; Spectrum of leaf: 1; Spectrum of water: 2");
        const std::vector<ui::Panel>& panels = comparison.sideBySide.at(0).panels;
        QCOMPARE(panels.at(0).title + ", " + panels.at(1).title, "A: soil, B: soil");
        QCOMPARE(panels.at(8).title + ", " + panels.at(9).title, "A: water, B: water");
    }

    void theFitHasLinkedMapsAndCanBeExportedAndContinued()
    {
        Driver driver;
        driver.open({m_scratch.path("scene.hdr")});
        driver.type("rank", "2");
        driver.click("run");
        driver.waitForJobs();
        driver.click("Model fit");
        driver.waitForJobs();
        QCOMPARE(driver.view().plots().size(), 4U);
        driver.click("Zoom");
        Driver::drag(driver.view(), 0, {{0.2, 0.2}, {0.6, 0.6}});
        QCOMPARE_LT(driver.view().plots()[2]->projection().y.range().width(), 12.0);

        driver.trigger("Export the residual");
        driver.giveFile(m_scratch.path("residual.tif"));
        double squares = 0;
        for (const double value :
             std::get<Tensor>(*pipeline::load({m_scratch.path("residual.tif")}).data).values.toVector())
            squares += value * value;
        COMPARE_NEAR(std::sqrt(squares / (20 * 24 * 19)), numberOf(driver.record().result.summary, "rmse"), 1e-5);

        const double error = numberOf(driver.record().result.summary, "relative_error");
        driver.trigger("Continue this factorisation");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), 2U);
        QCOMPARE_LE(numberOf(driver.record().result.summary, "relative_error"), error * 1.0001);
    }

private:
    static void addRegion(Driver& driver, const QString& name)
    {
        driver.trigger("Add the selection to a region");
        driver.find<QLineEdit>().setText(name);
        QTest::keyClick(&driver.find<QLineEdit>(), Qt::Key_Return);
        driver.waitForJobs();
    }

    Mixture m_scene{20, 24, 19};
    Scratch m_scratch;
};

SPECTAU_TEST(CubesTest)

} // namespace spectau::test

#include "cubes_test.moc"
