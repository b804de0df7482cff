#include "support/driver.h"
#include "support/files.h"
#include "support/registry.h"
#include "ui/plot/figure_view.h"
#include "ui/shell/page.h"
#include "ui/shell/table_pane.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QWheelEvent>

namespace spectau::test {

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const examples::Example& example : examples::all())
            m_files.push_back(examples::write(example, m_scratch.path()));
    }

    void aDropLeadsToExportedFiles()
    {
        Driver driver;
        driver.drop({m_files[3]});
        driver.waitForJobs();
        QCOMPARE(driver.find<QLabel>("pageTitle").text(), "OADEV of synthetic-rubidium.txt");
        driver.click("mdev");
        driver.choose("remove", "drift");
        QTest::keySequence(&driver.window(), {"Ctrl+R"});
        driver.waitForJobs();
        QCOMPARE(driver.window().page()->figure()->asShown().panels.at(0).series.at(1).name, "MDEV");
        VERIFY_CONTAINS(driver.visibleText(), "Drift removed");

        QTest::keySequence(&driver.window(), {"Ctrl+E"});
        driver.saveAs(m_scratch.path("figure.v1.2"));
        QVERIFY(QImage(ui::qText(m_scratch.path("figure.v1.2.png").string())).width() > 2000);
        driver.showTab("Table");
        driver.click("Export");
        driver.saveAs(m_scratch.path("table.csv"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("table.csv")), "\nmdev,1,1,86398,");
        driver.trigger("Export report");
        driver.saveAs(m_scratch.path("report.html"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("report.html")), "Offset and drift");
        driver.trigger("Copy as command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "synthetic-rubidium.txt --remove drift --stat oadev,mdev");
    }

    void everyExampleCardGivesAFinishedPlot()
    {
        for (std::size_t i = 0; i < examples::all().size(); ++i) {
            Driver driver;
            QTest::mouseClick(driver.window().findChildren<QPushButton*>("card").at(qsizetype(i)), Qt::LeftButton);
            driver.waitForJobs();
            QCOMPARE(driver.window().page()->result()->outcome.recipe.analysis, examples::all()[i].analysis);
            QVERIFY(!driver.find<ui::FigureView>().plots().empty());
            QCOMPARE(driver.window().size(), QSize(1280, 720));
        }
    }

    void aBadFileCostsNothingThatIsOpen()
    {
        Driver driver;
        driver.drop({m_files[2]});
        driver.waitForJobs();
        const auto bad = m_scratch.write("bad.csv", "id,a,b,c\nw,1,2,3\nx,1,<i>,3\ny,4,5,6\nz,7,8,9\n");
        driver.drop({bad, m_files[0], m_scratch.path("synthetic-farmland.img")},
                    driver.find<ui::FigureView>().viewport());
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("pageMessage").text(), "Line 3: column 'b' holds '<i>'");
        const auto& entries = driver.document().entries();
        QCOMPARE(entries.size(), 3U);
        QCOMPARE(entries.begin()->second.results.size(), 1U);
        QVERIFY(entries.rbegin()->second.data);
    }

    void aWrongSettingIsExplainedInPlace()
    {
        Driver driver;
        driver.drop({m_files[0]});
        driver.waitForJobs();
        driver.type("rank", "0");
        driver.click("run");
        QCOMPARE(driver.find<QLabel>("settingsError").text(), "“Components” must be from 1 to 1024, not 0.");
        QVERIFY(driver.window().workbench().jobs().isIdle());
    }

    void theWheelDoesNotChangeAList()
    {
        Driver driver;
        driver.drop({m_files[0]});
        driver.waitForJobs();
        auto& list = driver.find<QComboBox>("method");
        QWheelEvent wheel({5, 5}, list.mapToGlobal(QPoint(5, 5)), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&list, &wheel);
        QCOMPARE(list.currentData().toString(), "hals");
    }

    void aGuessIsStatedAndCanBeChanged()
    {
        Driver driver;
        driver.drop({m_scratch.write("counter.txt", "10000000.1\n10000000.3\n10000000.2\n10000000.4\n")});
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.visibleText(), "nominal frequency 10 MHz");
        driver.click("link");
        driver.type("tau0", "100 ms");
        driver.waitForJobs();
        QCOMPARE(driver.window().page()->result()->outcome.result.table("deviations").column("tau")[0], 0.1);

        driver.type("column", "9");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("settingsError").text(), "no data column '9'");
        QVERIFY(driver.window().page()->result());
    }

    void aLongJobLeavesTheWindowLiveAndCanBeEnded()
    {
        Driver driver;
        startEndlessJob(driver);
        driver.drop({m_files[2]});
        QTRY_VERIFY_WITH_TIMEOUT(driver.window().page()->result(), 120'000);
        driver.click("stopAndKeep");
        driver.waitForJobs();
        const ui::Entry& cube = driver.document().entries().begin()->second;
        VERIFY_CONTAINS(textOf(cube.results.begin()->second->outcome.result.warnings), "not final");

        driver.document().setCurrent({driver.document().entries().begin()->first});
        driver.click("run");
        driver.click("cancel");
        QVERIFY(driver.window().workbench().jobs().isIdle());
        QCOMPARE(cube.results.size(), 1U);
    }

    void closingAFileOrTheWindowEndsItsJobs()
    {
        Driver driver;
        startEndlessJob(driver);
        driver.trigger("Close");
        QVERIFY(driver.window().workbench().jobs().isIdle());
        QVERIFY(!driver.window().page());

        auto other = std::make_unique<Driver>();
        startEndlessJob(*other);
        other.reset(); // The test would time out if this waited for the job's limit.
    }

    void theRankedTableSortsAndCopies()
    {
        Driver driver;
        driver.drop({m_scratch.write("star.csv", "source,target\nb,=hub\nc,=hub\n=hub,b\n")});
        driver.waitForJobs();
        auto& table = driver.find<ui::TableView>();
        const QAbstractItemModelTester tester(table.model());
        QCOMPARE(table.model()->index(0, 0).data().toString(), "=hub");
        table.sortByColumn(1, Qt::AscendingOrder);
        QCOMPARE(table.model()->index(0, 0).data().toString(), "c");
        table.setFocus();
        driver.trigger("Copy figure or cells");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "Vertex\tPageRank\nc\t0.05");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\n'=hub\t");
    }

    void theThemeReachesOpenPlots()
    {
        Driver driver;
        driver.drop({m_files[0]});
        driver.waitForJobs();
        for (const bool dark : {true, false}) {
            driver.trigger(dark ? "Dark theme" : "Light theme");
            QCOMPARE(driver.find<ui::FigureView>().grab().toImage().pixelColor(1, 1),
                     (dark ? ui::Theme::dark() : ui::Theme::light()).plot);
        }
    }

private:
    void startEndlessJob(Driver& driver) const
    {
        driver.drop({m_files[0]});
        driver.waitForJobs();
        driver.click("section");
        driver.type("iterations", "999999999");
        driver.type("tolerance", "0");
        driver.click("run");
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("sweep"), 120'000);
    }

    Scratch m_scratch;
    std::vector<std::filesystem::path> m_files;
};

SPECTAU_TEST(WindowTest)

} // namespace spectau::test

#include "window_test.moc"
