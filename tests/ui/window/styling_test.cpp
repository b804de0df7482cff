#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"
#include "ui/plot/model/typeset.h"
#include "ui/plot/render/figure_export.h"

#include <QDomDocument>
#include <QPlainTextEdit>

namespace spectau::test {
namespace {

/// Every stretch of text in the figure that is shown, exported at a journal's width.
QStringList printedTexts(Driver& driver, const QString& preset)
{
    const Scratch scratch;
    driver.trigger("Export figure");
    driver.choose("preset", preset);
    driver.click("save");
    driver.giveFile(scratch.path("f.svg"));
    QDomDocument svg;
    svg.setContent(contentOf(scratch.path("f.svg")));
    QStringList texts;
    const QDomNodeList elements = svg.elementsByTagName("text");
    for (int i = 0; i < elements.size(); ++i)
        texts << elements.at(i).toElement().text();
    return texts;
}

/// The first point of the view at which a plot finds something.
QPoint placeOf(const ui::Plot& plot, const std::function<bool(QPointF)>& isThere)
{
    const QRect bounds = plot.bounds().toRect();
    for (int y = bounds.top(); y < bounds.bottom(); y += 4)
        for (int x = bounds.left(); x < bounds.right(); x += 4)
            if (isThere(QPointF(x, y)) && isThere(QPointF(x + 4, y + 4)))
                return {x + 2, y + 2};
    throw std::runtime_error("the plot does not show it");
}

QString marked(const char* typed)
{
    return ui::typeset(typed)
        .replace(ui::subscriptStart, "[_")
        .replace(ui::superscriptStart, "[^")
        .replace(ui::scriptEnd, "]");
}

QString textOfPdf(const Scratch& scratch, const QString& name)
{
    return runLine(scratch, "pdftotext -layout " + name + " -").out;
}

} // namespace

/// The user's control of a figure, its look in print, and sheets.
class StylingTest : public QObject {
    Q_OBJECT

private slots:
    void typedLabelsAreTypeset()
    {
        QCOMPARE(marked(R"(\sigma_y(\tau) in cm^-1)"), "σ[_y](τ) in cm[^−1]");
        QCOMPARE(marked(R"(f_{max} \pm \Delta{}f, x^n)"), "f[_max] ± Δf, x[^n]");
        QCOMPARE(marked(R"(WT_1 a_b_c x\_1 C:\data 2^)"), R"(WT_1 a_b_c x_1 C:\data 2^)");
    }

    void aTypedLabelIsTypesetAndAFilesIsNot()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("t.csv", "id,a,b,c\nx_1,1,2,3\ny^2,2,1,5\n\\alpha,4,4,1\nr4,0,3,3\n")});
        driver.click("Edit");
        driver.type("y-title", R"(\sigma_y)");
        const QStringList texts = printedTexts(driver, "183");
        for (const char* text : {"σ", "y", "x_1", "y^2", "\\alpha"})
            QVERIFY2(texts.contains(text), text);
    }

    void aClickOnTheLegendHidesACurve()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("mdev");
        driver.waitForJobs();
        const auto clickEntry = [&] {
            const ui::Plot& plot = *driver.view().plots()[0];
            const QPoint at = placeOf(plot, [&](QPointF point) { return plot.legendEntryAt(point) == 1U; });
            QVERIFY(plot.projection().area.contains(at));
            QTest::mouseClick(driver.view().viewport(), Qt::LeftButton, {}, at);
        };
        clickEntry();
        QVERIFY(driver.view().figure().panels[0].series[1].x.empty());
        const QStringList texts = printedTexts(driver, "89");
        QVERIFY(texts.contains("OADEV") && !texts.contains("MDEV"));
        clickEntry();
        QVERIFY(printedTexts(driver, "89").contains("MDEV"));
    }

    void textLinesAndValuesGoOnThePlot()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("Edit");
        driver.trigger("A horizontal line");
        driver.type("noteForm/at", "1e-9");
        driver.type("noteForm/text", "Specification");
        QCOMPARE(driver.view().plots()[0]->projection().y.range().high, -9.0);
        driver.trigger("Text");
        driver.type("noteForm/text", "Unit 7");
        const ui::Plot& plot = *driver.view().plots()[0];
        const QPoint grip = placeOf(plot, [&](QPointF point) { return plot.noteAt(point).has_value(); });
        const QPoint moved = grip + QPoint(int(0.2 * plot.projection().area.width()), 0);
        QTest::mousePress(driver.view().viewport(), Qt::LeftButton, {}, grip);
        QTest::mouseMove(driver.view().viewport(), moved);
        QTest::mouseRelease(driver.view().viewport(), Qt::LeftButton, {}, moved);
        COMPARE_NEAR(driver.view().figure().panels[0].notes.at(0).shares.x(), 0.7, 0.01);

        driver.click("values");
        const double first = driver.record().result.table("deviations").column("deviation")[0];
        QStringList texts = printedTexts(driver, "183");
        for (const QString& text :
             {QString("Specification"), QString("Unit 7"), QString::number(first, 'e', 2).left(4) + "×10"})
            QVERIFY2(texts.contains(text), qPrintable(text));
        driver.click("Remove it");
        texts = printedTexts(driver, "183");
        QVERIFY(texts.contains("Specification") && !texts.contains("Unit 7"));
    }

    void theGridAndTheErrorBarsHaveSwitches()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("Edit");
        const auto inkedPixels = [&] {
            const QImage image = driver.view().grab(driver.view().plots()[0]->projection().area.toRect()).toImage();
            const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
            return std::count_if(pixels, pixels + qsizetype(image.width()) * image.height(),
                                 [](QRgb pixel) { return pixel != 0xFFFFFFFF; });
        };
        const auto withGrid = inkedPixels();
        driver.choose("grid", "off");
        QCOMPARE_LT(inkedPixels(), withGrid / 2);
        driver.click("error-bars");
        QVERIFY(driver.view().figure().panels[0].series[0].lower.empty());
    }

    void aHeatMapOfSixtyGenesNamesThemAllAndTakesTheUsersColours()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-rows", "1-60");
        driver.waitForJobs();
        driver.trigger("Clustered heat map");
        driver.waitForJobs();
        for (const QString preset : {"89", "183"}) {
            const QStringList texts = printedTexts(driver, preset);
            QCOMPARE(texts.filter("SYN00").size(), 60);
            QVERIFY(!texts.contains("Gene") && !texts.contains("Sample"));
        }
        driver.click("Edit");
        driver.click("Colours of annotations");
        driver.type("annotationForm/part 1=WT", "#112233");
        driver.type("panelForm/colour-centre", "1");
        const ui::Image image = driver.view().figure().panels[0].image.value_or(ui::Image());
        QCOMPARE(std::ranges::count((*image.margins)[1].strips[0].colours, 0xFF112233), 8);
        QCOMPARE(ui::scaleColour(image.scale(), (1 - image.range.low) / image.range.width()),
                 ui::scaleColour(ui::ColourMap::BlueOrange, 0.5));
    }

    void mapsHaveOneSizeOneColourBarAndTheEditsOfTheirCards()
    {
        Driver driver;
        driver.open({samples().cube});
        driver.click("run");
        driver.waitForJobs();
        for (const auto& plot : std::span(driver.view().plots()).first(4))
            QCOMPARE(plot->projection().area.size(), driver.view().plots()[0]->projection().area.size());
        QCOMPARE_GT(driver.view().plots()[0]->projection().area.width(), 210);
        for (const QString preset : {"89", "183"}) {
            const QStringList texts = printedTexts(driver, preset);
            QVERIFY(texts.count("Fraction") == 1 && texts.count("Material 3") == 2 && texts.contains("b") &&
                    !texts.contains("c"));
        }
        // This is how a project of the first release has the edits of its second card.
        driver.document().editOverrides("Edit", driver.document().current(), [](ui::FigureOverrides& overrides) {
            overrides = {{"Factors/3", {{"title", "Wheat"}}}, {"Factors/4/1", {{"colour", "#112233"}}}};
        });
        QCOMPARE(driver.view().figure().panels[1].title, "Wheat");
        QCOMPARE(driver.view().figure().panels[4].series[1].look.colour, QColor(0x112233));
    }

    void logarithmicAxesEndOnDecades()
    {
        Driver driver;
        driver.open({samples().clock});
        const ui::Projection projection = driver.view().plots()[0]->projection();
        QVERIFY(projection.x.range() == (ui::Interval{0, 5}));
        QCOMPARE(projection.y.range().low, std::round(projection.y.range().low));
        QCOMPARE(projection.y.range().high, std::round(projection.y.range().high));
    }

    void aSheetIsOnePageWithTheFieldsAndTheVerdict()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().clock});
        driver.choose("mask", "g8262");
        driver.waitForJobs();
        driver.showTab("Report");
        driver.click("Fields");
        driver.type("value 2", "A<17>");
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
        driver.find<QPlainTextEdit>("notes").setPlainText(QString("A long note.\n").repeated(60));
        driver.click("Sheet");
        driver.giveFile(scratch.path("s.pdf"));
        const QString text = textOfPdf(scratch, "s.pdf");
        QCOMPARE(text.count('\f'), 1);
        for (const char* part : {"Serial number", "A<17>", "G.8262", "MTIE", "Worst margin", "Key numbers"})
            VERIFY_CONTAINS(text, part);
        for (const std::string& part : {std::string("Operator"), std::string("--"),
                                        samples().clock.parent_path().string(), driver.record().result.devices.at(0)})
            QVERIFY2(!text.contains(ui::qText(part)), part.c_str());
    }

    void theCommandLineWritesSheetsAndPrintedPlots()
    {
        const Scratch scratch;
        const auto run = [&](const QString& line) {
            return runIn(scratch, SPECTAU_BIN "/spectau-cli", line.split(' '));
        };
        QCOMPARE(run("noise c.txt --samples 2000 --white-fm 1e-11").status, 0);
        QCOMPARE(run("stability c.txt --sheet s.pdf --field Device=OCXO --field Serial=7=8 --save-project p.spectau "
                     "--plot f.svg --plot-width 89")
                     .status,
                 0);
        VERIFY_CONTAINS(contentOf(scratch.path("f.svg")), R"(width="89mm")");
        VERIFY_CONTAINS(textOfPdf(scratch, "s.pdf").simplified(), "Device OCXO Serial 7=8");
        VERIFY_CONTAINS(textOfPdf(scratch, "s.pdf"), "OADEV at 100 s");
        QCOMPARE(run("run p.spectau --out again --sheet s.pdf --field Serial=9").status, 0);
        VERIFY_CONTAINS(textOfPdf(scratch, "again/1/s.pdf").simplified(), "Device OCXO Serial 9");
        for (const char* flags : {"--field Device=OCXO", "--sheet s.pdf --field Device", "--sheet s.html",
                                  "--plot-width 89", "--report r.pdf --sections all"})
            QCOMPARE(run(QString("stability c.txt ") + flags).status, 2);
    }

    void aReportHasTheChosenSectionsOnFullPages()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().clock});
        driver.click("keep");
        driver.choose("analysis", "spectrum");
        driver.click("run");
        driver.waitForJobs();
        const auto exported = [&](const QString& name) {
            driver.press("Ctrl+P");
            driver.click("Export");
            driver.giveFile(scratch.path(name.toStdString()));
            QApplication::activeModalWidget()->close();
            driver.window().activateWindow();
            driver.waitForJobs();
            return textOfPdf(scratch, name);
        };
        const QString usual = exported("a.pdf");
        const qsizetype pages = usual.count('\f');
        QCOMPARE_LE(pages, 6);
        QVERIFY(usual.contains("Methods") && !usual.contains("--") &&
                !usual.contains(ui::qText(samples().clock.string())));
        // No page but the last is blank from 70% of its height to its number.
        QCOMPARE(runLine(scratch, "pdftoppm -r 20 -png a.pdf page").status, 0);
        for (qsizetype page = 1; page < pages; ++page) {
            const QImage image(ui::qText(scratch.path(fmt::format("page-{}.png", page)).string()));
            const QImage low = image.copy(0, image.height() * 70 / 100, image.width(), image.height() * 22 / 100);
            QImage blank = low;
            blank.fill(Qt::white);
            QVERIFY2(!image.isNull() && low != blank, qPrintable(QString::number(page)));
        }
        driver.showTab("Report");
        driver.trigger("section methods");
        driver.trigger("section repeat");
        const QString chosen = exported("b.pdf");
        QVERIFY(!chosen.contains("Methods") && chosen.contains("spectau-cli stability"));
    }
};

SPECTAU_TEST(StylingTest)

} // namespace spectau::test

#include "styling_test.moc"
