#include "pipeline/catalog.h"
#include "support/driver.h"
#include "support/registry.h"

#include <QAccessible>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QTextBrowser>
#include <QWheelEvent>

namespace spectau::test {

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void aDropLeadsToExportedFiles()
    {
        Driver driver;
        driver.open({samples().clock});
        QCOMPARE(driver.find<QLabel>("pageTitle").text(), "OADEV");
        driver.click("mdev");
        driver.trigger("Add Remove drift");
        QTest::keySequence(&driver.window(), {"Ctrl+R"});
        driver.waitForJobs();
        QCOMPARE(driver.view().figure().panels.at(0).series.at(1).name, "MDEV");
        VERIFY_CONTAINS(driver.visibleText(), "Drift removed");

        driver.press("Ctrl+E");
        driver.click("save");
        driver.giveFile(m_scratch.path("figure.v1.2"));
        QVERIFY(QImage(ui::qText(m_scratch.path("figure.v1.2.png").string())).width() > 2000);
        driver.showTab("Tables");
        driver.click("Export");
        driver.giveFile(m_scratch.path("table.csv"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("table.csv")), "\nmdev,1,1,86398,");
        driver.trigger("Export report");
        driver.giveFile(m_scratch.path("report.html"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("report.html")), "Offset and drift");
        driver.trigger("Copy as command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "synthetic-rubidium.txt --remove drift --stat oadev,mdev");
    }

    void everyExampleCardGivesAFinishedPlot()
    {
        for (std::size_t i = 0; i < std::size_t(std::ranges::count_if(examples::all(), &examples::Example::isFeatured));
             ++i) {
            Driver driver;
            QTest::mouseClick(driver.window().findChildren<QPushButton*>("card").at(qsizetype(i)), Qt::LeftButton);
            driver.waitForJobs();
            QCOMPARE(driver.record().recipe.analysis, examples::all()[i].analysis);
            QVERIFY(!driver.find<ui::FigureView>().plots().empty());
            QCOMPARE(driver.window().size(), QSize(1280, 720));
        }
    }

    void aBadFileCostsNothingThatIsOpen()
    {
        Driver driver;
        driver.open({samples().graph});
        const auto bad = m_scratch.write("bad.csv", "id,a,b,c\nw,1,2,3\nx,1,<i>,3\ny,4,5,6\nz,7,8,9\n");
        driver.drop({bad, samples().cube, samples().cube.parent_path() / "synthetic-farmland.img"},
                    driver.find<ui::FigureView>().viewport());
        driver.waitForJobs();
        VERIFY_CONTAINS(driver.find<QLabel>("pageMessage").text(), "Line 3: column 'b' holds '<i>'");
        const auto& nodes = driver.document().nodes();
        QCOMPARE(nodes.size(), 3U);
        QCOMPARE(nodes.begin()->second->results.size(), 1U);
        QVERIFY(nodes.rbegin()->second->data);
    }

    void aWrongSettingIsExplainedInPlace()
    {
        Driver driver;
        driver.open({samples().cube});
        driver.type("rank", "0");
        driver.click("run");
        QCOMPARE(driver.find<QLabel>("settingsError").text(), "“Components” must be from 1 to 1024, not 0.");
        driver.waitForJobs();
        QVERIFY(driver.node().results.empty());
    }

    void theWheelDoesNotChangeAList()
    {
        Driver driver;
        driver.open({samples().cube});
        auto& list = driver.find<QComboBox>("model");
        QWheelEvent wheel({5, 5}, list.mapToGlobal(QPoint(5, 5)), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&list, &wheel);
        QCOMPARE(list.currentData().toString(), "nmf");
    }

    void everyControlHasANameAndCanBeReachedByTab()
    {
        Driver driver;
        driver.open({samples().genes});
        driver.trigger("Add Crop");
        driver.waitForJobs();
        driver.click("belowTable");
        const auto check = [](QWidget& window) {
            QSet<QWidget*> reached;
            for (int i = 0; i < 150; ++i) {
                QTest::keyClick(window.focusWidget() ? window.focusWidget() : &window, Qt::Key_Tab);
                reached << window.focusWidget();
            }
            for (QWidget* widget : window.findChildren<QWidget*>()) {
                if (widget->window() != &window || !widget->isVisible() || !widget->isEnabled() ||
                    !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy())
                    continue;
                const QByteArray what = (widget->metaObject()->className() + (" " + widget->objectName())).toUtf8();
                const auto* button = qobject_cast<QAbstractButton*>(widget);

                QVERIFY2(reached.contains(widget) || (button && button->group()), what); // Arrows move within a group.
                QVERIFY2(!QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty(), what);
            }
        };
        check(driver.window());
        driver.press("Ctrl+T");
        check(driver.window());
        for (const char* command : {"Export figure", "Import options", "Report on the project", "Devices"}) {
            driver.trigger(command);
            driver.waitForJobs();
            check(*QApplication::activeModalWidget());
            QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
            QTRY_VERIFY(!QApplication::activeModalWidget());
        }
    }

    void noKeyHasTwoMeanings()
    {
        Driver driver;
        QSet<QString> taken;
        for (const QAction* action : driver.window().findChildren<QAction*>()) {
            for (const QKeySequence& keys : action->shortcuts()) {
                QVERIFY2(!taken.contains(keys.toString()), qPrintable(keys.toString()));
                taken << keys.toString();
            }
        }
        for (const char* keys : {"Ctrl+O", "Ctrl+S", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+R", "Ctrl+.", "Ctrl+E", "Ctrl+C",
                                 "Ctrl+0", "Esc", "F2", "F1", "Ctrl+Q"})
            QVERIFY2(taken.contains(keys), keys);
        for (const QMenu* menu : driver.window().findChildren<QMenu*>()) {
            QSet<QKeySequence> letters;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(letter.isEmpty() || !letters.contains(letter), qPrintable(action->text()));
                letters << letter;
            }
        }
    }

    void keysMoveThroughTheWindow()
    {
        Driver driver;
        driver.open({samples().clock});
        driver.clickRow(0);
        driver.press("Down");
        QCOMPARE(driver.node().titleOf(driver.result()), "OADEV");
        driver.press("F6");
        QVERIFY(driver.window().page()->isAncestorOf(QApplication::focusWidget()));
        driver.press("Ctrl+3");
        QCOMPARE(QApplication::focusWidget(), &driver.table());
        driver.press("Right");
        driver.press("S");
        driver.press("S");
        QCOMPARE_GT(driver.table().model()->index(0, 1).data().toDouble(), 1000.0);
    }

    void helpAndTipsComeFromTheDescriptions()
    {
        Driver driver;
        driver.open({samples().cube});
        const std::string& help = catalog::analysis("ntf").parameters[0].help;
        VERIFY_CONTAINS(driver.find<QLineEdit>("rank").parentWidget()->toolTip(), ui::qText(help));
        driver.press("F1");
        VERIFY_CONTAINS(driver.find<QTextBrowser>("help/").toPlainText(), ui::qText(help));
        driver.trigger("Devices");
        VERIFY_CONTAINS(driver.visibleText(), ui::qText(device::inventory().devices.at(0).name));
    }

    void theAboutBoxDoesNotHoldUpItsCaller()
    {
        Driver driver;
        driver.trigger("About Spectau");
        VERIFY_CONTAINS(driver.visibleText(), "GNU General Public License");
    }

    void settingsAreRemembered()
    {
        {
            Driver driver;
            driver.open({samples().cube});
            driver.trigger("Dark theme");
            driver.choose("device", "0");
            driver.find<QDockWidget>("jobsDock").close();
            driver.press("Ctrl+Q");
            driver.answer("Don't save");
        }
        Driver driver;
        driver.open({samples().clock});
        QCOMPARE(driver.record().deviceOptions.device, "0");
        QVERIFY(driver.find<QAction>("Dark theme").isChecked());
        QVERIFY(!driver.window().findChild<QDockWidget*>("jobsDock")->isVisible());
        QSettings().clear();
    }

    void theThemeReachesOpenPlots()
    {
        Driver driver;
        driver.open({samples().cube});
        for (const bool dark : {true, false}) {
            driver.trigger(dark ? "Dark theme" : "Light theme");
            QCOMPARE(driver.find<ui::FigureView>().grab().toImage().pixelColor(1, 1),
                     (dark ? ui::Theme::dark() : ui::Theme::light()).plot);
        }
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(WindowTest)

} // namespace spectau::test

#include "window_test.moc"
