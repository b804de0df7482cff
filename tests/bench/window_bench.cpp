// Times the real window, offscreen at 1280 × 720: redrawing large figures, the event loop's stalls while it works, and
// how soon Cancel ends a job's thread.
//
//     spectau-window-bench

#include "base/random.h"
#include "io/writers.h"
#include "support/driver.h"

#include <QElapsedTimer>
#include <QTest>
#include <QWheelEvent>

#include <fstream>
#include <iostream>

namespace {

using namespace spectau;
namespace fs = std::filesystem;

void report(const std::string& what, const std::string& figures)
{
    std::cout << fmt::format("{:52} {}\n", what, figures) << std::flush;
}

Array noise(const Shape& shape, double scale)
{
    Random random(1);
    std::vector<double> values(elementCount(shape));
    std::ranges::generate(values, [&] { return scale * random.normal(); });
    return {std::move(values), shape};
}

/// From the event to the end of the painting, for twenty turns of the wheel and forty moves of a drag.
void timeRedraws(const std::string& what, ui::FigureView& view)
{
    std::vector<double> times;
    const auto time = [&](const std::function<void()>& act) {
        const Stopwatch watch;
        act();
        view.viewport()->repaint();
        times.push_back(1000 * watch.seconds());
        QTest::qWait(0);
    };
    const QPoint middle = view.plots()[0]->projection().area.center().toPoint();
    const auto dragAbout = [&] {
        QTest::mousePress(view.viewport(), Qt::LeftButton, {}, middle);
        for (int i = 0; i < 20; ++i)
            time([&] { QTest::mouseMove(view.viewport(), middle + QPoint(i % 2 == 0 ? 9 : 0, i % 2 == 0 ? 4 : 0)); });
        QTest::mouseRelease(view.viewport(), Qt::LeftButton, {}, middle);
    };
    dragAbout();
    for (int i = 0; i < 20; ++i) {
        QWheelEvent wheel(middle, view.mapToGlobal(middle), {}, {0, i < 4 ? 120 : 360}, {}, {}, Qt::NoScrollPhase,
                          false);
        time([&] { QApplication::sendEvent(view.viewport(), &wheel); });
        if (i == 3)
            dragAbout();
    }
    std::ranges::sort(times);
    report("Pan or zoom, " + what,
           fmt::format("median {:5.1f} ms, worst {:5.1f} ms", times[times.size() / 2], times.back()));
}

/// The longest gap between the ticks of a 1 ms timer, from `start` until the jobs have ended and their result is
/// painted.
void timeStalls(test::Driver& driver, const std::string& what, const std::function<void()>& start)
{
    double worst = 0;
    QElapsedTimer sinceTick;
    QTimer ticks;
    ticks.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticks, &QTimer::timeout, [&] { worst = std::max(worst, double(sinceTick.restart())); });
    const Stopwatch watch;
    QEventLoop loop;
    QTimer check;
    QObject::connect(&check, &QTimer::timeout, [&, idle = 0]() mutable {
        idle = driver.window().workbench().jobs().isIdle() ? idle + 1 : 0;
        if (idle == 5)
            loop.quit();
    });
    sinceTick.start();
    ticks.start(1);
    check.start(50);
    QTimer::singleShot(0, &loop, start);
    loop.exec();
    if (!driver.node().data)
        throw std::runtime_error(what + ": " + driver.document().status(driver.document().current().node).error.text());
    report("Longest stall, " + what, fmt::format("{:4.0f} ms in {:.1f} s", worst, watch.seconds()));
}

/// Until the job's thread has ended. The worst of several moments after the start.
void timeCancel(test::Driver& driver, const std::string& what, const std::function<void()>& start)
{
    ui::Jobs& jobs = driver.window().workbench().jobs();
    double worst = 0;
    int cancelled = 0;
    for (const int delay : {100, 400, 900, 1400, 1900, 2300, 2700, 3100}) {
        start();
        QTest::qWait(delay);
        cancelled += jobs.isIdle() ? 0 : 1;
        const Stopwatch watch;
        driver.trigger("Cancel all jobs");
        (void)QTest::qWaitFor([&] { return jobs.busyThreads() == 0; }, 600'000);
        worst = std::max(worst, 1000 * watch.seconds());
    }
    report("Cancel, " + what, fmt::format("{:4.0f} ms at worst, of {} tries", worst, cancelled));
}

/// A gigabyte of lines.
fs::path writeLarge(const fs::path& path, std::string head, const std::function<std::string(std::size_t)>& lineOf)
{
    std::ofstream file(path, std::ios::binary);
    std::string text = std::move(head);
    for (std::size_t i = 0, size = 0; size < 1'000'000'000; ++i) {
        text += lineOf(i);
        if (text.size() > 1 << 20) {
            size += text.size();
            file << text;
            text.clear();
        }
    }
    return path;
}

void runAll()
{
    const test::Scratch scratch;
    test::Driver driver;
    const auto startAnew = [&] { driver.window().workbench().file().startNew(); };

    driver.open({scratch.write("line.npy", io::npyOf(noise({10'000'000}, 1e-11)))});
    driver.showTab("Data");
    driver.click("Maximise");
    timeRedraws("line of 10⁷ points", driver.view());
    startAnew();

    driver.open({scratch.write("scatter.npy", io::npyOf(noise({1'000'000, 3}, 1)))});
    timeRedraws("scatter of 10⁶ points", driver.view());
    test::Driver::drag(driver.view(), 0, {{0.1, 0.1}, {0.6, 0.9}}, Qt::ShiftModifier);
    driver.click("Fit");
    timeRedraws("the same, with half selected", driver.view());
    startAnew();

    driver.open({scratch.write("heat.npy", io::npyOf(noise({60'000, 100}, 1)))});
    driver.showTab("Data");
    driver.click("Heat map");
    timeRedraws("heat map of 60,000 × 100", driver.view());
    timeStalls(driver, "PCA of that table", [&] { driver.type("components", "2"), driver.trigger("Run"); });
    driver.choose("analysis", "cluster");
    driver.type("clusters", "200");
    timeCancel(driver, "clustering it", [&] { driver.trigger("Run"); });
    timeStalls(driver, "its trees", [&] { driver.trigger("Clustered heat map"); });
    driver.showTab("Result");
    timeRedraws("that heat map with its trees", driver.view());
    startAnew();

    driver.open({scratch.write("cube.npy", io::npyOf(noise({400, 400, 128}, 1).mapped([](std::span<double> row) {
                                   std::ranges::transform(row, row.begin(), [](double value) { return value * value; });
                               })))});
    driver.type("rank", "16");
    driver.click("Advanced");
    driver.type("iterations", "60");
    timeStalls(driver, "CP of 400 × 400 × 128 at rank 16", [&] { driver.trigger("Run"); });
    timeCancel(driver, "that factorisation", [&] { driver.trigger("Run"); });
    startAnew();

    Random random(2);
    std::string edges = "# Nodes: 100000\n";
    for (std::size_t e = 0; e < 1'000'000; ++e)
        edges += fmt::format("{} {}\n", e / 10,
                             e % 10 == 0 ? random.below(100'000) : e / 50'000 * 5000 + random.below(5000));
    timeStalls(driver, "laying out 10⁶ edges",
               [&, file = scratch.write("edges.txt", edges)] { driver.window().open({file}); });
    timeRedraws("drawing of 10⁶ edges", driver.view());
    startAnew();
    const auto timeFile = [&](const std::string& what, const fs::path& path) {
        timeStalls(driver, "opening " + what, [&] { driver.window().open({path}); });
        timeCancel(driver, "opening it", [&] { startAnew(), driver.window().open({path}); });
        startAnew();
        fs::remove(path);
    };
    timeFile("a clock log of 1 GB", writeLarge(scratch.path("log.txt"), {}, [&](std::size_t i) {
                 return fmt::format("{:.1f} {:.15e}\n", double(i), 1e-11 * random.normal());
             }));
    std::string head = "gene";
    std::string cells;
    for (int j = 0; j < 500; ++j) {
        head += fmt::format(",s{}", j);
        cells += fmt::format(",{:.6f}", random.uniform());
    }
    timeFile("a table of 1 GB", writeLarge(scratch.path("table.csv"), head + "\n",
                                           [&](std::size_t i) { return fmt::format("g{}{}\n", i, cells); }));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const test::OffscreenApplication application(argc, argv);
        runAll();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "spectau-window-bench: " << error.what() << '\n';
        return 1;
    }
}
