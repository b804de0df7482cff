#include "support/driver.h"
#include "support/heap.h"
#include "support/registry.h"
#include "support/remains.h"

namespace spectau::test {
namespace {

void closeProject(Driver& driver)
{
    driver.window().workbench().file().startNew();
    driver.waitForJobs();
    QVERIFY(driver.document().nodes().empty());
}

/// What is left after each time that `work` has been done in a project, and that has been closed.
std::vector<Remains> remainsOf(int rounds, const std::function<void(Driver&)>& work)
{
    Driver driver;
    std::vector<Remains> all(std::size_t(rounds), Remains{});
    for (Remains& each : all) {
        work(driver);
        closeProject(driver);
        each = remains();
    }
    return all;
}

/// Of the later rounds, since the first ones fill caches; the median, since now and then a table doubles its size.
std::int64_t usualGrowth(const std::vector<Remains>& remains)
{
    std::vector<std::int64_t> steps;
    for (std::size_t i = remains.size() / 2; i < remains.size(); ++i)
        steps.push_back(remains[i].heapBytes - remains[i - 1].heapBytes);
    std::ranges::sort(steps);
    return steps[steps.size() / 2];
}

} // namespace

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QByteArray block(500, 'x');
        const std::int64_t held = heapBytes();
        block.clear();
        QVERIFY2(heapBytes() <= held - 500, "Freed memory counts as in use. Run this test through CTest.");
    }

    void analysingAndClosingLeavesNothing_data()
    {
        // Under a style sheet, Qt keeps rules and the names of pictures for widgets that are gone. Each bound is some
        // kB above what Qt 6.4 keeps.
        QTest::addColumn<std::filesystem::path>("file");
        QTest::addColumn<int>("mostGrowth");
        QTest::newRow("clock") << samples().clock << 8'000;
        QTest::newRow("table") << samples().genes << 25'000;
        QTest::newRow("graph") << samples().graph << 43'000;
        QTest::newRow("cube") << samples().cube << 17'000;
    }

    void analysingAndClosingLeavesNothing()
    {
        QFETCH(std::filesystem::path, file);
        QFETCH(int, mostGrowth);
        const std::vector<Remains> remains = remainsOf(10, [&](Driver& driver) {
            driver.open({file});
            driver.trigger("Run");
            driver.waitForJobs();
            static_cast<void>(driver.result());
        });
        QCOMPARE(remains.back().widgets, remains[1].widgets);
        QCOMPARE(remains.back().openFiles, remains[1].openFiles);
        QCOMPARE_LT(usualGrowth(remains), mostGrowth);
    }

    void closedDialogsLeaveLittle()
    {
        const std::vector<Remains> remains = remainsOf(12, [](Driver& driver) {
            for (int again = 0; again < 4; ++again) {
                driver.trigger("Open");
                QWidget& dialog = *driver.find<QWidget>("fileNameEdit").window();
                static_cast<void>(dialog.grab());
                dialog.close();
                driver.waitForJobs();
            }
        });
        QCOMPARE(remains.back().widgets, remains[1].widgets);
        // Qt's own file dialog keeps 7 kB each time.
        QCOMPARE_LT(usualGrowth(remains), 35'000);
    }
};

SPECTAU_TEST(MemoryTest)

} // namespace spectau::test

#include "memory_test.moc"
