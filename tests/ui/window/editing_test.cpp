#include "base/text.h"
#include "support/driver.h"
#include "support/registry.h"
#include "ui/widgets/wording.h"
#include "ui/window/docks/convergence_curve.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTreeWidget>

namespace spectau::test {
namespace {

/// All that a user can change, as text.
QString stateOf(Driver& driver)
{
    std::string text;
    const auto add = [&](const Settings& settings) {
        for (const auto& [name, value] : settings)
            text += fmt::format("{}={} ", name, value);
    };
    for (const auto& [id, node] : driver.document().nodes()) {
        text += fmt::format("\n{} {} {} {} ", node->name, node->analysis, node->isEmbedded,
                            extentOf(*node->data->prepared.data));
        add(node->source.options);
        for (const pipeline::StepUse& use : node->steps) {
            text += fmt::format("{} {} ", use.name, use.isOn);
            add(use.settings);
        }
        for (const auto& [analysis, parameters] : node->parameters)
            add(parameters);
        for (const auto& [resultId, result] : node->results) {
            text += fmt::format("\n {} {} {} {} {}", node->titleOf(result).toStdString(), result.metadata.notes,
                                result.metadata.isLive, joined(result.record().result.names, ","),
                                pipeline::commandLineOf(result.record().recipe));
            for (const auto& [scope, settings] : result.metadata.overrides)
                add(settings);
        }
    }
    return QString::fromStdString(text);
}

void rename(Driver& driver, const QString& name)
{
    driver.press("F2");
    QTest::keyClicks(QApplication::focusWidget(), name);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
}

void startEndlessJob(Driver& driver)
{
    driver.open({samples().cube});
    driver.click("Advanced");
    driver.type("iterations", "999999999");
    driver.type("tolerance", "0");
    driver.click("run");
    QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("sweep"), 120'000);
}

} // namespace

/// Steps, undo and jobs.
class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void everyEditIsOneStepOfUndo()
    {
        Driver driver;
        const std::vector<std::function<void()>> edits{
            [&] { driver.drop({samples().genes}); },
            [&] { driver.type("components", "3"); },
            [&] { driver.trigger("Add Crop"); },
            [&] { driver.type("keep-rows", "1-500"); },
            [&] { driver.trigger("Add Logarithm"); },
            [&] { driver.click("Move Logarithm up"); },
            [&] { driver.click("step Logarithm"); },
            [&] { driver.click("Remove Logarithm"); },
            [&] { driver.click("keep"); },
            [&] { rename(driver, "First try"); },
            [&] { driver.click("Edit"), driver.type("x-from", "-3"); },
            [&] { driver.trigger("Name components or clusters"), driver.type("name-1", "Heat"); },
            [&] { driver.showTab("Report"), QTest::keyClicks(&driver.find<QPlainTextEdit>("notes"), "a note"); },
            [&] { driver.showTab("Tables"), driver.choose("tableChooser", "scores"), driver.click("Use as dataset"); },
            [&] { driver.showTab("Analysis", "sideTabs"), driver.choose("analysis", "pca"); },
            [&] { driver.trigger("Embed all inputs"); },
            [&] { driver.clickRow(0), rename(driver, "Yeast"); },
            [&] {
                driver.press("Ctrl+I"), driver.waitForJobs(), driver.type("text-columns", "2"), driver.waitForJobs(),
                    driver.click("apply");
            },
            [&] { driver.clickRow(1), QTest::keyClick(&driver.find<QTreeWidget>("project"), Qt::Key_Delete); },
            [&] { driver.clickRow(0), driver.press("Ctrl+W"); },
        };
        QStringList states{stateOf(driver)};
        for (const auto& edit : edits) {
            edit();
            driver.waitForJobs();
            QVERIFY2(stateOf(driver) != states.back(), qPrintable(QString("edit %1 did nothing").arg(states.size())));
            states << stateOf(driver);
        }
        const QSignalSpy jobs(&driver.window().workbench().jobs(), &ui::Jobs::added);
        for (qsizetype i = states.size() - 1; i-- > 0;) {
            driver.press("Ctrl+Z");
            QCOMPARE(stateOf(driver), states[i]);
        }
        QVERIFY(!driver.window().page());
        for (const QString& state : states.mid(1)) {
            driver.press("Ctrl+Shift+Z");
            QCOMPARE(stateOf(driver), state);
        }
        QCOMPARE(jobs.count(), 0); // Nothing was read or computed again.
    }

    void undoReachesTheFieldsAndTheFigure()
    {
        Driver driver;
        driver.open({samples().genes});
        auto& field = driver.find<QLineEdit>("components");
        field.setFocus();
        field.selectAll();
        QTest::keyClicks(&field, "2");
        QTest::keyClick(&field, Qt::Key_Return);
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().panels[1].series[0].x.size(), 2U);
        driver.press("Ctrl+Z"); // With the focus still in the field.
        QCOMPARE(field.text(), "5");
        QCOMPARE(driver.view().figure().panels[1].series[0].x.size(), 5U);
    }

    void undoingAnOpenCancelsItAndRedoReadsAgain()
    {
        Driver driver;
        const auto undoAtOnce = connect(&driver.document(), &ui::Document::statusChanged, this, [&] {
            if (!driver.document().nodes().empty() && !driver.node().data)
                QMetaObject::invokeMethod(
                    &driver.document(), [&] { driver.document().undo(); }, Qt::QueuedConnection);
        });
        driver.open({samples().clock});
        disconnect(undoAtOnce);
        QVERIFY(!driver.window().page());
        driver.press("Ctrl+Shift+Z");
        driver.waitForJobs();
        QVERIFY(driver.node().data);
    }

    void aStepShowsItsEffectAndOutdatesResults()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.click("keep");
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.type("keep-rows", "1-500");
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.visibleText(), "2,400 × 16 → 500 × 16");
        QCOMPARE(driver.record().result.table("loadings").rows(), 500U);

        driver.type("keep-rows", "1-9999");
        driver.waitForJobs();
        QCOMPARE(driver.find<QLabel>("stepError").text(), "“Keep rows” names 9999, but the last is 2400.");
        driver.trigger("Undo");
        QCOMPARE(driver.node().countOf(ui::Domain::Rows), 500U);

        driver.clickRow(1);
        VERIFY_CONTAINS(driver.visibleText(), "Out of date. The steps have changed");
    }

    void aRunWaitsForTheStepThatWasJustTyped()
    {
        Driver driver;
        driver.open({samples().cube});
        driver.trigger("Add Crop");
        driver.waitForJobs();
        auto& bands = driver.find<QLineEdit>("keep-bands");
        bands.setFocus();
        QTest::keyClicks(&bands, "1-7");
        driver.press("Ctrl+R");
        QTRY_VERIFY_WITH_TIMEOUT(!driver.node().results.empty(), 120'000);
        QCOMPARE(driver.record().result.table("spectra").rows(), 7U);
    }

    void aLiveResultIsReplacedUntilItIsKept()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.click("mdev");
        driver.waitForJobs();
        QCOMPARE(driver.node().titleOf(driver.result()), "OADEV, MDEV");
        QCOMPARE(driver.node().results.size(), 1U);
        driver.press("Ctrl+K");
        driver.click("hdev");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), 2U);
        driver.click("run");
        driver.waitForJobs();
        QCOMPARE(driver.node().results.size(), 2U);
        QVERIFY(!driver.result().metadata.isLive);
    }

    void aLongJobShowsItsProgressAndHoldsUpNoQuickOne()
    {
        Driver driver;
        startEndlessJob(driver);
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains(" left"), 60'000);
        QCOMPARE_GT(driver.find<ui::ConvergenceCurve>().points(), 1U);
        driver.click("run");
        QVERIFY(!driver.visibleText().contains("waiting")); // That job is the one under way.
        driver.type("seed", "2");
        driver.click("run");
        VERIFY_CONTAINS(driver.visibleText(), "waiting");

        // Nor does a job that was taken for quick, and is not.
        driver.drop({samples().graph});
        QTRY_VERIFY_WITH_TIMEOUT(driver.document().current().result != ui::ResultId::None, 120'000);
        driver.click("Advanced");
        driver.click("Advanced");
        driver.type("iterations", "999999999");
        driver.type("tolerance", "0");
        driver.drop({samples().clock});
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("OADEV at") &&
                                     driver.document().current().result != ui::ResultId::None,
                                 120'000);

        driver.click("stopAndKeep");
        const auto cube = [&] { return driver.document().nodes().begin()->second; };
        QTRY_COMPARE_WITH_TIMEOUT(cube()->results.size(), 1U, 60'000);
        QVERIFY(cube()->results.begin()->second.record().result.isPartial);
        VERIFY_CONTAINS(driver.find<QTreeWidget>("project").topLevelItem(0)->child(0)->toolTip(0), "Stopped early");
        driver.click("cancel");
        driver.press("Ctrl+.");
        QVERIFY(driver.window().workbench().jobs().isIdle());
        QTRY_COMPARE_WITH_TIMEOUT(driver.window().workbench().jobs().busyThreads(), 0, 60'000);
        QCOMPARE(cube()->results.size(), 1U);
    }

    void undoAndRedoAskBeforeTheyEndAnAnalysis()
    {
        Driver driver;
        startEndlessJob(driver);
        const auto isRunning = [&] { return !driver.window().workbench().jobs().isIdle(); };
        driver.trigger("Remove from the project");
        driver.answer("Remove the data");
        driver.trigger("Undo");
        driver.click("run");
        driver.trigger("Redo");
        VERIFY_CONTAINS(driver.answer("Let it run"), "still running");
        QVERIFY(isRunning());

        while (driver.document().removedBy(true).empty())
            driver.trigger("Undo");
        QVERIFY(isRunning());
        driver.trigger("Undo");
        driver.answer("Remove the data");
        QVERIFY(driver.document().nodes().empty());
        QVERIFY(!isRunning());
    }

    void aJobsNewsLosesWholeClauses()
    {
        const auto within = [](const QString& text, int most) {
            return ui::shortenedByClauses(text, [most](const QString& each) { return each.size() <= most; });
        };
        const QString news = "start 2, sweep 1,200, error 0.038 · 7 min left";
        QCOMPARE(within(news, 99), news);
        QCOMPARE(within(news, 40), "start 2, sweep 1,200 · 7 min left");
        QCOMPARE(within(news, 5), "start 2 · 7 min left");
        QCOMPARE(within("sweep 5, error 0.038", 10), "sweep 5");
    }

    void removingADatasetOrTheWindowEndsItsJobs()
    {
        Driver driver;
        startEndlessJob(driver);
        QTest::keyClick(&driver.find<QTreeWidget>("project"), Qt::Key_Delete);
        VERIFY_CONTAINS(driver.answer("Let it run"), "still running");
        QVERIFY(!driver.window().workbench().jobs().isIdle());
        driver.trigger("Remove from the project");
        VERIFY_CONTAINS(driver.answer("Remove the data"), ui::qText(samples().cube.filename().string()));
        QVERIFY(driver.window().workbench().jobs().isIdle());
        QVERIFY(!driver.window().page());

        auto other = std::make_unique<Driver>();
        startEndlessJob(*other);
        other->trigger("Quit");
        VERIFY_CONTAINS(other->answer("Cancel"), "still running");
        other.reset(); // The test would time out if this waited for the job's limit.
    }
};

SPECTAU_TEST(EditingTest)

} // namespace spectau::test

#include "editing_test.moc"
