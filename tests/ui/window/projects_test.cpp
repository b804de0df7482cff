#include "support/driver.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QDir>
#include <QLabel>
#include <QMenuBar>
#include <QSignalSpy>
#include <QStandardPaths>
#include <QTabBar>

namespace spectau::test {
namespace {

namespace fs = std::filesystem;

void saveAs(Driver& driver, const fs::path& path)
{
    driver.trigger("Save project as");
    driver.giveFile(path);
}

QStringList recoveryFiles()
{
    return QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery")
        .entryList({"*.spectau"});
}

} // namespace

class ProjectsTest : public QObject {
    Q_OBJECT

private slots:
    void aProjectComesBackAsItWasLeft()
    {
        const Scratch scratch;
        std::vector<double> scores;
        {
            Driver driver;
            driver.open({samples().clock});
            driver.trigger("Add Remove drift");
            driver.open({samples().genes});
            scores = driver.record().result.table("scores").column("pc2");
            driver.click("belowData");
            driver.click("Loadings");
            driver.click("Edit");
            driver.type("panelForm/title", "Early genes");
            driver.press("Ctrl+S");
            driver.giveFile(scratch.path("work"));
            QCOMPARE(driver.window().windowTitle(), "work[*] – Spectau");
            QVERIFY(!driver.window().isWindowModified());
        }
        Driver driver;
        const QSignalSpy jobs(&driver.window().workbench().jobs(), &ui::Jobs::added);
        driver.click("work");
        driver.waitForJobs();
        for (const QList<QVariant>& job : jobs)
            QVERIFY(job[1].toString().startsWith("Open "));
        QCOMPARE(driver.record().result.table("scores").column("pc2"), scores);
        QCOMPARE(driver.view().figure().panels[0].title, "Early genes");
        QCOMPARE(driver.window().page()->findChildren<ui::FigureView*>().size(), 2);
        QCOMPARE(driver.document().nodes().begin()->second->steps.at(0).name, "remove");
        QVERIFY(!driver.visibleText().contains("Out of date"));
        QVERIFY(!driver.window().isWindowModified());
    }

    void aMovedInputIsLocatedAndAChangedOneFlagged()
    {
        const Scratch scratch;
        fs::create_directory(scratch.path("data"));
        for (const fs::path& file : {samples().graph, samples().clock})
            fs::copy(file, scratch.path("data"));
        Driver driver;
        driver.open({scratch.path("data")});
        driver.clickRow(3);
        saveAs(driver, scratch.path("projects/p.spectau"));
        fs::rename(scratch.path("data"), scratch.path("moved"));

        driver.open({scratch.path("projects/p.spectau")});
        VERIFY_CONTAINS(driver.visibleText(), "is not where it was. This is the saved result");
        QCOMPARE(driver.view().figure().name, "Stability");
        driver.click("Locate…");
        driver.giveFile(scratch.path("moved/synthetic-rubidium.txt"));
        for (const auto& [id, node] : driver.document().nodes())
            QVERIFY(node->data && node->results.size() == 1);
        QVERIFY(!driver.visibleText().contains("Out of date"));

        driver.press("Ctrl+S");
        driver.waitForJobs();
        QCOMPARE(runLine(scratch, "sed -i '$d' moved/synthetic-rubidium.txt").status, 0);
        driver.open({scratch.path("projects/p.spectau")});
        VERIFY_CONTAINS(driver.visibleText(), "Out of date. The file has changed");
        QCOMPARE(numberOf(driver.record().result.summary, "samples"), 86400);
        driver.click("Run again");
        driver.waitForJobs();
        QCOMPARE(numberOf(driver.record().result.summary, "samples"), 86399);
    }

    void anEmbeddedInputNeedsNoFile()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({scratch.write("t.csv", "id,a,b,c\nw,1,2,4\nx,2,1,3\ny,5,5,1\nz,0,7,7\n")});
        driver.trigger("Embed this input in the project");
        saveAs(driver, scratch.path("p.spectau"));
        fs::remove(scratch.path("t.csv"));
        driver.open({scratch.path("p.spectau")});
        QVERIFY(driver.node().data);
        QCOMPARE(driver.node().whyOutOfDate(driver.result()), "");
    }

    void aProjectThatAnotherWindowHasSavedIsNotOverwrittenUnasked()
    {
        const Scratch scratch;
        const fs::path path = scratch.path("p.spectau");
        Driver driver;
        driver.open({samples().graph});
        saveAs(driver, path);
        driver.press("Ctrl+S");
        driver.press("Ctrl+S");
        driver.waitForJobs();
        QVERIFY(!QApplication::activeModalWidget());

        project::Project theirs = project::open(path);
        theirs.notes = "From the other window";
        project::save(theirs, path);
        driver.document().rename({driver.document().current().node}, "Mine");
        driver.press("Ctrl+S");
        VERIFY_CONTAINS(driver.answer("Cancel"), "has saved “p.spectau” since");
        QCOMPARE(project::open(path).notes, theirs.notes);
        QVERIFY(driver.window().isWindowModified());

        driver.press("Ctrl+S");
        driver.answer("Overwrite");
        driver.waitForJobs();
        QCOMPARE(project::open(path).datasets.at(0).spec.name, "Mine");
        QCOMPARE(project::open(scratch.path("p.spectau.bak")).notes, theirs.notes);
        QVERIFY(!driver.window().isWindowModified());
    }

    void aDamagedProjectChangesNothing()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().graph});
        saveAs(driver, scratch.path("good.spectau"));
        const QByteArray cut = contentOf(scratch.path("good.spectau")).chopped(40);
        driver.drop({scratch.write("bad.spectau", cut.toStdString())});
        VERIFY_CONTAINS(driver.answer("OK"), "bad.spectau: the project is damaged");
        QCOMPARE(driver.record().recipe.analysis, "graph");
        driver.press("Ctrl+S");
        driver.waitForJobs();
        QCOMPARE(contentOf(scratch.path("bad.spectau")), cut);
    }

    void unsavedWorkIsAskedAbout()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().graph});
        for (const char* command : {"Quit", "New project"}) {
            driver.trigger(command);
            VERIFY_CONTAINS(driver.answer("Cancel"), "Save the changes");
            QVERIFY(driver.window().isVisible() && driver.window().page());
        }

        // A save that fails must not let the window close.
        driver.trigger("Quit");
        driver.answer("Save");
        driver.giveFile(scratch.write("no folder", "") / "p.spectau");
        VERIFY_CONTAINS(driver.answer("OK"), "The project was not saved");
        QVERIFY(driver.window().isVisible());

        driver.trigger("Quit");
        driver.answer("Save");
        driver.giveFile(scratch.path("p.spectau"));
        QTRY_VERIFY(!driver.window().isVisible());
        QCOMPARE(project::open(scratch.path("p.spectau")).datasets.at(0).results.size(), 1U);
    }

    void theWelcomePageShowsAProjectBeingOpened()
    {
        const Scratch scratch;
        Driver driver;
        const QWidget& jobs = *driver.window().findChild<QWidget*>("jobsDock");
        QVERIFY(!jobs.isVisible());
        driver.window().workbench().file().open(scratch.write("bad.spectau", "PK"));
        QVERIFY(jobs.isVisible());
        driver.answer("OK");
        QVERIFY(!jobs.isVisible());
    }

    void aSaveSaysHowMuchItHasWritten()
    {
        const Scratch scratch;
        Driver driver;
        driver.open({samples().graph});
        std::string last;
        const QObject listener;
        connect(&driver.window().workbench().jobs(), &ui::Jobs::progressed, &listener,
                [&](ui::JobId, const Progress& progress) {
                    last = progress.text.ends_with("written") ? progress.text : last;
                });
        saveAs(driver, scratch.path("p.spectau"));
        QCOMPARE(last, fmt::format("{:.1f} MB written", double(fs::file_size(scratch.path("p.spectau"))) / 1e6));
    }

    void workDoneWhileAProjectIsWrittenOrReadIsAskedAbout()
    {
        const Scratch scratch;
        const fs::path path = scratch.path("p.spectau");
        Driver driver;
        driver.open({samples().graph});
        saveAs(driver, path);
        const auto rename = [&](const QString& name) {
            driver.document().rename({driver.document().current().node}, name);
        };
        const auto nameInFile = [&] { return project::open(path).datasets.at(0).spec.name; };
        const auto renameDuringNextJob = [&](const QString& job, const QString& name) {
            auto* once = new QObject(&driver.window());
            connect(&driver.window().workbench().jobs(), &ui::Jobs::added, once, [=](ui::JobId, const QString& title) {
                if (title.startsWith(job)) {
                    rename(name);
                    once->deleteLater();
                }
            });
        };

        rename("first");
        renameDuringNextJob("Save", "second");
        driver.trigger("New project");
        driver.answer("Save");
        VERIFY_CONTAINS(driver.answer("Cancel"), "Save the changes");
        QCOMPARE(nameInFile(), "first");
        QCOMPARE(driver.node().name, "second");

        renameDuringNextJob("Open", "third");
        driver.drop({path});
        driver.answer("Don't save");
        VERIFY_CONTAINS(driver.answer("Cancel"), "Save the changes");
        QCOMPARE(driver.node().name, "third");

        renameDuringNextJob("Open", "fourth");
        driver.drop({path});
        driver.answer("Don't save");
        driver.answer("Don't save");
        QCOMPARE(driver.node().name, "first");
    }

    void whatWasOnItsWayStaysOutOfTheNextProject_data()
    {
        QTest::addColumn<QString>("arrival");
        for (const char* arrival : {"project", "drop", "paste", "recipe"})
            QTest::newRow(arrival) << arrival;
    }

    void whatWasOnItsWayStaysOutOfTheNextProject()
    {
        QFETCH(QString, arrival);
        const Scratch scratch;
        Driver driver;
        ui::Workbench& workbench = driver.window().workbench();
        driver.open({samples().graph});
        saveAs(driver, scratch.path("p.spectau"));
        // A job's answer comes through the event loop, which does not run before the project is left.
        const auto start = [&] {
            if (arrival == "project")
                workbench.file().open(scratch.path("p.spectau"), [&] { workbench.datasets().open({samples().clock}); });
            else if (arrival == "drop")
                workbench.datasets().open({samples().clock});
            else if (arrival == "paste")
                workbench.datasets().paste("gene\ta\tb\nx\t1\t2\ny\t3\t5\n");
            else
                workbench.datasets().applyToFiles(driver.document().current(), {samples().graph});
        };

        start();
        workbench.file().startNew();
        driver.waitForJobs();
        QCOMPARE(driver.document().nodes().size(), 0U);

        driver.open({scratch.path("p.spectau")});
        start();
        workbench.file().open(scratch.path("p.spectau"));
        driver.waitForJobs();
        QVERIFY(!QApplication::activeModalWidget());
        QCOMPARE(driver.document().nodes().size(), 1U);
    }

    void aKilledProgramLeavesItsWorkToRecover()
    {
        QProcess program;
        program.start(SPECTAU_BIN "/spectau", {QString::fromStdString(samples().clock)});
        const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery/";
        const auto hasResult = [&] {
            return !recoveryFiles().isEmpty() &&
                   !project::open((folder + recoveryFiles()[0]).toStdString()).datasets.at(0).results.empty();
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasResult(), 120'000);
        QVERIFY(!Driver().visibleText().contains("ended without saving")); // It is still that program's own.
        program.kill();
        QVERIFY(program.waitForFinished());
        {
            Driver driver;
            VERIFY_CONTAINS(driver.visibleText(), "without saving your work on “synthetic-rubidium.txt”");
            driver.click("recover");
            driver.waitForJobs();
            QCOMPARE(driver.find<QLabel>("pageTitle").text(), "OADEV");
            QVERIFY(driver.window().isWindowModified());
            QCOMPARE(recoveryFiles().size(), 1);

            const Scratch scratch;
            saveAs(driver, scratch.path("p.spectau"));
            QCOMPARE(recoveryFiles().size(), 0);
        }
        QVERIFY(!Driver().visibleText().contains("ended without saving"));
    }

    /// A release's projects must open in every later one. The file is never made anew.
    void theFirstSchemaOpensWhole()
    {
        Driver driver;
        driver.open({SPECTAU_TESTS "/compute/project/schemas/1.spectau"});
        QStringList seen;
        for (const auto& [id, node] : ui::State(driver.document().state()).nodes) {
            QVERIFY2(node->data, node->name.c_str());
            for (const auto& [resultId, result] : node->results) {
                driver.document().setCurrent({id, resultId});
                QCOMPARE(node->whyOutOfDate(result), "");
                seen << driver.find<QLabel>("pageTitle").text() + " / " + driver.view().figure().panels[0].title;
            }
        }
        QCOMPARE(seen.join('\n'), "OADEV, MDEV / Edited title\n"
                                  "First look / Scores\n"
                                  "Clustering (2) / Larger: 22 rows\n"
                                  "PageRank / \n"
                                  "Tensor factorisation (2) / Component 1");
        QCOMPARE(driver.document().state().notes, "Notes on the project");

        const Scratch scratch;
        QCOMPARE(runLine(scratch, "spectau-cli run '" SPECTAU_TESTS "/compute/project/schemas/1.spectau' --out again")
                     .status,
                 0);
        const Table& saved =
            driver.document().nodes().begin()->second->results.begin()->second.record().result.table("deviations");
        const double again = QString(contentOf(scratch.path("again/1/deviations.csv")))
                                 .section('\n', 1, 1)
                                 .section(',', 4, 4)
                                 .toDouble();
        COMPARE_NEAR(again, saved.column("deviation")[0], 1e-9);
    }
};

SPECTAU_TEST(ProjectsTest)

} // namespace spectau::test

#include "projects_test.moc"
