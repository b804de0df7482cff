#include "io/writers.h"
#include "support/driver.h"
#include "support/registry.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QToolButton>

namespace spectau::test {
namespace {

using ui::Domain;

QString cellOf(const ui::TableView& table, int row, int column)
{
    return table.model()->index(row, column).data().toString();
}

void clickHeading(ui::TableView& table, int column)
{
    QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {},
                      {table.columnViewportPosition(column) + 12, 8});
}

} // namespace

/// Selections, tables and comparisons.
class LinkingTest : public QObject {
    Q_OBJECT

private slots:
    void aLassoOnScoresMarksTheHeatMapAndTheTable()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.choose("observations", "rows");
        driver.waitForJobs();
        driver.click("belowData");
        ui::FigureView& heatMap = *driver.window().page()->findChildren<ui::FigureView*>().back();
        const QImage plain = heatMap.grab().toImage();

        driver.click("Lasso");
        Driver::drag(driver.view(), 0, {{0.1, 0.05}, {0.9, 0.05}, {0.1, 0.95}});
        const ui::IndexSet rows = driver.selection()[Domain::Rows];
        const ui::Projection projection = driver.view().plots()[0]->projection();
        const Table& scores = driver.record().result.table("scores");
        for (std::size_t i = 0; i < scores.rows(); ++i) {
            const QPointF at = projection.sharesOf(projection.at(scores.values.row(i)[0], scores.values.row(i)[1]));
            const double depth = std::min({at.x() - 0.1, 0.95 - at.y(), (at.y() - 0.05) / 0.9 - (at.x() - 0.1) / 0.8});
            if (std::abs(depth) > 0.03)
                QCOMPARE(rows.has(i), depth > 0);
        }
        QCOMPARE_GT(rows.count(), 100U);
        QVERIFY(heatMap.grab().toImage() != plain);
        VERIFY_CONTAINS(driver.find<QToolButton>("selection").text(), " of 2,400 genes");

        driver.click("belowTable");
        driver.click("onlySelected");
        QCOMPARE(std::size_t(driver.table().model()->rowCount()), rows.count());
        driver.press("Esc");
        QCOMPARE(driver.table().model()->rowCount(), 2400);
    }

    void aBoxOnAHeatMapBecomesADataset()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.showTab("Data");
        driver.click("Heat map");
        Driver::drag(driver.view(), 0, {{0.28, 0.5}, {0.47, 0.75}}, Qt::ShiftModifier);
        QCOMPARE(driver.selection()[Domain::Columns].text(), "5-8");
        const std::size_t first = driver.selection()[Domain::Rows].ranges()[0].begin;
        COMPARE_NEAR(double(first), 1200.0, 0.02);
        const Table whole = std::get<Table>(*driver.node().data->prepared.data);

        driver.press("Ctrl+D");
        driver.waitForJobs();
        const auto& part = std::get<Table>(*driver.node().data->prepared.data);
        QCOMPARE(part.ids[0] + part.names[0], whole.ids[first] + whole.names[4]);
        QCOMPARE(relativeDistance({part.values.row(3)[1]}, {whole.values.row(first + 3)[5]}), 0.0);
        QCOMPARE(driver.document().nodes().size(), 2U);
    }

    void pixelsAndSamplesCanBeKeptOrLeftOut()
    {
        Driver driver;
        driver.open({samples().cube});
        driver.click("Select");
        Driver::drag(driver.view(), 0, {{0.25, 0.25}, {0.5, 0.75}});
        COMPARE_NEAR(double(driver.selection()[Domain::Rows].count()), 40.0 * 60, 0.06);
        driver.trigger("Keep only it, as a step");
        driver.waitForJobs();
        COMPARE_NEAR(double(driver.node().countOf(Domain::Rows)), 40.0 * 60, 0.06);
        QVERIFY(driver.selection().isEmpty());

        driver.open({samples().clock});
        driver.showTab("Data");
        Driver::drag(driver.view(), 0, {{0.25, 0.5}, {0.5, 0.5}});
        Driver::drag(driver.view(), 1, {{0.7, 0.5}, {0.8, 0.6}}, Qt::ControlModifier);
        QCOMPARE(driver.selection()[Domain::Rows].ranges().size(), 2U);
        driver.trigger("Leave it out, as a step");
        driver.waitForJobs();
        COMPARE_NEAR(numberOf(driver.node().data->summary, "missing"), 0.35 * 86400, 0.02);
    }

    void aRowOfATableMarksItsVertex()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("star.csv", "source,target\nb,=hub\nc,=hub\n=hub,b\n")});
        driver.click("belowTable");
        ui::TableView& table = driver.table();
        const QAbstractItemModelTester tester(table.model());
        QCOMPARE(cellOf(table, 1, 0), "=hub");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(1, 0)).center());
        QCOMPARE(driver.selection()[Domain::Rows].text(), "2");

        driver.press("Esc");
        clickHeading(table, 0);
        clickHeading(table, 0);
        QCOMPARE(cellOf(table, 0, 0), "c");
        QVERIFY(driver.selection().isEmpty());
        driver.press("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->text().section('\n', 0, 1),
                 "Vertex\tCommunity\tDegree\tIn-degree\tOut-degree\nc\t1\t1\t0\t1");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\n'=hub\t");
    }

    void anOutdatedResultSelectsNothing()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.click("keep");
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-columns", "5-");
        driver.waitForJobs();
        driver.clickRow(1);
        Driver::drag(driver.view(), 0, {{0, 0}, {1, 1}}, Qt::ShiftModifier);
        QVERIFY(driver.selection().isEmpty());
        VERIFY_CONTAINS(driver.visibleText(), "Run it again to select in it");
    }

    void aMillionRowsScrollSortAndAreSearched()
    {
        std::vector<double> values(2'000'000);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = double(i / 2 * 7 % 1'000'000);
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("long.npy", io::npyOf(Array(std::move(values), {1'000'000, 2})))});
        driver.press("Ctrl+F");
        ui::TableView& table = driver.table();
        table.scrollToBottom();
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.model()->index(999'999, 0))));

        clickHeading(table, 1);
        driver.waitForJobs();
        QCOMPARE(cellOf(table, 999'999, 0) + " " + cellOf(table, 999'999, 1), "142858 999999");
        driver.type("search", "999998, <2");
        driver.waitForJobs();
        QCOMPARE(driver.find<QLabel>("rowCount").text(), "3 of 1,000,000 rows");
        QCOMPARE(cellOf(table, 2, 0), "999998");
    }

    void resultsAreOverlaidWithWhatDiffers()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("keep");
        driver.choose("taus", "decade");
        driver.waitForJobs();
        driver.clickRow(1, Qt::ControlModifier);
        VERIFY_CONTAINS(driver.visibleText(), "They differ in <b>Averaging times<");
        const ui::Panel& overlay = driver.view().figure().panels.at(0);
        QCOMPARE(overlay.series.at(0).name + " / " + overlay.series.at(1).name, "Octave / Decade");
        QCOMPARE(overlay.series[1].x[3], 10.0);
        QVERIFY(overlay.series[0].colour != overlay.series[1].colour);
        QCOMPARE(cellOf(driver.table(), 1, 0), "Decade");

        driver.showTab("Side by side");
        QCOMPARE(driver.view().figure().panels.size(), 2U);
        driver.clickRow(1);
        QCOMPARE(driver.find<QLabel>("pageTitle").text(), "OADEV");
    }

    void anOverlayNamesNoStatisticTwice()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("keep");
        for (const char* statistic : {"mdev", "ohdev", "oadev"}) {
            driver.click(statistic);
            driver.waitForJobs();
        }
        driver.clickRow(1, Qt::ControlModifier);
        QStringList names;
        for (const ui::Series& series : driver.view().figure().panels.at(0).series)
            names << series.name;
        QCOMPARE(names.join(" / "), "OADEV / MDEV / OHDEV");
    }

    void unlikeResultsStandSideBySide()
    {
        Driver driver;
        driver.open({samples().genes, samples().graph});
        driver.clickRow(1);
        driver.clickRow(3, Qt::ControlModifier);
        VERIFY_CONTAINS(driver.visibleText(), "They differ in <b>Dataset, Analysis");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().panels.at(1).title, "synthetic-proteins.csv");
        QVERIFY(!driver.view().figure().panels.at(1).network.value_or(ui::Network()).x.empty());
        driver.press("Ctrl+W");
        QVERIFY(driver.document().compared().empty() && driver.node().results.empty());
    }
};

SPECTAU_TEST(LinkingTest)

} // namespace spectau::test

#include "linking_test.moc"
