#include "support/driver.h"
#include "support/registry.h"
#include "ui/widgets/view_bar.h"

#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QPushButton>
#include <QTabBar>
#include <QTreeWidget>

namespace spectau::test {
namespace {

double shareOfPlots(Driver& driver)
{
    double area = 0;
    for (const ui::FigureView* view : driver.window().findChildren<ui::FigureView*>())
        area += view->isVisible() ? view->width() * view->height() : 0;
    return area / (1280 * 720);
}

bool showsWarning(Driver& driver)
{
    return driver.window().page()->findChild<QWidget*>("banner") != nullptr;
}

QStringList itemsOf(const QComboBox& list)
{
    QStringList items;
    for (int i = 0; i < list.count(); ++i)
        items << list.itemText(i);
    return items;
}

void chooseGoal(Driver& driver, const QString& goal)
{
    auto& list = driver.find<QComboBox>("analysis");
    list.setCurrentText(goal);
    emit list.activated(list.currentIndex());
    driver.waitForJobs();
}

/// White FM from a counter that writes nothing but hertz.
std::string hertzLog()
{
    std::string text;
    for (std::uint32_t i = 0, state = 1; i < 3000; ++i, state = state * 1664525 + 1013904223)
        text += fmt::format("{:.7f}\n", 1e7 + 1e-3 * (state / 4294967296.0));
    return text;
}

} // namespace

/// What stands around a page's plots: the room that it leaves them, its messages and its words.
class PageTest : public QObject {
    Q_OBJECT

private slots:
    void eachExampleOpensOnItsBestResultWithRoomForIt_data()
    {
        QTest::addColumn<int>("card");
        QTest::addColumn<QString>("figure");
        QTest::addColumn<QString>("menu");
        QTest::addColumn<QString>("answer");
        QTest::newRow("cube") << 0 << "Factors"
                              << "C&ube"
                              << "Signal explained";
        QTest::newRow("genes") << 1 << "Heat map"
                               << "&Table"
                               << "Genes in each";
        QTest::newRow("graph") << 2 << "Drawing"
                               << "&Graph"
                               << "Modularity";
        QTest::newRow("clock") << 3 << "Stability"
                               << "&Clock"
                               << "OADEV at 1 s";
    }

    void eachExampleOpensOnItsBestResultWithRoomForIt()
    {
        QFETCH(int, card);
        QFETCH(QString, figure);
        QFETCH(QString, menu);
        QFETCH(QString, answer);
        Driver driver;
        driver.window().findChildren<QPushButton*>("card").at(card)->click();
        driver.waitForJobs();
        QCOMPARE(driver.window().size(), QSize(1280, 720));
        QCOMPARE(driver.view().figure().name, figure);
        QCOMPARE_GE(shareOfPlots(driver), 0.55);
        const int rowHeight = driver.find<QTabBar>("tabs").height() + 2;
        QCOMPARE_LE(driver.view().mapTo(driver.window().page(), QPoint()).y(), 3 * rowHeight);
        QVERIFY(!showsWarning(driver));
        VERIFY_CONTAINS(driver.visibleText(), answer);
        QVERIFY(!driver.visibleText().contains("Iterations"));

        QStringList menus;
        for (const QAction* action : driver.window().menuBar()->actions())
            if (action->isVisible())
                menus << action->text();
        QCOMPARE(menus, (QStringList{"&File", "&Edit", "&Selection", "&View", "&Analysis", menu, "&Help"}));

        driver.press("F9");
        QCOMPARE_GE(shareOfPlots(driver), 0.72);
        driver.press("F9");
        QVERIFY(driver.find<QTreeWidget>("project").isVisible());
    }

    void controlsThatHaveNoRoomGoBehindAButton()
    {
        Driver driver;
        driver.open({samples().graph});
        driver.window().resize(1000, 600);
        driver.waitForJobs();
        QCOMPARE_LT(driver.find<ui::ViewBar>().height(), 40);
        driver.click("More");
        driver.choose("view-layout", "circle");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().viewSettings.at("layout"), "circle");
        driver.click("Style");
        driver.choose("view-overlap", "allowed");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().viewSettings.at("overlap"), "allowed");
    }

    void anImageFillsItsRoom()
    {
        Driver driver;
        driver.open({samples().cube});
        const QRectF image = driver.view().plots()[0]->projection().area;
        QCOMPARE_GT(std::max(image.height() / driver.view().height(), image.width() / (0.68 * driver.view().width())),
                    0.92);
    }

    void aHealthyLogShowsItsAssumptionsQuietly()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("ocxo.txt", hertzLog())});
        QVERIFY(!showsWarning(driver));
        QVERIFY(driver.find<QToolButton>("10 MHz nominal").isVisible());
        driver.click("Details");
        VERIFY_CONTAINS(driver.visibleText(), "There are no time stamps");
        driver.find<QWidget>("details").close();
        driver.click("1 s apart");
        QVERIFY(driver.find<QLineEdit>("tau0").isVisible());
    }

    void theHeadlineQuotesTheDeviationAtDecades()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("ocxo.txt", hertzLog())});
        const Summary quoted = driver.record().result.summary;
        for (const char* tau : {"OADEV at 1 s <b>", "\n10 s <b>", "\n100 s <b>", "\n1,000 s <b>"})
            VERIFY_CONTAINS(driver.visibleText(), tau);
        driver.type("taus", "1,10,100,1000");
        driver.waitForJobs();
        const std::vector<double> listed = driver.record().result.table("deviations").column("deviation");
        for (std::size_t i = 0; const char* tau : {"1", "10", "100", "1000"})
            COMPARE_NEAR(numberOf(quoted, std::string("deviation_at_") + tau), listed.at(i++), 1e-12);
    }

    void anAlternativeIsOneClickAway()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n")});
        QVERIFY(std::get<Graph>(*driver.node().data->prepared.data).isDirected());
        driver.click("Undirected");
        driver.click("Confirm");
        driver.waitForJobs();
        QVERIFY(!std::get<Graph>(*driver.node().data->prepared.data).isDirected());
        QVERIFY(driver.node().whyOutOfDate(driver.result()).isEmpty());

        driver.open({samples().genes});
        QCOMPARE(driver.record().result.table("scores").rows(), 16U);
        driver.click("Genes?");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("scores").rows(), 2400U);
    }

    void aProblemIsYellowAndWhatWasDoneIsNot()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("titled.csv", "My experiment\nid,a,b,c\nr1,1,2,3\nr2,2,1,5\nr3,4,4,1\nr4,0,3,3\n")});
        QVERIFY(!showsWarning(driver));
        driver.click("Details");
        VERIFY_CONTAINS(driver.visibleText(), "Skipped 1 line above the table");
        driver.find<QWidget>("details").close();
        driver.open({scratch.write("stuck.txt", "# phase (s)\n" + QString("1e-9\n").repeated(50).toStdString())});
        QVERIFY(showsWarning(driver));
        VERIFY_CONTAINS(driver.visibleText(), "are the same");
    }

    void aTableOfGenesSaysGenesAndAnotherSaysRows()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().genes});
        QCOMPARE(itemsOf(driver.find<QComboBox>("observations")), (QStringList{"Genes", "Samples"}));
        QTest::keyClick(&driver.view(), Qt::Key_Space);
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QToolButton>("selection").text(), "16 of 16 samples");
        QVERIFY(itemsOf(driver.find<QComboBox>("view-colour")).contains("Colour: WT / Mutant"));
        driver.clickRow(0);
        VERIFY_CONTAINS(driver.visibleText(), "Genes <b>2,400");
        driver.open({scratch.write("cars.csv", "car,mass,power,length\nr1,1,2,3\nr2,2,1,5\nr3,4,4,1\nr4,0,3,3\n")});
        QCOMPARE(itemsOf(driver.find<QComboBox>("observations")), (QStringList{"Rows", "Columns"}));
    }

    void aJobIsChosenByWhatItIsFor()
    {
        Driver driver;
        driver.open({samples().clock});
        QCOMPARE(driver.find<QComboBox>("analysis").currentText(), "Measure the stability");
        chooseGoal(driver, "Test against a standard");
        QVERIFY(driver.find<QLabel>("pageTitle").text().startsWith("G.8273.2 class A test"));
        driver.choose("mask", "");
        driver.waitForJobs();
        QCOMPARE(driver.find<QComboBox>("analysis").currentText(), "Measure the stability");
        driver.open({samples().cube});
        QCOMPARE(driver.find<QComboBox>("analysis").currentText(), "Find the materials");
        chooseGoal(driver, "Factorise along every axis");
        QCOMPARE(driver.find<QComboBox>("model").currentData().toString(), "cp");
    }

    void likeResultsAreNamedByWhatDiffersAndEqualOnesAreOne()
    {
        Driver driver;
        driver.open({samples().graph});
        driver.click("run");
        driver.click("run");
        driver.waitForJobs();
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), 1U);

        driver.click("Sizes");
        driver.showTab("Tables");
        driver.type("resolution", "2");
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.find<QLabel>("pageTitle").text(), "Communities (Louvain) · Resolution: 2");
        QCOMPARE(driver.window().page()->content(), ui::Page::Content::Figure);
        QCOMPARE(driver.view().figure().name, "Drawing");
    }

    void aSuggestedNumberOfClustersIsUsedByAClick()
    {
        const Scratch scratch;
        std::string table = "id,a,b,c\n";
        for (int i = 0; i < 90; ++i)
            table += fmt::format("p{},{},{},{}\n", i, 10 * (i % 3) + 0.01 * (i * 7 % 31),
                                 8 * (i % 3 == 1) + 0.01 * (i * 5 % 29), 0.01 * (i * 11 % 37));
        Driver driver;
        driver.open({scratch.write("three.csv", table)});
        driver.choose("analysis", "choose-k");
        driver.click("run");
        driver.waitForJobs();
        driver.click("Use this number");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("clusters").column("size"), std::vector(3, 30.0));
    }

    void aBandIsChosenByItsWavelengthAndSaved()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().cube});
        driver.choose("view-show", "band");
        driver.type("view-band", "703");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().panels[0].title, "Band 51: 703 nm");
        driver.trigger("Save project");
        driver.giveFile(scratch.path("p.spectau"));
        driver.trigger("New project");
        driver.open({scratch.path("p.spectau")});
        QCOMPARE(driver.view().figure().panels[0].title, "Band 51: 703 nm");
    }

    void severalOfManyClocksAreTickedInASortedList()
    {
        const Scratch scratch;
        std::string log = "time (s)";
        for (int clock = 30; clock > 0; --clock)
            log += fmt::format(",{}{}", clock % 2 == 0 ? "G" : "E", clock);
        for (int i = 0; i < 40 * 31; ++i)
            log += i % 31 == 0 ? fmt::format("\n{}", i / 31) : fmt::format(",{}e-12", i * i % 97);
        Driver driver;
        driver.open({scratch.write("many.csv", log + "\n")});
        if (!QApplication::activeModalWidget())
            driver.trigger("Import options");
        driver.waitForJobs();
        driver.choose("kind", "clock");
        driver.waitForJobs();
        driver.find<QComboBox>("column").showPopup();
        auto& list = driver.find<QListWidget>("choices");
        QCOMPARE(list.item(list.count() - 2)->text() + list.item(list.count() - 1)->text(), "G28G30");
        QTest::keyClicks(&driver.find<QLineEdit>("searchChoices"), "g2");
        driver.click("Tick these");
        driver.click("Done");
        QCOMPARE(driver.find<QComboBox>("column").currentText(), "G2,G20,G22,G24,G26,G28");
    }

    void aTableOfItsVerticesJoinsAGraph()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n")});
        driver.open({scratch.write("scores.csv", "name,score,age\na,1.5,30\nb,2.5,41\nc,0.5,52\nd,3.5,23\n")});
        QCOMPARE(driver.document().nodes().size(), 1U);
        QVERIFY(std::get<Graph>(*driver.node().data->prepared.data).annotation("score"));
        driver.open({scratch.write("more.csv", "source,target\na,c\nc,b\nb,d\n")});
        QCOMPARE(driver.document().nodes().size(), 2U);
    }

    void theProgramEditorStandsBesideTheDrawing()
    {
        Driver driver;
        driver.open({samples().graph});
        driver.trigger("Write a vertex program");
        const auto boxOf = [&](const QWidget& widget) { return QRect(widget.mapToGlobal(QPoint()), widget.size()); };
        QVERIFY(!boxOf(driver.find<QDockWidget>("programDock")).intersects(boxOf(driver.view())));
        QCOMPARE_GT(driver.view().width(), 400);
    }

    void theDigitsOfAColumnLineUp()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.showTab("Tables");
        driver.choose("tableChooser", "scores");
        const QAbstractItemModel& model = *driver.table().model();
        const auto decimalsIn = [&](int row) { return model.index(row, 1).data().toString().section('.', 1).size(); };
        for (int row = 1; row < model.rowCount(); ++row)
            QCOMPARE(decimalsIn(row), decimalsIn(0));
    }
};

SPECTAU_TEST(PageTest)

} // namespace spectau::test

#include "page_test.moc"
