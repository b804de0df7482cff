#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QClipboard>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QDomDocument>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QTreeWidget>

namespace spectau::test {

/// Figure edits, exports and reports.
class PublishingTest : public QObject {
    Q_OBJECT

private slots:
    void editsReachThePlotAndSurviveARerun()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.press("Ctrl+T");
        driver.click("Whole figure");
        driver.click("Lines and markers");
        driver.type("figureForm/title", "Rb <1>");
        driver.type("text-size", "12");
        driver.type("y-title", "Stability");
        driver.type("x-from", "500 ms");
        driver.type("x-to", "1e4");
        driver.click("y-log");
        driver.choose("legend", "bottom-left");
        driver.choose("colour", "#D55E00");
        driver.choose("line", "dotted");
        driver.choose("marker", "square");
        driver.type("x-to", "0.1");
        QCOMPARE(driver.find<QLabel>("figureError").text(), "“X from” must be less than “X to”.");

        // ADEV comes first, so OADEV's curve is now the second.
        driver.showTab("Analysis", "sideTabs");
        driver.click("adev");
        driver.click("run");
        driver.waitForJobs();
        const ui::Figure figure = driver.view().asShown();
        const ui::Panel& panel = figure.panels[0];
        QCOMPARE(figure.title + panel.y.title, "Rb <1>Stability");
        COMPARE_NEAR(figure.textScale, 12.0 / 9, 1e-12);
        COMPARE_NEAR(panel.x.range.value_or(ui::Interval()).low, 0.5, 1e-12);
        COMPARE_NEAR(panel.x.range.value_or(ui::Interval()).high, 1e4, 1e-12);
        QVERIFY(!panel.y.isLog && panel.legend == ui::Legend::BottomLeft);
        const ui::Series& curve = *std::ranges::find(panel.series, "OADEV", &ui::Series::name);
        QVERIFY(curve.look.colour == QColor(0xD55E00) && curve.look.dashes == ui::Dashes::Dotted &&
                curve.marker() == ui::Marker::Square);
        QVERIFY(!std::ranges::find(panel.series, "ADEV", &ui::Series::name)->look.colour.isValid());
    }

    void aColourMapAndItsLimitsChangeThePixels()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.showTab("Data");
        driver.click("Heat map");
        driver.click("Edit");
        driver.choose("panelForm/colour-map", "grey");
        driver.type("colour-to", "-99");
        const QPoint middle = driver.view().plots()[0]->projection().at(1, 1200).toPoint();
        QCOMPARE_GT(driver.view().grab().toImage().pixelColor(middle).lightness(), 235);
        driver.type("colour-to", "");
        driver.type("colour-from", "99");
        QCOMPARE_LT(driver.view().grab().toImage().pixelColor(middle).lightness(), 40);
    }

    void aLabelStaysWithItsPoint()
    {
        Driver driver;
        driver.open({samples().genes});
        const Table& scores = driver.record().result.table("scores");
        const QString name = ui::qText(scores.ids[4]);
        const QPoint at =
            driver.view().plots()[0]->projection().at(scores.values.row(4)[0], scores.values.row(4)[1]).toPoint();
        QContextMenuEvent click(QContextMenuEvent::Mouse, at, driver.view().mapToGlobal(at));
        QApplication::sendEvent(driver.view().viewport(), &click);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_L);
        driver.window().activateWindow(); // With no display, a menu does not hand the focus back.
        QVERIFY(QTest::qWaitForWindowActive(&driver.window()));

        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-columns", "3-");
        driver.waitForJobs();
        const auto labels = [&] { return driver.view().figure().panels[0].series[0].chosenLabels; };
        QCOMPARE(labels().size(), 1U);
        QCOMPARE(labels()[0].first, 2U);
        QCOMPARE(labels()[0].second, name);

        QTest::keyClick(&driver.view(), Qt::Key_Space);
        driver.press("Ctrl+L");
        QCOMPARE(labels().size(), 6U);
        driver.choose("view-colour", "none");
        driver.waitForJobs();
        QCOMPARE(labels().size(), 14U);
    }

    void aNameFollowsIntoEveryViewAndItsClusterIntoTheNextRun()
    {
        const Scratch scratch;
        std::string table = "id,a,b,c,d\n";
        for (int i = 0; i < 30; ++i)
            table += i < 20 ? fmt::format("up{0},1.{0},2,3,4\n", i) : fmt::format("down{0},4.{0},3,2,1\n", i);
        Driver driver;
        driver.open({scratch.write("two.csv", table)});
        driver.choose("analysis", "cluster");
        driver.type("clusters", "2");
        driver.choose("observations", "rows");
        driver.click("run");
        driver.waitForJobs();
        driver.trigger("Name components or clusters");
        driver.type("name-1", "Rising <b>");
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().panels[0].title, "Rising <b>: 20 rows");
        driver.showTab("Tables");
        driver.choose("tableChooser", "assignments");
        QCOMPARE(driver.table().model()->index(0, 2).data().toString(), "Rising <b>");
        driver.trigger("Export report");
        driver.giveFile(scratch.path("r.html"));
        VERIFY_CONTAINS(contentOf(scratch.path("r.html")), ">Rising &lt;b&gt;</td>");

        // With fewer of them, the rising rows become cluster 2.
        driver.showTab("Analysis", "sideTabs");
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-rows", "16-");
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.names, (std::vector<std::string>{"", "Rising <b>"}));
    }

    void aJournalFigureHasItsSizeItsLettersAndSevenPointText()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().clock});
        driver.open({samples().genes});
        for (const char* name : {"f.svg", "f.png", "f.pdf"}) {
            driver.press("Ctrl+E");
            driver.choose("preset", "183");
            auto& panels = driver.find<QTreeWidget>("panels");
            panels.topLevelItem(0)->child(1)->setCheckState(0, Qt::Unchecked);
            panels.findItems("Stability: ", Qt::MatchStartsWith).at(0)->setCheckState(0, Qt::Checked);
            QTRY_VERIFY(!driver.find<QLabel>("preview").pixmap().isNull());
            driver.click("save");
            driver.giveFile(scratch.path(name));
        }
        QDomDocument svg;
        QVERIFY(svg.setContent(contentOf(scratch.path("f.svg"))));
        QCOMPARE(svg.documentElement().attribute("width"), "183mm");
        const double pointsInUnit =
            183 / 25.4 * 72 / svg.documentElement().attribute("viewBox").section(' ', 2, 2).toDouble();
        std::map<QString, double> sizes;
        const QDomNodeList texts = svg.elementsByTagName("text");
        for (int i = 0; i < texts.size(); ++i) {
            const QDomElement text = texts.at(i).toElement();
            const QStringList matrix = text.parentNode().toElement().attribute("transform").mid(7).split(',');
            sizes[text.text()] = text.attribute("font-size").toDouble() *
                                 std::hypot(matrix[0].toDouble(), matrix[1].toDouble()) * pointsInUnit;
        }
        for (const char* text : {"Averaging time ", "σ", "Mutant", "10"})
            COMPARE_NEAR(sizes[text], 7.0, 0.002);
        QVERIFY(sizes["a"] > 8 && sizes["b"] > 8 && !sizes.contains("Cumulative"));

        QCOMPARE(QImage(ui::qText(scratch.path("f.png").string())).width(), 4323); // At 600 dpi.
        VERIFY_CONTAINS(runLine(scratch, "pdfinfo f.pdf").out, "519 x");
        VERIFY_CONTAINS(runLine(scratch, "pdftotext f.pdf -").out, "Averaging time");
    }

    void aFigureAndItsNumbersAreCopied()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().clock});
        driver.press("Ctrl+C");
        QCOMPARE_GT(QApplication::clipboard()->image().width(), 1000);

        driver.click("Edit");
        driver.type("x-to", "5");
        driver.trigger("Copy the numbers in view");
        driver.waitForJobs();
        const QStringList lines = QApplication::clipboard()->text().trimmed().split('\n');
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[3].section('\t', 2, 2).toDouble(),
                 driver.record().result.table("deviations").column("deviation")[2]);

        driver.showTab("Data");
        driver.trigger("Export the figure's numbers");
        driver.giveFile(scratch.path("n.csv"));
        QCOMPARE(contentOf(scratch.path("n.csv")).count('\n'), 1 + 2 * 86400);
    }

    void aReportSaysHowToRepeatIt()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().genes});
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-rows", "1-300");
        driver.waitForJobs();
        driver.showTab("Report");
        driver.trigger("section repeat");
        QTest::keyClicks(&driver.find<QPlainTextEdit>("notes"), "Batch <2> looks odd");
        auto& preview = driver.find<QTextBrowser>();
        QTRY_VERIFY(preview.toPlainText().contains("Batch <2> looks odd"));
        const QString text = preview.toPlainText();
        VERIFY_CONTAINS(text, "Only rows 1-300 were kept. Each column was one observation.");
        VERIFY_CONTAINS(text, "[1] Wold H (1966)");
        VERIFY_CONTAINS(text, runIn(scratch, "sha256sum", {ui::qText(samples().genes.string())}).out.left(64));
        VERIFY_CONTAINS(text, ui::qText(driver.record().result.devices.at(0)));
        VERIFY_CONTAINS(text, "Seed\n1\n");
        VERIFY_CONTAINS(text, "by Spectau " + QApplication::applicationVersion());
    }

    void aLongReportHasEveryFigure()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().genes, samples().clock, samples().clock, samples().clock, samples().clock});
        driver.press("Ctrl+P");
        driver.click("Export");
        driver.giveFile(scratch.path("all.pdf"));
        QCOMPARE(runLine(scratch, "pdftotext all.pdf -").out.count("Frequency stability"), 4);
    }

    void aProjectReportHasEachResultAndNoLoneHeading()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().clock, samples().graph, samples().genes});
        driver.press("Ctrl+P");
        QTest::keyClicks(&driver.find<QPlainTextEdit>("notes"), "For the group meeting");
        driver.click("Export");
        driver.giveFile(scratch.path("all.pdf"));
        QStringList pages =
            QString(runLine(scratch, "pdftotext -layout all.pdf -").out).split('\f', Qt::SkipEmptyParts);
        VERIFY_CONTAINS(pages[0], "For the group meeting");
        for (QString& page : pages)
            page = page.trimmed();
        for (const char* start : {"1. OADEV of", "2. Communities", "3. Principal components"})
            QCOMPARE(pages.join('\n').count(start), 2); // In the list of results, and over its own.
        // No page ends in a heading.
        QCOMPARE(pages.filter(QRegularExpression(
                     "\\n\\s*(Summary|Methods|Input|Parameters|Deviations|Scores|To repeat it:)\\s+\\d+ of \\d+$")),
                 QStringList());
    }
};

SPECTAU_TEST(PublishingTest)

} // namespace spectau::test

#include "publishing_test.moc"
