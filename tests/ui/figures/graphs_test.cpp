#include "analyses/graph/vertex_program.h"
#include "support/driver.h"
#include "support/graphs.h"
#include "support/registry.h"
#include "ui/plot/render/figure_scene.h"
#include "ui/plot/render/network.h"
#include "ui/plot/render/print_layout.h"
#include "ui/plot/render/strokes.h"
#include "ui/widgets/appearance.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTextBlock>

namespace spectau::test {
namespace {

ui::Network networkOf(Driver& driver)
{
    driver.waitForJobs();
    return driver.view().figure().panels[0].network.value_or(ui::Network());
}

QPoint pixelOf(Driver& driver, std::size_t vertex)
{
    const ui::Network network = networkOf(driver);
    return driver.view().plots()[0]->projection().at(network.x[vertex], network.y[vertex]).toPoint();
}

void runProgram(Driver& driver, const QString& text, const QString& button = "Run program")
{
    driver.find<QPlainTextEdit>("programText").setPlainText(text);
    driver.click(button);
}

} // namespace

class GraphWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        // Two triangles, a to c and d to f, joined by c and d; and a pair apart.
        m_small = m_scratch.write(
            "small.csv", "source,target,weight,type\na,b,1,Undirected\nb,c,1,Undirected\na,c,4,Undirected\n"
                         "c,d,1,Undirected\nd,e,2,Undirected\ne,f,2,Undirected\nd,f,2,Undirected\ng,h,1,Undirected\n");
    }

    void itIsDrawnWithEveryResultAtHand()
    {
        Driver driver;
        driver.open({m_small});
        QCOMPARE(networkOf(driver).members.size(), 3U);
        QCOMPARE(driver.view().figure().panels[0].series[0].heading, "Community");
        driver.choose("algorithm", "betweenness");
        const ui::Network both = networkOf(driver);
        QCOMPARE(driver.view().figure().panels[0].series[0].heading, "Community");
        QCOMPARE(both.sizeKey.value_or(ui::Network::Key()).title, "Betweenness");
        QCOMPARE_GT(both.radii[2], 2 * both.radii[0]);
        QCOMPARE_GT(both.widths[2], both.widths[0]);
        QCOMPARE(driver.table().table().table.names.toVector(),
                 (std::vector<std::string>{"betweenness", "louvain", "degree", "strength"}));

        driver.choose("view-colour-betweenness", "by strength");
        QCOMPARE(networkOf(driver).shades[2], 6.0);
        const ui::Report report = driver.window().workbench().reportOn({driver.document().current()});
        QCOMPARE(report.items[0].presentation.figures[0].panels[0].network.value_or(ui::Network()).shades[2], 6.0);
    }

    void closenessInPiecesIsShownAsHarmonic()
    {
        Driver driver;
        driver.open({m_small});
        driver.choose("algorithm", "closeness");
        const ui::Network network = networkOf(driver);
        QCOMPARE(network.sizeKey.value_or(ui::Network::Key()).title, "Harmonic closeness");
        QVERIFY(network.order[0] == 2 && network.order.back() >= 6);
        driver.click("Values");
        QCOMPARE(driver.view().figure().panels[0].y.category(0), "c");
    }

    void whiteIsZeroOnADivergingScale()
    {
        Driver driver;
        driver.open({m_scratch.write("signed.gml",
                                     "graph [ node [ id 1 change -3 ] node [ id 2 change 0 ] node [ id 3 change 1.5 ] "
                                     "edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]")});
        driver.choose("view-colour-louvain", "by change");
        const ui::Network network = networkOf(driver);
        QVERIFY(network.scale == (ui::ColourScale{ui::ColourMap::BlueOrange, {-3, 3}}));
        QCOMPARE(std::vector(network.shades.begin(), network.shades.end()), (std::vector{-3.0, 0.0, 1.5}));
        // A range that is not even about 0, as when the user sets the limits.
        QCOMPARE(ui::scaleColour({network.scale.map, {-3, 1}}, 0.75), ui::scaleColour(network.scale.map, 0.5));
        driver.click("Edit");
        driver.type("panelForm/colour-centre", "1");
        driver.type("panelForm/colour-to", "2");
        QVERIFY(networkOf(driver).scale == (ui::ColourScale{ui::ColourMap::BlueOrange, {-3, 2}, 1}));
    }

    void verticesAreFoundPickedAndJoinedByAPath()
    {
        Driver driver;
        driver.open({m_small});
        driver.type("findRows", "A");
        QTest::keyClick(&driver.find<QLineEdit>("findRows"), Qt::Key_Return);
        QCOMPARE(driver.selection()[ui::Domain::Rows].text(), "1");
        QTest::mouseClick(driver.view().viewport(), Qt::LeftButton, Qt::ControlModifier, pixelOf(driver, 5));
        driver.trigger("Path between the two, by weight");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.visibleText(), "4 hops, length 5: a – b – c – d – f");
        driver.trigger("Add the neighbours");
        QCOMPARE(driver.selection()[ui::Domain::Rows].text(), "1-6");
    }

    void filtersAndPinsKeepThePlacesAndGoIntoTheExport()
    {
        Driver driver;
        driver.open({m_small});
        const ui::Network whole = networkOf(driver);
        const QPoint from = pixelOf(driver, 3);
        QTest::mousePress(driver.view().viewport(), Qt::LeftButton, {}, from);
        QTest::mouseMove(driver.view().viewport(), from + QPoint(20, 0));
        QTest::mouseRelease(driver.view().viewport(), Qt::LeftButton, {}, from + QPoint(20, 0));
        const ui::Network moved = networkOf(driver);
        QVERIFY(moved.pinned.has(3) && moved.x[3] > whole.x[3] && moved.x[2] == whole.x[2]);

        driver.trigger("Filter by a column");
        driver.find<QComboBox>("filterColumn").setCurrentText("Strength");
        driver.type("filterValue", "4");
        QTest::keyClick(&driver.find<QLineEdit>("filterValue"), Qt::Key_Return);
        const ui::Network part = networkOf(driver);
        QCOMPARE(std::vector(part.x.begin(), part.x.end()),
                 (std::vector{moved.x[0], moved.x[2], moved.x[3], moved.x[4], moved.x[5]}));

        driver.trigger("Export the graph");
        driver.giveFile(m_scratch.path("out.gexf"));
        const Graph again = std::get<Graph>(*pipeline::load({m_scratch.path("out.gexf")}).data);
        COMPARE_NEAR(std::stod((*again.annotation("x"))[2]), moved.x[3], 1e-6);
        QVERIFY(again.annotation("louvain"));
        driver.trigger("Release the pinned vertices");
        QCOMPARE(networkOf(driver).x[2], whole.x[3]);
    }

    void resultsFollowTheStepsAndAFilterKeepsItsVertices()
    {
        Driver driver;
        driver.open({m_scratch.write("late.csv", "source,target\nx,y\na,b\nb,c\nc,a\nc,d\n")});
        driver.choose("algorithm", "labelprop");
        driver.waitForJobs();
        driver.choose("algorithm", "kcore");
        driver.waitForJobs();
        driver.clickRow(1);
        driver.trigger("Keep the largest component");
        driver.waitForJobs();
        QCOMPARE(driver.find<QComboBox>("algorithm").currentData().toString(), "louvain");
        QCOMPARE(driver.view().figure().panels[0].series[0].heading, "Community");
        QCOMPARE(driver.record().recipe.parameters.at("algorithm"), "louvain");
        QCOMPARE(driver.node().results.size(), 3U);
        for (const auto& [id, result] : driver.node().results)
            QCOMPARE(driver.node().whyOutOfDate(result), "");

        driver.trigger("Filter by a column");
        driver.find<QComboBox>("filterColumn").setCurrentText("Core number");
        driver.type("filterValue", "2");
        QTest::keyClick(&driver.find<QLineEdit>("filterValue"), Qt::Key_Return);
        driver.waitForJobs();
        driver.window().workbench().datasets().setSteps(driver.document().current().node, {driver.node().steps.back()},
                                                        "Remove");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("vertices").ids.toVector(), (std::vector<std::string>{"a", "b", "c"}));
    }

    void aProgramIsSteppedThroughAndItsFaultsStayItsOwn()
    {
        Driver driver;
        driver.open({m_small});
        driver.trigger("Write a vertex program");
        const QString bfs = ui::qText(graph::VertexProgram::builtIn("bfs").text);
        driver.type("source", "e");
        QTest::keyClick(&driver.find<QLineEdit>("source"), Qt::Key_Return);
        runProgram(driver, "\n\nnonsense here;\n" + bfs);
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("programFault").text(), "line 3");
        QCOMPARE(driver.find<QPlainTextEdit>("programText").textCursor().blockNumber(), 2);

        runProgram(driver, QString(bfs).replace("v->depth = g;", "*(volatile global uint*)(size_t)(4 * g) = g;"));
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("programFault").text(), "crashed");

        runProgram(driver, QString(bfs).replace("v->depth = g;", "for (volatile uint i = 0; i < 1;) {}"));
        QTest::qWait(300);
        driver.trigger("Cancel all jobs");
        QTRY_COMPARE_WITH_TIMEOUT(driver.window().workbench().jobs().busyThreads(), 0, 60'000);

        runProgram(driver, bfs, "Step through program");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("vertices").column("value"),
                 (std::vector<double>{3, 3, 2, 1, 0, 1, HUGE_VAL, HUGE_VAL}));
        driver.find<QDoubleSpinBox>("view-step").setValue(1);
        const ui::Network network = networkOf(driver);
        QCOMPARE(driver.view().figure().panels[0].series[1].name, "The frontier");
        QCOMPARE(std::vector(network.members[1].begin(), network.members[1].end()), (std::vector<std::uint32_t>{3, 5}));
        driver.click("Close program");
        driver.trigger("Save project");
        driver.giveFile(m_scratch.path("program.spectau"));
    }

    void aProgramIsPartOfTheProjectAsItIsTyped()
    {
        Driver driver;
        driver.open({m_small});
        const auto text = [&]() -> QPlainTextEdit& { return driver.find<QPlainTextEdit>("programText"); };
        driver.trigger("Write a vertex program");
        runProgram(driver, ui::qText(graph::VertexProgram::builtIn("components").text));
        driver.waitForJobs();
        driver.window().workbench().file().save(m_scratch.path("typed.spectau"), {});
        driver.waitForJobs();

        const auto colours = [&] { return text().document()->firstBlock().layout()->formats(); };
        const auto light = colours();
        ui::applyTheme(ui::Theme::dark());
        const auto dark = colours();
        ui::applyTheme(ui::Theme::light());
        QVERIFY(dark != light);
        QVERIFY(!driver.document().isModified());

        text().moveCursor(QTextCursor::Start);
        QTest::keyClicks(&text(), "//mine");
        QVERIFY(driver.document().isModified());
        driver.window().workbench().file().save(m_scratch.path("typed.spectau"), {});
        driver.waitForJobs();
        driver.open({m_scratch.path("typed.spectau")});
        driver.trigger("Write a vertex program");
        QVERIFY(text().toPlainText().startsWith("//mine"));

        QTest::keyClicks(&text(), "//mine too");
        driver.document().remove({{driver.document().current().node}});
        driver.document().undo();
        driver.waitForJobs();
        driver.trigger("Write a vertex program");
        QVERIFY(text().toPlainText().startsWith("//mine too//mine"));
    }

    void aTypedProgramOutlastsOtherAlgorithms()
    {
        Driver driver;
        driver.open({m_small});
        const auto text = [&]() -> QPlainTextEdit& { return driver.find<QPlainTextEdit>("programText"); };
        driver.trigger("Write a vertex program");
        QTest::keyClicks(&text(), "//mine");
        driver.click("Close program");
        ui::Workbench& workbench = driver.window().workbench();
        workbench.runner().run(driver.document().current().node, "graph", {{"algorithm", "pagerank"}});
        driver.waitForJobs();
        workbench.file().save(m_scratch.path("outlasts.spectau"), {});
        driver.waitForJobs();
        driver.open({m_scratch.path("outlasts.spectau")});
        driver.trigger("Write a vertex program");
        QVERIFY(text().toPlainText().startsWith("//mine"));
    }

    void aProjectsProgramWaitsForConsent()
    {
        Driver driver;
        driver.open({m_scratch.path("program.spectau")});
        const std::size_t saved = driver.node().results.size();
        driver.click("Advanced");
        driver.type("seed", "2");
        driver.trigger("Run");
        VERIFY_CONTAINS(driver.answer("Cancel"), "vertex program");
        QCOMPARE(driver.node().results.size(), saved);
        driver.trigger("Run");
        driver.answer("Run the program");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), saved + 1);
    }

    void aCommunityOfGenesBecomesAHeatMap()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.trigger("Co-expression network");
        const ui::Network network = networkOf(driver);
        QCOMPARE_GT(network.members.size(), 1U);
        std::vector<std::uint8_t> flags(network.x.size());
        std::vector<std::string> ids;
        for (const std::uint32_t v : network.members[1]) {
            flags[v] = 1;
            ids.push_back(network.label(v).toStdString());
        }
        driver.document().setSelection(driver.document().current().node, {ui::Domain::Rows, ui::IndexSet(flags)});
        driver.trigger("Heat map of the selected genes");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("assignments").ids.toVector(), ids);
        QVERIFY(driver.view().figure().panels[0].image);

        driver.trigger("Save project");
        driver.giveFile(m_scratch.path("genes.spectau"));
        driver.open({m_scratch.path("genes.spectau")});
        driver.document().setCurrent({std::next(driver.document().nodes().begin())->first});
        QCOMPARE(networkOf(driver).x.size(), network.x.size());
    }

    void denseStrokesKeepTheirColourAndStayInside()
    {
        ui::Strokes strokes({9, 7});
        ui::Strokes more({9, 7});
        for (int i = 0; i < 3000; ++i) {
            strokes.add({0, 3.5, 9, 3.5}, 0xFF8000, 16);
            more.add({0, 3.5, 9, 3.5}, 0xFF8000, 3);
        }
        for (const QLineF& edge : {QLineF(0, 0, 9, 0), {9, 0, 9, 7}, {0, 7, 9, 7}, {8.9, 7, 9, 6.9}})
            more.add(edge, 0, 1);
        strokes.add(more);
        const QImage image = strokes.image(0.5).convertToFormat(QImage::Format_ARGB32);
        const QRgb on = image.pixel(4, 3);
        QVERIFY(qRed(on) > 245 && std::abs(qGreen(on) - 130) < 8 && qBlue(on) == 0 && qAlpha(on) > 190);
        QCOMPARE(qAlpha(image.pixel(4, 1)), 0);
    }

    void noRankingComesBeforeTheReadingIsConfirmed()
    {
        Driver driver;
        driver.open({m_scratch.write(
            "star.csv", "source,target,weight\nhub,p,1\nhub,q,1\nhub,r,1\nhub,z,2\np,z,1\nq,z,1\nhub,s,9\n")});
        QVERIFY(driver.visibleText().contains("probably undirected"));
        QVERIFY(driver.visibleText().contains("like counts"));
        driver.choose("algorithm", "pagerank");
        driver.press("Ctrl+R");
        driver.waitForJobs();
        QCOMPARE(driver.record().recipe.parameters.at("algorithm"), "louvain");
        driver.click("Confirm");
        driver.waitForJobs();
        QCOMPARE(textOf(driver.record().result.summary, "top"), "hub");
        QVERIFY(!driver.visibleText().contains("probably undirected"));
        driver.press("Ctrl+Z");
        driver.waitForJobs();
        QVERIFY(driver.visibleText().contains("probably undirected"));
    }

    void tablesJoinTheVertices()
    {
        Driver driver;
        driver.open({m_small});
        // Most of its rows are of genes that the network lacks.
        std::string changes = "gene,Mean,logFC\na,5.5,2\nb,6,-1.5\nd,7,0.5\n";
        for (int i = 0; i < 50; ++i)
            changes += fmt::format("other{},1,{}\n", i, 0.1 * i);
        driver.open({m_scratch.write("changes.csv", changes)});
        QCOMPARE(driver.document().nodes().size(), 1U);
        QCOMPARE(networkOf(driver).quantity, "logFC");
        QCOMPARE(networkOf(driver).shades[1], -1.5);
        driver.choose("view-colour", "by Mean");
        QCOMPARE(networkOf(driver).quantity, "Mean");

        driver.open({m_scratch.write("genes.csv", "gene,s1,s2,s3\nx,1,2,3\ny,2,2,5\nz,3,1,1\n")});
        QCOMPARE(driver.document().nodes().size(), 2U);

        driver.clickRow(0);
        driver.trigger("Add data to the vertices");
        driver.waitForJobs();
        QVERIFY(driver.find<QListWidget>("joinTables").item(0)->text().endsWith("8 of 8 vertices"));
        driver.find<QDialogButtonBox>().button(QDialogButtonBox::Ok)->click();
        driver.waitForJobs();
        QVERIFY(std::get<Graph>(*driver.node().data->prepared.data).annotation("Community"));
    }

    void theStyleReachesTheDrawing()
    {
        Driver driver;
        driver.open({m_scratch.write(
            "signs.csv",
            "source,target,weight,type\na,b,1,Directed\nb,c,-2,Directed\na,c,4,Directed\nc,d,1,Directed\n")});
        const ui::Network usual = networkOf(driver);
        QCOMPARE(usual.edgeClasses.value_or(ui::Network::Classes()).names, (QStringList{"", "negative", "positive"}));
        const ui::Figure figure = driver.view().figure();
        const auto styled = [&](const Settings& style) {
            const Settings controls = ui::withControlsSet({}, figure, style).at("drawing");
            return ui::remade(figure, figure.view->settingsFrom(controls), {})
                .panels[0]
                .network.value_or(ui::Network());
        };
        const ui::Network other =
            styled({{"layout", "layers"}, {"shape", "square"}, {"edges", "curved"}, {"edge-colour", "grey"}});
        QVERIFY(other.y[0] > other.y[1] && other.y[1] > other.y[2] && other.y[2] > other.y[3]);
        QVERIFY(other.style.shape == ui::Marker::Square && other.style.isCurved && !other.edgeClasses);
        const ui::Network larger = styled({{"largest", "200"}});
        QCOMPARE(larger.radii[larger.order[0]], 2 * usual.radii[usual.order[0]]);
        QCOMPARE(styled({{"size", "out_degree"}}).order[0], 0U);
        QVERIFY_THROWS_EXCEPTION(UsageError, styled({{"sparkle", "1"}}));
    }

    void inAColumnTheTopVerticesAreNamedAndNoNameHidesAVertex()
    {
        std::string edges = "source,target,type\n";
        for (const reference::Arc& arc : randomEdges(120, 400, 2))
            edges += fmt::format("Character {},Character {},Undirected\n", arc.from, arc.to);
        Driver driver;
        driver.open({m_scratch.write("dense.csv", edges)});
        const ui::Network network = networkOf(driver);
        const auto [figure, size] = ui::forPrint(driver.view().figure(), ui::columnMillimetres);
        const ui::Theme theme = ui::Theme::paper();
        ui::FigureScene scene(figure, theme);
        scene.arrange(size / figure.textScale, 1);
        const ui::Projection projection = scene.plots()[0]->projection();
        QPainter painter;
        const std::vector<ui::VertexName> names =
            ui::namesOn({painter, projection, theme, 1, {}}, network, figure.panels[0].series, {});
        for (std::size_t rank = 0; rank < 10; ++rank)
            QCOMPARE(names.at(rank).text, network.label(network.order[rank]));
        QCOMPARE(std::ranges::count(names, true, &ui::VertexName::coversVertices), 0);
        for (std::size_t v = 0; v < network.x.size(); ++v)
            for (std::size_t u = 0; u < v; ++u)
                QCOMPARE_GE(std::hypot(network.x[v] - network.x[u], network.y[v] - network.y[u]),
                            network.radii[v] + network.radii[u]);
    }

    void statisticsAndCommunitiesHaveTheirPages()
    {
        Driver driver;
        driver.open({m_small});
        driver.click("Confirm");
        driver.waitForJobs();
        driver.choose("algorithm", "statistics");
        driver.waitForJobs();
        const auto& facts = driver.view().figure().panels[0].facts;
        QCOMPARE(std::ranges::count(facts, std::pair<QString, QString>("Diameter", "3")), 1);
        driver.trigger("Graph of the communities");
        driver.waitForJobs();
        QCOMPARE(std::get<Graph>(*driver.node().data->prepared.data).vertexCount(), 3U);
    }

private:
    Scratch m_scratch;
    std::filesystem::path m_small;
};

SPECTAU_TEST(GraphWindowTest)

} // namespace spectau::test

#include "graphs_test.moc"
