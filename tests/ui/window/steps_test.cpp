#include "io/writers.h"
#include "support/devices.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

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
                    state.nodes[1] = std::make_shared<const ui::DatasetNode>(node);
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

    std::optional<Scratch> m_scratch;
    Scratch m_elsewhere;
    fs::path m_cube, m_white, m_counts;
};

SPECTAU_TEST(StepsWindowTest)

} // namespace spectau::test

#include "steps_test.moc"
