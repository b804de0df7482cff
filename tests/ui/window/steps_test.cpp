#include "io/writers.h"
#include "support/devices.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"
#include "ui/widgets/appearance.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace spectau::test {

namespace fs = std::filesystem;

/// Steps that fail, steps that belong to one result, and the files that steps read.
class StepsWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        m_cube =
            m_scratch->write("cube.npy", io::npyOf(Array(randomValues(std::size_t{9} * 8 * 5, 1, 1, 2), {9, 8, 5})));
        m_white =
            m_scratch->write("white.npy", io::npyOf(Array(std::vector<double>(std::size_t{9} * 8 * 5, 4), {9, 8, 5})));
        // Every third of 1,500 genes varies far more than the others.
        const std::vector<double> noise = randomValues(9000, 1, -1, 1);
        std::string csv = "gene,A,B,C,D,E,F\n";
        for (std::size_t i = 0; i < 1500; ++i) {
            csv += fmt::format("G{}", i);
            for (std::size_t j = 0; j < 6; ++j)
                csv += fmt::format(",{:.0f}", (i % 20 == 1 ? 90000 : 1000) * (1 + 0.02 * noise[6 * i + j]) *
                                                  (i % 3 == 0 && (i + j) % 2 == 0 ? 3 : 1));
            csv += '\n';
        }
        m_counts = m_scratch->write("counts.csv", csv);
    }

    void aStepThatFailsStopsTheRunUntilItIsMended()
    {
        Driver driver;
        driver.open({m_cube});
        driver.choose("analysis", "pca");
        driver.trigger("Add White and dark");
        driver.waitForJobs();
        driver.type("white", QString::fromStdString(m_scratch->path("wrong.npy")));
        driver.press("Ctrl+R");
        driver.waitForJobs();
        driver.press("Ctrl+R");
        driver.waitForJobs();
        QVERIFY(driver.node().results.empty());
        QVERIFY(!driver.find<QPushButton>("run").isEnabled());
        VERIFY_CONTAINS(driver.find<QLabel>("stepError").text(), "wrong.npy");

        driver.type("white", QString::fromStdString(m_white));
        driver.press("Ctrl+R");
        driver.waitForJobs();
        QCOMPARE_LT(driver.record().result.table("centres").column("mean")[0], 0.5);
        QVERIFY(!driver.visibleText().contains("fails"));
    }

    void anOwnStepThatFailsStaysUntilItIsMended()
    {
        Driver driver;
        driver.open({m_counts});
        driver.trigger("Add own Keep a list of genes");
        driver.waitForJobs();
        driver.type("keep-genes", "Nope");
        driver.waitForJobs();
        for (const int row : {1, 0, 1}) {
            driver.clickRow(row);
            QCOMPARE(driver.find<QLineEdit>("keep-genes").text(), "Nope");
            VERIFY_CONTAINS(driver.find<QLabel>("stepError").text(), "is in the table");
            QVERIFY(!driver.find<QPushButton>("run").isEnabled());
        }
        VERIFY_CONTAINS(driver.visibleText(), "Out of date. The step “Keep a list of genes” fails");
        driver.press("Ctrl+R");
        driver.waitForJobs();
        QVERIFY(driver.node().results.size() == 1 && driver.result().metadata.isLive);

        driver.type("keep-genes", "G3 G6 G9 G12 G15 G18 G24 G27");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("loadings").rows(), 8U);
        QVERIFY(driver.find<QPushButton>("run").isEnabled());
        QVERIFY(!driver.visibleText().contains("fails") && !driver.visibleText().contains("is in the table"));
    }

    void aMaskThatIsEditedMeanwhileOutdatesItsResult_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("read again") << "F5";
        QTest::newRow("run again") << "Ctrl+R";
    }

    void aMaskThatIsEditedMeanwhileOutdatesItsResult()
    {
        QFETCH(QString, keys);
        saveMaskedClock("--mask mask.txt");
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        const ui::Item first = driver.document().current();
        driver.press(keys);
        driver.waitForJobs();
        QCOMPARE(driver.node().whyOutOfDate(*driver.document().result(first)), "");

        m_scratch->write("mask.txt", "mtie 1 1ns\nmtie 10 1ns\n");
        driver.press(keys);
        driver.waitForJobs();
        QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");
        driver.document().setCurrent(first);
        QTRY_VERIFY(driver.visibleText().contains("Out of date. mask.txt has changed"));
    }

    void embeddedFilesStandInAtOnce_data()
    {
        QTest::addColumn<QString>("gone");
        QTest::addColumn<QString>("action");
        QTest::newRow("a sheet, on reading") << "sheet.csv"
                                             << "F5";
        QTest::newRow("a sheet, on another step") << "sheet.csv"
                                                  << "Add Logarithm";
        QTest::newRow("the data") << "counts.csv"
                                  << "F5";
    }

    void embeddedFilesStandInAtOnce()
    {
        QFETCH(QString, gone);
        QFETCH(QString, action);
        m_scratch->write("sheet.csv", "sample,dose\nA,a\nB,a\nC,a\nD,b\nE,b\nF,b\n");
        QCOMPARE(
            run("spectau-cli pca counts.csv --sample-sheet sheet.csv --components 2 --save-project p.spectau").status,
            0);
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        const ui::Item saved = driver.document().current();
        driver.trigger("Embed all inputs");
        fs::remove(m_scratch->path(gone.toStdString()));
        action == "F5" ? driver.press(action) : driver.trigger(action);
        driver.waitForJobs();
        QCOMPARE(ui::qText(driver.document().status(saved.node).error.text()) + driver.node().data->stepFailure(), "");
        QCOMPARE(std::get<Table>(*driver.node().data->prepared.data).columnAnnotations.at(0).name, "dose");
        QCOMPARE(driver.node().whyOutOfDate(*driver.document().result(saved)).isEmpty(), action == "F5");

        driver.press("Ctrl+S");
        driver.waitForJobs();
        QCOMPARE(run("spectau-cli run p.spectau").status, 0);
    }

    void anEmbeddedMaskStandsInForTheNextRun()
    {
        saveMaskedClock("--mask mask.txt --embed");
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        fs::remove(m_scratch->path("mask.txt"));
        for (const char* keys : {"Ctrl+R", "F5"}) {
            driver.press(keys);
            driver.waitForJobs();
            QCOMPARE(driver.node().results.size(), 2U);
            for (const auto& [id, result] : driver.node().results)
                QCOMPARE(driver.node().whyOutOfDate(result), "");
        }
    }

    void cardsAndHeadersShowWholeLabelledValues()
    {
        m_scratch->write("other.npy", io::npyOf(Array(randomValues(2000, 2), {2000})));
        saveMaskedClock("--mask prtc-a --with other.npy --remove drift");
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        const QStringList lines = ui::qText(driver.node().data->prepared.changes.back()).split('\n');
        QCOMPARE(lines.filter("per day").size(), 1);
        QVERIFY(lines.filter("per day")[0].startsWith("Drift removed"));

        const Summary& summary = driver.record().result.summary;
        const QString failures = ui::qText(std::ranges::find(summary, "mask_failed", &SummaryField::key)->shown());
        QCOMPARE_GT(failures.size(), 60);
        driver.click("Details");
        VERIFY_CONTAINS(driver.visibleText(), failures);
    }

    void aProgramShowsOnlyTheFieldsThatItTakes()
    {
        m_scratch->write("edges.csv", "source,target\na,b\nb,c\nc,a\nc,d\n");
        QCOMPARE(run("spectau-cli graph edges.csv --program bfs --source a --save-project p.spectau").status, 0);
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        VERIFY_CONTAINS(driver.visibleText(), "Source vertex");
        QVERIFY(!driver.visibleText().contains("Damping"));
        driver.choose("program", "pagerank");
        VERIFY_CONTAINS(driver.visibleText(), "Damping");
    }

    void anIconWithNoRoomPaintsNothing()
    {
        QTest::failOnWarning(QRegularExpression("QPainter"));
        QVERIFY(ui::icon("add").pixmap(0, 16).isNull());
        QVERIFY(!ui::icon("add").pixmap(16, 16).isNull());
    }

    void aValueThatIsNoNumberStopsTheRun()
    {
        Driver driver;
        driver.open({m_cube});
        driver.trigger("Add Bin");
        driver.waitForJobs();
        driver.type("bin", "two");
        driver.click("run");
        driver.waitForJobs();
        QVERIFY(driver.node().results.empty());
        VERIFY_CONTAINS(driver.find<QLabel>("settingsError").text(), "whole number");
    }

    void aProjectWhoseReferenceHasGoneKeepsItsSteps()
    {
        QCOMPARE(run("spectau-cli pca cube.npy --white white.npy --components 2 --save-project p.spectau").status, 0);
        fs::rename(m_white, m_elsewhere.path("white.npy"));
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        driver.press("Ctrl+R");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), 1U);
        QVERIFY(driver.node().steps.at(0).isOn);
        VERIFY_CONTAINS(driver.find<QLabel>("stepError").text(), "white.npy");

        fs::rename(m_elsewhere.path("white.npy"), m_white);
        driver.press("F5");
        driver.waitForJobs();
        QCOMPARE(driver.node().whyOutOfDate(driver.node().results.begin()->second), "");
    }

    void savingKeepsTheEmbeddedCopyOfAReference_data()
    {
        QTest::addColumn<bool>("switchesOff");
        QTest::newRow("in use") << false;
        QTest::newRow("switched off, with no result") << true;
    }

    void savingKeepsTheEmbeddedCopyOfAReference()
    {
        QFETCH(bool, switchesOff);
        const std::string original = io::sha256Of(contentOf(m_white).toStdString());
        QCOMPARE(run("spectau-cli pca cube.npy --white white.npy --components 2 --embed --save-project p.spectau && "
                     "cp cube.npy white.npy")
                     .status,
                 0);
        {
            Driver driver;
            driver.open({m_scratch->path("p.spectau")});
            QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");
            if (switchesOff) {
                driver.document().remove({driver.document().current()});
                driver.click("step White and dark");
                driver.waitForJobs();
            }
            driver.press("Ctrl+S");
            driver.waitForJobs();
        }
        QVERIFY(contentOf(m_scratch->path("p.spectau")).contains("inputs/" + QByteArray::fromStdString(original)));
        const project::DatasetSpec spec = project::open(m_scratch->path("p.spectau")).datasets.at(0).spec;
        QCOMPARE(io::sha256Of(contentOf(spec.steps.at(0).settings.at("white")).toStdString()), original);
    }

    void aResultIsOutOfDateIfItsLibraryHasChanged()
    {
        m_scratch->write("library.csv", "band,sand,clay\n1,1,4\n2,2,3\n3,3,1\n4,4,2\n5,1,1\n");
        QCOMPARE(run("spectau-cli unmix cube.npy --library library.csv --save-project p.spectau && "
                     "sed -i s/,4/,9/ library.csv")
                     .status,
                 0);
        Driver driver;
        driver.open({m_scratch->path("p.spectau")});
        VERIFY_CONTAINS(driver.visibleText(), "Out of date. library.csv has changed");
    }

    void theMostVariableGenesBelongToThePcaAlone()
    {
        Driver driver;
        driver.open({m_counts});
        QCOMPARE(driver.node().countOf(ui::Domain::Rows), 1500U);
        QCOMPARE(driver.record().result.table("loadings").rows(), 500U);
        QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");

        driver.type("top-variable", "200");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("loadings").rows(), 200U);
        QCOMPARE(driver.node().countOf(ui::Domain::Rows), 1500U);
        driver.trigger("Undo");
        QCOMPARE(driver.find<QLineEdit>("top-variable").text(), "500");

        driver.choose("analysis", "cluster");
        driver.choose("method", "kmeans");
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("assignments").rows(), 1500U);
        driver.trigger("Add own Keep a list of genes");
        driver.waitForJobs();
        driver.type("keep-genes", "G1 G2 G3 G4 G6 G9 G12 G15 G18 G21 G24 G27");
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.record().result.table("assignments").rows(), 12U);

        driver.trigger("Save project as");
        driver.giveFile(m_scratch->path("p.spectau"));
        driver.open({m_scratch->path("p.spectau")});
        QCOMPARE(driver.node().ownStepsOf("pca").at(0).name, "top-variable");
        for (const auto& [id, result] : driver.node().results)
            QCOMPARE(driver.node().whyOutOfDate(result), "");
    }

    void anOwnStepThatIsNotFilledInYetOutlastsTheLiveRun()
    {
        Driver driver;
        driver.open({m_counts});
        driver.click("run");
        driver.waitForJobs();
        driver.trigger("Add own Keep a list of genes");
        driver.waitForJobs();
        driver.clickRow(0);
        driver.clickRow(1);
        QCOMPARE(driver.find<QLineEdit>("keep-genes").text(), "");
    }

    void aSelectionReachesAResultWithFewerRows()
    {
        Driver driver;
        driver.open({m_counts});
        driver.showTab("Tables");
        driver.choose("tableChooser", "loadings");
        driver.table().selectRow(7);
        QCOMPARE(driver.record().result.table("loadings").ids[7], "G21");
        QCOMPARE(driver.selection()[ui::Domain::Rows].text(), "22");
    }

    void rowsOfOneNameAreNeverMistaken()
    {
        const auto tableOf = [](const std::vector<std::string>& ids) {
            return Table{.ids = ids, .names = Labels::numbered(1), .values = Array::blank({ids.size(), 1})};
        };
        const ui::ItemMap items(tableOf({"a", "b", "b", "c", "a"}), tableOf({"b", "c", "a"}));
        const ui::Selection all(ui::Domain::Rows, ui::IndexSet().inverted(5));
        QCOMPARE(items.inDataset(all)[ui::Domain::Rows].text(), "4-5");
        QCOMPARE(items.inResult(all)[ui::Domain::Rows].text(), "2-3");
    }

    void undoCountsTheValuesThatItKeeps()
    {
        // Each version claims 400 MB, and takes none.
        const auto stepsLeftAfter = [](bool sharesValues) {
            const auto large = [] { return Tensor::of(Array::computed({1000, 1000, 100}, [](Range, double*) {})); };
            const Tensor first = large();
            ui::Document document;
            for (int i = 0; i < 30; ++i) {
                const auto cube = std::make_shared<const Dataset>(sharesValues ? first : large());
                ui::DatasetNode node;
                node.data =
                    std::make_shared<const ui::OpenData>(ui::OpenData{.loaded = {.data = cube}, .prepared = {cube}});
                document.edit(ui::Action("Step"), [&](ui::State& state) {
                    state.nodes[ui::DatasetId(1)] = std::make_shared<const ui::DatasetNode>(node);
                });
            }
            int steps = 0;
            for (; !document.undoLabel().isEmpty(); ++steps)
                document.undo();
            return steps;
        };
        QCOMPARE(stepsLeftAfter(false), 5);
        QCOMPARE(stepsLeftAfter(true), 30);
    }

private:
    [[nodiscard]] Exit run(const QString& line) const { return runLine(*m_scratch, line); }

    /// As p.spectau. The clock's phase is in seconds, so it passes mask.txt and fails any standard.
    void saveMaskedClock(const QString& flags) const
    {
        m_scratch->write("phase.npy", io::npyOf(Array(randomValues(2000, 1), {2000})));
        m_scratch->write("mask.txt", "mtie 1 9s\nmtie 10 9s\n");
        QCOMPARE(run("spectau-cli stability phase.npy --tau0 1 --save-project p.spectau " + flags).status, 0);
    }

    std::optional<Scratch> m_scratch;
    Scratch m_elsewhere;
    fs::path m_cube, m_white, m_counts;
};

SPECTAU_TEST(StepsWindowTest)

} // namespace spectau::test

#include "steps_test.moc"
