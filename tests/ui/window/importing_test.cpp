#include "pipeline/export/result_files.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"
#include "ui/window/dialogs/role_table.h"

#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace spectau::test {

/// Bringing data in, and repeating results outside the window or on other files.
class ImportingTest : public QObject {
    Q_OBJECT

private slots:
    void aGuessIsStatedAndCanBeChanged()
    {
        Driver driver;
        driver.open({m_scratch.write("counter.txt", "10000000.1\n10000000.3\n10000000.2\n10000000.4\n")});
        VERIFY_CONTAINS(driver.find<QToolButton>("10 MHz nominal").toolTip(), "since they sit near 10 MHz");
        driver.click("10 MHz nominal");
        driver.waitForJobs();
        driver.type("column", "9");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("importError").text(), "no column or clock '9'");
        QVERIFY(!driver.find<QPushButton>("apply").isEnabled());

        driver.type("column", "");
        driver.type("tau0", "100 ms");
        driver.waitForJobs();
        driver.click("apply");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("deviations").column("tau")[0], 0.1);
        QCOMPARE(std::get<ClockRecord>(*driver.node().data->loaded.data).nominal, 1e7);
    }

    void theDialogPreviewsEachCorrection()
    {
        Driver driver;
        driver.open({m_scratch.write("plate.txt", "0,1,2\n1.5,2.5,7\n3.5,4.5,8\n5.5,1.5,9\n2.5,0.5,6\n")});
        if (!QApplication::activeModalWidget())
            driver.press("Ctrl+I");
        driver.waitForJobs();
        QCOMPARE(driver.find<ui::RoleTable>().item(1, 2)->text(), "7");
        const auto recordAfter = [&](const QString& field, const QString& value) {
            driver.choose(field, value);
            driver.waitForJobs();
            return driver.find<QLabel>("importOutcome").text();
        };
        QCOMPARE(recordAfter("kind", "table"), "It is read as a table: 5 × 3");
        QCOMPARE(recordAfter("header", "yes"), "It is read as a table: 4 × 3");
        QCOMPARE(recordAfter("separator", "semicolon"), "It cannot be read with these options");
        QCOMPARE(recordAfter("separator", "comma"), "It is read as a table: 4 × 3");
        QCOMPARE(recordAfter("id-column", "3"), "It is read as a table: 4 × 2");
        QCOMPARE(driver.find<ui::TableView>().model()->index(1, 0).data().toString(), "8");
        driver.click("apply");
        driver.waitForJobs();
        QCOMPARE(extentOf(*driver.node().data->prepared.data), "4 × 2");
    }

    void aClickChangesARoleAndTheRecipeKeepsIt()
    {
        Driver driver;
        driver.open(
            {m_scratch.write("genes.csv", "Plate 7\ngene,dose,a,b,c\nw,1,5,6,7\nx,2,4,8,1\ny,3,9,2,2\nz,4,1,1,6\n")});
        driver.press("Ctrl+I");
        driver.waitForJobs();
        const auto& table = driver.find<ui::RoleTable>();
        QCOMPARE(table.horizontalHeaderItem(0)->text() + table.verticalHeaderItem(0)->text(), "1  Id1  Title");
        const auto choose = [&](QHeaderView* heads, int section, const QString& role) {
            const int middle = heads->sectionViewportPosition(section) + heads->sectionSize(section) / 2;
            QTest::mouseClick(heads->viewport(), Qt::LeftButton, {},
                              heads->orientation() == Qt::Horizontal ? QPoint(middle, 5) : QPoint(5, middle));
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            QVERIFY(menu);
            for (QAction* action : menu->actions())
                if (action->text() == role)
                    action->trigger();
            menu->close();
            driver.waitForJobs();
        };
        choose(table.horizontalHeader(), 1, "Annotation");
        choose(table.verticalHeader(), 3, "Left out");
        QCOMPARE(driver.find<QLabel>("importOutcome").text(), "It is read as a table: 3 × 3");
        QCOMPARE(table.verticalHeaderItem(3)->text() + table.item(3, 0)->text(), "4  Left outx");
        driver.click("apply");
        driver.waitForJobs();
        QCOMPARE(driver.node().source.options.at("roles"), "2=annotation,line 4=left-out");
        QCOMPARE(std::get<Table>(*driver.node().data->loaded.data).ids.toVector(),
                 (std::vector<std::string>{"w", "y", "z"}));
    }

    void theFormHasTheFieldThatARefusalNames()
    {
        Driver driver;
        driver.open(
            {m_scratch.write("imu.csv", "stamp,accel_z\n5000,9.81\n5010,9.79\n5020,9.8\n5030,9.83\n5040,9.8\n")});
        driver.click("mend");
        driver.waitForJobs();
        driver.choose("time-unit", "ms");
        driver.waitForJobs();
        driver.click("apply");
        driver.waitForJobs();
        QCOMPARE(std::get<ClockRecord>(*driver.node().data->loaded.data).tau0, 0.01);
    }

    void onlyRealAmbiguityOpensTheDialog()
    {
        Driver driver;
        driver.open({samples().genes});
        QVERIFY(!QApplication::activeModalWidget());
        driver.open({m_scratch.write("pairs.txt", "0.5 2.5\n0.2 1.5\n0.9 3.5\n0.1 0.5\n")});
        QVERIFY(QApplication::activeModalWidget());
    }

    void aFileThatFailedIsMendedFromItsPage()
    {
        Driver driver;
        driver.open({m_scratch.write("log.txt", "1.0e-9\nwarming up\n1.5e-9\n2.0e-9\n2.2e-9\n2.9e-9\n3.1e-9\n")});
        VERIFY_CONTAINS(driver.find<QLabel>("pageMessage").text(), "Line 2");
        driver.click("mend");
        driver.waitForJobs();
        driver.type("skip", "2");
        driver.waitForJobs();
        driver.click("apply");
        driver.waitForJobs();
        QCOMPARE(numberOf(driver.record().result.summary, "samples"), 5);
    }

    void aFolderOpensItsFilesAndPastedCellsAreKept()
    {
        Driver driver;
        driver.open({samples().cube.parent_path()});
        QCOMPARE(driver.document().nodes().size(), 5U); // The header and its data are one.
        driver.press("Ctrl+N");
        driver.answer("Don't save");

        QApplication::clipboard()->setText("Gene\tA\tB\tC\nx\t1,5\t2\t3\ny\t2\t1\t5\nz\t4\t4\t1\n");
        driver.press("Ctrl+V");
        driver.waitForJobs();
        QVERIFY2(driver.node().data, qPrintable(driver.visibleText()));
        QCOMPARE(std::get<Table>(*driver.node().data->prepared.data).values.row(0)[0], 1.5);
        QVERIFY(driver.node().isEmbedded);
        QVERIFY(!driver.find<QAction>("Embed this input in the project").isEnabled());
    }

    void theCopiedCommandGivesTheSameNumbers_data()
    {
        QTest::addColumn<int>("sample");
        QTest::newRow("a lasso on a cube") << 0;
        QTest::newRow("steps out of order, and clusters of scores") << 1;
        QTest::newRow("a graph without some vertices") << 2;
        QTest::newRow("a counter in a file with an odd name") << 3;
    }

    void theCopiedCommandGivesTheSameNumbers()
    {
        QFETCH(int, sample);
        const auto counter =
            m_scratch.write("it's a $log.txt", "10000000.1\n10000000.3\n10000000.2\n10000000.4\n10000000.7\n");
        Driver driver;
        driver.open({std::array{samples().cube, samples().genes, samples().graph, counter}[std::size_t(sample)]});
        const auto then = [&](const QString& action) {
            driver.trigger(action);
            driver.waitForJobs();
        };
        if (sample == 0) {
            driver.click("Lasso");
            Driver::drag(driver.view(), 0, {{0.2, 0.2}, {0.4, 0.25}, {0.3, 0.4}});
            then("Make a dataset of it");
        } else if (sample == 1) {
            then("Add Logarithm");
            then("Add Crop");
            driver.type("keep-rows", "1-200");
            driver.waitForJobs();
            driver.showTab("Tables");
            driver.choose("tableChooser", "loadings");
            driver.click("Use as dataset");
            driver.waitForJobs();
        } else if (sample == 2) {
            Driver::drag(driver.view(), 0, {{0, 0}, {0.5, 0.5}}, Qt::ShiftModifier);
            then("Leave it out, as a step");
        } else {
            then("Add Remove drift");
        }
        then("Run");
        QVERIFY(!driver.record().recipe.steps.empty() || !driver.record().recipe.input.stages.empty());
        driver.press("Ctrl+Shift+C");
        const Scratch scratch;
        const Exit exit = runLine(scratch, QApplication::clipboard()->text() + " --out line");
        QVERIFY2(exit.status == 0, qPrintable(exit.errors));

        driver.trigger("Save project as");
        driver.giveFile(scratch.path("p.spectau"));
        QCOMPARE(runLine(scratch, "spectau-cli run p.spectau --out all && mv all/$(ls all | tail -n 1) project").status,
                 0);
        pipeline::writeResult(driver.record(), scratch.path("window"));
        for (const char* other : {"line", "project"})
            QCOMPARE(runLine(scratch, QString("diff -r -x result.json window %1 2>&1").arg(other)).out, "");
    }

    void aRecipeIsAppliedToManyFiles()
    {
        QCOMPARE(runLine(m_scratch, QString("head -n 3000 '%1' > a.txt; head -n 700 a.txt > b.txt; echo x > c.txt")
                                        .arg(samples().clock.c_str()))
                     .status,
                 0);
        Driver driver;
        driver.open({samples().clock});
        driver.click("mdev");
        driver.trigger("Add Remove drift");
        driver.waitForJobs();
        driver.click("Edit");
        driver.type("y-title", "Mine");
        driver.trigger("Apply to other files");
        driver.giveFiles({m_scratch.path("a.txt"), m_scratch.path("c.txt"), m_scratch.path("b.txt")});

        const std::vector<ui::Item> compared = driver.document().compared();
        QCOMPARE(compared.size(), 3U);
        const ui::ResultNode& last = *driver.document().result(compared[2]);
        QCOMPARE(last.record().recipe.parameters.at("stat"), "oadev,mdev");
        QCOMPARE(last.record().recipe.steps.size(), 1U);
        QCOMPARE(driver.view().figure().panels[0].y.title, "Mine");
        QCOMPARE(driver.view().figure().panels[0].series.size(), 6U);
        VERIFY_CONTAINS(driver.table().selectionText(), "\nb.txt\t69");
        VERIFY_CONTAINS(driver.visibleText(), "c.txt");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ImportingTest)

} // namespace spectau::test

#include "importing_test.moc"
