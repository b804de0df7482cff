// A seeded random walk through the window. SPECTAU_WALK="SEED STEPS ROUNDS" gives another, or a longer one.

#include "base/random.h"
#include "support/driver.h"
#include "support/registry.h"
#include "support/remains.h"
#include "ui/plot/view/figure_view.h"
#include "ui/window/pages/page.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QTabBar>
#include <QTreeWidget>

#include <atomic>
#include <thread>

namespace spectau::test {
namespace {

namespace fs = std::filesystem;

class Walker {
public:
    Walker()
    {
        m_files = system::filesMatching(SPECTAU_TESTS "/fuzz/specimens/*");
        for (int copy = 0; copy < 6; ++copy)
            m_files.insert(m_files.end(), {samples().cube, samples().genes, samples().graph, samples().clock});
        m_files.push_back(m_scratch.write("damaged.csv", "gene,a,b\nx,1,2\ny,3,4O\nz,5,6\n"));
    }

    /// So that the walk meets results, and the compiler has taken its memory before any is counted.
    void analyseEachSample()
    {
        for (const fs::path& file : {samples().cube, samples().genes, samples().graph, samples().clock}) {
            m_driver.open({file});
            m_driver.trigger("Run");
            m_driver.waitForJobs();
        }
    }

    void walk(std::uint64_t seed, int steps)
    {
        m_random = Random(seed);
        for (int i = 0; i < steps; ++i) {
            step();
            QTest::qWait(int(m_random.below(30)));
            for (const auto& [id, node] : m_driver.document().nodes())
                if (node->data)
                    m_seen.insert(node->data->prepared.data);
        }
        do {
            closeDialogs();
            m_driver.window().workbench().file().startNew();
            m_driver.waitForJobs();
        } while (QApplication::activeModalWidget());
        QVERIFY(m_driver.document().nodes().empty());
    }

    [[nodiscard]] int busyThreads() { return m_driver.window().workbench().jobs().busyThreads(); }
    [[nodiscard]] std::size_t datasetsSeen() const { return m_seen.size(); }
    [[nodiscard]] std::ptrdiff_t datasetsAlive() const
    {
        return std::ranges::count_if(m_seen, [](const auto& data) { return !data.expired(); });
    }

private:
    template <typename List>
    auto anyOf(const List& list)
    {
        return list[decltype(list.size())(m_random.below(std::size_t(list.size())))];
    }

    template <typename Widget>
    Widget* anyShown()
    {
        QList<Widget*> all = m_driver.window().findChildren<Widget*>();
        all.removeIf([](const Widget* each) { return !each->isVisible() || !each->isEnabled(); });
        return all.empty() ? nullptr : anyOf(all);
    }

    void triggerAny(const QStringList& names = {})
    {
        QList<QAction*> actions = m_driver.window().findChildren<QAction*>(Qt::FindDirectChildrenOnly);
        actions.removeIf([&](const QAction* each) {
            return !each->isEnabled() || each->objectName() == "Quit" ||
                   (!names.empty() && !names.contains(each->objectName()));
        });
        if (!actions.empty())
            anyOf(actions)->trigger();
    }

    void closeDialogs()
    {
        while (QWidget* popup = QApplication::activePopupWidget())
            popup->close();
        for (QDialog* dialog : m_driver.window().findChildren<QDialog*>())
            dialog->reject();
        QTest::qWait(0);
    }

    void answerDialog()
    {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            anyOf(box->buttons())->click();
        else
            closeDialogs();
    }

    void step()
    {
        if (QApplication::activeModalWidget() || QApplication::activePopupWidget())
            return answerDialog();
        const std::size_t choice = m_driver.document().nodes().empty() ? 0 : m_random.below(100);
        const fs::path project = m_scratch.path("walk.spectau");
        if (choice < 12) {
            m_driver.drop({anyOf(m_files)});
        } else if (choice < 26) {
            triggerAny({"Run"});
        } else if (choice < 31) {
            triggerAny({"Cancel all jobs"});
        } else if (choice < 43) {
            triggerAny({"Undo", "Redo"});
        } else if (choice < 48) {
            triggerAny({"Remove from the project"});
        } else if (choice < 50) {
            triggerAny({"New project"});
        } else if (choice < 52) {
            m_driver.window().workbench().file().save(project, {});
        } else if (choice < 53) {
            m_driver.drop({project});
        } else if (choice < 70) {
            triggerAny();
        } else if (choice < 78) {
            if (anyShown<QTreeWidget>())
                m_driver.clickRow(int(m_random.below(m_driver.document().nodes().size())),
                                  choice % 2 == 0 ? Qt::ControlModifier : Qt::NoModifier);
        } else if (choice < 84) {
            if (auto* tabs = anyShown<QTabBar>())
                tabs->setCurrentIndex(int(m_random.below(std::size_t(tabs->count()))));
        } else if (choice < 93) {
            if (auto* list = anyShown<QComboBox>(); list && list->count() > 0) {
                const int index = int(m_random.below(std::size_t(list->count())));
                list->setCurrentIndex(index);
                emit list->activated(index);
            }
        } else if (auto* view = anyShown<ui::FigureView>(); view && !view->plots().empty()) {
            Driver::drag(*view, 0, {{m_random.uniform(), m_random.uniform()}, {m_random.uniform(), m_random.uniform()}},
                         choice % 2 == 0 ? Qt::ShiftModifier : Qt::NoModifier);
        }
    }

    Scratch m_scratch;
    Driver m_driver;
    Random m_random{1};
    std::vector<fs::path> m_files;
    std::set<std::weak_ptr<const Dataset>, std::owner_less<>> m_seen;
};

} // namespace

class WalkTest : public QObject {
    Q_OBJECT

private slots:
    void nothingBreaksAndNothingIsLeftBehind()
    {
        const QStringList plan = qEnvironmentVariable("SPECTAU_WALK", "1 120 3").split(' ');
        static const Scratch cache; // The memory that a program takes depends on whether it was found there.
        qputenv("XDG_CACHE_HOME", cache.path().c_str());
        Walker walker;
        walker.analyseEachSample();
        std::vector<Remains> rounds;
        for (int round = 0; round < plan.at(2).toInt(); ++round) {
            walker.walk(plan[0].toULongLong() + std::uint64_t(round), plan.at(1).toInt());
            // A cancelled job holds its data until it notices, which may be after a kernel has been compiled.
            QTRY_COMPARE_WITH_TIMEOUT(walker.busyThreads(), 0, 60'000);
            QTRY_COMPARE_WITH_TIMEOUT(walker.datasetsAlive(), 0, 60'000);
            rounds.push_back(remains());
            qInfo("%zu datasets so far; %lld widgets and %ld kB are left", walker.datasetsSeen(), rounds.back().widgets,
                  rounds.back().heapBytes >> 10);
        }
        QCOMPARE_GT(walker.datasetsSeen(), 5U);
        // The forms of the last analysis stay, and so do the programs that were used last, and the glyphs.
        const Remains& halfway = rounds[rounds.size() / 2];
        QCOMPARE_LT(rounds.back().widgets, rounds.front().widgets + 250);
        QCOMPARE_LT(rounds.back().heapBytes, halfway.heapBytes + (std::int64_t{20} << 20));
        QTRY_VERIFY_WITH_TIMEOUT(remains().openFiles <= halfway.openFiles, 60'000);
    }

    /// "./run stress" expects the thread sanitizer to report this.
    void aPlantedRace()
    {
        if (!qEnvironmentVariableIsSet("SPECTAU_PLANT_RACE"))
            QSKIP("Only on request");
        Driver driver;
        std::int64_t shared = 0;          // A word of its own: the sanitizer remembers only a few accesses to each.
        std::atomic_bool written = false; // Relaxed, it orders the two writes in time but does not synchronise them.
        driver.window().workbench().jobs().submit({.lane = ui::Jobs::Lane::Quick, .work = [&](const JobControl&) {
                                                       ++shared;
                                                       written.store(true, std::memory_order_relaxed);
                                                       return ui::Jobs::Delivery();
                                                   }});
        while (!written.load(std::memory_order_relaxed))
            std::this_thread::yield();
        ++shared;
        driver.waitForJobs();
        QCOMPARE_GT(shared, 0);
    }
};

SPECTAU_TEST(WalkTest)

} // namespace spectau::test

#include "walk_test.moc"
